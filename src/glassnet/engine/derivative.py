"""Automatic differentiation of a formula: the chain rule, applied down its tree."""

import operator
from collections.abc import Callable

from glassnet.engine.expression import OPERATIONS, Expression, number
from glassnet.engine.formula import parse_rule

ZERO, ONE, MINUS_ONE = number(0), number(1), number(-1)
_ARITHMETIC: dict[str, Callable[..., float]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "neg": operator.neg,
}


def derivative(y: Expression) -> Expression:
    """dy/dx = ∂y/∂a · da/dx + ∂y/∂b · db/dx, where y = op(a, b)."""
    if not y.args:
        return ONE if y.op == "x" else ZERO
    names = dict(zip("ab", y.args, strict=False), y=y)
    total = ZERO
    for slope, inner in zip(OPERATIONS[y.op].slopes, y.args, strict=True):
        outer = tidy(parse_rule(slope).substitute(**names))
        total = _simplest("add", total, _simplest("mul", derivative(inner), outer))
    return total


def tidy(expression: Expression) -> Expression:
    """The same value without the clutter of · 1 and + 0."""
    return _simplest(expression.op, *map(tidy, expression.args)) if expression.args else expression


def _simplest(op: str, *args: Expression) -> Expression:
    first, last = args[0], args[-1]
    if op in _ARITHMETIC and all(arg.op == "number" for arg in args):
        return number(_ARITHMETIC[op](*[arg.value for arg in args]))
    if op == "mul" and ZERO in args:
        return ZERO
    if (op, last) in (("add", ZERO), ("sub", ZERO), ("mul", ONE), ("div", ONE), ("pow", ONE)):
        return first
    if (op, first) in (("add", ZERO), ("mul", ONE)):
        return last
    if (op, first) in (("sub", ZERO), ("mul", MINUS_ONE)):
        return _simplest("neg", last)
    if (op, last) == ("mul", MINUS_ONE):
        return _simplest("neg", first)
    if (op, last.op) == ("neg", "neg"):
        return last.args[0]
    if (op, last.op) == ("add", "neg"):
        return Expression("sub", (first, last.args[0]))
    return Expression(op, args)
