"""The middle of the Lab: the network drawing, and the editor of one layer."""

from functools import partial
from typing import Any

import numpy as np

from glassnet.engine.activations import ACTIVATIONS, activation_of
from glassnet.engine.settings import Layer
from glassnet.service.live import edits
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, entry, number, switch
from glassnet.web.components.exports import SavePicture
from glassnet.web.components.live import NetworkDrawing
from glassnet.web.components.modal import Modal
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.settings import regularisation
from glassnet.web.widgets import box, button, formula, text

OWN_FORMULA = "x * sigmoid(x)"
HINT = "Blue is positive, orange negative. Click a wire or a neuron to edit its weights."
DRAWING_CONTROLS = ("neurons", "activation", "features", "weights", "maths")


def network_part(lab: Lab) -> None:
    bench = lab.bench
    with box("card part net", "section", aria_label="Network"):
        with box(tag="header"):
            text("2 Network", "eyebrow", "h2")
            with box("shortcuts"):
                lab.optional(
                    "activation", lab.section(lambda: _activations(lab), lambda: _all_activations(lab))
                )
                with lab.optional("settings", box("contents")):
                    regularisation(lab)
            with lab.optional("layers", box("stepper")):
                button(
                    "Remove a hidden layer",
                    lab.doing(edits.remove_layer, bench),
                    "quiet",
                    icon="minus",
                    bare=True,
                )
                count = text("", "small", "span")
                button(
                    "Add a hidden layer", lab.doing(edits.add_layer, bench), "quiet", icon="plus", bare=True
                )
            lab.watch(
                lambda: len(lab.setup.hidden),
                lambda n: count.set_text(f"{n} hidden layer{'s' * (n != 1)}"),
                count,
            )
            lab.optional("pictures", SavePicture("network", ".network-body"))
        drawing = NetworkDrawing()
        lab.optional("weights", text(HINT, "soft small hint"))
    lab.bind(
        drawing,
        lambda: {"locked": [name for name in DRAWING_CONTROLS if not lab.shows(name)], "lit": lab.lit_wires},
    )
    lab.on(drawing, "neurons", partial(edits.add_neurons, bench))
    lab.on(drawing, "feature", partial(edits.switch_feature, bench))
    lab.on(drawing, "weight", partial(edits.set_weight, bench))
    lab.on(drawing, "select", lambda *weight: setattr(lab, "selected_weight", weight))
    lab.on(drawing, "wire", partial(_select_wire, lab))
    lab.on(drawing, "chain", partial(_show_chain_rule, lab))
    drawing.on("layer", lambda event: layer_editor(lab, event.args))


def _activations(lab: Lab) -> dict[str, str]:
    """What a hidden layer can have: the built-in ones, and formulas in use. "" stands for layers that differ."""
    used = sorted({layer.activation for layer in lab.setup.hidden})
    built_in = {name: activation.title for name, activation in ACTIVATIONS.items() if name != "step"}
    own = {name: name for name in used if name not in built_in}
    return ({"": "Mixed"} if len(used) > 1 else {}) | built_in | own if used else {}


def _all_activations(lab: Lab) -> None:
    def common() -> str:
        used = {layer.activation for layer in lab.setup.hidden}
        return used.pop() if len(used) == 1 else ""

    if options := _activations(lab):
        help = (
            "The activation of all the hidden layers at once. The button above a layer sets it for that one."
        )
        choice(
            "Activations",
            options,
            common,
            lambda name: edits.set_activations(lab.bench, name) if name else None,
            help=help,
        )


def _select_wire(lab: Lab, layer: int, source: int, neuron: int) -> None:
    """The Maths tab turns to its chain rule, now or when it is next opened."""
    lab.selected_weight, lab.maths.mode = (layer, source, neuron), "chain"


def _show_chain_rule(lab: Lab, layer: int, source: int, neuron: int) -> None:
    _select_wire(lab, layer, source, neuron)
    lab.bench.arrange(tab="Maths")


def activation_plot(layer: Layer) -> dict[str, Any]:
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

    def layer() -> Layer:
        return lab.setup.layers[min(index, len(lab.setup.hidden))]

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

    def layer() -> Layer:
        return lab.setup.layers[min(index, len(lab.setup.hidden))]

    def graph() -> None:
        activation = activation_of(layer())
        text(activation.summary, "soft")
        with box("line formulas", tabindex=0, role="group", aria_label="The formula and its slope"):
            formula(f"f(x) = {activation.latex}")
            formula(f"f'(x) = {activation.slope_latex}")
        Chart("The activation and its slope", plot=activation_plot(layer())).classes("short")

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
