"""Loss functions: how wrong one output y is, given its weighted sum z and its target t.

A rule returns that output's loss and its derivative. An item's loss is the sum or the mean over its outputs,
and a batch's loss is the mean over its items.
"""

from collections.abc import Callable
from dataclasses import dataclass

from glassnet.engine.kernels.emit import Vector
from glassnet.engine.kernels.functions import softplus

Rule = Callable[[Vector, Vector, Vector], tuple[Vector, Vector]]


@dataclass(frozen=True)
class Loss:
    """With an `output` activation the derivative is ∂L/∂z, which stays exact where y rounds to 0 or 1.

    Without one it is ∂L/∂y.
    """

    name: str
    title: str
    summary: str
    latex: str  # one item's loss, over its K outputs
    rule: Rule
    mean_over_outputs: bool = False
    output: str | None = None


LOSSES: dict[str, Loss] = {}


def loss(
    name: str,
    title: str,
    summary: str,
    latex: str,
    mean_over_outputs: bool = False,
    output: str | None = None,
) -> Callable[[Rule], Rule]:
    """Add the rule below to LOSSES."""

    def register(rule: Rule) -> Rule:
        LOSSES[name] = Loss(name, title, summary, latex, rule, mean_over_outputs, output)
        return rule

    return register


@loss(
    "mse",
    "Mean squared error",
    "Averages the squared gaps between outputs and targets, so large mistakes count most.",
    r"\frac{1}{K} \sum_k (y_k - t_k)^2",
    mean_over_outputs=True,
)
def squared_error(z: Vector, y: Vector, t: Vector) -> tuple[Vector, Vector]:
    return (y - t) * (y - t), 2 * (y - t)


@loss(
    "half-sse",
    "Half squared error",
    "Adds up the squared gaps and halves them, so that the slope is simply output minus target.",
    r"\frac{1}{2} \sum_k (y_k - t_k)^2",
)
def half_squared_error(z: Vector, y: Vector, t: Vector) -> tuple[Vector, Vector]:
    return 0.5 * (y - t) * (y - t), y - t


@loss(
    "sce",
    "Softmax cross-entropy",
    "Measures how little probability the network gave to the right class.",
    r"-\sum_k t_k \log y_k",
    output="softmax",
)
def softmax_cross_entropy(z: Vector, y: Vector, t: Vector) -> tuple[Vector, Vector]:
    """Softmax ignores a shift of all its sums, and here they arrive shifted so that z = log y."""
    return -t * z, y - t


@loss(
    "bce",
    "Binary cross-entropy",
    "Treats each output as the probability of a yes, and punishes confident mistakes hard.",
    r"-\frac{1}{K} \sum_k \left(t_k \log y_k + (1 - t_k) \log(1 - y_k)\right)",
    mean_over_outputs=True,
    output="sigmoid",
)
def binary_cross_entropy(z: Vector, y: Vector, t: Vector) -> tuple[Vector, Vector]:
    """With y = sigmoid(z), -log y is softplus(-z) and -log(1 - y) is softplus(z)."""
    return t * softplus(-z) + (1 - t) * softplus(z), y - t
