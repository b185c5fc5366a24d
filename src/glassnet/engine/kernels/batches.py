"""Getting items from a dataset into the network: shuffling, copying and varying images.

All chance here is a function of the seed, the epoch and the item, so a run can resume from any step.
"""

import math
from typing import cast

import numpy as np

from glassnet.engine.kernels import emit
from glassnet.engine.kernels.compiler import Struct, emitted, inline, kernel, struct
from glassnet.engine.kernels.emit import FLOAT_BYTES, LANES, load, load_some, loop, store
from glassnet.engine.kernels.layout import Items, Net, layer_at, set_item_count
from glassnet.engine.kernels.matrix import Matrix, put, read_integer, write_integer


@struct
class Variation(Struct):
    """How far images may move. A `height` of 0 leaves them alone."""

    height: int
    width: int
    shift: float  # pixels
    rotation: float  # radians


@inline
def random_bits(key: int, counter: int) -> int:
    """Number `counter` in the SplitMix64 sequence that starts at `key`."""
    bits = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@inline
def _uniform(key: int, counter: int) -> float:
    """From 0 up to, but not including, 1."""
    return (random_bits(key, counter) & (2**48 - 1)) / 2**48


@kernel
def arrange(order: int, count: int, shuffle: int, key: int) -> None:
    """Write the numbers below `count` at `order`: in turn, or shuffled in the manner of Fisher and Yates."""
    for item in range(count):
        place = int(_uniform(key, item) * (item + 1)) if shuffle else item
        write_integer(order, item, read_integer(order, place))
        write_integer(order, place, item)


@emitted
def _copy_row(target: Matrix, row: int, source: int, item: int, upcoming: int) -> None:
    columns = target.columns
    to, start = target.address + row * target.stride * FLOAT_BYTES, source + item * columns * FLOAT_BYTES
    last = (columns - 1) & -LANES
    for j in loop(0, last, LANES):
        store(to, j, load(start, j))
        emit.prefetch(source, upcoming * columns + j)
    store(to, last, load_some(start, last, columns - last))


@kernel
def gather(net: Net, items: Items, order: int, first: int, n: int) -> None:
    """Put n items before the network, from place `first` in the order. An `order` of 0 means as they lie."""
    set_item_count(net, n)
    x = layer_at(net, 0).x
    for row in range(n):
        item = read_integer(order, first + row) if order else first + row
        upcoming = read_integer(order, min(first + row + 1, items.count - 1)) if order else item + 1
        _copy_row(x, row, items.inputs, item, upcoming)
        if items.targets:
            _copy_row(net.targets, row, items.targets, item, upcoming)


@emitted
def _read_float(address: int, index: int) -> float:
    return cast(float, emit.load_one(address, index))


@inline
def _pixel(image: int, variation: Variation, row: int, column: int) -> float:
    inside = (row >= 0) & (row < variation.height) & (column >= 0) & (column < variation.width)
    return _read_float(image, row * variation.width + column) if inside else 0.0


@inline
def _between_pixels(image: int, variation: Variation, y: float, x: float) -> float:
    top, left = math.floor(y), math.floor(x)
    down, across = y - top, x - left
    upper = (
        _pixel(image, variation, top, left) * (1 - across) + _pixel(image, variation, top, left + 1) * across
    )
    lower = (
        _pixel(image, variation, top + 1, left) * (1 - across)
        + _pixel(image, variation, top + 1, left + 1) * across
    )
    return upper * (1 - down) + lower * down


@kernel
def vary_images(x: Matrix, items: Items, order: int, first: int, variation: Variation, key: int) -> None:
    """Replace the gathered images by copies turned about their centre and shifted."""
    middle_y, middle_x = (variation.height - 1) / 2, (variation.width - 1) / 2
    for row in range(x.rows):
        item = read_integer(order, first + row)
        image, own_key = items.inputs + item * x.columns * FLOAT_BYTES, random_bits(~key, item)
        angle = variation.rotation * (2 * _uniform(own_key, 0) - 1)
        centre_y = middle_y + variation.shift * (2 * _uniform(own_key, 1) - 1)
        centre_x = middle_x + variation.shift * (2 * _uniform(own_key, 2) - 1)
        cos, sin = math.cos(angle), math.sin(angle)
        for i in range(variation.height):
            for j in range(variation.width):
                from_y = middle_y + cos * (i - centre_y) - sin * (j - centre_x)
                from_x = middle_x + sin * (i - centre_y) + cos * (j - centre_x)
                put(x, row, i * variation.width + j, _between_pixels(image, variation, from_y, from_x))
