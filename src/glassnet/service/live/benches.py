"""All the open workbenches: whose they are, when they are saved, and freeing the abandoned ones."""

import logging
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NoReturn

from glassnet.experiment.experiment import Experiment
from glassnet.service.drafts import Drafts
from glassnet.service.identity import fingerprint
from glassnet.service.live.autosave import Autosave, shut
from glassnet.service.live.edits import MOST_PARAMETERS, check_size
from glassnet.service.live.scheduler import Scheduler
from glassnet.service.live.snapshots import experiment_of, snapshot_of
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.service.names import new_id
from glassnet.service.refusals import Busy, NotAllowed, NotFound

log = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 5
ABSENT_AFTER_SECONDS = 5  # without a connection; from then on it makes way for a newcomer
PAUSE_AFTER_SECONDS = 120  # without a browser drawing it
FREE_AFTER_SECONDS = 180  # without a connection
WEIGHTS_PER_TAB = (
    250_000  # every tab's share of the memory. A larger network uses the shares that others leave
)


class Exhibit(Workbench):
    """What a report shows. Inputs can be tried on it, but it is never edited, trained or saved."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise NotAllowed("A report cannot be changed. Continue from here to get your own copy.")

    editing = play = step = _refuse


class Benches:
    """A workbench belongs to the browser that opened it, and outlives its connections."""

    def __init__(self, drafts: Drafts, capacity: int) -> None:
        self._drafts, self._capacity = drafts, capacity
        self._open: dict[str, Workbench] = {}
        self._exhibits: dict[str, Workbench] = {}
        self._autosave = Autosave(drafts)
        self._scheduler = Scheduler()
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep_house, name="autosave", daemon=True)
        self._keeper.start()

    def __len__(self) -> int:
        return len(self._open)

    @property
    def tokens(self) -> set[str]:
        return {bench.token for bench in list(self._open.values()) if not bench.closed}

    # Opening

    def get(self, token: str, id: str) -> Workbench:
        """One that is open in this process."""
        bench = self._open.get(id) or self._exhibits.get(id)
        if bench is None or bench.closed or fingerprint(bench.token) != fingerprint(token):
            raise NotFound("This tab's run is not open. Reload the page to go on.")
        bench.seen = time.monotonic()
        return bench

    def resume(self, token: str, id: str) -> Workbench:
        """One that is open, or else its last save."""
        if id in self._open:
            with suppress(NotFound):
                return self.get(token, id)
        experiment, desk = self._autosave.last_save(token, id)
        with self._lock:
            taken = id in self._open and not self._open[id].closed
            return self.create(token, experiment, desk, None if taken else id, stored=not taken)

    def fork(self, token: str, id: str) -> Workbench:
        """A copy that shares nothing with the original."""
        original = self.resume(token, id)
        with original.holding() as experiment:
            snapshot = snapshot_of(experiment)
        return self.create(token, experiment_of(snapshot), original.desk)

    def create(
        self,
        token: str,
        experiment: Experiment,
        desk: Desk | None = None,
        id: str | None = None,
        *,
        stored: bool = False,
    ) -> Workbench:
        """`stored` says that it can be had again as it is, and so needs no draft until it changes.

        Only the visitor's own earlier work comes with a `desk`.
        """
        check_size(experiment.setup, experiment.data)
        with self._lock:
            self._admit(experiment)
            if len(self._open) >= self._capacity and not any(
                map(self.free, _absent(self._open.values())[:1])
            ):
                raise Busy(
                    f"This server is busy with {self._capacity} open Labs. Your work is safe. Try again in a minute."
                )
            bench = self._workbench(id or new_id(), token, experiment, desk or Desk())
            if stored:
                self._autosave.take_as_saved(bench)
            if desk is None:
                self._autosave.take_as_opened(bench)
            self._open[bench.id] = bench
            return bench

    def exhibit(self, token: str, experiment: Experiment, desk: Desk) -> Workbench:
        """For a report, until `discard`. Reports have a capacity of their own, and take none from the Labs."""
        with self._lock:
            self._admit(experiment)
            if len(self._exhibits) >= self._capacity:
                if not (absent := _absent(self._exhibits.values())):
                    raise Busy(
                        f"This server is busy with {self._capacity} open reports. Try again in a minute."
                    )
                self.discard(absent[0])
            bench = Exhibit(new_id(), token, experiment, desk, self._scheduler.start)
            self._exhibits[bench.id] = bench
            return bench

    def _workbench(self, id: str, token: str, experiment: Experiment, desk: Desk) -> Workbench:
        return Workbench(id, token, experiment, desk, self._scheduler.start, self._admit)

    def _admit(self, experiment: Experiment) -> None:
        """Refuse a large network that the memory of all the tabs together has no room for."""
        benches = (self._open | self._exhibits).values()
        used = sum(bench.view.network.n_parameters for bench in benches if bench.experiment is not experiment)
        room = max(WEIGHTS_PER_TAB, max(MOST_PARAMETERS, self._capacity * WEIGHTS_PER_TAB) - used)
        if (wanted := experiment.network.n_parameters) > room:
            raise Busy(
                f"That network has {wanted:,} weights, and beside the others on this server there is room for "
                f"{room:,}. Your work is safe. Try again later, or with a smaller network."
            )

    # Saving

    def save(self, bench: Workbench) -> bool:
        """Bring its draft up to date. If that fails, the bench stays in memory."""
        return self._autosave.save(bench)

    def save_all(self, token: str) -> None:
        """Bring the drafts of one browser up to date."""
        for bench in self._of(fingerprint(token)):
            self.save(bench)

    # Closing

    def free(self, bench: Workbench, even_unsaved: bool = False) -> bool:
        if bench.playing:
            bench.pause()
        if freed := self.save(bench) or even_unsaved:
            self.discard(bench)
        return freed

    def discard(self, bench: Workbench) -> None:
        """Close it without saving."""
        with self._lock:
            for benches in (self._open, self._exhibits):
                if benches.get(bench.id) is bench:
                    del benches[bench.id]
        bench.close()

    def delete_draft(self, token: str, id: str) -> None:
        """Its workbench closes too, or it would save the draft again."""
        with suppress(NotFound):
            self.discard(self.get(token, id))
        self._drafts.delete(token, id)

    def token_ended(self, ended: str, successor: str | None) -> None:
        """Runs go on under the browser's new login, if it has one. Their pages must come anew either way."""
        for bench in self._of(ended):
            with bench.holding() as experiment:
                playing, unchanged = bench.playing, self._autosave.is_saved(bench)
                shut(bench)
            if successor is None:
                continue
            heir = self._workbench(bench.id, successor, experiment, bench.desk)
            heir.undo, heir.timeline, heir.comparison = bench.undo, bench.timeline, bench.comparison
            if unchanged:
                self._autosave.take_as_saved(heir)
            self._open[heir.id] = heir
            self.save(heir)
            if playing:
                heir.play()

    def close(self) -> None:
        self._closing.set()
        self._keeper.join()
        for bench in list(self._open.values()):
            self.free(bench, even_unsaved=True)

    def _of(self, token_fingerprint: str) -> list[Workbench]:
        return [bench for bench in list(self._open.values()) if fingerprint(bench.token) == token_fingerprint]

    # Housekeeping

    def _keep_house(self) -> None:
        """Visit every bench once in each period, spread over it so that the saves do not come in a burst."""
        while not self._closing.is_set():
            began, benches = time.monotonic(), list(self._open.values())
            for position, bench in enumerate(benches or [None], 1):
                try:
                    if bench is not None:
                        self._look_after(bench)
                except Exception:
                    log.exception("Saving a run failed")
                due = began + SAVE_EVERY_SECONDS * position / max(1, len(benches))
                if self._closing.wait(max(0.0, due - time.monotonic())):
                    return

    def _look_after(self, bench: Workbench) -> None:
        unseen = time.monotonic() - bench.seen
        if bench.closed:
            if unseen > ABSENT_AFTER_SECONDS:
                self.discard(bench)
            return
        if (
            bench.playing
            and unseen > PAUSE_AFTER_SECONDS
            and not (bench.listeners and bench.view.setup.epochs)
        ):
            bench.pause("Paused while nobody was looking.")
        if unseen > FREE_AFTER_SECONDS and not bench.listeners:
            self.free(bench, even_unsaved=unseen > 20 * FREE_AFTER_SECONDS)
        else:
            self.save(bench)


def _absent(benches: Iterable[Workbench]) -> list[Workbench]:
    """Those without a page, the one that has been so longest first."""
    since = time.monotonic() - ABSENT_AFTER_SECONDS
    absent = [bench for bench in list(benches) if not bench.listeners and bench.seen < since]
    return sorted(absent, key=lambda bench: bench.seen)
