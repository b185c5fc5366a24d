"""What a lesson can measure in the Lab. A new measure is one function here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from glassnet.data.dataset import Dataset, Part
from glassnet.data.preparation import Array
from glassnet.data.tables import Table, raw_rows
from glassnet.engine.trace import Trace, trace
from glassnet.experiment.differences import choices_of
from glassnet.experiment.model import Model
from glassnet.experiment.runs import Recipe, Run
from glassnet.experiment.setup import Setup
from glassnet.insight.comparison_results import Comparison, Result
from glassnet.insight.maths.backward import layer_gradient_sizes
from glassnet.insight.weights import Weight
from glassnet.records import Record

Value = float | str | None  # None where there is nothing to measure, such as a part that does not exist
Count = Annotated[int, Field(ge=1)]


@dataclass(frozen=True)
class Scene:
    """The Lab's state, as checks see it."""

    data: Dataset
    setup: Setup
    model: Model
    epoch: int
    playing: bool
    runs: Sequence[Run]
    tried: Array | None  # the raw row that the student is trying
    switches: frozenset[str]
    comparison: Comparison | None  # once it is complete


class Subject(Record):
    """What a measure is taken of. Each reads the fields that it needs. Layers and neurons count from 1."""

    part: Literal["train", "validation", "test"] = "train"
    name: str = ""
    input: tuple[float | str, ...] | None = None
    layer: Count = 1
    source: Annotated[int, Field(ge=0)] = 1  # 0 is the bias
    neuron: Count = 1


@dataclass(frozen=True)
class Measure:
    read: Callable[[Scene, Subject], Value]
    form: str


MEASURES: dict[str, Measure] = {}
NUMBER, WHOLE, SHARE = ".3g", ",.0f", ".1%"


def measure(form: str = NUMBER) -> Callable[[Callable[[Scene, Subject], Value]], Measure]:
    """Register the function below, under its name with hyphens. `form` is how its value is written."""

    def register(read: Callable[[Scene, Subject], Value]) -> Measure:
        return MEASURES.setdefault(read.__name__.replace("_", "-"), Measure(read, form))

    return register


def _part(scene: Scene, of: Subject) -> Part:
    return scene.data.parts[of.part]


def _first_item(scene: Scene) -> Trace:
    train = scene.data.train
    return trace(scene.model.network, train.inputs[:1], train.targets[:1], scene.setup.settings)


def _weight(of: Subject) -> Weight:
    return Weight(of.layer - 1, of.source - 1, of.neuron - 1)


def _yes(condition: object) -> str:
    return "yes" if condition else "no"


# Scores


@measure()
def loss(scene: Scene, of: Subject) -> Value:
    return scene.model.score(_part(scene, of)).loss


@measure(SHARE)
def accuracy(scene: Scene, of: Subject) -> Value:
    return scene.model.score(_part(scene, of)).accuracy


@measure(WHOLE)
def right(scene: Scene, of: Subject) -> Value:
    score = scene.model.score(_part(scene, of))
    return None if score.accuracy is None else round(score.accuracy * score.items)


@measure(".3f")
def r2(scene: Scene, of: Subject) -> Value:
    return scene.model.score(_part(scene, of)).r2


@measure()
def first_loss(scene: Scene, of: Subject) -> Value:
    """Of the first training item."""
    return _first_item(scene).loss


@measure(WHOLE)
def items(scene: Scene, of: Subject) -> Value:
    """Of the class `name`, if one is given."""
    part = _part(scene, of)
    counts = dict(zip(scene.data.preparation.class_names, scene.data.class_counts(part), strict=True))
    return counts[of.name] if of.name else len(part)


# The network and its training


@measure(WHOLE)
def epoch(scene: Scene, of: Subject) -> Value:
    return scene.epoch


@measure()
def trained(scene: Scene, of: Subject) -> Value:
    return _yes(scene.epoch and not scene.playing)


@measure(WHOLE)
def inputs(scene: Scene, of: Subject) -> Value:
    return scene.data.n_inputs


@measure(WHOLE)
def neurons(scene: Scene, of: Subject) -> Value:
    return sum(layer.neurons for layer in scene.setup.hidden)


@measure(WHOLE)
def parameters(scene: Scene, of: Subject) -> Value:
    return scene.model.network.n_parameters


@measure()
def choice(scene: Scene, of: Subject) -> Value:
    """A setting or data option, as the Runs tab names and writes it."""
    return choices_of(Recipe.of(scene.data), scene.setup)[of.name]


