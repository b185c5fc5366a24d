"""The feed of the Runs tab: kept runs' curves, with the present one on top."""

from typing import Any

import numpy as np

from glassnet.experiment.history import History
from glassnet.web.feeds.progress import thinned
from glassnet.web.feeds.registry import Ask, Look, feed

MOST_PLOTTED = 8  # as many as there are colours
POINTS = 150


@feed("runs", period=0.5)
def runs(look: Look, ask: Ask) -> dict[str, Any]:
    """A plot of the runs with these `numbers`: of their validation loss if all have one, else the training loss."""
    kept = {run.number: run.history for run in look.bench.experiment.runs}
    lines: list[tuple[str, int | str, History]] = [
        (f"Run {number}", colour, kept[number])
        for colour, number in enumerate(ask["numbers"][:MOST_PLOTTED])
        if number in kept
    ]
    lines.append(("Now", "ink", look.view.trainer.history))
    points = min(POINTS, look.detail.curve_points)
    curves = [(label, colour, thinned(history, points)) for label, colour, history in lines if len(history)]
    validated = all(np.isfinite(rows["validation_loss"]).any() for *_, rows in curves)
    column, title = ("validation_loss", "Validation loss") if validated else ("train_loss", "Training loss")
    return {
        "series": [
            {"label": label, "colour": colour, "x": rows["epoch"], "y": rows[column]}
            for label, colour, rows in curves
        ],
        "x_label": "Epoch",
        "y_label": title,
        "whole": True,
        "log": ask["log"],
        "empty": "" if curves else "Tick a run to plot it.",
    }
