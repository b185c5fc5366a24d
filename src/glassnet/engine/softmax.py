"""Softmax, the one activation in which each output depends on all of a layer's sums."""

import math

from glassnet.engine.kernels.compiler import inline, kernel
from glassnet.engine.kernels.layout import Stage
from glassnet.engine.kernels.matrix import Matrix, exponentiate, get, largest_in_row, put


@kernel
def softmax(layer: Stage) -> None:
    """a_j = e^z_j / Σ e^z_k. Taking the largest z from all of them changes nothing, and avoids overflow."""
    z, a = layer.z, layer.a
    for item in range(z.rows):
        largest = get(z, item, largest_in_row(z, item))
        for j in range(z.columns):
            put(a, item, j, get(z, item, j) - largest)
    exponentiate(a)
    for item in range(z.rows):
        share = 1 / _row_sum(a, item)
        for j in range(z.columns):
            put(a, item, j, get(a, item, j) * share)


@kernel
def back_through_softmax(layer: Stage) -> None:
    """Turn ∂L/∂a into ∂L/∂z_j = a_j (∂L/∂a_j - Σ a_k ∂L/∂a_k)."""
    a, delta = layer.a, layer.delta
    for item in range(a.rows):
        shared = 0.0
        for k in range(a.columns):
            shared += get(a, item, k) * get(delta, item, k)
        for j in range(a.columns):
            put(delta, item, j, get(a, item, j) * (get(delta, item, j) - shared))


@kernel
def prepare_cross_entropy(layer: Stage, targets: Matrix, log_y: Matrix, y: Matrix) -> None:
    """Find log y from the sums, which stays exact where y itself rounds to 0.

    The derivative y - t assumes targets that add up to 1. Scaling y by their sum makes it true for any.
    """
    z, a = layer.z, layer.a
    for item in range(z.rows):
        winner = largest_in_row(z, item)
        largest, log_winner = get(z, item, winner), math.log(get(a, item, winner))
        total = _row_sum(targets, item)
        for j in range(z.columns):
            put(log_y, item, j, get(z, item, j) - largest + log_winner)
            put(y, item, j, get(a, item, j) * total)


@inline
def _row_sum(matrix: Matrix, row: int) -> float:
    total = 0.0
    for j in range(matrix.columns):
        total += get(matrix, row, j)
    return total
