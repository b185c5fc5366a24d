"""Extra inputs computed from the one or two given ones. The keys are those of Playground links."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Feature:
    """The product of the inputs numbered in `factors`, passed through a sine if `sine` is set."""

    factors: tuple[int, ...]
    sine: bool = False

    def label(self, input_names: Sequence[str]) -> str:
        """Such as a², ab or sin a. A plain input keeps its name, by which its weights are carried over."""
        names = [input_names[factor] for factor in self.factors]
        if len(names) == 1:
            return f"sin {names[0]}" if self.sine else names[0]
        if self.factors[0] == self.factors[1]:
            return f"({names[0]})²" if " " in names[0] else f"{names[0]}²"
        letters = all(len(name.rstrip("₁₂")) == 1 for name in names)
        return ("" if letters else " × ").join(names)

    def __call__(self, inputs: NDArray[Any]) -> NDArray[Any]:
        product: NDArray[Any] = inputs[:, self.factors].prod(axis=1)
        return np.sin(product) if self.sine else product


FEATURES = {
    "x": Feature((0,)),
    "y": Feature((1,)),
    "xSquared": Feature((0, 0)),
    "ySquared": Feature((1, 1)),
    "xTimesY": Feature((0, 1)),
    "sinX": Feature((0,), sine=True),
    "sinY": Feature((1,), sine=True),
}


def features_of(n_inputs: int) -> list[str]:
    """The features that can be computed from so many inputs: none beyond two."""
    return [key for key, feature in FEATURES.items() if max(feature.factors) < n_inputs <= 2]
