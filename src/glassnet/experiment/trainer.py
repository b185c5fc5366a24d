"""Training a network on a dataset, in one go or a slice at a time."""

import math
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from glassnet.data.dataset import PART_NAMES, Dataset, Part
from glassnet.engine import loop
from glassnet.engine.divergence import likely_cause
from glassnet.engine.losses import LOSSES
from glassnet.engine.network import Network
from glassnet.engine.session import Arrays, Session
from glassnet.engine.settings import MAX_COUNT, Settings, check_pairing, require_number, require_whole
from glassnet.errors import InputError
from glassnet.experiment.history import History

LONGEST_CALL = 50_000_000  # nanoseconds in compiled code, where Ctrl-C goes unheard
_REASONS = {
    loop.EPOCHS: "epochs",
    loop.MIN_ERROR: "min-error",
    loop.DIVERGED: "diverged",
    loop.REQUESTED: "requested",
    loop.CONVERGED: "converged",
}


@dataclass(frozen=True)
class Best:
    """The lowest validation loss among the evenly spaced epochs of the history, with the state to restore."""

    epoch: int
    loss: float
    state: Arrays


class Trainer:
    """Trains `net` in place.

    While one thread is in `run`, others can read, score and `request_stop`. Their other calls wait for it.
    """

    def __init__(self, net: Network, data: Dataset, settings: Settings) -> None:
        self.net, self.data = net, data
        self._busy = threading.Lock()
        self.history = History()
        self.best: Best | None = None
        self.stopped: str | None = None  # why the last `run` ended; None if its steps or seconds ran out
        self.cause: str | None = None  # of a divergence
        classify = data.preparation.task == "classification"
        self._cut = data.preparation.cut if classify else None
        parts = {name: part for name in PART_NAMES if (part := getattr(data, name)) is not None and len(part)}
        self._session = Session(net, {name: (part.inputs, part.targets) for name, part in parts.items()})
        self._run, self._position = self._session.run, self._session.run.live.position
        self._settings = settings
        self.settings = settings

    @property
    def settings(self) -> Settings:
        """May change between calls. The optimizer keeps its memories unless it is itself replaced."""
        return self._settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._check_loss(settings.loss)
        with self._busy:
            self._session.configure(settings, self._cut, self.data.preparation.matrix)
            if settings.loss != self._settings.loss:
                self.best = None  # losses of different kinds do not compare
            self._settings = settings

    @property
    def epoch(self) -> int:
        """Finished epochs."""
        return self._position.epoch

    @epoch.setter
    def epoch(self, epoch: int) -> None:
        require_whole("The epoch", epoch, 0, 2**53)
        with self._busy:
            self._position.epoch = epoch
            self._session.forget_past()

    @property
    def steps(self) -> int:
        return self._position.steps

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(self._run.train.count / self._run.batch_size)

    @property
    def steps_into_epoch(self) -> int:
        """Steps taken in the epoch under way."""
        return self._position.batches

    @property
    def latest_item(self) -> int:
        """After a step, the position in the training part of the last item that it learnt from."""
        return self._session.latest_item()

    def run(
        self, epochs: int | None = None, *, steps: int | None = None, seconds: float | None = None
    ) -> None:
        """Go on until the first of these runs out, or training stops by itself or on request.

        An epoch that is under way counts as the first. However few the `seconds`, it takes a step.
        """
        end = MAX_COUNT
        if seconds is not None:
            require_number("The number of seconds", seconds, 0, 10**9)
            end = time.perf_counter_ns() + int(seconds * 1e9)
        with self._busy:
            run = self._run
            run.last_epoch = _limit("epochs", self.epoch, epochs)
            run.last_step = _limit("steps", self.steps, steps)
            self.stopped, self.cause = "epochs" if epochs == 0 else None, None
            self._forget_later_epochs()
            while not self.stopped and self.steps < run.last_step:
                run.deadline = min(end, time.perf_counter_ns() + LONGEST_CALL)
                self._run_slice()
                if time.perf_counter_ns() >= end:
                    break

    def request_stop(self) -> None:
        """End the run under way after its current step, or else the next run at once. Any thread may ask."""
        self._run.stop_requested = True

    def score(self, part: Part) -> tuple[float, float | None]:
        """The loss and, for classification, the accuracy, from a fresh pass."""
        return self.net.score(part.inputs, part.targets, self.settings.loss, self._cut)

    def state(self) -> Arrays:
        """The parameters, the optimizer's memories and the position: all that `restore` needs."""
        with self._busy:
            return self._session.export(self._run.live)

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        """Go back, or forward, to a state. History after it is dropped once training goes on."""
        with self._busy:
            self._session.restore(state)
            self.stopped = self.cause = None

    def _run_slice(self) -> None:
        run, best = self._run, self._run.best
        run.logged, best.filled, run.best_loss = 0, False, self.best.loss if self.best else math.inf
        try:
            self.stopped = _REASONS.get(loop.train(run))
        finally:  # Ctrl-C arrives here, and must not cost the slice its history
            self.history.extend(self._session.log[: run.logged])
            if best.filled:
                self.best = Best(best.position.epoch, run.best_loss, self._session.export(best))
        if self.stopped == "requested":
            run.stop_requested = False
        if self.stopped == "diverged":
            self._forget_later_epochs()
            self.cause = likely_cause(
                self.net, self.data.train.inputs, self.data.train.targets, self.settings
            )

    def _forget_later_epochs(self) -> None:
        self.history.truncate(self.epoch)
        if self.best and self.best.epoch > self.epoch:
            self.best = None

    def _check_loss(self, loss: str) -> None:
        check_pairing(loss, self.net.layers[-1])
        if LOSSES[loss].output is None or self.net.is_perceptron:
            return
        if LOSSES[loss].output == "softmax" and self.net.n_outputs == 1:
            raise InputError(
                f"The loss {loss!r} needs two or more outputs, not 1. Use 'bce' with a sigmoid output."
            )
        low, high = self.data.train.targets.min(), self.data.train.targets.max()
        if low < 0 or high > 1:
            raise InputError(
                f"The loss {loss!r} needs targets from 0 to 1, not {low:g} to {high:g}. Use 'mse'."
            )


def _limit(name: str, done: int, more: int | None) -> int:
    if more is None:
        return MAX_COUNT
    require_whole(f"The number of {name}", more, 0)
    return min(done + int(more), MAX_COUNT)
