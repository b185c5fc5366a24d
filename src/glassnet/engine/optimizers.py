"""Optimizers: how a weight w moves, given its gradient g. The rules and constants are PyTorch's.

Each weight has up to two memories, starting at zero: m, of its recent gradients, and v, of their squares.
A rule returns the new (w, m, v).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from glassnet.engine.kernels.emit import Vector
from glassnet.engine.kernels.functions import sign, sqrt

EPSILON = 1e-8
RMSPROP_DECAY = 0.9
ADAM_BETA1, ADAM_BETA2 = 0.9, 0.999


class Knobs(NamedTuple):
    """What all weights share in update number t."""

    rate: Vector  # η
    momentum: Vector  # μ
    m_correction: Vector  # 1 / (1 - β₁ᵗ), which makes up for m starting at zero
    v_correction: Vector  # 1 / (1 - β₂ᵗ)


Update = tuple[Vector, Vector, Vector]
Rule = Callable[[Vector, Vector, Vector, Vector, Knobs], Update]


@dataclass(frozen=True)
class Optimizer:
    name: str
    title: str
    summary: str
    latex: str
    rule: Rule
    memories: int  # 0 for none, 1 for m, 2 for m and v
    default_rate: float
    default_momentum: float
    uses_momentum: bool


OPTIMIZERS: dict[str, Optimizer] = {}


def optimizer(
    title: str, summary: str, latex: str, memories: int, rate: float, momentum: float | None = None
) -> Callable[[Rule], Rule]:
    """Add the rule below to OPTIMIZERS, with its default rate and, if it has one, momentum."""

    def register(rule: Rule) -> Rule:
        name, uses_momentum = rule.__name__, momentum is not None
        OPTIMIZERS[name] = Optimizer(
            name, title, summary, latex, rule, memories, rate, momentum or 0.0, uses_momentum
        )
        return rule

    return register


def penalised(g: Vector, w: Vector, l1: Vector, l2: Vector) -> Vector:
    """The gradient with the penalties added. Every optimizer gets this one; biases carry no penalty."""
    total: Vector = g + l1 * sign(w) + l2 * w
    return total


@optimizer(
    "SGD",
    "Moves each weight a small step straight down its slope.",
    r"w \leftarrow w - \eta g",
    memories=0,
    rate=0.1,
)
def sgd(w: Vector, g: Vector, m: Vector, v: Vector, knobs: Knobs) -> Update:
    return w - knobs.rate * g, m, v


@optimizer(
    "SGD with momentum",
    "Keeps part of its last move, like a ball that gathers speed downhill.",
    r"m \leftarrow \mu m + g, \quad w \leftarrow w - \eta m",
    memories=1,
    rate=0.03,
    momentum=0.9,
)
def sgdm(w: Vector, g: Vector, m: Vector, v: Vector, knobs: Knobs) -> Update:
    m = knobs.momentum * m + g
    return w - knobs.rate * m, m, v


@optimizer(
    "Nesterov",
    "Momentum that looks one move ahead, so it brakes before it overshoots.",
    r"m \leftarrow \mu m + g, \quad w \leftarrow w - \eta (g + \mu m)",
    memories=1,
    rate=0.03,
    momentum=0.9,
)
def nesterov(w: Vector, g: Vector, m: Vector, v: Vector, knobs: Knobs) -> Update:
    m = knobs.momentum * m + g
    return w - knobs.rate * (g + knobs.momentum * m), m, v


@optimizer(
    "RMSprop",
    "Divides each step by the recent size of that weight's slope, so all weights move at a similar pace.",
    r"v \leftarrow 0.9 v + 0.1 g^2, \quad m \leftarrow \mu m + \frac{g}{\sqrt{v} + \epsilon}, \quad "
    r"w \leftarrow w - \eta m",
    memories=2,
    rate=0.001,
    momentum=0.0,
)
def rmsprop(w: Vector, g: Vector, m: Vector, v: Vector, knobs: Knobs) -> Update:
    v = RMSPROP_DECAY * v + (1 - RMSPROP_DECAY) * g * g
    m = knobs.momentum * m + g / (sqrt(v) + EPSILON)
    return w - knobs.rate * m, m, v


@optimizer(
    "Adam",
    "Combines momentum with a step size for each weight, and works well with little tuning.",
    r"m \leftarrow 0.9 m + 0.1 g, \quad v \leftarrow 0.999 v + 0.001 g^2, \quad "
    r"w \leftarrow w - \eta \frac{m / (1 - 0.9^t)}{\sqrt{v / (1 - 0.999^t)} + \epsilon}",
    memories=2,
    rate=0.001,
)
def adam(w: Vector, g: Vector, m: Vector, v: Vector, knobs: Knobs) -> Update:
    m = ADAM_BETA1 * m + (1 - ADAM_BETA1) * g
    v = ADAM_BETA2 * v + (1 - ADAM_BETA2) * g * g
    return w - knobs.rate * knobs.m_correction * m / (sqrt(v * knobs.v_correction) + EPSILON), m, v
