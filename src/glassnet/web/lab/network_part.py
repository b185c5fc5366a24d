"""The middle of the Lab: the network drawing, and the controls for all its hidden layers at once."""

from functools import partial

from glassnet.data.wording import counted
from glassnet.engine.activations import ACTIVATIONS
from glassnet.service.live import edits
from glassnet.web.components.control import choice
from glassnet.web.components.exports import SavePicture
from glassnet.web.components.live import NetworkDrawing
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.layer_editor import layer_editor
from glassnet.web.lab.settings import regularisation
from glassnet.web.widgets import box, button, text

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
                lambda n: count.set_text(counted(n, "hidden layer")),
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
