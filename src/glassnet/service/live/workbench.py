"""A workbench: one tab's experiment, while threads train it and a student edits it."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.setup import Setup
from glassnet.insight.comparison_candidates import Plan
from glassnet.lessons.lesson import Place
from glassnet.records import Record
from glassnet.service.live.comparisons import LiveComparison
from glassnet.service.live.memory import Moment, Timeline, UndoStack
from glassnet.service.live.pace import steps_per_second
from glassnet.service.live.view import Probe, View

STEP_AT_ONCE_SECONDS = 0.05  # a Step that takes longer goes on in the background
FINISH_EPOCH_SECONDS = 0.01
LONGEST_CATCH_UP_SECONDS = 0.25
BRIEF_LOAD, BRIEF_SLICE_SECONDS = 10_000_000, 0.0001


class Desk(Record):
    """How the Lab is arranged around the experiment. It is saved with the tab's draft."""

    pace: str = "watchable"
    tab: str = "Curves"
    shown: frozenset[str] = frozenset()  # display switches that are on
    hidden: frozenset[str] = frozenset()  # controls that a link or a lesson leaves out
    plan: Plan = Plan()  # the comparison that is typed into the Runs tab
    place: Place | None = None  # in a lesson
    saved_as: tuple[str, int] | None = (
        None  # the id and version of the saved experiment that this one came from
    )


