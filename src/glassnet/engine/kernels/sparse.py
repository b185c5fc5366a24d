"""Finding the zeros of a matrix, so that a product can skip them.

Four in five of MNIST's pixels are zero, and so are many outputs of a ReLU layer. Each element that is not
zero gets a bit, its "mark". A word holds the marks of 64 columns: first the first word of every row, then the
second, and so on.
"""

from collections.abc import Iterator
from typing import cast

from glassnet.engine.kernels.compiler import emitted, inline, kernel
from glassnet.engine.kernels.emit import (
    FLOATS,
    INTS,
    LANES,
    Integer,
    Variable,
    Vector,
    as_bits,
    code,
    load,
    loop,
    set_bits,
    shuffle,
    smaller,
    store,
)  # fmt: skip
from glassnet.engine.kernels.matrix import Matrix, read_integer, write_integer

WORD = 64
SPARSE_BELOW = 0.62  # with a larger share of marks, multiplying by the zeros is quicker than skipping them


@inline
def words_for(columns: int) -> int:
    return (columns + WORD - 1) // WORD


def marked(marks: int, marks_rows: int, row: int, near: int, far: int) -> Iterator[int]:
    """A compiled loop over the marked columns of a row, within the words near to far."""
    for word in loop(near, far):
        for bit in set_bits(read_integer(marks, word * marks_rows + row)):
            yield word * WORD + bit


@emitted
def _mark_rows(matrix: Matrix, words: int) -> int:
    address, stride, columns = matrix.address, matrix.stride, matrix.columns
    marks, marks_rows, count = matrix.marks, matrix.marks_rows, Variable(Integer.of(0))
    for i in loop(0, matrix.rows):
        for word in loop(0, words):
            bits = Variable(Integer.of(0))
            for j in loop(0, smaller(columns - word * WORD, WORD), LANES):
                bits.value |= as_bits(load(address, i * stride + word * WORD + j).differs(0)) << j
            write_integer(marks, word * marks_rows + i, bits.value)
            count.value += Integer(code().ctpop(bits.value.ir))
    return cast(int, count.value)


@kernel
def mark_nonzeros(matrix: Matrix) -> None:
    """The padding must be zero."""
    matrix.density = _mark_rows(matrix, words_for(matrix.columns)) / (matrix.rows * matrix.columns)
    matrix.sparse = matrix.density < SPARSE_BELOW


@emitted
def _mark_columns(view: Matrix, word: int) -> None:
    """A vector of the original's columns at once, each lane collecting half a word."""
    address, stride, marks = view.address, view.step, view.marks + word * view.marks_rows * 8
    for j in loop(0, view.rows, LANES):
        halves = []
        for top in (word * WORD, word * WORD + WORD // 2):
            bits, count = Variable(Vector(INTS(None))), smaller(view.columns - top, WORD // 2)
            for i in loop(0, count):
                found = load(address, (top + count - 1 - i) * stride + j).differs(0)
                doubled = code().add(bits.value.ir, bits.value.ir)
                bits.value = Vector(code().add(doubled, code().zext(found.ir, INTS)))
            halves.append(Vector(code().bitcast(bits.value.ir, FLOATS)))
        in_turns = [lane + half for lane in range(LANES) for half in (0, LANES)]
        for start in (0, LANES):
            store(marks, 2 * j + start, shuffle(halves[0], halves[1], in_turns[start : start + LANES]))


@kernel
def mark_transposed(view: Matrix) -> None:
    """Mark a matrix that is a transposed view of another."""
    for word in range(words_for(view.columns)):
        _mark_columns(view, word)
