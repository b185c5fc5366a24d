"""The Lab as a lesson sees it."""

from collections.abc import Sequence
from dataclasses import dataclass

from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Array
from glassnet.data.tables import Table
from glassnet.experiment.model import Model
from glassnet.experiment.runs import Run
from glassnet.experiment.setup import Setup
from glassnet.insight.comparison_results import Comparison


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


def is_own_table(data: Dataset) -> bool:
    return isinstance(data.source, Table) and not data.source.bundled
