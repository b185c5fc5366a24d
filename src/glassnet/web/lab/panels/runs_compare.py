"""The comparison in the Runs tab: what to vary, and the results as they come in."""

from functools import partial
from typing import Any

from glassnet.insight.comparison_candidates import KINDS, usual_epochs
from glassnet.insight.comparison_results import Comparison, ranking_part
from glassnet.service.live import run_edits
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, entry, number
from glassnet.web.components.listing import Listing
from glassnet.web.feeds.registry import finite
from glassnet.web.lab.lab import Lab
from glassnet.web.transfers import send_file
from glassnet.web.widgets import box, button, text

COLOURS = 8  # after these, lines are dashed
NOT_SAVED = "These results are not saved with your work: download the CSV to keep them."
HINTS = {
    "Middle half": "Half of the seeds ended with a loss in this range.",
    "Converged": "The seeds that removed at least 90% of plain guessing's errors on the training items, "
    "or that reached the minimum error if one is set.",
    "Parameters": "Weights and biases.",
    "Seconds": "The median time to train one seed.",
}


def compare_form(lab: Lab) -> None:
    bench, change = lab.bench, partial(run_edits.change_plan, lab.bench)

    def running() -> bool:
        return bool(bench.comparison and bench.comparison.running)

    def start_or_cancel() -> None:
        if go.text == "Cancel" and bench.comparison:
            bench.comparison.stop()
        else:
            run_edits.start_comparison(bench)

    help = "All else stays as it is in the Lab. For each seed, equal networks start from identical weights."
    titles = {name: kind.title for name, kind in KINDS.items()}
    choice("Vary", titles, lambda: bench.desk.plan.vary, lambda name: change(vary=name), help=help)
    values = entry("Values", lambda: bench.desk.plan.values, lambda typed: change(values=typed)).classes(
        "values"
    )
    lab.bind(values, lambda: {"help": f"Put semicolons between them: {KINDS[bench.desk.plan.vary].example}"})
    help = "How many times each is trained, from other first weights."
    number("Seeds", lambda: bench.desk.plan.seeds, lambda n: change(seeds=n), whole=True, help=help).classes(
        "tiny"
    )
    help = "How long each is trained. Leave it empty for the usual number."
    epochs = number(
        "Epochs",
        lambda: bench.desk.plan.epochs,
        lambda n: change(epochs=n),
        whole=True,
        blank="usual",
        help=help,
    ).classes("tiny")
    lab.watch(
        lambda: (lab.data, lab.setup),
        lambda now: epochs.props.update(placeholder=str(usual_epochs(*now))),
        epochs,
    )
    go = button("Compare", lab.doing(start_or_cancel), "primary", help="Train every value from every seed.")
    lab.watch(running, lambda on: go.set_text("Cancel" if on else "Compare"), go)


def compare_results(lab: Lab) -> None:
    bench = lab.bench

    def has_results() -> bool:
        return bool(bench.comparison and bench.comparison.comparison.trials)

    def download() -> None:
        if bench.comparison:
            send_file(lab, "comparison.csv", bench.comparison.comparison.csv().encode("utf-8-sig"))

    def show(_news: object) -> None:
        status.set_text(_status(lab))
        if bench.comparison:
            listing.props.update(_listing(bench.comparison.comparison))
            chart.props["plot"] = _plot(bench.comparison.comparison)

    with lab.optional("results", box("runs-layout"), has_results):
        listing = Listing()
        chart = Chart("Each candidate's median loss over the epochs")
    with box("line"):
        status = text("", "soft small grow", role="status")
        csv = button("CSV", download, "quiet chip", icon="download", help="Download every trial's scores.")
        lab.optional("csv", csv, has_results)
    help = "Set the Lab up like this. The present run is kept."
    listing.props.update({"label": "Results", "hints": HINTS, "action": "Adopt", "action-help": help})
    lab.watch(lambda: bench.comparison and (bench.comparison, bench.comparison.news), show, listing)
    lab.on(listing, "act", partial(run_edits.adopt_result, bench))


def _status(lab: Lab) -> str:
    if (live := lab.bench.comparison) is None:
        return (
            "One run can be lucky. Press Compare to train each value from several seeds and rank the medians."
        )
    comparison = live.comparison
    count = f"{len(comparison.trials)} of {comparison.total} runs on {comparison.data.name}"
    if live.running:
        return f"Comparing: {count}…"
    ending = "Finished" if len(comparison.trials) == comparison.total else "Stopped"
    return f"{ending}: {count}. {live.failure or comparison.ranking}" + f" {NOT_SAVED}" * bool(
        comparison.trials
    )


def _line(position: int) -> dict[str, Any]:
    return {"colour": position % COLOURS, "dashed": position >= COLOURS}


def _listing(comparison: Comparison) -> dict[str, Any]:
    header, table = comparison.table()
    positions = {candidate.label: position for position, candidate in enumerate(comparison.candidates)}
    rows = [
        {"key": positions[row[1]], "name": row[1], "cells": row, **_line(positions[row[1]])} for row in table
    ]
    return {"header": header, "rows": rows}


def _plot(comparison: Comparison) -> dict[str, Any]:
    series = []
    for result in comparison.results:
        epochs, losses = result.curve()
        line = {"label": result.candidate.label, **_line(comparison.candidates.index(result.candidate))}
        series.append(line | {"x": epochs.tolist(), "y": list(map(finite, losses))})
    y_label = "Validation loss" if ranking_part(comparison.data) == "validation" else "Training loss"
    empty = "" if any(line["y"] for line in series) else "No run finished an epoch."
    return {
        "series": series,
        "x_label": "Epoch",
        "y_label": y_label,
        "whole": True,
        "log": True,
        "empty": empty,
    }
