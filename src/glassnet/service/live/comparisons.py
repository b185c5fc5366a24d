"""Comparisons in the Lab: one per tab, of bounded size, trained in turns on threads that yield to all else."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from queue import SimpleQueue
from typing import ClassVar
from weakref import WeakValueDictionary

from glassnet.data.dataset import Dataset
from glassnet.errors import InputError
from glassnet.insight.comparison import trial_in_slices
from glassnet.insight.comparison_candidates import Candidate
from glassnet.insight.comparison_results import Comparison, Trial
from glassnet.service.live.priority import THREADS, lower_priority

log = logging.getLogger(__name__)

SLICE_SECONDS = 0.02
NEWS_SECONDS = 0.5  # between two updates of a page
MOST_CANDIDATES = 12
MOST_WORK = 5e12  # weights times items seen: a few minutes on one core
ITEM_OVERHEAD = 10_000  # what an item costs in even the smallest network, in weights
LARGEST_STEP = 5e9  # weights times batch size. A step cannot be interrupted, and the others wait for it


class SharedTrial:
    """A class that follows a lesson asks for the very same trials, so each is trained once for all who want it."""

    _wanted: ClassVar[WeakValueDictionary[object, "SharedTrial"]] = WeakValueDictionary()

    def __init__(self, data: Dataset, candidate: Candidate, seed: int) -> None:
        self.trial: Trial | None = None
        self._begin = partial(trial_in_slices, data, candidate, seed, SLICE_SECONDS)
        self._slices: Iterator[Trial | None] | None = None
        self._lock = threading.Lock()

    @classmethod
    def of(cls, data: Dataset, candidate: Candidate, seed: int) -> "SharedTrial":
        key = data.hash, candidate.setup, candidate.size, seed
        return cls._wanted.setdefault(key, cls(data, candidate, seed))

    def advance(self) -> bool:
        """Train one slice. Returns whether the trial is over. After a failure, the next to ask begins anew."""
        with self._lock:
            if self.trial is None:
                slices, self._slices = self._slices or self._begin(), None
                self.trial = next(slices)
                self._slices = None if self.trial else slices
            return self.trial is not None


class LiveComparison:
    """A comparison that starts to fill at once. `tell` is called, on any thread, when there is `news`."""

    def __init__(self, comparison: Comparison, tell: Callable[[], None]) -> None:
        _check_size(comparison)
        self.comparison, self._tell = comparison, tell
        self.running, self.failure = True, ""
        self.news, self._told_at = 0, 0.0
        self._tasks = deque(comparison.tasks)
        self._finished: list[SharedTrial] = []  # held so that other tabs can find them
        for _ in range(THREADS):
            _turns().put(self._slices())

    def stop(self, failure: str = "") -> None:
        """What has finished stays."""
        self.running, self.failure = False, failure
        self._announce()

    def _announce(self) -> None:
        self.news, self._told_at = self.news + 1, time.monotonic()
        self._tell()

    def _slices(self) -> Iterator[bool]:
        """Takes trial after trial, and yields after every slice so that the next comparison has its turn."""
        comparison = self.comparison
        try:
            while self.running and (task := self._next_task()):
                at, seed = task
                work = SharedTrial.of(comparison.data, comparison.candidates[at], seed)
                while self.running and not work.advance():
                    yield True
                if self.running and work.trial:
                    self._finished.append(work)
                    comparison.trials.append((at, work.trial))
                    self._after_trial()
                yield True
        except InputError as refusal:
            self.stop(str(refusal))
        except Exception:
            log.exception("A comparison failed")
            self.stop("The comparison failed on the server. Its log says why.")

    def _next_task(self) -> tuple[int, int] | None:
        with suppress(IndexError):
            return self._tasks.popleft()
        return None

    def _after_trial(self) -> None:
        if len(self.comparison.trials) == self.comparison.total:
            self.stop()
        elif time.monotonic() - self._told_at > NEWS_SECONDS:
            self._announce()


def _check_size(comparison: Comparison) -> None:
    data, candidates = comparison.data, comparison.candidates
    if len(candidates) > MOST_CANDIDATES:
        raise InputError(
            f"That is {len(candidates)} values. The Lab compares up to {MOST_CANDIDATES} at a time."
        )
    work = 0
    for candidate in candidates:
        weights, items = candidate.parameters(data), candidate.size or len(data.train)
        work += (weights + ITEM_OVERHEAD) * items * (candidate.setup.epochs or 0) * comparison.seeds
        if weights * min(candidate.setup.settings.batch_size or items, items) > LARGEST_STEP:
            raise InputError(
                f"One step of {candidate.label} is too large for the Lab. Use a smaller batch size."
            )
    if work > MOST_WORK:
        raise InputError(
            f"That is {work / MOST_WORK:,.1f} times as much training as the Lab compares at a time. "
            "Use fewer values, seeds or epochs, or run `glassnet compare`."
        )


@cache
def _turns() -> SimpleQueue[Iterator[bool]]:
    """The queue that all comparisons share. Its threads start with the first."""
    queue: SimpleQueue[Iterator[bool]] = SimpleQueue()
    for _ in range(THREADS):
        threading.Thread(target=_take_turns, args=(queue,), name="comparing", daemon=True).start()
    return queue


def _take_turns(queue: SimpleQueue[Iterator[bool]]) -> None:
    lower_priority(12)
    while True:
        slices = queue.get()
        if next(slices, False):
            queue.put(slices)
