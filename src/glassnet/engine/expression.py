"""A formula as a small tree, the operations it may use, and its derivative."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from glassnet.engine.kernels import functions
from glassnet.engine.kernels.emit import Vector, where


@dataclass(frozen=True)
class Expression:
    """`op` is "number" (see `value`), a variable such as "x", or a key of OPERATIONS applied to `args`."""

    op: str
    args: tuple["Expression", ...] = ()
    value: float = 0.0

    def uses(self, op: str) -> bool:
        return self.op == op or any(arg.uses(op) for arg in self.args)

    def substitute(self, **variables: "Expression") -> "Expression":
        """The same formula with expressions in place of some variables."""
        if self.op in variables:
            return variables[self.op]
        return Expression(self.op, tuple(arg.substitute(**variables) for arg in self.args), self.value)


def number(value: float) -> Expression:
    return Expression("number", value=float(value))


@dataclass(frozen=True)
class Operation:
    """How to compute y = op(a) or op(a, b), and its slopes ∂y/∂a and ∂y/∂b as formulas in a, b and y."""

    compute: Callable[..., Vector]
    slopes: tuple[str, ...]
    meaning: str = ""  # the same in simpler operations, to show to a reader


OPERATIONS = {
    "add": Operation(operator.add, ("1", "1")),
    "sub": Operation(operator.sub, ("1", "-1")),
    "mul": Operation(operator.mul, ("b", "a")),
    "div": Operation(operator.truediv, ("1 / b", "-y / b")),
    "pow": Operation(functions.power, ("b * a ^ (b - 1)", "y * log(a)")),
    "neg": Operation(operator.neg, ("-1",)),
    "exp": Operation(functions.exp, ("y",)),
    "log": Operation(functions.log, ("1 / a",)),
    "sqrt": Operation(functions.sqrt, ("1 / (2 * y)",)),
    "abs": Operation(operator.abs, ("sign(a)",)),
    "sin": Operation(functions.sin, ("cos(a)",)),
    "cos": Operation(functions.cos, ("-sin(a)",)),
    "tanh": Operation(functions.tanh, ("1 - y ^ 2",), "(e^a - e^-a) / (e^a + e^-a)"),
    "sigmoid": Operation(functions.sigmoid, ("y * (1 - y)",), "1 / (1 + e^-a)"),
    "relu": Operation(lambda a: functions.maximum(a, 0), ("positive(a)",), "max(0, a)"),
    "softplus": Operation(functions.softplus, ("sigmoid(a)",), "log(1 + e^a)"),
    "min": Operation(functions.minimum, ("positive(b - a)", "step(a - b)")),
    "max": Operation(functions.maximum, ("positive(a - b)", "step(b - a)")),
    # These are flat, so they cannot be typed: they occur in slopes and in the perceptron.
    "sign": Operation(functions.sign, ("0",)),
    "positive": Operation(lambda a: where(a > 0, 1, 0), ("0",)),
    "step": Operation(lambda a: where(a < 0, 0, 1), ("0",)),
}


def evaluate(expression: Expression, variables: Mapping[str, Vector]) -> Vector:
    """Write the vector code of an expression."""
    if expression.op == "number":
        return Vector.of(expression.value)
    if not expression.args:
        return variables[expression.op]
    return OPERATIONS[expression.op].compute(*[evaluate(arg, variables) for arg in expression.args])
