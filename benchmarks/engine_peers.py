"""The same training in Glassnet and in its peers, each in its quickest form and on one thread.

A contender takes a workload and returns a function that trains for some epochs and gives the last one's mean
loss. It returns None if it cannot express the workload.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import glassnet as gn
from benchmarks.engine_workloads import Workload

Train = Callable[[int], float]


def glassnet(work: Workload) -> Train:
    trainer = gn.Trainer(work.network(), gn.Dataset(work.inputs, work.targets), work.settings)

    def train(epochs: int) -> float:
        trainer.run(epochs)
        assert trainer.stopped == "epochs", trainer.cause
        return float(trainer.history.series()["train_loss"][-1])

    return train


def _loss(work: Workload, library: Any, parameters: Any, x: Any, t: Any) -> Any:
    """`library` has the activations by name."""
    for layer, (weights, biases) in zip(work.layers, parameters, strict=True):
        z = library["affine"](biases, x, weights)
        x = library[layer.activation](z) if layer.activation not in ("linear", "softmax") else z
    return library[work.settings.loss](x, t)


def _jax_update(work: Workload, step: Any, w: Any, g: Any, memory: tuple[Any, ...]) -> tuple[Any, Any]:
    name, rate, momentum = work.settings.optimizer, work.settings.learning_rate, work.settings.momentum
    if name == "sgd":
        return w - rate * g, ()
    if name == "rmsprop":
        v = 0.9 * memory[0] + 0.1 * g * g
        return w - rate * g / (v**0.5 + 1e-8), (v,)
    if name == "adam":
        m, v = 0.9 * memory[0] + 0.1 * g, 0.999 * memory[1] + 0.001 * g * g
        return w - rate / (1 - 0.9**step) * m / ((v * (1 / (1 - 0.999**step))) ** 0.5 + 1e-8), (m, v)
    m = momentum * memory[0] + g
    return w - rate * (m if name == "sgdm" else g + momentum * m), (m,)


def jax(work: Workload) -> Train:
    """One `jit` around a `scan` over the batches, inside a loop over the epochs, with its state donated."""
    import jax
    import jax.numpy as jnp

    library = {
        "affine": lambda b, x, w: x @ w + b,
        "tanh": jnp.tanh,
        "sigmoid": jax.nn.sigmoid,
        "relu": jax.nn.relu,
        "prelu": partial(jax.nn.leaky_relu, negative_slope=0.1),
        "mse": lambda y, t: jnp.mean((y - t) ** 2),
        "sce": lambda z, t: -jnp.sum(t * jax.nn.log_softmax(z)) / len(t),
    }
    net, data = work.network(), jax.device_put(work.batches())
    flat = [jnp.array(array) for pair in zip(net.weights, net.biases, strict=True) for array in pair]
    memories = {"sgd": 0, "adam": 2}.get(work.settings.optimizer, 1)
    state = flat, [tuple(jnp.zeros_like(w) for _ in range(memories)) for w in flat], jnp.float32(0)

    def step(state: Any, batch: Any) -> Any:
        flat, memory, count = state
        loss, slopes = jax.value_and_grad(
            lambda p: _loss(work, library, zip(p[::2], p[1::2], strict=True), *batch)
        )(flat)
        moved = [_jax_update(work, count + 1, *each) for each in zip(flat, slopes, memory, strict=True)]
        return ([w for w, _ in moved], [m for _, m in moved], count + 1), loss

    @partial(jax.jit, donate_argnums=0)
    def run(state: Any, data: Any, epochs: int) -> Any:
        def epoch(_: int, carry: Any) -> Any:
            state, losses = jax.lax.scan(step, carry[0], data)
            return state, losses.mean()

        return jax.lax.fori_loop(0, epochs, epoch, (state, jnp.float32(0)))

    def train(epochs: int) -> float:
        nonlocal state
        state, loss = run(state, data, epochs)
        return float(loss)

    return train


def pytorch(work: Workload) -> Train:
    """Fused optimizers (RMSprop has none), batches cut beforehand, and subnormal numbers flushed."""
    import torch
    from torch.nn import functional

    torch.set_num_threads(1)
    library = {
        "affine": torch.addmm,
        "tanh": torch.tanh,
        "sigmoid": torch.sigmoid,
        "relu": torch.relu_,
        "prelu": partial(functional.leaky_relu, negative_slope=0.1),
        "mse": functional.mse_loss,
        "sce": functional.cross_entropy,
    }
    net, settings = work.network(), work.settings
    pairs = [
        [torch.tensor(a, requires_grad=True) for a in pair]
        for pair in zip(net.weights, net.biases, strict=True)
    ]
    sgd = partial(
        torch.optim.SGD, momentum=settings.momentum, nesterov=settings.optimizer == "nesterov", fused=True
    )
    others = {
        "adam": partial(torch.optim.Adam, fused=True),
        "rmsprop": partial(torch.optim.RMSprop, alpha=0.9),
    }
    optimizer = others.get(settings.optimizer, sgd)(
        [p for pair in pairs for p in pair], settings.learning_rate
    )
    inputs, targets = map(torch.from_numpy, work.batches())
    batches = list(zip(inputs, targets.argmax(2) if settings.loss == "sce" else targets, strict=True))

    def train(epochs: int) -> float:
        torch.set_flush_denormal(True)
        for _ in range(epochs):
            total = 0.0
            for x, t in batches:
                optimizer.zero_grad()
                loss = _loss(work, library, pairs, x, t)
                loss.backward()
                optimizer.step()
                total += loss.item()
        torch.set_flush_denormal(False)
        return total / len(batches)

    return train


def sklearn(work: Workload) -> Train | None:
    """In float32. It has no RMSprop, no PReLU, and only linear and softmax outputs."""
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    settings, hidden, net = work.settings, work.layers[0].activation, work.network()
    if settings.optimizer == "rmsprop" or work.layers[-1].activation not in ("linear", "softmax"):
        return None
    classify = settings.loss == "sce"
    # Its regression gradient is that of half the sum of squares, where ours is that of the mean.
    rescale = 1 if classify or settings.optimizer == "adam" else 2 / net.n_outputs
    model = (MLPClassifier if classify else MLPRegressor)(
        hidden_layer_sizes=[layer.neurons for layer in work.layers[:-1]],
        activation={"relu": "relu", "tanh": "tanh"}.get(hidden, "logistic"),
        solver="adam" if settings.optimizer == "adam" else "sgd",
        alpha=0,
        batch_size=settings.batch_size,
        learning_rate_init=settings.learning_rate * rescale,
        momentum=settings.momentum,
        nesterovs_momentum=settings.optimizer == "nesterov",
        shuffle=False,
    )
    targets = work.targets.argmax(axis=1) if classify else work.targets
    fit = partial(model.partial_fit, classes=np.arange(net.n_outputs)) if classify else model.partial_fit
    fit(work.inputs[: settings.batch_size], targets[: settings.batch_size])  # makes it allocate
    model.coefs_, model.intercepts_ = [w.copy() for w in net.weights], [b.copy() for b in net.biases]
    del model._optimizer

    def train(epochs: int) -> float:
        with warnings.catch_warnings(action="ignore"):
            for _ in range(epochs):
                fit(work.inputs, targets)
        return float(model.loss_) * (1 if classify else 2)

    return train


PEERS: dict[str, Callable[[Workload], Train | None]] = {"jax": jax, "pytorch": pytorch, "sklearn": sklearn}


def onnx_predictor(net: "gn.Network") -> Callable[[Any], Any]:
    """The network in onnxruntime, with all of its graph optimisations."""
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    nodes, constants = [], []
    for i, layer in enumerate(net.layers):
        constants += [
            numpy_helper.from_array(net.weights[i].copy(), f"W{i}"),
            numpy_helper.from_array(net.biases[i], f"b{i}"),
        ]
        nodes.append(helper.make_node("Gemm", [f"a{i}", f"W{i}", f"b{i}"], [f"z{i}"]))
        nodes.append(helper.make_node(layer.activation.title(), [f"z{i}"], [f"a{i + 1}"]))
    ends = [
        [helper.make_tensor_value_info(f"a{i}", TensorProto.FLOAT, ["items", width])]
        for i, width in ((0, net.n_inputs), (len(net.layers), net.n_outputs))
    ]
    graph = helper.make_graph(nodes, "network", *ends, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    return lambda inputs: session.run(None, {"a0": inputs})[0]
