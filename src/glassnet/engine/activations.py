"""Activation functions: what a neuron does to its weighted sum x to give its output y.

Each is defined once, here. The compiled code, the plot, the typeset formula and the exports all follow
from its `rule` and `slope`.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from glassnet.engine.derivative import derivative, tidy
from glassnet.engine.expression import OPERATIONS, Expression, number
from glassnet.engine.formula import FormulaError, parse, parse_rule
from glassnet.engine.latex import to_latex

if TYPE_CHECKING:
    from glassnet.engine.settings import Layer

DEFAULT_LEAK = 0.1


@dataclass(frozen=True)
class Activation:
    """`rule` gives y from x, and `slope` gives dy/dx from x and y. Both may use the layer's setting s."""

    name: str
    title: str
    summary: str
    rule: str
    slope: str = ""  # left out, it is worked out from the rule
    s: float = DEFAULT_LEAK

    @cached_property
    def trees(self) -> tuple[Expression, Expression]:
        """The rule and the slope as written, with y and s still in them."""
        rule = parse_rule(self.rule)
        return rule, parse_rule(self.slope) if self.slope else derivative(rule)

    @property
    def expression(self) -> Expression | None:
        """y in terms of x alone. None if y depends on the other neurons too."""
        return self.trees[0].substitute(s=number(self.s))

    @property
    def latex(self) -> str:
        """The right-hand side of f(x) = ..."""
        rule = self.trees[0].substitute(s=number(self.s))
        if rule.args == (Expression("x"),) and (meaning := OPERATIONS[rule.op].meaning):
            return f"{to_latex(rule)} = {to_latex(parse_rule(meaning).substitute(a=rule.args[0]))}"
        return to_latex(rule)

    @property
    def slope_latex(self) -> str:
        """The right-hand side of f'(x) = ..."""
        rule, slope = self.trees
        return to_latex(tidy(slope.substitute(y=rule).substitute(s=number(self.s))))

    def curve(self, xs: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The engine's values and slopes at `xs`."""
        from glassnet.engine.trace import activation_curve  # the compiler loads only when it is needed

        return activation_curve(self, xs)


class Softmax(Activation):
    """Works on a whole layer, so it is written out in `softmax.py`. Its curve is against one rival at 0."""

    expression = None
    latex = r"\frac{e^{x_i}}{\sum_j e^{x_j}}"
    slope_latex = r"y_i \cdot ([i = j] - y_j)"


_BUILT_IN = (
    Activation(
        "linear", "Linear", "Passes the sum on unchanged, so it can give any number but cannot bend a line.",
        rule="x",
        slope="1",
    ),
    Activation(
        "sigmoid", "Sigmoid", "Squeezes the sum to between 0 and 1, and learns slowly far from zero.",
        rule="sigmoid(x)",
        slope="y * (1 - y)",
    ),
    Activation(
        "tanh", "Tanh", "Squeezes the sum to between -1 and 1, centred on zero.",
        rule="tanh(x)",
        slope="1 - y * y",
    ),
    Activation(
        "relu", "ReLU", "Keeps a positive sum and turns a negative one into zero.",
        rule="relu(x)",
        slope="positive(x)",
    ),
    Activation(
        "prelu", "PReLU", "Like ReLU, but lets a fixed share of a negative sum through, so it cannot die.",
        rule="max(x, 0) + s * min(x, 0)",
        slope="s + (1 - s) * positive(x)",
    ),
    Activation(
        "sin", "Sine", "Turns the sum into a wave, which suits patterns that repeat.",
        rule="sin(x)",
        slope="cos(x)",
    ),
    Softmax(
        "softmax", "Softmax", "Turns a layer's sums into probabilities that add up to 1.",
        rule="sigmoid(x)",  # what it comes to for two neurons, the other at 0
        slope="y * (1 - y)",
    ),
    Activation(
        "step", "Step", "Gives 1 once the sum reaches zero and 0 below, and learns by the perceptron rule.",
        rule="step(x)",
        slope="0",
    ),
)  # fmt: skip
ACTIVATIONS = {activation.name: activation for activation in _BUILT_IN}


def activation_of(layer: "Layer") -> Activation:
    """A layer's built-in activation or typed formula. A formula's name is "formula"."""
    return _activation(layer.activation, layer.slope)


@lru_cache(maxsize=256)
def _activation(text: str, s: float) -> Activation:
    if text in ACTIVATIONS:
        return replace(ACTIVATIONS[text], s=s)
    if text.strip().replace("-", "_").isidentifier() and "x" not in text.lower().strip().split("-"):
        names = ", ".join(ACTIVATIONS)
        raise FormulaError(
            f"Unknown activation {text[:40]!r}. Choose one of: {names}; or type a formula in x."
        )
    parse(text)
    return Activation(
        "formula", text.strip(), "Your own formula, with its slope worked out for you.", rule=text
    )
