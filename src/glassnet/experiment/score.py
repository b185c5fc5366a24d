"""How well a model does on some items, and how well plain guessing would."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset, Part
from glassnet.data.preparation import Array, Preparation


@dataclass(frozen=True)
class Score:
    """`accuracy` is for classification. `mse` and `r2` are for regression, in the user's units."""

    items: int
    loss: float
    accuracy: float | None = None
    mse: float | None = None
    r2: float | None = None
    notes: tuple[str, ...] = field(default=(), compare=False)  # on which items were scored

    def as_dict(self) -> dict[str, Any]:
        """The JSON form. A value that overflowed becomes None, since JSON has no infinity."""
        names = ["items", "loss", "accuracy", *(["mse", "r2"] if self.accuracy is None else [])]
        values = {name: getattr(self, name) for name in names}
        return {
            name: value if value is not None and np.isfinite(value) else None
            for name, value in values.items()
        }

    def __str__(self) -> str:
        if self.accuracy is not None:
            return f"{self.accuracy:.1%} right"
        return f"MSE {amount(self.mse or 0)}" + ("" if self.r2 is None else f", R² {self.r2:z.3f}")


def amount(value: float, unit: str = "") -> str:
    """A number as a person would write it."""
    if np.isnan(value):
        return "–"
    number = f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"
    return f"{number} {unit}".strip()


def answered(outputs: Array) -> Array:
    """For each item, whether its outputs are all numbers. One without an answer is in no class, and never right."""
    return np.asarray(~np.isnan(outputs).any(axis=1))


def rightly_classified(preparation: Preparation, outputs: Array, targets: Array) -> Array:
    return np.asarray(answered(outputs) & (preparation.classify(outputs) == preparation.classify(targets)))


def score_outputs(preparation: Preparation, outputs: Array, targets: Array, loss: float) -> Score:
    """Compare outputs with targets (both items x outputs, as the network sees them)."""
    if preparation.task == "classification":
        right = rightly_classified(preparation, outputs, targets)
        return Score(len(targets), loss, accuracy=float(right.mean()))
    predicted, actual = preparation.decode(outputs), preparation.decode(targets)
    errors, spreads = ((predicted - actual) ** 2).mean(axis=0), actual.var(axis=0)
    varied = spreads > 0
    r2 = float(np.mean(1 - errors[varied] / spreads[varied])) if varied.any() else None
    return Score(len(targets), loss, mse=float(errors.mean()), r2=r2)


def baseline(data: Dataset, part: Part) -> Score:
    """The score of always answering the training part's most common class, or its mean."""
    guess = np.broadcast_to(data.train.targets.mean(axis=0), part.targets.shape)
    return score_outputs(data.preparation, guess, part.targets, loss=float("nan"))


def skill(score: Score, guessing: Score) -> float:
    """0 for a score as good as plain guessing, 1 for a perfect one."""
    if score.accuracy is None or guessing.accuracy is None:
        return 1.0 if score.r2 is None else score.r2
    return 1.0 if guessing.accuracy == 1 else (score.accuracy - guessing.accuracy) / (1 - guessing.accuracy)
