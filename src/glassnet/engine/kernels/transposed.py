"""Two ways to multiply by a transposed matrix: turn it round first, or take dot products with its rows.

Both work in square blocks one vector wide, so the matrix needs zero rows up to a multiple of LANES.
"""

from glassnet.engine.kernels.compiler import emitted, kernel
from glassnet.engine.kernels.emit import HALVINGS, LANES, Variable, Vector, load, loop, shuffle, store
from glassnet.engine.kernels.matrix import Matrix


def _swap_corners(upper: Vector, lower: Vector, size: int) -> tuple[Vector, Vector]:
    """Two rows' part in swapping the top right and bottom left of squares that are 2 * size wide."""
    return (
        shuffle(upper, lower, [lane + LANES - size if lane & size else lane for lane in range(LANES)]),
        shuffle(upper, lower, [lane + LANES if lane & size else lane + size for lane in range(LANES)]),
    )


@emitted
def _transpose(target: Matrix, source: Matrix) -> None:
    to, to_stride = target.address, target.stride
    start, stride, columns = source.address, source.stride, source.columns
    for i in loop(0, source.rows, LANES):
        for j in loop(0, columns, LANES):
            block = [load(start, (i + row) * stride + j) for row in range(LANES)]
            for size in HALVINGS:
                for row in [row for row in range(LANES) if not row & size]:
                    block[row], block[row + size] = _swap_corners(block[row], block[row + size], size)
            for row, vector in enumerate(block):
                store(to, (j + row) * to_stride + i, vector)


@kernel
def transpose(target: Matrix, source: Matrix) -> None:
    _transpose(target, source)


@emitted
def dot_rows(out: Matrix, a: Matrix, b: Matrix) -> None:
    """out = a bᵀ"""
    to, to_stride, left, left_stride = out.address, out.stride, a.address, a.stride
    right, stride, rows, columns = b.address, b.stride, a.rows, b.columns
    for j in loop(0, b.rows, LANES):
        for i in loop(0, rows):
            sums = [Variable(Vector.of(0)) for _ in range(LANES)]
            for k in loop(0, columns, LANES):
                for row, total in enumerate(sums):
                    total.value += load(left, i * left_stride + k) * load(right, (j + row) * stride + k)
            parts = [total.value for total in sums]
            for size in HALVINGS:  # add up each vector's lanes, into one lane for each
                pairs = [_swap_corners(parts[n], parts[n + 1], size) for n in range(0, len(parts), 2)]
                parts = [first + second for first, second in pairs]
            store(to, i * to_stride + j, parts[0])
