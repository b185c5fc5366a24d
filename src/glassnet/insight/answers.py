"""A model's answers for many items: which are right, which classes it mixes up, and its worst mistakes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glassnet.data.dataset import Dataset, Part
from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables import Table
from glassnet.data.tables.reading import Reading
from glassnet.experiment.model import Model
from glassnet.experiment.score import Score, answered, score_outputs


@dataclass(frozen=True, eq=False)
class Questions:
    """Items to predict. If their right answers are not known, the part's targets have no columns."""

    part: Part
    notes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()  # of pictures; other items go by their numbers
    table: Reading | None = None  # the text of the table that the part's rows count in

    @staticmethod
    def of_part(data: Dataset, name: str) -> "Questions":
        source = data.source
        attached = name == "validation" and data.validation_source is not None
        table = source.reading(data.options) if isinstance(source, Table) and not attached else None
        return Questions(data.parts[name], table=table)

    @property
    def labelled(self) -> bool:
        return self.part.targets.size > 0

    def name_of(self, item: int) -> str:
        return self.names[item] if self.names else str(self.part.rows[item] + 1)


@dataclass(frozen=True, eq=False)
class Answers:
    """Every array has one row per item. Methods that return items give positions in the part."""

    preparation: Preparation
    questions: Questions
    outputs: Array

    @staticmethod
    def of(model: Model, questions: Questions) -> "Answers":
        return Answers(model.preparation, questions, model.network.predict(questions.part.inputs))

    def __len__(self) -> int:
        return len(self.outputs)

    @cached_property
    def score(self) -> Score:
        return score_outputs(self.preparation, self.outputs, self.questions.part.targets, loss=float("nan"))

    @cached_property
    def predicted(self) -> Array:
        """Class positions (-1 for no answer), or for regression the values in the user's units."""
        meaning = self._meaning(self.outputs)
        return np.where(answered(self.outputs), meaning, -1) if self.preparation.class_names else meaning

    @cached_property
    def actual(self) -> Array:
        return self._meaning(self.questions.part.targets)

    def _meaning(self, outputs: Array) -> Array:
        preparation = self.preparation
        return preparation.classify(outputs) if preparation.class_names else preparation.decode(outputs)

    @cached_property
    def confidence(self) -> Array:
        """The predicted class's output. A single output counts from the other class's label (0) to its own (1)."""
        if self.outputs.shape[1] > 1:
            return np.asarray(self.outputs.max(axis=1))
        low, high = self.preparation.label_values
        share = np.clip((self.outputs[:, 0] - low) / (high - low), 0, 1)
        return np.asarray(np.maximum(share, 1 - share))

    @cached_property
    def confusion(self) -> Array:
        """Entry [a, p] counts the items of class a that were predicted as class p."""
        count = len(self.preparation.class_names)
        cells = (self.actual * count + self.predicted)[self.predicted >= 0]
        return np.bincount(cells, minlength=count**2).reshape(count, count)

    def confused(self, actual: int, predicted: int) -> Array:
        """The items behind one entry of the confusion matrix."""
        return np.flatnonzero((self.actual == actual) & (self.predicted == predicted))

    @cached_property
    def mistakes(self) -> Array:
        """The wrong items, most confident first. For regression: all items, largest error first."""
        if self.preparation.task == "regression":
            return np.argsort(-((self.predicted - self.actual) ** 2).sum(axis=1), kind="stable")
        wrong = np.flatnonzero(self.predicted != self.actual)
        return wrong[np.argsort(-self.confidence[wrong], kind="stable")]

    def most_confused(self, count: int) -> Array:
        """The classes that take part in the most mistakes, in their own order."""
        errors = self.confusion.sum(axis=0) + self.confusion.sum(axis=1) - 2 * self.confusion.diagonal()
        return np.sort(np.argsort(-errors, kind="stable")[:count])
