"""One training step with everything it works out kept, for showing the maths."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from glassnet.engine.activations import ACTIVATIONS, Activation, activation_of
from glassnet.engine.backprop import backward, compare, descend, forward
from glassnet.engine.kernels.batches import gather
from glassnet.engine.kernels.emit import LANES
from glassnet.engine.kernels.layout import CHUNK, Descent, Items, Tally
from glassnet.engine.kernels.matrix import Floats, address_of
from glassnet.engine.kernels.rules import activate, multiply_by_slope
from glassnet.engine.kernels.workspace import Workspace
from glassnet.engine.network import Network
from glassnet.engine.settings import Layer, Settings


@dataclass(frozen=True)
class LayerTrace:
    """The first five have one row per item. The gradients are of the batch's mean loss, without penalties."""

    inputs: Floats  # x
    sums: Floats  # z
    activations: Floats  # a
    slopes: Floats  # f'(z); for softmax, each output's slope along its own sum
    errors: Floats  # δ = ∂L/∂z, which includes the 1/items of the mean; for a perceptron, (y - t)/items
    weight_gradients: Floats  # inputs x neurons
    bias_gradients: Floats  # zeros for a layer without bias


@dataclass(frozen=True)
class Trace:
    layers: tuple[LayerTrace, ...]
    loss: float


def trace(net: Network, inputs: ArrayLike, targets: ArrayLike, settings: Settings) -> Trace:
    """Run the compiled step on a copy of the network, with these items as one batch."""
    net = net.copy()
    inputs, targets = net.checked(inputs, targets)
    count, goal, tally = len(inputs), net.goal(settings.loss, None), Tally()
    workspace = Workspace(net.shape, net.padded, CHUNK + 1)  # a batch above CHUNK keeps its gradients whole
    items, chunks = Items(address_of(inputs), address_of(targets), count), []
    for first in range(0, count, CHUNK):
        gather(workspace.net, items, 0, first, min(CHUNK, count - first))
        forward(workspace.net)
        compare(workspace.net, goal, count, tally)
        backward(workspace.net, goal)
        descend(workspace.net, Descent(resume=True, finish=False))
        chunks.append(
            [[workspace.view(m).copy() for m in (s.x, s.z, s.a, s.delta)] for s in workspace.stages]
        )
    layers = []
    for layer, stage, pieces in zip(net.layers, workspace.stages, zip(*chunks, strict=True), strict=True):
        x, z, a, delta = map(np.concatenate, zip(*pieces, strict=True))
        slopes = a * (1 - a) if layer.activation == "softmax" else activation_of(layer).curve(z)[1]
        gradients = workspace.view(stage.dW).copy(), workspace.view(stage.db)[0].copy()
        layers.append(LayerTrace(x, z, a, slopes, delta, *gradients))
    return Trace(tuple(layers), tally.loss)


def activation_curve(activation: Activation, xs: ArrayLike) -> tuple[Floats, Floats]:
    """f(x) and f'(x), by the code that training uses."""
    sums = np.asarray(xs, np.float32)
    holder = Network(1, [Layer(LANES)])  # whose rows have no padding
    workspace = Workspace(holder.shape, holder.padded)
    stage = workspace.stages[0]
    workspace.set_activation(stage, activation if activation.expression else ACTIVATIONS["sigmoid"])
    z, a, delta = (workspace.view(m).reshape(-1) for m in (stage.z, stage.a, stage.delta))
    values, slopes = np.empty((2, sums.size), np.float32)
    for first in range(0, sums.size, z.size):
        piece = sums.flat[first : first + z.size]
        z[: len(piece)], delta[:] = piece, 1
        activate(stage)
        multiply_by_slope(stage)
        values[first : first + z.size], slopes[first : first + z.size] = a[: len(piece)], delta[: len(piece)]
    return values.reshape(sums.shape), slopes.reshape(sums.shape)
