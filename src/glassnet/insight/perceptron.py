"""The perceptron rule written out: each item's correction, and whether the weights have settled or go round."""

from dataclasses import dataclass

import numpy as np

from glassnet.data.preparation import Array
from glassnet.engine.session import Arrays
from glassnet.experiment.trainer import Trainer

KEPT_STEPS = 600
LONGEST_REPLAY = 1e9  # steps times weights
SAME_WEIGHTS = 1e-3  # as a share of the rate: float32 does not add and take away 0.1 exactly


@dataclass(frozen=True, eq=False)
class Correction:
    """One item's turn. `before` and `after` hold the weights, then the bias if there is one."""

    epoch: int  # counted from 1
    opens_epoch: bool
    closes_epoch: bool
    item: int  # its row in the source
    inputs: Array
    target: float
    output: float
    rate: float
    before: Array
    after: Array

    @property
    def error(self) -> float:
        return self.target - self.output

    @property
    def sum(self) -> float:
        return float(self.inputs @ self.before[: len(self.inputs)] + self.before[len(self.inputs) :].sum())


@dataclass(frozen=True)
class Outcome:
    kind: str = ""  # converged, cycling, or nothing so far
    message: str = ""


class Logbook:
    """Follows a perceptron's trainer, however it is driven, by taking its latest steps again on a copy."""

    def __init__(self) -> None:
        self.corrections: list[Correction] = []
        self._trainer: Trainer | None = None
        self._state: Arrays = {}

    def catch_up(self, trainer: Trainer) -> None:
        """Call it while nothing trains. Weights that the rule did not make begin a new log."""
        state, kept = trainer.state(), []
        if trainer is self._trainer:
            steps = trainer.steps - int(self._state["steps"][0])
            if 0 <= steps * trainer.net.n_parameters <= LONGEST_REPLAY:
                twin = Trainer(trainer.net.copy(), trainer.data, trainer.settings)
                twin.restore(self._state)
                twin.run(steps=max(0, steps - KEPT_STEPS))
                recent = [_step(twin) for _ in range(min(steps, KEPT_STEPS))]
                if np.array_equal(twin.net.get_parameters(), state["parameters"]):
                    kept = [*self.corrections, *recent][-KEPT_STEPS:]
        self.corrections, self._trainer, self._state = kept, trainer, state

    @property
    def outcome(self) -> Outcome:
        """Judged at the end of the last whole epoch."""
        last = next((c for c in reversed(self.corrections) if c.closes_epoch), None)
        if last is None:
            return Outcome()
        epoch = [c for c in self.corrections if c.epoch == last.epoch]
        if not any(c.error for c in epoch):
            message = f"Epoch {last.epoch} needed no correction: the weights have stopped changing."
            return Outcome("converged", message) if epoch[0].opens_epoch else Outcome()
        for earlier in reversed(self.corrections):
            began = earlier.opens_epoch and earlier.epoch <= last.epoch
            if began and np.abs(earlier.before - last.after).max() < SAME_WEIGHTS * last.rate:
                line = "single line" if len(last.after) > len(last.inputs) else "line without a bias"
                start = "it" if earlier.epoch == last.epoch else f"epoch {earlier.epoch}"
                message = (
                    f"After epoch {last.epoch} the weights are back where {start} began, and items "
                    f"are still wrong. The rule goes round in circles: no {line} splits these items."
                )
                return Outcome("cycling", message)
        return Outcome()


def _step(trainer: Trainer) -> Correction:
    before, epoch, opens = trainer.net.copy(), trainer.epoch, trainer.steps_into_epoch == 0
    trainer.run(steps=1)
    train, item = trainer.data.train, trainer.latest_item
    return Correction(
        epoch=epoch + 1,
        opens_epoch=opens,
        closes_epoch=trainer.epoch > epoch,
        item=int(train.rows[item]),
        inputs=train.inputs[item],
        target=float(train.targets[item, 0]),
        output=float(before.predict(train.inputs[item, None])[0, 0]),
        rate=trainer.settings.learning_rate,
        before=before.get_parameters(),
        after=trainer.net.get_parameters(),
    )
