"""The Runs tab: the kept runs with their curves overlaid, or a comparison over many seeds."""

import math
from collections.abc import Mapping
from functools import partial
from itertools import pairwise
from typing import Any

from glassnet.experiment.differences import choices_of, differences
from glassnet.experiment.runs import Recipe, Run
from glassnet.experiment.score import Score
from glassnet.experiment.setup import Setup
from glassnet.service.live import run_edits
from glassnet.web.components.chart import Chart
from glassnet.web.components.listing import Listing
from glassnet.web.feeds.runs import MOST_PLOTTED
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.runs_compare import compare_form, compare_results
from glassnet.web.widgets import box, button, text

PARTS = {"train": "Training", "validation": "Validation", "test": "Test"}
HEADER = ["Run", "What differed", "Epochs", *PARTS.values(), "Setup"]
HINTS = {
    "What differed": "From the run before it. Settings that changed on the way show as they were at the end.",
    "Setup": "The data, the hidden layers, the optimizer with its rate, and the seed.",
} | dict.fromkeys(PARTS.values(), "The loss, then the accuracy or R².")


def runs_panel(lab: Lab) -> None:
    def comparing() -> bool:
        return lab.is_on("compare") and lab.shows("compare")

    def show(compare: bool) -> None:
        shown = lab.bench.desk.shown
        lab.bench.arrange(shown=shown | {"compare"} if compare else shown - {"compare"})

    with box("stack runs"):
        with box("line fields"):
            with lab.optional("compare", box("tab-list", role="group", aria_label="Runs or comparison")):
                for compare, name, help in (
                    (False, "Kept runs", "Every run that you trained in this tab."),
                    (True, "Many seeds", "One run can be lucky. Compare choices over many first weights."),
                ):
                    chip = button(name, lab.doing(show, compare), "chip", help=help)
                    lab.bind(chip, partial(lambda compare: {"aria-pressed": comparing() == compare}, compare))
            lab.section(comparing, lambda: compare_form(lab) if comparing() else _log_switch(lab))
        lab.section(comparing, lambda: compare_results(lab) if comparing() else _kept_runs(lab))


def _log_switch(lab: Lab) -> None:
    lab.display_switch("log", "Log scale", "Spread out small losses, so that late progress shows.").classes(
        "push"
    )


def _kept_runs(lab: Lab) -> None:
    picks: dict[int, bool] = {}  # by run number, where the student has ticked or unticked one
    now: list[str] = []

    def score_now() -> list[str]:
        """Nothing while it trains, since the numbers would be out of date at once."""
        with lab.bench.holding() as experiment:
            idle = experiment.epoch and not lab.bench.playing
            return _progress_cells(experiment.epoch, experiment.scores()) if idle else []

    def show_now(cells: list[str]) -> None:
        now[:] = cells

    def runs() -> list[Run]:
        return lab.bench.experiment.runs

    def plotted() -> list[int]:
        """Unless told otherwise, the last three on the present data."""
        usual = [run.number for run in runs() if run.recipe.source.hash == lab.data.source.hash][-3:]
        return [run.number for run in runs() if picks.get(run.number, run.number in usual)][-MOST_PLOTTED:]

    empty = "No run is kept yet. Train, then press Reset or choose other data, and the run appears here."
    lab.optional("no-runs", text(empty, "empty"), lambda: not runs())
    with lab.optional("kept-runs", box("runs-layout"), runs):
        listing = Listing()
        chart = Chart("The loss of the ticked runs over the epochs")
    help = "Go back to this run: its data, settings and weights. The present run is kept."
    listing.props.update(
        {"label": "Kept runs", "header": HEADER, "hints": HINTS, "action": "Restore", "action-help": help}
    )
    lab.derive(lambda: runs() and lab.bench.view, score_now, show_now, listing)
    lab.watch(
        lambda: (runs(), plotted(), lab.setup, lab.data, tuple(now)),
        lambda _: listing.props.update(rows=_rows(lab, runs(), plotted(), now)),
        listing,
    )
    lab.bind(chart, lambda: {"ask": {"feed": "runs", "numbers": plotted(), "log": lab.is_on("log")}})
    lab.on(listing, "pick", picks.__setitem__)
    lab.on(listing, "act", partial(run_edits.restore_run, lab.bench))


def _rows(lab: Lab, runs: list[Run], plotted: list[int], now: list[str]) -> list[dict[str, Any]]:
    """The present run, then the kept ones from the newest back."""
    setups = [*((run.recipe, run.setup) for run in runs), (Recipe.of(lab.data), lab.setup)]
    changes = ["", *("; ".join(differences(*pair)) or "nothing" for pair in pairwise(setups))]
    rows: list[dict[str, Any]] = []
    for run, change in zip(runs, changes, strict=False):
        cells = [
            str(run.number),
            change,
            *_progress_cells(run.epoch, run.scores),
            _setup_text(run.recipe, run.setup),
        ]
        colour = plotted.index(run.number) if run.number in plotted else None
        row = {"key": run.number, "name": f"run {run.number}", "cells": cells}
        rows.append(row | {"picked": colour is not None, "colour": colour})
    cells = ["Now", changes[-1], *(now or ["", "", "", ""]), _setup_text(*setups[-1])]
    return [
        {"key": 0, "name": "the present run", "cells": cells, "colour": "ink", "fixed": True},
        *rows[::-1],
    ]


def _progress_cells(epoch: int, scores: Mapping[str, Score]) -> list[str]:
    return [f"{epoch:,}", *(_score_text(scores.get(part)) for part in PARTS)]


def _setup_text(recipe: Recipe, setup: Setup) -> str:
    chosen = choices_of(recipe, setup)
    network = f"{chosen['hidden layers']} {chosen['activation']}" if setup.hidden else "no hidden layer"
    optimizer = f"{chosen['optimizer']} {chosen['learning rate']}"
    return " · ".join([chosen["data"], network, optimizer, f"seed {chosen['seed']}"])


def _score_text(score: Score | None) -> str:
    if score is None or not math.isfinite(score.loss):
        return "–"
    if score.accuracy is not None:
        return f"{score.loss:.3g} · {score.accuracy:.1%}"
    return f"{score.loss:.3g}" + ("" if score.r2 is None else f" · R² {score.r2:.2f}")
