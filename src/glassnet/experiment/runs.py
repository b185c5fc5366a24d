"""Earlier runs of an experiment, kept so that they can be compared and restored."""

from dataclasses import dataclass, replace

from glassnet.data.dataset import Dataset, Source
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Array
from glassnet.experiment.history import History
from glassnet.experiment.score import Score
from glassnet.experiment.setup import Setup

State = dict[str, Array]

MAX_RUNS = 100
WEIGHTS_BUDGET = 8_000_000  # bytes, over all kept runs


def state_bytes(state: State | None) -> int:
    return sum(array.nbytes for array in (state or {}).values())


@dataclass(frozen=True, eq=False)
class Recipe:
    """All that is needed to make a dataset again."""

    source: Source
    options: DataOptions
    validation: Source | None = None

    @classmethod
    def of(cls, data: Dataset) -> "Recipe":
        return cls(data.source, data.options, data.validation_source)

    @property
    def sources(self) -> list[Source]:
        return [self.source] if self.validation is None else [self.source, self.validation]

    def reveals_no_more_than(self, other: "Recipe") -> bool:
        """Whether all its data is bundled or also the other's. Passing an experiment on must leak nothing else."""
        known = {source.hash for source in other.sources}
        return all(source.bundled or source.hash in known for source in self.sources)

    def dataset(self) -> Dataset:
        return self.source.dataset(self.options, self.validation)


@dataclass(frozen=True, eq=False)
class Run:
    """A finished run. `state` is the trainer's, or None once the budget for weights has pushed it out."""

    number: int
    recipe: Recipe
    setup: Setup
    epoch: int
    seconds: float
    scores: dict[str, Score]
    history: History
    state: State | None
    comparable_after: int = 0  # see Experiment


def within_budget(runs: list[Run]) -> list[Run]:
    """The newest runs. Older ones keep their settings, curves and scores, and give up their weights first."""
    kept: list[Run] = []
    used = 0
    for run in reversed(runs[-MAX_RUNS:]):
        used += state_bytes(run.state)
        kept.append(replace(run, state=None) if kept and used > WEIGHTS_BUDGET else run)
    return kept[::-1]
