"""Feeds about how the run is going: the counter, scores, curves, timeline and status."""

import math
from bisect import bisect_left
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Array
from glassnet.engine.divergence import likely_cause
from glassnet.experiment.history import History
from glassnet.experiment.score import baseline
from glassnet.insight.diagnosis import diagnose
from glassnet.service.live.view import View
from glassnet.web.feeds.registry import STILL, Ask, Look, feed, finite

# Each part's title and colour.
PARTS = {"train": ("Training", "ink"), "validation": ("Validation", "accent"), "test": ("Test", 3)}
FRESH_PASS_WORK = 20_000_000  # while playing, larger runs show their last epoch's figures instead


@feed("clock")
def clock(look: Look, ask: Ask) -> dict[str, Any]:
    """The steps within the epoch show only while they can be read."""
    trainer = look.view.trainer
    readable = not look.bench.playing or look.bench.desk.pace == "steps"
    step = trainer.steps_into_epoch if readable else 0
    return {"epoch": trainer.epoch, "step": f"{step}/{trainer.steps_per_epoch}" if step else ""}


@feed("scores", period=0.15)
def scores(look: Look, ask: Ask) -> dict[str, Any]:
    view, rows = look.view, []
    classes = view.data.preparation.task == "classification"
    work = view.network.n_parameters * sum(map(len, view.data.parts.values()))
    for name, part in view.data.parts.items():
        if look.detail is STILL or work <= FRESH_PASS_WORK:
            score = view.model.score(part)
            loss, measure = score.loss, score.accuracy if classes else score.r2
        else:
            loss, measure = _last_epoch(view, name)
        written = "–" if finite(measure) is None else format(measure, ".1%" if classes else ".3f")
        rows.append({"name": PARTS[name][0], "loss": finite(loss), "score": written})
    if view.data.preparation.kind == "table":
        rows.append(view.once_for_data("baseline", lambda: _baseline_row(view.data)))
    return {"rows": rows, "measure": "Accuracy" if classes else "R²"}


def _last_epoch(view: View, name: str) -> tuple[float, float]:
    """A part's loss, and its accuracy or R², from the history alone. NaN stands for unknown.

    A squared loss gives R² = 1 - loss / (the loss of always answering the part's mean), over all outputs together.
    """
    series = view.trainer.history.series()
    if not len(series["epoch"]):
        return math.nan, math.nan
    loss = series[f"{name}_loss"][-1]
    if view.data.preparation.task == "classification":
        return loss, series[f"{name}_accuracy"][-1]
    variances = view.once_for_data(("variances", name), lambda: view.data.parts[name].targets.var(axis=0))
    guessing = {"mse": variances.mean(), "half-sse": variances.sum() / 2}.get(view.setup.settings.loss)
    return loss, 1 - loss / guessing if guessing else math.nan


def _baseline_row(data: Dataset) -> dict[str, Any]:
    """Always giving the same answer, scored on the part in the row above."""
    guess = baseline(data, list(data.parts.values())[-1])
    written = f"{guess.r2 or 0:z.3f}" if guess.accuracy is None else f"{guess.accuracy:.1%}"
    return {"name": "Guessing", "loss": None, "score": written}


