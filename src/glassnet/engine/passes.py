"""Forward passes over many items, a chunk at a time: to predict, and to score."""

from glassnet.engine.backprop import compare, forward
from glassnet.engine.kernels.batches import gather
from glassnet.engine.kernels.compiler import kernel
from glassnet.engine.kernels.emit import FLOAT_BYTES, LANES
from glassnet.engine.kernels.layout import CHUNK, Goal, Items, Net, Tally, layer_at
from glassnet.engine.kernels.machine import FLUSH_TO_ZERO, float_mode, set_float_mode
from glassnet.engine.kernels.matrix import copy


@kernel
def predict_items(net: Net, items: Items, first_layer: int, out: int) -> None:
    """Write the outputs of the layers from `first_layer` on at `out`, each followed by one spare vector."""
    mode = float_mode()
    set_float_mode(mode | FLUSH_TO_ZERO)
    for first in range(0, items.count, CHUNK):
        gather(net, items, 0, first, min(CHUNK, items.count - first))
        forward(net)
        start = out
        for index in range(first_layer, net.depth):
            a = layer_at(net, index).a
            source, stride, columns = a.address, a.stride * FLOAT_BYTES, a.columns
            for row in range(a.rows):
                copy(start + (first + row) * columns * FLOAT_BYTES, source + row * stride, columns)
            start += (items.count * columns + LANES) * FLOAT_BYTES
    set_float_mode(mode)


@kernel
def score_items(net: Net, items: Items, goal: Goal, tally: Tally) -> None:
    """The mean loss of some items, and how many of them are classified correctly."""
    mode = float_mode()
    set_float_mode(mode | FLUSH_TO_ZERO)
    tally.loss, tally.correct = 0.0, 0
    for first in range(0, items.count, CHUNK):
        gather(net, items, 0, first, min(CHUNK, items.count - first))
        forward(net)
        compare(net, goal, items.count, tally)
    set_float_mode(mode)
