"""Finding the zeros of a matrix, so that a product can skip them.

Four in five of MNIST's pixels are zero, and so are most outputs of a ReLU layer. Each row gets one bit, its
"mark", for every element that is not zero.
"""

from typing import cast

from glassnet.engine.kernels import emit
from glassnet.engine.kernels.compiler import emitted, inline, kernel
from glassnet.engine.kernels.emit import BYTE, INT, LANES, Integer, Variable, code, load, loop, pointer
from glassnet.engine.kernels.matrix import Matrix

WORD = 64  # marks are read this many at a time
SPARSE_BELOW = 0.55  # with a larger share of marks, multiplying by the zeros is quicker than skipping them


@inline
def words_for(columns: int) -> int:
    return (columns + WORD - 1) // WORD


@emitted
def _read_byte(address: int, index: int) -> int:
    return cast(int, Integer(code().zext(code().load(pointer(address, index, BYTE)), INT)))


@emitted
def _write_byte(address: int, index: int, value: int) -> None:
    code().store(code().trunc(Integer.of(value).ir, BYTE), pointer(address, index, BYTE))


@emitted
def _mark(matrix: Matrix, row_bytes: int) -> int:
    address, stride, columns, marks = matrix.address, matrix.stride, matrix.columns, matrix.marks
    count = Variable(Integer.of(0))
    for i in loop(0, matrix.rows):
        byte = Variable(i * row_bytes)
        for j in loop(0, columns, LANES):
            bits = emit.as_bits(load(address, i * stride + j).differs(0))
            _write_byte(marks, byte.value, bits)
            byte.value += 1
            count.value += Integer(code().ctpop(bits.ir))
    return cast(int, count.value)


@kernel
def mark_nonzeros(matrix: Matrix) -> None:
    """The padding must be zero."""
    count = _mark(matrix, words_for(matrix.columns) * 8)
    matrix.sparse = matrix.rows == 1 or count < SPARSE_BELOW * matrix.rows * matrix.columns


@inline
def _transpose_bits(square: int) -> int:
    """Transpose 8 x 8 bits by swapping the corners of every 2x2 square, then 4x4, then 8x8."""
    for distance, corners in ((7, 0x00AA00AA00AA00AA), (14, 0x0000CCCC0000CCCC), (28, 0x00000000F0F0F0F0)):
        swapped = (square ^ (square >> distance)) & corners
        square ^= swapped ^ (swapped << distance)
    return square


@kernel
def transpose_marks(target: Matrix, source: Matrix) -> None:
    """Give the transposed view of a matrix the marks of the original."""
    to, start, rows = target.marks, source.marks, source.rows
    source_bytes, target_bytes = words_for(source.columns) * 8, words_for(rows) * 8
    for j in range((source.columns + 7) // 8):
        for i in range(target_bytes):
            square = 0
            for row in range(min(8, rows - 8 * i)):
                square |= _read_byte(start, (8 * i + row) * source_bytes + j) << (8 * row)
            square = _transpose_bits(square)
            for row in range(8):
                _write_byte(to, (8 * j + row) * target_bytes + i, square >> (8 * row))
