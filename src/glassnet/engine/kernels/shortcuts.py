"""Quicker ways to the results that `backprop.py` asks for, in the cases that allow them."""

from glassnet.engine.kernels.compiler import inline
from glassnet.engine.kernels.layout import Descent, Stage
from glassnet.engine.kernels.matrix import Matrix, transpose
from glassnet.engine.kernels.multiply import add_outer_product, multiply
from glassnet.engine.kernels.sparse import mark_nonzeros, transpose_marks, words_for


@inline
def find_zeros(matrix: Matrix) -> None:
    """Let products skip this matrix's zeros, if it is of a kind that has many."""
    if matrix.marks:
        mark_nonzeros(matrix)


@inline
def multiply_by_transpose(out: Matrix, layer: Stage) -> None:
    """out = δ Wᵀ"""
    transpose(layer.WT, layer.W)
    find_zeros(layer.delta)
    multiply(out, layer.delta, layer.WT, layer.zero)


@inline
def took_shortcut(layer: Stage, descent: Descent) -> bool:
    """Plain SGD on one item can go straight into W. Otherwise get xᵀ ready for the gradient."""
    if descent.plain and layer.x.rows == 1 and not descent.resume:
        add_outer_product(layer.W, layer.x, layer.delta, -descent.rate, words_for(layer.x.columns))
        return True
    layer.xT.sparse = layer.x.sparse and layer.x.rows >= 8
    if layer.xT.sparse:
        transpose_marks(layer.xT, layer.x)
    return False
