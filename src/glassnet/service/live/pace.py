"""How fast a run plays. The pace changes when steps happen, never what they do."""

import math
from dataclasses import dataclass

from glassnet.data.dataset import Dataset


@dataclass(frozen=True)
class Pace:
    title: str
    per_second: float
    unit: str = "epochs"


PACES = {
    "steps": Pace("2 steps a second", 2, "steps"),
    "slow": Pace("2 epochs a second", 2),
    "watchable": Pace("Watchable", 30),
    "fast": Pace("Fast", 500),
    "full": Pace("Full speed", math.inf),
}
WATCHABLE_RUN_SECONDS = 15


def steps_per_second(pace: str, data: Dataset, steps_per_epoch: int) -> float:
    """Data that needs thousands of epochs plays faster, so that its whole run can be watched."""
    chosen = PACES[pace]
    if chosen.unit == "steps":
        return chosen.per_second
    presets = data.source.about.presets
    usual_epochs = (presets[0].epochs or 0) if presets and pace != "slow" else 0
    hurry = max(1.0, usual_epochs / WATCHABLE_RUN_SECONDS / PACES["watchable"].per_second)
    return chosen.per_second * hurry * steps_per_epoch
