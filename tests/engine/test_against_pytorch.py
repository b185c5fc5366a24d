"""Training agrees with PyTorch, run in float64."""

import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

import glassnet as gn
from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.trace import trace

TORCH_ACTIVATIONS = {
    "linear": lambda z: z,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "relu": torch.relu,
    "prelu": lambda z: functional.leaky_relu(z, 0.1),
    "sin": torch.sin,
    "softmax": lambda z: torch.softmax(z, 1),
    "x * sigmoid(x)": functional.silu,
}
TORCH_LOSSES = {
    "mse": lambda z, y, t: functional.mse_loss(y, t),
    "half-sse": lambda z, y, t: functional.mse_loss(y, t, reduction="sum") / 2 / len(t),
    "sce": lambda z, y, t: functional.cross_entropy(z, t),
    "bce": lambda z, y, t: functional.binary_cross_entropy_with_logits(z, t),
}
TORCH_OPTIMIZERS = {
    "sgd": lambda p, s: torch.optim.SGD(p, s.learning_rate),
    "sgdm": lambda p, s: torch.optim.SGD(p, s.learning_rate, s.momentum),
    "nesterov": lambda p, s: torch.optim.SGD(p, s.learning_rate, s.momentum, nesterov=True),
    "rmsprop": lambda p, s: torch.optim.RMSprop(p, s.learning_rate, alpha=0.9, momentum=s.momentum),
    "adam": lambda p, s: torch.optim.Adam(p, s.learning_rate),
}


class Twin:
    """The same network in PyTorch."""

    def __init__(self, net):
        self.layers = net.layers
        self.weights = [torch.tensor(w, dtype=torch.float64, requires_grad=True) for w in net.weights]
        self.biases = [torch.tensor(b, dtype=torch.float64, requires_grad=True) for b in net.biases]

    def loss(self, name, inputs, targets):
        a, self.sums = torch.tensor(inputs, dtype=torch.float64), []
        for layer, w, b in zip(self.layers, self.weights, self.biases, strict=True):
            z = a @ w + b if layer.bias else a @ w
            z.retain_grad()
            self.sums.append(z)
            a = TORCH_ACTIVATIONS[layer.activation](z)
        return TORCH_LOSSES[name](z, a, torch.tensor(targets, dtype=torch.float64))

    def train(self, inputs, targets, settings, epochs):
        optimizer = TORCH_OPTIMIZERS[settings.optimizer](self.weights + self.biases, settings)
        size, curve = settings.batch_size or len(inputs), []
        for _ in range(epochs):
            losses = []
            for i in range(0, len(inputs), size):
                optimizer.zero_grad()
                loss = self.loss(settings.loss, inputs[i : i + size], targets[i : i + size])
                loss.backward()
                for w in self.weights:
                    w.grad += settings.l1 * w.detach().sign() + settings.l2 * w.detach()
                optimizer.step()
                losses.append(loss.item())
            curve.append(np.mean(losses))
        return curve


def items(count, n_inputs, n_outputs, density=1.0):
    rng = np.random.default_rng(count)
    inputs = rng.normal(size=(count, n_inputs)) * (rng.random((count, n_inputs)) < density)
    return inputs.astype(np.float32), rng.random((count, n_outputs), np.float32)


def assert_trains_alike(net, inputs, targets, settings, epochs=3):
    twin = Twin(net)
    curve = twin.train(inputs, targets, settings, epochs)
    trainer = gn.Trainer(net, gn.Dataset(inputs, targets), settings)
    trainer.run(epochs)
    for ours, theirs in zip([*net.weights, *net.biases], twin.weights + twin.biases, strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=3e-5, rtol=1e-4)
    np.testing.assert_allclose(trainer.history.series()["train_loss"], curve, rtol=1e-4)
    fresh = twin.loss(settings.loss, inputs, targets).item()
    assert trainer.score(trainer.data.train)[0] == pytest.approx(fresh, rel=1e-4)


