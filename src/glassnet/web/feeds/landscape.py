"""The feed of the Landscape tab: where the chosen weights have been, and where they are."""

import numpy as np

from glassnet.insight.weights import Weight
from glassnet.service.live.view import View
from glassnet.service.live.workbench import Workbench
from glassnet.web.feeds.registry import Ask, Look, feed


def training_path(bench: Workbench, view: View, ask: Ask) -> list[list[float]] | None:
    """`ask` names the `weights`. After a click, the path begins at `start` and leaves out the steps up to `after`."""
    net, weights = view.network, [Weight(*weight) for weight in ask["weights"]]
    if not all(weight.exists(net) for weight in weights):
        return None
    positions, now = [weight.position(net) for weight in weights], view.trainer.steps
    start = ask["start"] if now > ask["after"] else []
    points = [
        state["parameters"][positions]
        for state in bench.timeline.states.values()
        if ask["after"] < state["steps"][0] < now and len(state["parameters"]) == net.n_parameters
    ]
    here = [weight.read(net) for weight in weights]
    path: list[list[float]] = np.nan_to_num([*start, *points, here]).tolist()
    return path


@feed("weights-path", period=0.04)
def weights_path(look: Look, ask: Ask) -> list[list[float]] | None:
    return training_path(look.bench, look.view, ask)
