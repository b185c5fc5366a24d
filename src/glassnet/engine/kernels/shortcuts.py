"""Quicker ways to the results that `backprop.py` asks for, in the cases that allow them."""

from glassnet.engine.kernels.compiler import inline
from glassnet.engine.kernels.fused import descend_fused
from glassnet.engine.kernels.layout import Descent, Stage
from glassnet.engine.kernels.matrix import Matrix
from glassnet.engine.kernels.multiply import add_outer_product, multiply
from glassnet.engine.kernels.sparse import mark_nonzeros, mark_transposed
from glassnet.engine.kernels.transposed import dot_rows, transpose

FAST_CACHE_FLOATS = 8192


@inline
def find_zeros(matrix: Matrix) -> None:
    """Let products skip this matrix's zeros, if it is of a kind that has many."""
    if matrix.marks:
        mark_nonzeros(matrix)


@inline
def multiply_by_transpose(out: Matrix, layer: Stage) -> None:
    """out = δ Wᵀ"""
    if 4 * (out.rows - 1) < layer.W.columns and out.rows <= 16:  # too few items to repay a transposition
        dot_rows(out, layer.delta, layer.W)
        return
    transpose(layer.WT, layer.W)
    find_zeros(layer.delta)
    multiply(out, layer.delta, layer.WT, layer.zero)


@inline
def took_shortcut(layer: Stage, descent: Descent) -> bool:
    """Move the weights without storing their gradient, if that is quicker. If not, leave xᵀ ready for use."""
    n, simple = layer.x.rows, descent.finish and not (descent.resume or descent.l1 or descent.l2)
    if simple and descent.plain and n == 1:
        add_outer_product(layer.W, layer.x, layer.delta, -descent.rate)
        return True
    layer.xT.sparse, layer.xT.density = layer.x.sparse and n >= 4, layer.x.density
    if layer.xT.sparse:
        mark_transposed(layer.xT)
    most_items = 64 if layer.xT.sparse else 2 if layer.W.columns > 16 else 0
    if simple and n <= most_items and n * layer.W.stride <= FAST_CACHE_FLOATS:
        descend_fused(layer, descent)
        return True
    return False