class Workbench:
    """Changes happen inside `holding` or `editing`, off the event loop. Drawings read `view`."""

    def __init__(
        self,
        id: str,
        token: str,
        experiment: Experiment,
        desk: Desk,
        start: Callable[["Workbench"], None],
        admit: Callable[[Experiment], None] = lambda experiment: None,
    ):
        """`start` has it trained. `admit` may refuse a network that has grown."""
        self.id, self.token, self.experiment, self.desk = id, token, experiment, desk
        self.undo, self.timeline = UndoStack(), Timeline()
        self.comparison: LiveComparison | None = None
        self.playing = False
        self.closed = False
        self.version = 0  # rises with every change, of the weights too
        self.seen = time.monotonic()  # when a browser last drew it
        self.trained_by_viewer = 0.0  # when
        self.message = ""  # why it paused, if the server paused it
        self.warning = ""  # why it is not being saved, if it is not
        self.listeners: set[Callable[[], None]] = set()  # told of edits, starts and stops, on any thread
        self._start, self._admit = start, admit
        self._lock = threading.RLock()
        self._waiting: set[int] = set()  # the threads that want the lock
        self._probe: Probe | None = None
        self._until: int | None = None
        self._stepping = False
        self._noted = 0.0  # when the timeline last looked
        self._load = math.inf  # weights x items a second that the pace asks for
        self._owed, self._owed_since = 0.0, 0.0
        self._publish()

    # Changing it

    @contextmanager
    def holding(self) -> Iterator[Experiment]:
        """Keep training off the experiment for a moment. It lets go within one slice."""
        self._waiting.add(threading.get_ident())
        with self._lock:
            self._waiting.discard(threading.get_ident())
            yield self.experiment

    @contextmanager
    def changing(self) -> Iterator[Experiment]:
        """A change that the drawings must follow."""
        with self.holding() as experiment:
            if self.closed:
                raise InputError("This tab's run was closed. Reload the page to go on.")
            try:
                yield experiment
            finally:
                self._publish()

    @contextmanager
    def editing(self, merge: object = None) -> Iterator[Experiment]:
        """A change that can be undone. Quick edits with the same `merge` key are undone as one."""
        with self.changing() as experiment:
            before, size = Moment.of(experiment, self.timeline), experiment.network.n_parameters
            yield experiment
            if experiment.network.n_parameters > size:
                try:
                    self._admit(experiment)
                except InputError:
                    before.put_back(experiment)
                    self._publish(before.timeline)
                    raise
            if not before.is_still(experiment):
                self.undo.record(before, merge)

    def travel(self, back: bool) -> None:
        """Undo, or redo."""
        with self.changing() as experiment:
            timeline = self.undo.travel(experiment, self.timeline, back)
            self._publish(timeline)

    def arrange(self, **changes: Any) -> None:
        with self.changing():
            self.desk = self.desk.but(**changes)

    def try_input(self, probe: Probe | None) -> None:
        with self.changing():
            self._probe = probe

    def scrub(self, epoch: int) -> None:
        """Pause at the kept moment nearest to an epoch. The later part stays until training goes on."""
        with self.changing() as experiment:
            self.pause()
            if experiment.epoch >= max(self.timeline.states, default=0):
                self.timeline.note(experiment, always=True)
            if (state := self.timeline.state_near(epoch, experiment.trainer)) is not None:
                experiment.trainer.restore(state)
                experiment.stopped = None

    def warn(self, warning: str) -> None:
        if warning != self.warning:
            with self.holding():
                self.warning = warning
                self._publish()

    def close(self) -> None:
        with self.holding():
            self.closed, self.playing = True, False
            if self.comparison:
                self.comparison.stop()
            self._publish()

    def _publish(self, timeline: Timeline | None = None) -> None:
        """Show the drawings the present state. An undo brings its own `timeline`."""
        experiment, old = self.experiment, getattr(self, "view", None)
        data = experiment.data
        if old is not None and old.trainer is not experiment.trainer:
            self.timeline = timeline or Timeline()
            if _shape(old.data) != _shape(data):
                self._probe = None
            elif self._probe and old.data.preparation != data.preparation:
                self._probe = Probe(self._probe.raw)
        if old is not None and old.setup.epochs != experiment.setup.epochs and not self._stepping:
            self._until = experiment.setup.epochs
        self.view: View = View(data, experiment.setup, experiment.trainer, experiment.model, self._probe)
        self.version += 1
        self.tell_listeners()

    def tell_listeners(self) -> None:
        for listener in list(self.listeners):
            listener()

    # Training it

    def play(self, epochs: int | None = None) -> None:
        """For so many epochs, or up to the maximum. At the maximum, it plays as many again."""
        with self.changing() as experiment:
            limit = _next_limit(experiment.setup, experiment.epoch)
            self._begin(experiment.epoch + epochs if epochs else limit, stepping=False)

    def pause(self, message: str = "") -> None:
        """It first finishes the epoch under way, if that takes only a moment and single steps are not being watched."""
        with self.holding() as experiment:
            if (
                self.playing
                and not message
                and experiment.trainer.steps_into_epoch
                and self.desk.pace != "steps"
            ):
                experiment.advance(experiment.epoch + 1, seconds=FINISH_EPOCH_SECONDS, patient=False)
                self._after_slice(stepping=True)
            self.playing, self.message = False, message
            self._publish()

    def step(self, one_batch: bool = False) -> None:
        """Train to the end of the epoch, or on one batch."""
        with self.changing() as experiment:
            self.playing, self.message, until = False, "", experiment.epoch + 1
            self.timeline.note(experiment)
            over = experiment.advance(
                until, steps=1 if one_batch else None, seconds=STEP_AT_ONCE_SECONDS, patient=False
            )
            if not over and not one_batch:
                self._begin(until, stepping=True)
            self._after_slice(stepping=True)

    def _begin(self, until: int | None, stepping: bool) -> None:
        self._until, self._stepping = until, stepping
        self._owed, self._owed_since, self._noted = 1.0, time.monotonic(), 0.0
        self.playing, self.message, self.seen = True, "", time.monotonic()
        self.experiment.stopped = None
        self._start(self)

    def train(self, seconds: float, note_every: float = 0.0) -> bool:
        """One slice. Returns whether the pace wants more at once. `note_every` spaces the timeline, in seconds."""
        if self._waiting or not self._lock.acquire(blocking=False):
            return False
        try:
            if not self.playing:
                return False
            experiment, steps = self.experiment, self._steps_due()
            if steps == 0:
                return False
            if self._owed_since - self._noted >= note_every:
                self._noted = self._owed_since
                self.timeline.note(experiment)
            before = experiment.trainer.steps
            over = experiment.advance(self._until, steps=steps, seconds=seconds, patient=not self._stepping)
            self._owed -= experiment.trainer.steps - before
            self.version += 1
            if over:
                self.playing = False
                self._after_slice(self._stepping)
                self._publish()
            return steps is None or self._owed >= 1
        finally:
            self._lock.release()

    def train_if_brief(self) -> None:
        """Take the steps that are due on the caller's thread, if they are next to nothing."""
        if self.playing and self._load < BRIEF_LOAD:
            self.train(BRIEF_SLICE_SECONDS, 0.5)
            self.trained_by_viewer = time.monotonic()

    def _after_slice(self, stepping: bool) -> None:
        """The end of a Step, or of a lesson's few epochs, is not the end of the run."""
        most = self.experiment.setup.epochs
        if self.experiment.stopped == "epochs" and (stepping or not most or (self._until or 0) % most):
            self.experiment.stopped = None

    def _steps_due(self) -> int | None:
        """How many steps the pace allows by now, or None for any number."""
        (rate, self._load), now = self.view.once("pace", self._rate_and_load), time.monotonic()
        elapsed, self._owed_since = now - self._owed_since, now
        if self._stepping or math.isinf(rate):
            self._owed = 0.0
            return None
        self._owed = min(max(self._owed, 0.0) + elapsed * rate, max(1.0, rate * LONGEST_CATCH_UP_SECONDS))
        return int(self._owed)

    def _rate_and_load(self) -> tuple[float, float]:
        trainer = self.view.trainer
        rate = steps_per_second(self.desk.pace, trainer.data, trainer.steps_per_epoch)
        return rate, rate * trainer.net.n_parameters * len(trainer.data.train) / trainer.steps_per_epoch


def _next_limit(setup: Setup, epoch: int) -> int | None:
    return None if setup.epochs is None else (epoch // setup.epochs + 1) * setup.epochs


def _shape(data: Dataset) -> object:
    """What a tried input must fit."""
    return data.preparation.kind, [(field.name, field.categories) for field in data.preparation.fields]
