"""The loops that apply the rules of activations.py, losses.py and optimizers.py to whole matrices.

Each is a switch with one vector loop for every rule in its registry.
"""

from collections.abc import Callable, Iterator
from functools import partial

from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.expression import evaluate
from glassnet.engine.kernels.compiler import emitted, kernel
from glassnet.engine.kernels.emit import FLOAT_BYTES, LANES, Vector, cases, load, loop, store, where
from glassnet.engine.kernels.layout import Descent, Goal, Net, Stage
from glassnet.engine.kernels.matrix import Matrix, copy
from glassnet.engine.kernels.program import BLOCK, interpret
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS, Knobs, Optimizer, penalised

FORMULA = len(ACTIVATIONS)
SOFTMAX = list(ACTIVATIONS).index("softmax")
_TREES = {code: activation.trees for code, activation in enumerate(ACTIVATIONS.values()) if code != SOFTMAX}


@emitted
def _built_in_rule(layer: Stage) -> None:
    z, a, s, count = layer.z.address, layer.a.address, Vector.of(layer.s), layer.z.rows * layer.z.stride
    for code in cases(layer.activation, list(_TREES)):
        for i in loop(0, count, LANES):
            store(a, i, evaluate(_TREES[code][0], {"x": load(z, i), "s": s}))


@emitted
def _built_in_slope(layer: Stage) -> None:
    z, a, s, delta = layer.z.address, layer.a.address, Vector.of(layer.s), layer.delta.address
    count = layer.z.rows * layer.z.stride
    for code in cases(layer.activation, list(_TREES)):
        for i in loop(0, count, LANES):
            slope = evaluate(_TREES[code][1], {"x": load(z, i), "y": load(a, i), "s": s})
            store(delta, i, load(delta, i) * slope)


@emitted
def _scale(target: int, factors: int, count: int) -> None:
    """Zero stays zero, even in the padding, where a formula's slope may be infinite."""
    for i in loop(0, count, LANES):
        store(target, i, where(load(target, i).differs(0), load(target, i) * load(factors, i), 0))


@kernel
def activate(layer: Stage) -> None:
    """a = f(z)"""
    if layer.activation != FORMULA:
        _built_in_rule(layer)
        return
    count = layer.z.rows * layer.z.stride
    for done in range(0, count, BLOCK):
        size, offset = min(BLOCK, count - done), done * FLOAT_BYTES
        copy(layer.a.address + offset, interpret(layer.rule, layer.z.address + offset, size), size)


@kernel
def multiply_by_slope(layer: Stage) -> None:
    """delta = delta ⊙ f'(z)"""
    if layer.activation != FORMULA:
        _built_in_slope(layer)
        return
    count = layer.z.rows * layer.z.stride
    for done in range(0, count, BLOCK):
        size, offset = min(BLOCK, count - done), done * FLOAT_BYTES
        _scale(layer.delta.address + offset, interpret(layer.slope, layer.z.address + offset, size), size)


@emitted
def apply_loss(goal: Goal, net: Net, z: Matrix, y: Matrix, delta: Matrix, weight: float) -> None:
    """Fill net.losses with each output's loss, and `delta` with its derivative times `weight`."""
    sources = z.address, y.address, net.targets.address
    losses, slopes, real, count = net.losses.address, delta.address, net.real.address, z.rows * z.stride
    rules = [loss.rule for loss in LOSSES.values()]
    for code in cases(goal.loss, range(len(rules))):
        for i in loop(0, count, LANES):
            loss, slope = rules[code](*[load(source, i) for source in sources])
            store(losses, i, where(load(real, i) > 0, loss, 0))
            store(slopes, i, where(load(real, i) > 0, slope * weight, 0))


@emitted
def add_penalties(descent: Descent, gradient: Matrix, weights: Matrix, first: int, rows: int) -> None:
    g, w = gradient.address, weights.address + first * gradient.stride * FLOAT_BYTES
    l1, l2 = Vector.of(descent.l1), Vector.of(descent.l2)
    for i in loop(0, rows * gradient.stride, LANES):
        store(g, i, penalised(load(g, i), load(w, i), l1, l2))


def each_optimizer(descent: Descent, weights: int) -> Iterator[Callable[[int, Vector], None]]:
    """A compiled switch. Each branch gets `move(index, gradient)`, to update one vector of weights."""
    knobs = Knobs(*[getattr(descent, name) for name in Knobs._fields])
    places = weights, weights + descent.to_m, weights + descent.to_v

    def move(optimizer: Optimizer, index: int, gradient: Vector) -> None:
        kept = places[: 1 + optimizer.memories]
        w, m, v = [load(place, index) for place in kept] + [Vector.of(0)] * (3 - len(kept))
        for place, new in zip(kept, optimizer.rule(w, gradient, m, v, knobs), strict=False):
            store(place, index, new)

    for code in cases(descent.optimizer, range(len(OPTIMIZERS))):
        yield partial(move, list(OPTIMIZERS.values())[code])


@emitted
def optimize(descent: Descent, gradient: Matrix, weights: Matrix, first: int, rows: int) -> None:
    """Move some rows of weights, from `first` on, by the optimizer's rule."""
    g, count = gradient.address, rows * gradient.stride
    for move in each_optimizer(descent, weights.address + first * gradient.stride * FLOAT_BYTES):
        for i in loop(0, count, LANES):
            move(i, load(g, i))
