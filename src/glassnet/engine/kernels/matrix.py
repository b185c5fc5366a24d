"""The matrix that kernels work on, and the memory behind it.

Rows are padded to whole vectors, so no loop needs a special last round. Padding never reaches a result.
"""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from glassnet.engine.kernels import emit
from glassnet.engine.kernels.compiler import Struct, emitted, struct
from glassnet.engine.kernels.emit import FLOAT_BYTES, LANES, Variable, Vector, load, loop, store, strips

Floats = NDArray[np.float32]
CACHE_LINE = 64


@struct
class Matrix(Struct):
    """Element (i, j) is float number `i * stride + j * step` from `address`."""

    address: int
    rows: int
    columns: int
    stride: int  # 0 repeats one row
    step: int
    marks: int  # where a bit for each element says that it is not zero; 0 if zeros are not looked for
    marks_rows: int  # how many rows the marks have room for
    density: float  # the share of elements that are marked
    sparse: int  # whether the marks are current and few enough to pay


def stride_for(columns: int) -> int:
    """Floats from one row to the next. Rows 1 kB apart would compete for the same few places in the cache."""
    line = CACHE_LINE // FLOAT_BYTES
    unit = LANES if columns <= 96 else line
    padded = -(-columns // unit) * unit
    return padded + line if padded % 256 == 0 else padded


def allocate(count: int) -> Floats:
    """Zeros that start on a cache line. All memory that kernels write comes from here."""
    spare = np.zeros(count + CACHE_LINE // FLOAT_BYTES, np.float32)
    skip = -address_of(spare) % CACHE_LINE // FLOAT_BYTES
    return spare[skip : skip + count]


def address_of(array: NDArray[Any]) -> int:
    return array.ctypes.data


@emitted
def get(matrix: Matrix, row: int, column: int) -> float:
    return cast(float, emit.load_one(matrix.address, row * matrix.stride + column))


@emitted
def put(matrix: Matrix, row: int, column: int, value: float) -> None:
    first_lane = emit.code().extract_element(Vector.of(value).ir, emit.INT32(0))
    emit.code().store(first_lane, emit.pointer(matrix.address, row * matrix.stride + column))


@emitted
def read_integer(address: int, index: int) -> int:
    return cast(int, emit.Integer(emit.code().load(emit.pointer(address, index, emit.INT))))


@emitted
def write_integer(address: int, index: int, value: int) -> None:
    emit.code().store(emit.Integer.of(value).ir, emit.pointer(address, index, emit.INT))


@emitted
def copy(target: int, source: int, count: int) -> None:
    """Copy floats in whole vectors: a few more than `count`, unless that fills the last."""
    for i in loop(0, count, LANES):
        store(target, i, load(source, i))


@emitted
def differ(first: int, second: int, count: int) -> int:
    """Whether two runs of floats differ anywhere. Infinity and NaN differ even from themselves."""
    found = Variable(Vector.of(0).differs(0))
    for i in loop(0, count, LANES):
        found.value |= (load(first, i) - load(second, i)).differs(0)
    return cast(int, emit.as_bits(found.value))


@emitted
def sum_rows(total: Matrix, matrix: Matrix, start: Matrix) -> None:
    """total = start + the sum of the matrix's rows."""
    address, rows, stride = matrix.address, matrix.rows, matrix.stride
    to, base = total.address, start.address
    for left, offsets in strips(matrix.columns, (4, 1)):
        sums = {j: Variable(load(base, left + j)) for j in offsets}
        for i in loop(0, rows):
            for j, running in sums.items():
                running.value += load(address, i * stride + left + j)
        for j, running in sums.items():
            store(to, left + j, running.value)