@measure()
def switch(scene: Scene, of: Subject) -> Value:
    return _yes(of.name in scene.switches)


@measure()
def own_table(scene: Scene, of: Subject) -> Value:
    return _yes(is_own_table(scene.data))


def is_own_table(data: Dataset) -> bool:
    return isinstance(data.source, Table) and not data.source.bundled


@measure()
def weight(scene: Scene, of: Subject) -> Value:
    return _weight(of).read(scene.model.network)


@measure()
def gradient(scene: Scene, of: Subject) -> Value:
    """Of the first training item's loss."""
    return _weight(of).gradient(_first_item(scene))


@measure(".2g")
def gradient_size(scene: Scene, of: Subject) -> Value:
    """As the Maths tab gives it."""
    return layer_gradient_sizes(scene.model.network, scene.data.train, scene.setup.settings)[0][of.layer - 1]


@measure(WHOLE)
def distinct_neurons(scene: Scene, of: Subject) -> Value:
    """How many neurons of a layer differ in their weights."""
    return len(np.unique(scene.model.network.weights[of.layer - 1].round(3).T + 0.0, axis=0))


# Answers


def _row(scene: Scene, of: Subject) -> Array:
    """The subject's own input, else the one that is being tried."""
    if of.input is not None:
        return raw_rows(scene.data.preparation, [list(of.input)])[0]
    if scene.tried is None:
        raise LookupError
    return scene.tried[None]


@measure(".4g")
def output(scene: Scene, of: Subject) -> Value:
    return scene.model.predict_raw(_row(scene, of))[0].outputs[of.neuron - 1]


@measure()
def activation(scene: Scene, of: Subject) -> Value:
    layers = scene.model.network.activations(scene.data.preparation.encode(_row(scene, of)))
    return float(layers[of.layer - 1][0, of.neuron - 1])


@measure()
def answer(scene: Scene, of: Subject) -> Value:
    return scene.model.predict_raw(_row(scene, of))[0].label


@measure("g")
def tried(scene: Scene, of: Subject) -> Value:
    """The tried input's value number `source`."""
    return float(f"{_row(scene, of)[0, of.source - 1]:.6g}")


@measure()
def new_input(scene: Scene, of: Subject) -> Value:
    """Whether the tried input is none of the data's own."""
    row = scene.tried
    if row is None or not row.any():
        return "no"
    return _yes(not any((part.raw == row).all(axis=1).any() for part in scene.data.parts.values()))


# Runs and comparisons


def _trained_setups(scene: Scene) -> list[Setup]:
    """Of the runs on the present data, the present one included."""
    data = scene.data.source.hash, scene.data.options
    kept = [run.setup for run in scene.runs if (run.recipe.source.hash, run.recipe.options) == data]
    return [*kept, scene.setup] if scene.epoch else kept


@measure(WHOLE)
def seeds(scene: Scene, of: Subject) -> Value:
    """How many seeds the present layers have been trained from."""
    return len(
        {setup.settings.seed for setup in _trained_setups(scene) if setup.layers == scene.setup.layers}
    )


@measure(WHOLE)
def shapes(scene: Scene, of: Subject) -> Value:
    """How many different networks have been trained."""
    return len({setup.layers for setup in _trained_setups(scene)})


@measure(WHOLE)
def compared(scene: Scene, of: Subject) -> Value:
    """The candidates of a complete comparison on the present data."""
    comparison = scene.comparison
    return len(comparison.candidates) if comparison and comparison.data.source is scene.data.source else 0


def _results(scene: Scene) -> dict[str, Result]:
    return {result.candidate.label: result for result in scene.comparison.results} if scene.comparison else {}


@measure(WHOLE)
def rank(scene: Scene, of: Subject) -> Value:
    return {label: place for place, label in enumerate(_results(scene), 1)}[of.name]


@measure()
def median_loss(scene: Scene, of: Subject) -> Value:
    return _results(scene)[of.name].median(of.part)


@measure(SHARE)
def median_accuracy(scene: Scene, of: Subject) -> Value:
    return _results(scene)[of.name].median(of.part, "accuracy")


@measure(SHARE)
def converged(scene: Scene, of: Subject) -> Value:
    return _results(scene)[of.name].converged


@measure(WHOLE)
def overlaps(scene: Scene, of: Subject) -> Value:
    """With how many others a candidate's middle half overlaps."""
    spreads = {label: result.spread(of.part) for label, result in _results(scene).items()}
    low, high = spreads.pop(of.name)
    return sum(start <= high and low <= end for start, end in spreads.values())
