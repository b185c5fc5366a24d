"""One training step: forward, compare, backward, descend. Start reading the engine here.

Every matrix has one row per item. For each layer:

    x  its inputs          z = x W + b   its weighted sums
    W  its weights         a = f(z)      its outputs, which are the next layer's x
    b  its biases          δ = ∂L/∂z     its error signals: how the loss L changes with each sum

`_step` in `loop.py` calls the four in turn. Compiled code makes no new arrays, so a helper writes into its first
argument: multiply(z, x, W, b) is z = x W + b. `kernels/layout.py` lists what a `layer` and the other records hold.
"""

from glassnet.engine.kernels.compiler import inline, kernel
from glassnet.engine.kernels.layout import Descent, Goal, Net, Stage, Tally, layer_at
from glassnet.engine.kernels.matrix import Matrix, get, sum_rows
from glassnet.engine.kernels.multiply import multiply, multiply_rows
from glassnet.engine.kernels.rows import count_same_winners
from glassnet.engine.kernels.rules import (
    SOFTMAX,
    activate,
    add_penalties,
    apply_loss,
    multiply_by_slope,
    optimize,
)
from glassnet.engine.kernels.shortcuts import find_zeros, multiply_by_transpose, took_shortcut
from glassnet.engine.softmax import back_through_softmax, prepare_cross_entropy, softmax


@kernel
def forward(net: Net) -> None:
    """From the first layer to the last: z = x W + b, then a = f(z)."""
    for index in range(net.depth):
        layer = layer_at(net, index)
        find_zeros(layer.x)  # only for speed
        multiply(layer.z, layer.x, layer.W, layer.b if layer.has_bias else layer.zero)
        if layer.activation == SOFTMAX:
            softmax(layer.z, layer.a)
        else:
            activate(layer)


@kernel
def compare(net: Net, goal: Goal, batch_size: int, tally: Tally) -> None:
    """Add these items' share of the batch's loss to the tally, and leave its derivative in the last delta."""
    last = layer_at(net, net.depth - 1)
    z, y = last.z, last.a
    if goal.from_sums and last.activation == SOFTMAX:
        z, y = net.losses, last.delta  # borrowed as room for log y and y
        prepare_cross_entropy(last.z, last.a, net.targets, z, y)
    share = 1 / batch_size
    apply_loss(goal, net, z, y, last.delta, goal.gain * share)
    sum_rows(net.totals, net.losses, last.zero)  # over the items, and below over the outputs
    total = 0.0
    for output in range(net.totals.columns):
        total += get(net.totals, 0, output)
    tally.loss += total * goal.output_weight * share
    if goal.classify:
        tally.correct += count_correct(last.a, net.targets, goal.cut)


@inline
def count_correct(outputs: Matrix, targets: Matrix, cut: float) -> int:
    """The largest output names the class. A single output is cut between its two labels."""
    if outputs.columns > 1:
        return int(count_same_winners(outputs, targets))
    correct = 0
    for item in range(outputs.rows):
        correct += (get(outputs, item, 0) >= cut) == (get(targets, item, 0) >= cut)
    return correct


@kernel
def backward(net: Net, goal: Goal) -> None:
    """From the last layer to the first: δ = ∂L/∂a ⊙ f'(z), and the layer before gets ∂L/∂a = δ Wᵀ."""
    for index in range(net.depth - 1, -1, -1):
        layer = layer_at(net, index)
        if index == net.depth - 1 and goal.from_sums:
            pass  # the loss gave ∂L/∂z itself
        elif layer.activation == SOFTMAX:
            back_through_softmax(layer.a, layer.delta)
        else:
            multiply_by_slope(layer)
        if index > 0:
            multiply_by_transpose(layer_at(net, index - 1).delta, layer)


@inline
def descend_weights(layer: Stage, descent: Descent) -> None:
    """∂L/∂W = xᵀ δ. A few rows at a time, so that the optimizer gets them while they are in the cache."""
    first = 0
    while first < layer.W.rows:
        rows = min(layer.dW.rows, layer.W.rows - first)
        so_far = layer.dW if descent.resume else layer.zero
        multiply_rows(layer.dW, layer.xT, layer.delta, so_far, first, rows)
        if descent.finish:
            if descent.l1 or descent.l2:
                add_penalties(descent, layer.dW, layer.W, first, rows)
            optimize(descent, layer.dW, layer.W, first, rows)
        first += rows


@inline
def descend_biases(layer: Stage, descent: Descent) -> None:
    """∂L/∂b = δ, summed over the items."""
    sum_rows(layer.db, layer.delta, layer.db if descent.resume else layer.zero)
    if descent.finish:
        optimize(descent, layer.db, layer.b, 0, 1)


@kernel
def descend(net: Net, descent: Descent) -> None:
    """Find the gradients and, once they cover the whole batch, let the optimizer move the weights.

    A large batch comes in chunks: all but the first `resume` the sum, and the last is the one to `finish`.
    """
    for index in range(net.depth):
        layer = layer_at(net, index)
        if not took_shortcut(layer, descent):  # to the same weights
            descend_weights(layer, descent)
        if layer.has_bias:
            descend_biases(layer, descent)
