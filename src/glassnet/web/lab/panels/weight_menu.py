"""Choosing one weight or bias: from a menu in a small network, and by its numbers in a large one."""

from collections.abc import Callable

import numpy as np

from glassnet.engine.network import Network
from glassnet.errors import InputError
from glassnet.insight.weights import BIAS, Weight, all_weights, layer_name
from glassnet.service.live.view import View
from glassnet.web.components.control import choice, number
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box

MOST_IN_MENU = 200


def chosen_weight(lab: Lab, view: View) -> Weight:
    """The weight that was last selected, here or in the drawing."""
    if lab.selected_weight and (weight := Weight(*lab.selected_weight)).exists(view.network):
        return weight
    return view.once("usual weight", lambda: _usual_weight(view))


def _usual_weight(view: View) -> Weight:
    """The first one. In a large network that is often idle, so there it is one that the tried input keeps busy."""
    if view.network.n_parameters <= MOST_IN_MENU:
        return Weight(0, 0, 0)
    inputs = view.probe_inputs[0]
    return Weight(0, int(np.argmax(np.abs(inputs))), int(np.argmax(inputs @ view.network.weights[0])))


def layer_titles(net: Network) -> dict[int, str]:
    return {at: layer_name(net, at).capitalize() for at in range(len(net.layers))}


def weight_menu(lab: Lab, label: str, get: Callable[[], Weight], put: Callable[[Weight], object]) -> None:
    def build() -> None:
        net, names = lab.bench.view.network, lab.data.preparation.input_names
        if net.n_parameters > MOST_IN_MENU:
            with box("line fields", role="group", aria_label=label):
                _by_numbers(lab, label, get, put)
            return
        titles = {weight: weight.name(net, names) for weight in all_weights(net)}
        groups = {weight: layer_titles(net)[weight.layer] for weight in titles}
        choice(label, titles, get, put, groups=groups, help="Choose here, or select a wire in the network.")

    lab.section(lambda: (lab.setup.layers, lab.data.preparation.input_names), build)


def _by_numbers(lab: Lab, label: str, get: Callable[[], Weight], put: Callable[[Weight], object]) -> None:
    net = lab.bench.view.network

    def move(weight: Weight) -> None:
        if not weight.exists(net):
            inputs, neurons = net.weights[weight.layer].shape
            raise InputError(f"Use an input from 1 to {inputs:,} and a neuron from 1 to {neurons:,}.")
        put(weight)

    def source(typed: int | None) -> None:
        move(get()._replace(source=BIAS if typed is None else typed - 1))

    help = "The layer that the wire leads into. You can also select a wire in the network."
    choice(
        f"{label}: layer", layer_titles(net), lambda: get().layer, lambda at: put(Weight(at, 0, 0)), help=help
    )
    help = "The input or neuron where the wire begins. Leave it empty for the bias."
    number("From", lambda: get().source + 1 or None, source, whole=True, blank="bias", help=help).classes(
        "narrow"
    )
    number(
        "To neuron",
        lambda: get().neuron + 1,
        lambda typed: move(get()._replace(neuron=typed - 1)),
        whole=True,
        help="The neuron where the wire ends.",
    ).classes("narrow")
