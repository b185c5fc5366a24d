"""The matrix product, which is nearly all of the work in a large network.

The result is made in tiles that stay in the CPU's registers while their sums grow. Every element is summed
in the same order whatever the tile, so an item gets the same outputs alone as in a batch.
"""

from collections.abc import Iterable
from typing import Any

from glassnet.engine.kernels.compiler import emitted, inline, kernel
from glassnet.engine.kernels.emit import (
    FLOAT_BYTES,
    LANES,
    Integer,
    Variable,
    cases,
    load,
    load_one,
    loop,
    store,
)
from glassnet.engine.kernels.matrix import Matrix
from glassnet.engine.kernels.sparse import marked, words_for

WIDEST = 12  # vectors in a tile: with their operands they fill the 16 registers of AVX2
TALLEST = 8
DEPTH = 128  # rows of b used at a time, so that they stay in the fastest cache
_SHAPES = {
    height * 16 + width: (height, width)
    for height in range(1, TALLEST + 1)
    for width in range(1, WIDEST // height + 1)
}


def _tile(out: Any, a: Any, b: Any, start: Any, terms: Iterable[int], height: int, width: int) -> None:
    """Write the code of one tile. Each matrix is (address, stride), and `a` has its step too."""
    places = [(i, j) for j in range(0, width * LANES, LANES) for i in range(height)]
    if height > width:  # keep the smaller set of operands in registers
        places.sort()
    sums = {(i, j): Variable(load(start[0], i * start[1] + j)) for i, j in places}
    for k in terms:
        for (i, j), total in sums.items():
            total.value += load_one(a[0], i * a[1] + k * a[2]) * load(b[0], k * b[1] + j)
    for (i, j), total in sums.items():
        store(out[0], i * out[1] + j, total.value)


def _corner(matrix: Matrix, row: int, column: int) -> tuple[int, int, int]:
    offset = row * matrix.stride + column * matrix.step
    return matrix.address + offset * FLOAT_BYTES, matrix.stride, matrix.step


def _down(corner: tuple[int, int, int], rows: int) -> tuple[int, int, int]:
    address, stride, step = corner
    return address + rows * stride * FLOAT_BYTES, stride, step


@emitted
def _dense_strip(
    out: Matrix, a: Matrix, b: Matrix, start: Matrix, first: int,
    top: int, bottom: int, left: int, near: int, far: int, height: int, width: int,
) -> None:  # fmt: skip
    """Rows top to bottom of a strip `width` vectors wide, summed over the terms near to far."""
    to, factors, base = _corner(out, 0, left), _corner(a, first, 0), _corner(start, 0, left)
    panel = _corner(b, 0, left)
    for shape in cases(height * 16 + width, list(_SHAPES)):
        for i in loop(top, bottom, _SHAPES[shape][0]):
            _tile(_down(to, i), _down(factors, i), panel, _down(base, i), loop(near, far), *_SHAPES[shape])


@emitted
def _multiply_narrow(out: Matrix, a: Matrix, b: Matrix, start: Matrix, first: int, rows: int) -> None:
    """For a result one vector wide, where choosing among tiles would take longer than the sums."""
    to, factors, base = _corner(out, 0, 0), _corner(a, first, 0), _corner(start, 0, 0)
    panel, depth, done = _corner(b, 0, 0), b.rows, Variable(Integer.of(0))
    for i in loop(0, rows - 4, 5):
        _tile(_down(to, i), _down(factors, i), panel, _down(base, i), loop(0, depth), 5, 1)
        done.value += 5
    i = done.value
    for height in cases(rows - i, range(1, 5)):
        _tile(_down(to, i), _down(factors, i), panel, _down(base, i), loop(0, depth), height, 1)


@emitted
def _sparse_strip(
    out: Matrix, a: Matrix, b: Matrix, start: Matrix, first: int,
    rows: int, left: int, near: int, far: int, width: int,
) -> None:  # fmt: skip
    """A strip one row at a time, summed over the marked terms in the words near to far."""
    to, factors, base = _corner(out, 0, left), _corner(a, first, 0), _corner(start, 0, left)
    panel, marks, marks_rows = _corner(b, 0, left), a.marks, a.marks_rows
    for vectors in cases(width, range(1, WIDEST + 1)):
        for i in loop(0, rows):
            terms = marked(marks, marks_rows, first + i, near, far)
            _tile(_down(to, i), _down(factors, i), panel, _down(base, i), terms, 1, vectors)


@inline
def _strip_width(vectors: int, widest: int) -> int:
    """The next strip's width. The last two share what is left, because a thin strip is slow."""
    if vectors <= widest:
        return vectors
    return widest if vectors >= 2 * widest else (vectors + 1) // 2


@kernel
def _multiply_sparse(out: Matrix, a: Matrix, b: Matrix, start: Matrix, first: int, rows: int) -> None:
    words, left = words_for(b.rows), 0
    # Many rows take turns on a part of b that stays in the fastest cache. Few marks call for a larger part.
    at_once = words if rows < 8 else 16 // LANES if a.density < 0.3 else 1
    while left < b.columns:
        width = _strip_width((b.columns - left + LANES - 1) // LANES, WIDEST if b.columns <= 96 else 8)
        near = 0
        while near < words:
            far = min(near + at_once, words)
            _sparse_strip(out, a, b, out if near else start, first, rows, left, near, far, width)
            near = far
        left += width * LANES


@kernel
def _multiply_dense(out: Matrix, a: Matrix, b: Matrix, start: Matrix, first: int, rows: int) -> None:
    widest = WIDEST if rows == 1 else 4 if rows <= 3 else 2
    near = 0
    while near < b.rows:
        far, left = min(near + DEPTH, b.rows), 0
        while left < b.columns:
            vectors = (b.columns - left + LANES - 1) // LANES
            width = 3 if vectors == 3 else _strip_width(vectors, widest)
            tallest, top = (TALLEST, 6, 4, 3, 1)[min(width, 5) - 1], 0
            while top < rows:
                height = min(tallest, rows - top)
                bottom = rows if height < tallest else rows - tallest + 1
                _dense_strip(
                    out, a, b, out if near else start, first, top, bottom, left, near, far, height, width
                )
                top += height if rows - top < 2 * height else (rows - top) // height * height
            left += width * LANES
        near = far


@inline
def multiply_rows(out: Matrix, a: Matrix, b: Matrix, start: Matrix, first: int, rows: int) -> None:
    """out = start + a[first : first + rows] b"""
    if b.columns <= LANES:
        _multiply_narrow(out, a, b, start, first, rows)
    elif a.sparse:
        _multiply_sparse(out, a, b, start, first, rows)
    else:
        _multiply_dense(out, a, b, start, first, rows)


@inline
def multiply(out: Matrix, a: Matrix, b: Matrix, start: Matrix) -> None:
    """out = start + a b"""
    multiply_rows(out, a, b, start, 0, a.rows)


@emitted
def _outer_strip(out: Matrix, a: Matrix, b: Matrix, scale: float, words: int, left: int, width: int) -> None:
    (to, stride, _), factors = _corner(out, 0, left), a.address
    for vectors in cases(width, range(1, WIDEST + 1)):
        row = {j: load(b.address, left + j) * scale for j in range(0, vectors * LANES, LANES)}
        for sparse in cases(a.sparse, (0, 1)):
            for k in marked(a.marks, a.marks_rows, 0, 0, words) if sparse else loop(0, a.columns):
                factor = load_one(factors, k)
                for j, vector in row.items():
                    store(to, k * stride + j, load(to, k * stride + j) + factor * vector)


@kernel
def add_outer_product(out: Matrix, a: Matrix, b: Matrix, scale: float) -> None:
    """out += scale aᵀ b, for single rows a and b. With marks, it skips the rows where a is zero."""
    left = 0
    while left < b.columns:
        width = _strip_width((b.columns - left + LANES - 1) // LANES, WIDEST)
        _outer_strip(out, a, b, scale, words_for(a.columns), left, width)
        left += width * LANES
