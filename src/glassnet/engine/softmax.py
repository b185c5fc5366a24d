"""Softmax, the one activation in which each output depends on all of a layer's sums.

Each function takes one item's row of some matrices. `for_each_item` makes it a compiled loop over the items.
"""

from glassnet.engine.kernels.functions import exp, log
from glassnet.engine.kernels.rows import Row, for_each_item


@for_each_item
def softmax(z: Row, a: Row) -> None:
    """a_j = e^z_j / Σ e^z_k. Taking the largest z from all of them changes nothing, and avoids overflow."""
    largest = z.max()
    a.fill(lambda j: exp(z[j] - largest))
    share = 1 / a.sum()
    a.fill(lambda j: a[j] * share)


@for_each_item
def back_through_softmax(a: Row, delta: Row) -> None:
    """Turn ∂L/∂a into ∂L/∂z_j = a_j (∂L/∂a_j - Σ a_k ∂L/∂a_k)."""
    shared = a.dot(delta)
    delta.fill(lambda j: a[j] * (delta[j] - shared))


@for_each_item
def prepare_cross_entropy(z: Row, a: Row, targets: Row, log_y: Row, y: Row) -> None:
    """Find log y from the sums, which stays exact where y itself rounds to 0.

    The derivative y - t assumes targets that add up to 1. Scaling y by their sum makes it true for any.
    """
    largest, log_largest, total = z.max(), log(a.max()), targets.sum()
    log_y.fill(lambda j: z[j] - largest + log_largest)
    y.fill(lambda j: a[j] * total)
