"""Keeping each workbench's draft up to date, and getting the work back from it."""

import threading
import time
from weakref import WeakKeyDictionary

from pydantic import ValidationError

from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.service.drafts import Drafts
from glassnet.service.live.edits import check_size
from glassnet.service.live.snapshots import experiment_of, snapshot_of
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.service.refusals import Conflict, LoggedOut, NotFound, Unreadable
from glassnet.storage.database import StorageFailed


class Autosave:
    def __init__(self, drafts: Drafts) -> None:
        self._drafts = drafts
        self._saved: WeakKeyDictionary[Workbench, int] = WeakKeyDictionary()  # its version that needs no save
        self._draft_versions: WeakKeyDictionary[Workbench, int] = WeakKeyDictionary()
        self._saving: WeakKeyDictionary[Workbench, threading.Lock] = WeakKeyDictionary()
        self._opened_with: WeakKeyDictionary[Workbench, object] = WeakKeyDictionary()  # its `_work`

    def is_saved(self, bench: Workbench) -> bool:
        return self._saved.get(bench) == bench.version

    def take_as_saved(self, bench: Workbench) -> None:
        """It needs no draft until it changes."""
        self._saved[bench] = bench.version

    def take_as_opened(self, bench: Workbench) -> None:
        """Until somebody works on it, its draft makes way before those of unsaved work."""
        self._opened_with[bench] = _work(bench)

    def save(self, bench: Workbench) -> bool:
        """Returns whether its draft is up to date. If not, the student is told why, or the bench closes."""
        with self._saving.setdefault(bench, threading.Lock()):
            if bench.closed or self.is_saved(bench):
                return True
            with bench.holding() as experiment:
                version, snapshot = bench.version, snapshot_of(experiment)
                snapshot.summary["desk"] = bench.desk.model_dump(mode="json")
                snapshot.summary["only_opened"] = self._opened_with.get(bench) == _work(bench)
            try:
                last = self._draft_versions.get(bench)
                self._draft_versions[bench] = self._drafts.save(bench.token, bench.id, snapshot, last)
            except (LoggedOut, Conflict):  # a conflict means that the tab has gone on in another process
                shut(bench)
                return False
            except InputError as error:
                bench.warn(f"Not saved: {error}")
                return False
            self._saved[bench] = version
        bench.warn("")
        return True

    def last_save(self, token: str, id: str) -> tuple[Experiment, Desk]:
        try:
            snapshot, _ = self._drafts.open(token, id)
            experiment = experiment_of(snapshot)
            check_size(experiment.setup, experiment.data)
        except (NotFound, LoggedOut, StorageFailed):
            raise
        except InputError as error:
            raise Unreadable(f"The earlier work cannot be opened, and is left as it was. {error}") from None
        try:
            return experiment, Desk.model_validate(snapshot.summary.get("desk", {}))
        except ValidationError:  # another version of Glassnet arranged it
            return experiment, Desk()


def _work(bench: Workbench) -> object:
    """What changes when somebody edits, trains or writes, but not when they only look."""
    experiment, edited = bench.experiment, bool(bench.undo.past or bench.undo.future)
    return edited, experiment.trainer.steps, experiment.notes, [run.number for run in experiment.runs]


def shut(bench: Workbench) -> None:
    """Close it, but keep it a moment: news of the browser's new login may be just behind the old one's end."""
    bench.seen = time.monotonic()
    bench.close()
