"""A model's answers: read like a list, kept as one array."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, overload

import numpy as np

from glassnet.data.preparation import Array, Preparation
from glassnet.experiment.score import answered

SHOWN = 10  # predictions in a printout


class Prediction(NamedTuple):
    label: str | None  # the class name; None for regression, and where an output is no number
    outputs: list[float]  # one per output neuron; for regression, in the user's units


@dataclass(frozen=True, eq=False, repr=False)
class Predictions(Sequence[Prediction]):
    """One prediction per row or picture. `notes` tell of gaps, unseen categories and the like."""

    preparation: Preparation
    outputs: Array  # items x outputs
    notes: tuple[str, ...] = ()

    @property
    def class_names(self) -> tuple[str, ...]:
        return self.preparation.class_names

    @property
    def output_names(self) -> list[str]:
        """What each column of `outputs` stands for."""
        if len(self.class_names) > self.outputs.shape[1]:
            return ["output"]
        return list(self.class_names) or [target.name for target in self.preparation.targets]

    @property
    def labels(self) -> list[str | None]:
        if not self.class_names:
            return [None] * len(self)
        labels = np.array(self.class_names, object)[self.preparation.classify(self.outputs)]
        labels[~answered(self.outputs)] = None
        return list(labels)

    def __len__(self) -> int:
        return len(self.outputs)

    def __iter__(self) -> Iterator[Prediction]:
        return map(Prediction, self.labels, self.outputs.tolist())

    @overload
    def __getitem__(self, index: int) -> Prediction: ...
    @overload
    def __getitem__(self, index: slice) -> "Predictions": ...
    def __getitem__(self, index: int | slice) -> "Prediction | Predictions":
        chosen = replace(self, outputs=np.atleast_2d(self.outputs[index]))
        return chosen if isinstance(index, slice) else next(iter(chosen))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        more = [f"... and {len(self) - SHOWN:,} more"] if len(self) > SHOWN else []
        return "\n".join(["[" + ",\n ".join([*map(repr, self[:SHOWN]), *more]) + "]", *self.notes])
