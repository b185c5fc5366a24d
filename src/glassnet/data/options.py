"""The choices that turn a source of data into a dataset, and the presets that come with it."""

from dataclasses import replace
from typing import Annotated, Literal, Self

from pydantic import Field

from glassnet.data.preparation import Task
from glassnet.engine.settings import Init, Layer, Settings
from glassnet.records import Record

Scaling = Literal["none", "mean", "standardise", "shifts"]
ColumnKind = Literal["number", "category", "ignore"]


class DataOptions(Record):
    """None leaves a choice to the source. A source ignores the options that do not apply to it."""

    seed: Annotated[int, Field(ge=0)] = 0  # of generated points and of the split
    train_share: Annotated[float, Field(gt=0, le=1)] | None = None  # the rest is validation and test
    items: tuple[int, int] | None = None  # train on this range of the training items only
    features: tuple[str, ...] = ()
    scaling: Scaling | None = None
    shifts: tuple[float, ...] = ()  # one per number field, under the scaling "shifts"

    # Generated sets
    noise: Annotated[float, Field(ge=0, le=1000)] = 0  # in percent
    size: Annotated[int, Field(ge=4, le=100_000)] | None = None
    classes: Annotated[int, Field(ge=2, le=8)] | None = None
    equal_pairs: bool = False  # greater-than: add pairs with a = b
    rescale_test: bool = False  # greater-than: bring each test pair into the training range

    # Tables
    header: bool | None = None
    skip_rows: Annotated[int, Field(ge=0)] | None = None  # title rows, not counting empty ones
    target: str | None = None
    task: Task | None = None
    columns: dict[str, ColumnKind] = Field(default_factory=dict)
    decimal: Literal[".", ","] | None = None


class Preset(Record):
    """A recipe that works on a dataset: an architecture, training settings or both."""

    name: str = "Recommended"
    layers: tuple[Layer, ...] | None = None  # the hidden layers, then the output layer
    init: Init | None = None
    settings: Settings | None = None
    epochs: int | None = None

    def with_outputs(self, neurons: int) -> Self:
        """The same recipe with so many neurons in its output layer."""
        if not self.layers:
            return self
        return self.but(layers=(*self.layers[:-1], replace(self.layers[-1], neurons=neurons)))

    def for_classes(self, n_classes: int) -> Self:
        """The same recipe with a softmax output for so many classes, and the loss that goes with it."""
        return self.but(
            layers=self.layers and (*self.layers[:-1], Layer(n_classes, "softmax")),
            settings=self.settings and replace(self.settings, loss="sce"),
        )
