"""The gradient and the optimizer in one loop, for batches so small that the optimizer is much of the work.

The gradient never leaves the registers. While one part of the CPU takes Adam's square roots, another can
already multiply out the next gradient.
"""

from glassnet.engine.kernels.compiler import emitted, kernel
from glassnet.engine.kernels.emit import (
    Variable,
    Vector,
    cases,
    load,
    load_one,
    loop,
    set_bits,
    strips,
)
from glassnet.engine.kernels.layout import Descent, Stage
from glassnet.engine.kernels.matrix import read_integer
from glassnet.engine.kernels.rules import each_optimizer


@emitted
def _descend(layer: Stage, descent: Descent, all_items: int) -> None:
    x, x_stride, delta, stride = layer.x.address, layer.x.stride, layer.delta.address, layer.W.stride
    rows, sparse, marks = layer.W.rows, layer.xT.sparse, layer.xT.marks
    columns = layer.W.columns
    for move in each_optimizer(descent, layer.W.address):
        for i in loop(0, rows):
            items = Variable(all_items)
            for _ in cases(sparse, [1]):
                items.value = read_integer(marks, i)
            for left, offsets in strips(columns, (8, 4, 2, 1)):
                sums = {j: Variable(Vector.of(0)) for j in offsets}
                for k in set_bits(items.value):
                    for j, total in sums.items():
                        total.value += load_one(x, k * x_stride + i) * load(delta, k * stride + left + j)
                for j, total in sums.items():
                    move(i * stride + left + j, total.value)


@kernel
def descend_fused(layer: Stage, descent: Descent) -> None:
    """Move W by the gradient xᵀ δ of up to 64 items, whose marks fit in one word."""
    _descend(layer, descent, -1 if layer.x.rows == 64 else (1 << layer.x.rows) - 1)
