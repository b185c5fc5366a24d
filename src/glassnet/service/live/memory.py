"""What a workbench remembers, within a budget of bytes: edits to undo, and moments of the run to go back to."""

import copy
import time
from dataclasses import dataclass, replace

import numpy as np

from glassnet.experiment.experiment import Experiment
from glassnet.experiment.runs import Recipe, Run, State, state_bytes
from glassnet.experiment.trainer import Best, Trainer

UNDO_STEPS, UNDO_BYTES = 100, 12_000_000
TIMELINE_MOMENTS, TIMELINE_BYTES = 120, 6_000_000
UNDONE_TIMELINES = 10
MERGE_SECONDS = 1.0


@dataclass(frozen=True, eq=False)
class Moment:
    """A whole experiment at one time, but for its notes."""

    run: Run
    kept: list[Run]
    name: str
    best: Best | None  # this and the timeline are given up first
    timeline: "Timeline | None"

    @classmethod
    def of(cls, experiment: Experiment, timeline: "Timeline") -> "Moment":
        run = experiment.current_run(scored=False)
        return cls(run, experiment.runs, experiment.name, experiment.trainer.best, copy.copy(timeline))

    def put_back(self, experiment: Experiment) -> None:
        experiment.take_up(self.run, self.run.recipe.dataset())
        experiment.runs, experiment.name, experiment.trainer.best = self.kept, self.name, self.best

    def is_still(self, experiment: Experiment) -> bool:
        """Whether there would be nothing to undo."""
        run, data = self.run, experiment.data
        return (
            (run.setup, self.name, run.epoch) == (experiment.setup, experiment.name, experiment.epoch)
            and (run.recipe.sources, run.recipe.options) == (Recipe.of(data).sources, data.options)
            and self.kept is experiment.runs
            and np.array_equal((run.state or {})["parameters"], experiment.network.get_parameters())
        )


def _within_budget(moments: list[Moment]) -> list[Moment]:
    """The newest moments. Only the very newest keep their timelines, which together get the room of one."""
    kept: list[Moment] = []
    used = used_by_timelines = 0
    for moment in reversed(moments[-UNDO_STEPS:]):
        size = state_bytes(moment.run.state)
        used += size
        if kept and used > UNDO_BYTES:
            break
        if moment.timeline:
            used_by_timelines += size * (len(moment.timeline.states) + 1)
            if kept and (used_by_timelines > TIMELINE_BYTES or len(kept) >= UNDONE_TIMELINES):
                moment = replace(moment, best=None, timeline=None)
        kept.append(moment)
    return kept[::-1]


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
        self.past = _within_budget([*self.past, before])

    def travel(self, experiment: Experiment, timeline: "Timeline", back: bool) -> "Timeline":
        """Returns the timeline that goes with the experiment afterwards."""
        origin, destination = (self.past, self.future) if back else (self.future, self.past)
        if not origin:
            return timeline
        present = Moment.of(experiment, timeline)
        origin[-1].put_back(experiment)
        destination[:] = _within_budget([*destination, present])
        self._last_edit = (None, 0.0)
        return origin.pop().timeline or Timeline()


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

    def state_near(self, epoch: int, trainer: Trainer) -> State | None:
        """What was kept of an epoch or of the nearest one. Before the timeline's start there is nothing."""
        states = self.states | ({trainer.best.epoch: trainer.best.state} if trainer.best else {})
        if not states or epoch < min(states):
            return None
        return states[min(states, key=lambda at: abs(at - epoch))]
