"""The threads that train every playing workbench, a short slice at a time and in turn."""

import heapq
import itertools
import logging
import threading
import time

from glassnet.service.live.priority import THREADS, lower_priority
from glassnet.service.live.workbench import Workbench

log = logging.getLogger(__name__)

SLICE_SECONDS = 0.004
ROUND_SECONDS = 0.03  # with many runs, slices shrink so that each comes round about this often
SHORTEST_SLICE_SECONDS = 0.0015
LOOK_AGAIN_SECONDS = 0.5  # at a run that its viewer trains along with its frames
GIANT_STEP = 100_000_000  # multiplications. A step cannot be interrupted, so giants get a thread of their own


class Lane:
    """Threads that share a queue of workbenches, the one that has been due longest first."""

    def __init__(self, scheduler: "Scheduler", threads: int) -> None:
        self._scheduler = scheduler
        self._due: list[tuple[float, int, Workbench]] = []
        self._order = itertools.count()
        self._changed = threading.Condition()
        for _ in range(threads):
            threading.Thread(target=self._work, name="training", daemon=True).start()

    def add(self, bench: Workbench, due: float) -> None:
        with self._changed:
            heapq.heappush(self._due, (due, next(self._order), bench))
            self._changed.notify()

    def _next(self) -> Workbench:
        with self._changed:
            while not self._due or (wait := self._due[0][0] - time.monotonic()) > 0:
                self._changed.wait(wait if self._due else None)
            return heapq.heappop(self._due)[2]

    def _work(self) -> None:
        lower_priority(5)
        while True:
            self._scheduler.turn(self._next())


class Scheduler:
    """Leaves one core to the event loop."""

    def __init__(self) -> None:
        self._playing: set[Workbench] = set()
        self._lock = threading.Lock()
        self._usual = Lane(self, threads=THREADS)
        self._giants = Lane(self, threads=1)

    def start(self, bench: Workbench) -> None:
        with self._lock:
            if bench not in self._playing:
                self._playing.add(bench)
                self._lane(bench).add(bench, time.monotonic())

    def turn(self, bench: Workbench) -> None:
        """Train one slice, then queue the bench again if it still plays."""
        crowd, began = len(self._playing), time.monotonic()
        if bench.playing and began - bench.trained_by_viewer < LOOK_AGAIN_SECONDS:
            self._usual.add(bench, began + LOOK_AGAIN_SECONDS)
            return
        try:
            hungry = bench.train(
                min(SLICE_SECONDS, max(SHORTEST_SLICE_SECONDS, ROUND_SECONDS / crowd)),
                crowd / 200 * (crowd > 10),
            )
        except Exception:
            log.exception("Training failed")
            bench.pause("Training failed on the server. Its log says why.")
            hungry = False
        with self._lock:
            if bench.playing:
                rest = 1 / 60 if crowd < 10 else 1 / 21  # just more often than frames are drawn
                self._lane(bench).add(bench, time.monotonic() if hungry else began + rest)
            else:
                self._playing.discard(bench)

    def _lane(self, bench: Workbench) -> Lane:
        view = bench.view
        batch = len(view.data.train) / view.trainer.steps_per_epoch
        return self._giants if view.network.n_parameters * batch > GIANT_STEP else self._usual