def thinned(history: History, points: int) -> dict[str, Array]:
    """Evenly spaced rows of a history, the last one included."""
    series = history.series()
    count = len(series["epoch"])
    rows = np.append(np.arange(0, count - 1, max(1, -(-count // points))), count - 1) if count else slice(0)
    return {name: values[rows].astype(np.float32) for name, values in series.items()}


@feed("curves", period=0.1)
def curves(look: Look, ask: Ask) -> dict[str, Any]:
    """A plot of `measure` (loss or accuracy) for each part, over the previous run on the same data."""
    view, trainer = look.view, look.view.trainer
    measure = "accuracy" if ask["measure"] == "accuracy" and view.data.preparation.class_names else "loss"
    rows = thinned(trainer.history, look.detail.curve_points)
    lines = [
        {"label": PARTS[name][0], "colour": PARTS[name][1], "y": rows[f"{name}_{measure}"]}
        for name in view.data.parts
    ]
    for run in look.bench.experiment.runs[-1:]:
        if run.recipe.source is view.data.source and run.setup.settings.loss == view.setup.settings.loss:
            earlier = view.once(
                ("earlier", look.detail), partial(thinned, run.history, look.detail.curve_points)
            )
            within = earlier["epoch"] <= max(1.5 * trainer.epoch, 10) if len(trainer.history) else slice(None)
            line = {"label": "Previous run, training", "colour": "edge", "dashed": True}
            lines.append(line | {"x": earlier["epoch"][within], "y": earlier[f"train_{measure}"][within]})
    best = look.bench.experiment.best_epoch
    marks = [] if best is None else [{"x": best, "label": "best", "colour": "accent"}]
    if len(rows["epoch"]) and trainer.epoch < rows["epoch"][-1] and trainer.epoch != best:
        marks.append({"x": trainer.epoch, "label": "now", "colour": "ink"})
    return {
        "x": rows["epoch"],
        "series": lines,
        "marks": marks,
        "x_label": "Epoch",
        "y_label": measure.title(),
        "whole": True,
        "log": ask["log"] and measure == "loss",
        "percent": measure == "accuracy",
        "empty": "" if any(len(line["y"]) for line in lines) else _why_no_curves(look),  # type: ignore[arg-type]
    }


def _why_no_curves(look: Look) -> str:
    if look.bench.experiment.stopped == "diverged":
        return "It stopped within its first epoch, so there is no curve."
    if look.bench.playing or look.view.trainer.steps or "play" in look.bench.desk.hidden:
        return "The curves begin when the first epoch ends."
    return "Press Play, and the curves appear here."


@feed("timeline", period=0.5)
def timeline(look: Look, ask: Ask) -> dict[str, Any]:
    trainer, epochs = look.view.trainer, list(look.bench.timeline.states)
    if trainer.epoch > max(epochs, default=-1):
        epochs.append(trainer.epoch)
    best = look.bench.experiment.best_epoch
    reachable = best == trainer.epoch or (best and look.bench.timeline.state_near(best, trainer) is not None)
    return {
        "epochs": epochs,
        "at": bisect_left(epochs, trainer.epoch),
        "best": best,
        "reachable": bool(reachable),
    }


def _status_text(look: Look) -> str:
    """What the run is doing, or why it stopped."""
    bench, setup, trainer = look.bench, look.view.setup, look.view.trainer
    if bench.playing:
        return "Training…"
    if bench.experiment.stopped == "diverged" and not bench.message:
        train = look.view.data.train  # a reopened run no longer knows its cause
        cause = trainer.cause or likely_cause(trainer.net, train.inputs, train.targets, setup.settings)
        return f"Diverged, so the last finite weights are kept. {cause}"
    can_play = "play" not in bench.desk.hidden
    ready = "Ready. Press Play to train." if can_play else ""
    more = f" Play trains {setup.epochs or 0:,} more." if can_play else ""
    idle = "Paused." if trainer.epoch or trainer.steps else ready
    return bench.message or {
        "epochs": f"Stopped at the maximum of epochs.{more}",
        "min-error": f"Stopped: an epoch's loss fell below the minimum error of {setup.settings.min_error:g}.",
        "no-improvement": f"Stopped: validation no longer improved. The best epoch, {trainer.epoch}, is kept.",
        "converged": "Stopped: the weights no longer change, so every item is right.",
    }.get(bench.experiment.stopped or "", idle)


@feed("status", period=0.5)
def status(look: Look, ask: Ask) -> dict[str, Any]:
    view, bench = look.view, look.bench
    if bench.warning or bench.experiment.stopped == "diverged":
        return {"text": bench.warning or _status_text(look), "failed": True}
    series = view.trainer.history.series()
    rows = (bench.experiment.comparable_after < series["epoch"]) & (series["epoch"] <= view.trainer.epoch)
    so_far = {name: values[rows] for name, values in series.items()}
    finding = (
        diagnose(view.data, view.setup, view.network, so_far)
        if "diagnosis" not in bench.desk.hidden
        else None
    )
    return {
        "text": "" if finding and bench.playing else _status_text(look),
        "finding": finding and asdict(finding),
    }
