"""Comparisons in the Lab: one per tab, of bounded size, trained in turns on threads that yield to all else."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from queue import SimpleQueue

from glassnet.errors import InputError
from glassnet.insight.comparison import trial_in_slices
from glassnet.insight.comparison_results import Comparison
from glassnet.service.live.priority import THREADS, lower_priority

log = logging.getLogger(__name__)

SLICE_SECONDS = 0.02
NEWS_SECONDS = 0.5  # between two updates of a page
MOST_CANDIDATES = 12
MOST_WORK = 5e12  # weights times items seen: a few minutes on one core
ITEM_OVERHEAD = 10_000  # what an item costs in even the smallest network, in weights
LARGEST_STEP = 5e9  # weights times batch size. A step cannot be interrupted, and the others wait for it


class LiveComparison:
    """A comparison that starts to fill at once. `tell` is called, on any thread, when there is `news`."""

    def __init__(self, comparison: Comparison, tell: Callable[[], None]) -> None:
        _check_size(comparison)
        self.comparison, self._tell = comparison, tell
        self.running, self.failure = True, ""
        self.news, self._told_at = 0, 0.0
        self._tasks = deque(comparison.tasks)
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
                for trial in trial_in_slices(comparison.data, comparison.candidates[at], seed, SLICE_SECONDS):
                    if trial and self.running:
                        comparison.trials.append((at, trial))
                        self._after_trial()
                    yield True
                    if not self.running:
                        return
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
