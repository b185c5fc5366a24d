"""The way from a user's values to the network's inputs, and from its outputs back to an answer."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from glassnet.data.features import FEATURES
from glassnet.records import Record

Array = NDArray[Any]
Task = Literal["classification", "regression"]
Kind = Literal["numbers", "grid", "image", "table"]
BLANK = "(blank)"  # the category of the empty cells in a column of ticks


class Field(Record):
    """One input or target as the user knows it. The network sees (value - shift) / scale.

    A field with `categories` holds a category's position, or -1 for an unseen one, and becomes one 0/1
    input per category. `fill` stands in for a gap (NaN). `low` and `high` bound the training values.
    """

    name: str
    categories: tuple[str, ...] = ()
    unit: str = ""
    decimal: Literal[".", ","] = "."  # settles what a cell like 1.234 means
    fill: float = 0.0
    shift: float = 0.0
    scale: float = 1.0
    low: float = 0.0
    high: float = 1.0

    def encode(self, values: Array) -> Array:
        """items -> items x (1, or the number of categories)."""
        filled = np.where(np.isnan(values), self.fill, values)[:, None]
        encoded: Array = (
            filled == np.arange(len(self.categories))
            if self.categories
            else (filled - self.shift) / self.scale
        )
        return encoded


class Preparation(Record):
    """All that a model must know about its data, fitted on the training part alone.

    "Raw" rows hold one number per field in the user's units; pixels run from 0 to 1.
    """

    kind: Kind
    task: Task
    fields: tuple[Field, ...]
    targets: tuple[Field, ...]  # one per output neuron
    features: tuple[str, ...] = ()  # keys of FEATURES; none means the fields as they are
    class_names: tuple[str, ...] = ()  # one per output, or two for a single output: low, then high
    label_values: tuple[float, float] = (0.0, 1.0)  # what a single output aims at for its two classes
    matrix: tuple[int, int] | None = None  # rows and columns of a grid or image
    step_size: float | None = None  # the step of the number fields for predicting by hand
    columns: tuple[str, ...] = ()  # of a table: every column's name, in the file's order
    target_column: str = ""

    @cached_property
    def input_names(self) -> list[str]:
        """One name per input of the network."""
        names = [
            name
            for field in self.fields
            for name in [f"{field.name} = {category}" for category in field.categories] or [field.name]
        ]
        return [FEATURES[key].label(names) for key in self.features] or names

    @cached_property
    def used_as_given(self) -> bool:
        """Whether raw rows already are the network's inputs."""
        plain = all(not f.categories and f.shift == 0 and f.scale == 1 for f in self.fields)
        return plain and not self.features and self.kind != "table"

    @property
    def hangs_together(self) -> bool:
        """Whether the grid fits the fields, and the classes the outputs. A stored one is not taken on trust."""
        rows, columns = self.matrix or (1, len(self.fields))
        classes = max(len(self.targets), 2) if self.task == "classification" else 0
        sized = min(rows, columns, len(self.targets)) > 0
        return sized and rows * columns == len(self.fields) and len(self.class_names) == classes

    def encode(self, raw: Array) -> Array:
        """Raw rows (items x fields) -> float32 inputs (items x inputs)."""
        if self.used_as_given:
            return np.ascontiguousarray(raw, np.float32)
        columns = [field.encode(raw[:, i]) for i, field in enumerate(self.fields)]
        inputs = np.concatenate(columns, axis=1, dtype=np.float32)
        return np.column_stack([FEATURES[key](inputs) for key in self.features]) if self.features else inputs

    def decode(self, outputs: Array) -> Array:
        """The network's outputs or targets (items x outputs) -> the user's units."""
        decoded: Array = outputs * np.array([t.scale for t in self.targets]) + [t.shift for t in self.targets]
        return decoded

    @property
    def cut(self) -> float:
        """From this value up, a single output means the high class."""
        return sum(self.label_values) / 2

    def classify(self, outputs: Array) -> Array:
        """Outputs or targets -> each item's position in `class_names`."""
        if outputs.shape[1] == 1:
            return (outputs[:, 0] >= self.cut).astype(np.intp)
        classes: Array = outputs.argmax(axis=1)
        return classes

    def targets_of(self, classes: Array) -> Array:
        """Positions in `class_names` -> float32 targets (items x outputs). The reverse of `classify`."""
        if len(self.targets) == 1:
            return np.array(self.label_values, np.float32)[classes, None]
        return np.asarray(classes[:, None] == np.arange(len(self.targets)), np.float32)
