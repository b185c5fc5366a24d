"""Measures of the kept runs, and of a finished comparison."""

from glassnet.experiment.setup import Setup
from glassnet.insight.comparison_results import Result
from glassnet.lessons.measures.registry import SHARE, WHOLE, Subject, Value, measure
from glassnet.lessons.scene import Scene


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
