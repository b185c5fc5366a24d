"""A workbench as the drawings see it: one consistent set of data, setup and network, readable without the lock."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from glassnet.data.dataset import Dataset, Part
from glassnet.data.preparation import Array
from glassnet.engine.network import Network
from glassnet.experiment.model import Model
from glassnet.experiment.setup import Setup
from glassnet.experiment.trainer import Trainer

T = TypeVar("T")
MEMO_SIZE = 32
_DATA_MEMOS: WeakKeyDictionary[Part, dict[Hashable, Any]] = (
    WeakKeyDictionary()
)  # equal datasets share their parts


@dataclass(frozen=True, eq=False)
class Probe:
    """The input that is being tried: one raw row."""

    raw: Array
    title: str = "your input"
    targets: Array | None = None  # the right answer as the network should give it, where that is known
    notes: tuple[str, ...] = ()
    blank: bool = False
    stages: tuple[tuple[str, Array], ...] = ()  # of a picture's preparation, the original first


@dataclass(frozen=True, eq=False)
class View:
    """Every edit makes a new view. Between edits only the weights and the history move."""

    data: Dataset
    setup: Setup
    trainer: Trainer
    model: Model
    chosen_probe: Probe | None
    _memo: dict[Hashable, Any] = field(default_factory=dict)

    @property
    def network(self) -> Network:
        return self.model.network

    @property
    def probe(self) -> Probe:
        """What the student is trying, else the first training item."""
        train = self.data.train
        return self.chosen_probe or Probe(train.raw[0], f"item {train.rows[0] + 1}", train.targets[0])

    @property
    def probe_inputs(self) -> Array:
        """The probe as the network sees it: 1 x inputs."""
        return self.once("probe", lambda: self.data.preparation.encode(self.probe.raw[None]))

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """Work something out once for this view."""
        return _remembered(self._memo, key, make)

    def once_for_data(self, key: Hashable, make: Callable[[], T]) -> T:
        """The same for what depends on the data alone. A class on the same data shares it."""
        return _remembered(self._data_memo, key, make)

    @cached_property
    def _data_memo(self) -> dict[Hashable, Any]:
        return _DATA_MEMOS.setdefault(self.data.train, {})


def _remembered(memo: dict[Hashable, Any], key: Hashable, make: Callable[[], T]) -> T:
    if (value := memo.get(key)) is None:
        if len(memo) >= MEMO_SIZE:
            memo.clear()
        value = memo[key] = make()
    return cast(T, value)
