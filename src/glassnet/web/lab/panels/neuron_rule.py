"""The perceptron rule in the Neuron tab: an item or an epoch at a time, with every correction written out."""

from typing import Any

from glassnet.insight.perceptron import Correction, Outcome
from glassnet.service.live import edits
from glassnet.web.components.control import number
from glassnet.web.components.inside import Corrections
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button, formula, text

RULE = r"w_i \leftarrow w_i + \text{rate} \cdot (\text{target} - \text{output}) \cdot x_i"
MOST_ROWS, MOST_WEIGHTS = 260, 8
NOTES = {"converged": "note good", "cycling": "note warn", "": "gone"}


def perceptron_rule(lab: Lab) -> None:
    bench, logbook = lab.bench, lab.neuron.logbook
    if not bench.view.network.is_perceptron:
        return

    def work() -> tuple[list[dict[str, Any]], Outcome]:
        with bench.holding() as experiment:
            if not experiment.network.is_perceptron:
                return [], Outcome()
            logbook.catch_up(experiment.trainer)
            names = experiment.data.preparation.input_names
        return [_row(correction, names) for correction in logbook.corrections[-MOST_ROWS:]], logbook.outcome

    def show(found: tuple[list[dict[str, Any]], Outcome]) -> None:
        log.props["rows"], outcome = found
        message.classes(replace=NOTES[outcome.kind]).set_text(outcome.message)

    with lab.optional("perceptron", box("stack rule")) as part:
        text("Perceptron rule", "eyebrow", "h3")
        with box("line fields"):
            help = "Show the neuron the next item, and correct its weights if it is wrong."
            button("Next item", lab.doing(bench.step, one_batch=True), "primary", help=help)
            button("Whole epoch", lab.doing(bench.step), help="Do that for each item left in this epoch.")
            number(
                "Rate, 0 to 1",
                lambda: lab.setup.settings.learning_rate,
                lambda rate: edits.set_settings(bench, learning_rate=rate),
                help="How large each correction is.",
            ).classes("narrow")
            formula(RULE).classes("scroll-x")
        message = text("", "gone", role="status")
        log = Corrections()
    lab.follow(lambda: bench.view, work, show, part)


def _row(correction: Correction, names: list[str]) -> dict[str, Any]:
    inputs = correction.inputs.tolist()
    return {
        "epoch": correction.epoch if correction.opens_epoch else "",
        "item": f"({', '.join(map(_short, inputs))})" if len(inputs) <= 3 else correction.item + 1,
        "sum": _short(correction.sum),
        "output": _short(correction.output),
        "target": _short(correction.target),
        "changes": _changes(correction, names) if correction.error else [],
    }


def _changes(correction: Correction, names: list[str]) -> list[str]:
    """The bias is a weight whose input is always 1."""
    step = f"{_short(correction.rate)} × ({_short(correction.target)} − {_short(correction.output)})"
    labels, inputs = [*(f"Weight of {name}" for name in names), "Bias"], [*correction.inputs, 1]
    places = list(range(len(correction.before)))
    if len(places) > MOST_WEIGHTS:
        places = [at for at in places if inputs[at]]
    written = [
        f"{labels[at]}: {_short(correction.before[at])} + {step} × {_short(inputs[at])} "
        f"= {_short(correction.after[at])}"
        for at in places[:MOST_WEIGHTS]
    ]
    return written + [f"… and {len(places) - MOST_WEIGHTS} more"] * (len(places) > MOST_WEIGHTS)


def _short(value: float) -> str:
    return f"{value + 0.0:.4g}".replace("-", "−")
