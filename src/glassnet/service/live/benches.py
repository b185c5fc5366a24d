"""All the open workbenches: whose they are, saving them as they go, and freeing the abandoned ones."""

import logging
import threading
import time
from contextlib import suppress

from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.file import ExperimentFile, to_bytes
from glassnet.service.experiments import Drafts
from glassnet.service.identity import fingerprint
from glassnet.service.live.edits import check_size
from glassnet.service.live.scheduler import Scheduler
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.service.names import new_id
from glassnet.service.refusals import NotFound
from glassnet.service.works import Snapshot

log = logging.getLogger(__name__)

SAVE_EVERY_SECONDS = 5
PAUSE_AFTER_SECONDS = 120  # without a browser drawing it
FREE_AFTER_SECONDS = 180  # without a connection


class Busy(InputError):
    """The server has as many Lab tabs as its capacity allows."""


def snapshot_of(experiment: Experiment) -> Snapshot:
    """For the database. The caller holds the workbench."""
    shape = [experiment.data.n_inputs, *(layer.neurons for layer in experiment.setup.layers)]
    summary = {"data": experiment.data.name, "network": "-".join(map(str, shape)), "epoch": experiment.epoch}
    return Snapshot(experiment.name, to_bytes(experiment, with_data=False), experiment.sources, summary)


def experiment_of(snapshot: Snapshot) -> Experiment:
    experiment = ExperimentFile(snapshot.name, snapshot.file).experiment(snapshot.sources)
    experiment.name = snapshot.name
    return experiment


class Benches:
    """A workbench belongs to the browser that opened it, and outlives its connections."""

    def __init__(self, drafts: Drafts, capacity: int) -> None:
        self._drafts, self._capacity = drafts, capacity
        self._open: dict[str, Workbench] = {}
        self._saved: dict[str, int] = {}  # the version of each that is in the database
        self._scheduler = Scheduler()
        self._lock = threading.RLock()
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep_house, name="autosave", daemon=True)
        self._keeper.start()

    def __len__(self) -> int:
        return len(self._open)

    def get(self, token: str, id: str) -> Workbench:
        """One that is open in this process."""
        bench = self._open.get(id)
        if bench is None or fingerprint(bench.token) != fingerprint(token):
            raise NotFound("This tab's run is not open. Reload the page to go on.")
        bench.seen = time.monotonic()
        return bench

    def resume(self, token: str, id: str) -> Workbench:
        """One that is open, or else its last save."""
        with suppress(NotFound):
            return self.get(token, id)
        snapshot, _ = self._drafts.open(token, id)
        desk = Desk.model_validate(snapshot.summary.get("desk", {}))
        experiment = experiment_of(snapshot)
        with self._lock:
            return self.create(token, experiment, desk, None if id in self._open else id)

    def fork(self, token: str, id: str) -> Workbench:
        """A copy that shares nothing with the original."""
        original = self.resume(token, id)
        with original.holding() as experiment:
            snapshot = snapshot_of(experiment)
        return self.create(token, experiment_of(snapshot), original.desk)

    def create(
        self, token: str, experiment: Experiment, desk: Desk | None = None, id: str | None = None
    ) -> Workbench:
        check_size(experiment.setup, experiment.data)
        with self._lock:
            self._make_room()
            bench = Workbench(id or new_id(), token, experiment, desk or Desk(), self._scheduler.start)
            self._open[bench.id] = bench
            return bench

    def _make_room(self) -> None:
        """At capacity, the run that has been without a page longest goes back to the database."""
        if len(self._open) < self._capacity:
            return
        unattended = [b for b in self._open.values() if not b.listeners and time.monotonic() - b.seen > 5]
        if not unattended or not self.free(min(unattended, key=lambda bench: bench.seen)):
            raise Busy(
                f"This server is busy with {self._capacity} open Labs. Your work is safe. Try again in a minute."
            )

    def save(self, bench: Workbench) -> bool:
        """Bring its draft up to date. If that fails, the student is told and the bench stays in memory."""
        if self._saved.get(bench.id) == bench.version:
            return True
        with bench.holding() as experiment:
            version, snapshot = bench.version, snapshot_of(experiment)
            snapshot.summary["desk"] = bench.desk.model_dump(mode="json")
        try:
            self._drafts.save(bench.token, bench.id, snapshot)
        except InputError as error:
            bench.warn(f"Not saved: {error}")
            return False
        self._saved[bench.id] = version
        bench.warn("")
        return True

    def free(self, bench: Workbench, even_unsaved: bool = False) -> bool:
        if bench.playing:
            bench.pause()
        if not (self.save(bench) or even_unsaved):
            return False
        self._open.pop(bench.id, None)
        self._saved.pop(bench.id, None)
        bench.close()
        return True

    def token_ended(self, ended: str, successor: str | None) -> None:
        """Runs are saved under the browser's new login, if it has one. Their pages must come anew either way."""
        for bench in [bench for bench in list(self._open.values()) if fingerprint(bench.token) == ended]:
            bench.token = successor or bench.token
            self.free(bench, even_unsaved=True)

    def close(self) -> None:
        self._closing.set()
        self._keeper.join()
        for bench in list(self._open.values()):
            self.free(bench, even_unsaved=True)

    def _keep_house(self) -> None:
        """Visit every bench once in each period, spread over it so that the saves do not come in a burst."""
        while not self._closing.is_set():
            began, benches = time.monotonic(), list(self._open.values())
            for position, bench in enumerate(benches or [None], 1):
                if bench is not None and not bench.closed:
                    self._look_after(bench)
                due = began + SAVE_EVERY_SECONDS * position / max(1, len(benches))
                if self._closing.wait(max(0.0, due - time.monotonic())):
                    return

    def _look_after(self, bench: Workbench) -> None:
        unseen = time.monotonic() - bench.seen
        try:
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
        except Exception:
            log.exception("Saving a run failed")
