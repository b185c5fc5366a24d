"""Extra inputs computed from the one or two given ones. The keys are those of Playground links."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Feature:
    """The product of the inputs numbered in `factors`, passed through a sine if `sine` is set."""

    label: str
    factors: tuple[int, ...]
    sine: bool = False

    def __call__(self, inputs: NDArray[Any]) -> NDArray[Any]:
        product: NDArray[Any] = inputs[:, self.factors].prod(axis=1)
        return np.sin(product) if self.sine else product


FEATURES = {
    "x": Feature("x₁", (0,)),
    "y": Feature("x₂", (1,)),
    "xSquared": Feature("x₁²", (0, 0)),
    "ySquared": Feature("x₂²", (1, 1)),
    "xTimesY": Feature("x₁x₂", (0, 1)),
    "sinX": Feature("sin x₁", (0,), sine=True),
    "sinY": Feature("sin x₂", (1,), sine=True),
}


def features_of(n_inputs: int) -> list[str]:
    """The features that can be computed from so many inputs: none beyond two."""
    return [key for key, feature in FEATURES.items() if max(feature.factors) < n_inputs <= 2]
