"""The editor of one layer: its size, bias and activation, with the graph and the slope."""

from functools import partial
from typing import Any

import numpy as np

from glassnet.engine.activations import ACTIVATIONS, activation_of
from glassnet.engine.settings import Layer
from glassnet.service.live import edits
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, entry, number, switch
from glassnet.web.components.modal import Modal
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button, formula, text

OWN_FORMULA = "x * sigmoid(x)"


def _layer(lab: Lab, index: int) -> Layer:
    """The output layer stands in for one that has just been removed."""
    return lab.setup.layers[min(index, len(lab.setup.hidden))]


def _activation_plot(layer: Layer) -> dict[str, Any]:
    xs = np.linspace(-4, 4, 161)
    lines = zip(("f(x)", "its slope"), activation_of(layer).curve(xs), ("accent", "edge"), strict=True)
    series = [
        {
            "label": label,
            "y": [y if np.isfinite(y) else None for y in ys.tolist()],
            "colour": colour,
            "dashed": colour == "edge",
        }
        for label, ys, colour in lines
    ]
    return {"x": xs.tolist(), "series": series, "x_label": "The weighted sum x"}


def activation_controls(lab: Lab, index: int) -> None:
    """The menu of a layer's activation, with the field for PReLU's slope or one's own formula."""
    layer = partial(_layer, lab, index)
    put = partial(edits.set_layer, lab.bench, index)
    choice(
        "Activation",
        {name: activation.title for name, activation in ACTIVATIONS.items()}
        | {OWN_FORMULA: "Your own formula"},
        lambda: layer().activation if layer().activation in ACTIVATIONS else OWN_FORMULA,
        lambda name: put(activation=name),
        help="What each neuron does to its weighted sum.",
    )
    slope = number(
        "Slope below 0",
        lambda: layer().slope,
        lambda value: put(slope=value),
        help="PReLU's slope for negative sums.",
    )
    lab.optional("activation", slope, lambda: layer().activation == "prelu")
    help = "Use x, numbers, + - * / ^ and exp, log, sqrt, abs, sin, cos, tanh, sigmoid, relu, softplus, min, max."
    typed = entry("f(x) =", lambda: layer().activation, lambda text: put(activation=text.strip()), help=help)
    lab.optional("activation", typed.classes("whole-row"), lambda: layer().activation not in ACTIVATIONS)


def layer_editor(lab: Lab, index: int) -> None:
    bench, hidden = lab.bench, index < len(lab.setup.hidden)
    layer = partial(_layer, lab, index)

    def graph() -> None:
        activation = activation_of(layer())
        text(activation.summary, "soft")
        with box("line formulas", tabindex=0, role="group", aria_label="The formula and its slope"):
            formula(f"f(x) = {activation.latex}")
            formula(f"f'(x) = {activation.slope_latex}")
        Chart("The activation and its slope", plot=_activation_plot(layer())).classes("short")

    def copy_to_all() -> None:
        edits.set_activations(bench, layer().activation, layer().slope)

    async def remove() -> None:
        dialog.close()
        await lab.do(edits.remove_layer, bench, index)

    put = partial(edits.set_layer, bench, index)
    with Modal(f"Hidden layer {index + 1}" if hidden else "Output layer") as dialog:
        with box("pairs"):
            if hidden:
                size = number(
                    "Neurons",
                    lambda: layer().neurons,
                    lambda n: put(neurons=n),
                    whole=True,
                    help="More neurons can draw more detail.",
                )
                lab.optional("neurons", size)
            activation_controls(lab, index)
        help = "A bias shifts each neuron's sum, so that its line need not pass through the origin."
        lab.optional(
            "bias", switch("Each neuron has a bias", lambda: layer().bias, lambda on: put(bias=on), help=help)
        )
        lab.section(lambda: (layer().activation, layer().slope), graph, "stack")
        with box("line"):
            if hidden and len(lab.setup.hidden) > 1:
                button("Use this activation in all hidden layers", lab.doing(copy_to_all))
            if hidden:
                lab.optional("layers", button("Remove layer", remove, "quiet danger push", icon="delete"))
