"""What a workbench remembers, within a budget of bytes: edits to undo, and moments of the run to go back to."""

import time
from dataclasses import dataclass

from glassnet.experiment.experiment import Experiment
from glassnet.experiment.runs import Run, State, state_bytes

UNDO_STEPS, UNDO_BYTES = 100, 12_000_000
TIMELINE_MOMENTS, TIMELINE_BYTES = 120, 6_000_000
MERGE_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class Moment:
    """A whole experiment at one time, but for its notes."""

    run: Run
    kept: list[Run]
    name: str

    @classmethod
    def of(cls, experiment: Experiment) -> "Moment":
        return cls(experiment.current_run(scored=False), experiment.runs, experiment.name)

    def put_back(self, experiment: Experiment) -> None:
        run = self.run
        experiment.start(run.setup, run.recipe.dataset(), run.state, run.history)
        experiment.runs, experiment.name, experiment.seconds = self.kept, self.name, run.seconds


class UndoStack:
    def __init__(self) -> None:
        self.past: list[Moment] = []
        self.future: list[Moment] = []
        self._last_edit: tuple[object, float] = (None, 0.0)

    def record(self, before: Moment, merge: object = None) -> None:
        """Edits with the same `merge` key in quick succession, such as a slider's, are undone as one."""
        (key, then), now = self._last_edit, time.monotonic()
        self._last_edit, self.future = (merge, now), []
        if merge is not None and merge == key and now - then < MERGE_SECONDS:
            return
        self.past = [*self.past, before][-UNDO_STEPS:]
        while len(self.past) > 1 and sum(state_bytes(moment.run.state) for moment in self.past) > UNDO_BYTES:
            del self.past[0]

    def travel(self, experiment: Experiment, back: bool) -> None:
        origin, destination = (self.past, self.future) if back else (self.future, self.past)
        if origin:
            present = Moment.of(experiment)
            origin[-1].put_back(experiment)
            origin.pop()
            destination.append(present)
            self._last_edit = (None, 0.0)


class Timeline:
    """The trainer's state at some epochs. As the run grows, every second one goes."""

    def __init__(self) -> None:
        self.states: dict[int, State] = {}
        self._spacing = 1

    def note(self, experiment: Experiment, always: bool = False) -> None:
        """Keep the present moment, if the last one is long enough ago. Later ones are no longer this run's future."""
        epoch, last = experiment.epoch, next(reversed(self.states), None)
        if last is not None and last > epoch:
            self.states = {at: state for at, state in self.states.items() if at < epoch}
        elif last is not None and epoch < last + self._spacing and not always:
            return
        state = experiment.trainer.state()
        states = self.states | {epoch: state}  # a new dict, since frames read it without the lock
        if len(states) > min(TIMELINE_MOMENTS, max(3, TIMELINE_BYTES // state_bytes(state))):
            self._spacing = max(2 * self._spacing, 2 * (epoch - next(iter(states))) // len(states))
            states = dict(list(states.items())[:-1:2]) | {epoch: state}
        self.states = states