def test_every_registered_rule_has_an_oracle():
    assert set(ACTIVATIONS) - {"step"} <= set(TORCH_ACTIVATIONS)
    assert set(LOSSES) == set(TORCH_LOSSES)
    assert set(OPTIMIZERS) == set(TORCH_OPTIMIZERS)


@pytest.mark.parametrize(
    ("activation", "loss", "optimizer"), list(itertools.product(TORCH_ACTIVATIONS, LOSSES, OPTIMIZERS))
)
def test_every_activation_loss_and_optimizer(activation, loss, optimizer):
    layers = [gn.Layer(9, activation), gn.Layer(3, LOSSES[loss].output or activation)]
    net = gn.Network(4, layers, seed=1, init=gn.Init(biases=(-0.2, 0.2)))
    settings = gn.Settings(optimizer, loss, 0.01, 0.8, batch_size=5, shuffle=False)
    assert_trains_alike(net, *items(11, 4, 3), settings)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("batch_size", [1, 16])
@pytest.mark.parametrize(("l1", "l2"), [(0, 0), (0.01, 0.05)])
def test_skipped_zeros_still_get_momentum_and_penalties(optimizer, batch_size, l1, l2):
    net = gn.Network(70, [gn.Layer(40, "tanh"), gn.Layer(3, "linear", bias=False)])
    settings = gn.Settings(optimizer, "mse", 0.002, 0.5, batch_size, shuffle=False, l1=l1, l2=l2)
    assert_trains_alike(net, *items(33, 70, 3, density=0.15), settings, epochs=1)


@pytest.mark.parametrize("batch_size", [0, 257, 256, 100])
@pytest.mark.parametrize("optimizer", ["sgd", "sgdm"])
def test_batches_larger_than_a_chunk(batch_size, optimizer):
    net = gn.Network(200, [gn.Layer(48, "relu"), gn.Layer(40, "relu"), gn.Layer(4, "softmax")])
    settings = gn.Settings(optimizer, "sce", 0.02, 0.5, batch_size, shuffle=False)
    assert_trains_alike(net, *items(513, 200, 4, density=0.2), settings, epochs=2)


WIDTHS = st.integers(1, 20) | st.integers(21, 140) | st.sampled_from([64, 128, 256, 257])


@given(
    n_inputs=WIDTHS,
    layers=st.lists(
        st.builds(gn.Layer, WIDTHS, st.sampled_from([*TORCH_ACTIVATIONS, "relu"]), st.booleans()),
        min_size=1,
        max_size=4,
    ),
    count=st.integers(1, 20) | st.integers(21, 300),
    density=st.sampled_from([0.1, 1.0]),
)
def test_trace_of_any_shape(n_inputs, layers, count, density):
    net = gn.Network(n_inputs, layers, init=gn.Init(biases=(-0.1, 0.1)))
    inputs, targets = items(count, n_inputs, net.n_outputs, density)
    twin = Twin(net)
    loss = twin.loss("half-sse", inputs, targets)
    loss.backward()
    seen = trace(net, inputs, targets, gn.Settings(loss="half-sse"))
    assert seen.loss == pytest.approx(loss.item(), rel=1e-4)
    for ours, layer, z, w, b in zip(seen.layers, layers, twin.sums, twin.weights, twin.biases, strict=True):
        np.testing.assert_allclose(ours.sums, z.detach(), atol=2e-5, rtol=1e-4)
        np.testing.assert_allclose(ours.errors, z.grad, atol=2e-5, rtol=1e-4)
        np.testing.assert_allclose(ours.weight_gradients, w.grad, atol=2e-5, rtol=1e-4)
        np.testing.assert_allclose(ours.bias_gradients, b.grad if layer.bias else 0, atol=2e-5, rtol=1e-4)
    for ours, outputs in zip(seen.layers, net.activations(inputs), strict=True):
        np.testing.assert_array_equal(ours.activations, outputs)
