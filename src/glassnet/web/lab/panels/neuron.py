"""The Neuron tab: one neuron's sum, graph, truth table and dividing line, all of which can be set by hand."""

from functools import partial

import numpy as np

from glassnet.data.bundled import BUNDLED, bundled
from glassnet.engine.settings import Layer, Settings, require_whole
from glassnet.experiment.setup import Setup
from glassnet.insight.neuron import weights_through
from glassnet.insight.weights import BIAS, Weight, weights_into
from glassnet.service.live import edits
from glassnet.service.live.view import Probe
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, number, switch
from glassnet.web.components.inside import DividingLine, NeuronSum, TruthTable
from glassnet.web.feeds.neuron import MOST_INPUTS, input_plane
from glassnet.web.lab.by_hand_form import form_fields
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.layer_editor import activation_controls
from glassnet.web.lab.panels.neuron_rule import perceptron_rule
from glassnet.web.lab.panels.weight_menu import chosen_weight, layer_titles
from glassnet.web.widgets import box, button, text

PERCEPTRON = Setup(
    layers=(Layer(1, "step"),),
    settings=Settings(optimizer="sgd", learning_rate=edits.PERCEPTRON_RATE, batch_size=1, shuffle=False),
    epochs=100,
)


def neuron_panel(lab: Lab) -> None:
    with box("stack neuron-tab"):
        with box("line fields"):
            lab.section(lambda: lab.setup.layers, lambda: _which_neuron(lab))
            with lab.optional("activation", box("contents")):
                lab.section(lambda: _neuron(lab)[0], lambda: activation_controls(lab, _neuron(lab)[0]))
            _one_neuron(lab)
        with box("neuron-parts"):
            _sum(lab)
            _graph(lab)
            _line(lab)
            _table(lab)
            lab.section(lambda: lab.bench.view.network.is_perceptron, lambda: perceptron_rule(lab))


def _neuron(lab: Lab) -> tuple[int, int]:
    """The neuron at the end of the selected weight."""
    layer, _, neuron = chosen_weight(lab, lab.bench.view)
    return layer, neuron


def _which_neuron(lab: Lab) -> None:
    net = lab.bench.view.network
    if sum(layer.neurons for layer in net.layers) == 1:
        return

    def choose(layer: int, neuron: int = 1) -> None:
        require_whole("The neuron", neuron, 1, net.layers[layer].neurons)
        lab.selected_weight = Weight(layer, 0, neuron - 1)

    def choose_in_layer(neuron: int) -> None:
        choose(_neuron(lab)[0], neuron)

    help = "Which neuron to look at. You can also select one in the network."
    choice("Layer", layer_titles(net), lambda: _neuron(lab)[0], choose, help=help)
    number("Neuron", lambda: _neuron(lab)[1] + 1, choose_in_layer, whole=True, help=help).classes("narrow")


def _one_neuron(lab: Lab) -> None:
    def start(name: str) -> None:
        source = bundled(name)
        edits.start_over(lab.bench, source.dataset(source.default_options), PERCEPTRON)

    with lab.optional("one-neuron", box("line push")):
        text("Start with one step neuron on", "soft small", "span")
        help = "This replaces the data and the network. Undo brings them back."
        for name in ("or", "and", "xor"):
            title = BUNDLED[name].title
            button(title, lab.doing(start, name), "chip", help=help, aria_label=f"One neuron on {title}")


def _sum(lab: Lab) -> None:
    def set_weight(source: int, value: float) -> None:
        layer, neuron = _neuron(lab)
        edits.set_weight(
            lab.bench, layer, source, neuron, 0 - value if source == BIAS and lab.neuron.threshold else value
        )

    def inputs() -> None:
        if len(lab.data.preparation.fields) <= MOST_INPUTS:
            form_fields(lab)

    with box("stack sum"):
        text("Sum", "eyebrow", "h3")
        lab.section(lambda: lab.data.preparation, inputs, "pairs")
        table = NeuronSum()
        help = "A threshold is what the weighted inputs must reach. It is the bias with its sign turned."
        put = partial(setattr, lab.neuron, "threshold")
        as_threshold = switch("Show the bias as a threshold", lambda: lab.neuron.threshold, put, help=help)
        lab.optional("threshold", as_threshold, lambda: lab.setup.layers[_neuron(lab)[0]].bias)
    lab.bind(table, lambda: {"neuron": _neuron(lab), "threshold": lab.neuron.threshold})
    lab.on(table, "weight", set_weight)
    lab.on(table, "slide", set_weight, throttle=0.05)


def _graph(lab: Lab) -> None:
    with lab.optional("neuron-graph", box("stack")):
        text("Activation", "eyebrow", "h3")
        chart = Chart("The activation's graph, with a dot at the present sum")
    lab.bind(chart, lambda: {"ask": {"feed": "neuron-graph", "neuron": _neuron(lab)}})


def _line(lab: Lab) -> None:
    def has_line() -> bool:
        return len(lab.bench.view.network.weights[_neuron(lab)[0]]) == 2

    def move(*places: list[float]) -> None:
        view, (layer, neuron) = lab.bench.view, _neuron(lab)
        old = view.network.weights[layer][:, neuron]
        if not has_line():
            return
        window = input_plane(view, layer, neuron)[0]
        if new := weights_through(window, np.array(places), old):
            weights = weights_into(view.network, layer, neuron)
            edits.set_weights(lab.bench, dict(zip(weights, new, strict=False)))

    with lab.optional("dividing-line", box("stack"), has_line):
        text("Dividing line", "eyebrow", "h3")
        line = DividingLine()
    lab.bind(line, lambda: {"neuron": _neuron(lab)})
    lab.on(line, "line", move, throttle=0.04)


def _table(lab: Lab) -> None:
    def try_item(at: int) -> None:
        train = lab.data.train
        if at in range(len(train)):
            lab.maths.item = int(train.rows[at]) + 1
            lab.bench.try_input(Probe(train.raw[at], f"item {lab.maths.item}", train.targets[at]))

    with box("stack"):
        text("Truth table", "eyebrow", "h3")
        table = TruthTable()
    lab.bind(table, lambda: {"neuron": _neuron(lab)})
    lab.on(table, "try", try_item)
