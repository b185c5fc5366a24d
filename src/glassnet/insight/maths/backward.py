"""The sheets of the backward pass: error signals, gradients, and their size from layer to layer."""

import numpy as np

from glassnet.data.dataset import Part
from glassnet.data.preparation import Array
from glassnet.engine.activations import activation_of
from glassnet.engine.network import Network
from glassnet.engine.settings import Settings
from glassnet.engine.trace import trace
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.notation import (
    factor,
    fill,
    fill_tree,
    indexed,
    output_symbol,
    partial,
    weight_symbol,
)
from glassnet.insight.maths.sheet import Focus, Line, Piece, Sheet
from glassnet.insight.weights import BIAS, Weight, layer_name

MOST_ITEMS = 256  # for the size of the gradients


def errors(moment: Moment, layer: int, focus: Focus) -> Sheet:
    """δ = ∂L/∂z, found from ∂L/∂a, which the loss or the next layer hands back."""
    if layer == moment.last and moment.from_sums:
        return _errors_from_loss(moment, focus)
    net, traced = moment.net, moment.traced.layers[layer]
    activation, handed_back = activation_of(net.layers[layer]), _handed_back(moment, layer)
    z, a, is_last = traced.sums[0], traced.activations[0], layer == moment.last
    letter = "y" if is_last else "a"
    back = partial("L", f"{letter}_j")
    source = moment.loss_slope[0].replace("_k", "_j") if is_last else r"\sum_k w_{j,k} \cdot \delta_k"
    rules, lines = [f"{back} = {source}"], []
    if activation.expression:
        rules += [f"f'(x) = {activation.slope_latex}", rf"\delta_j = {back} \cdot f'(z_j)"]
    else:
        rules += [rf"S = \sum_j {letter}_j {back}", rf"\delta_j = {letter}_j \left({back} - S\right)"]
        terms = focus.terms("S", a * handed_back, lambda j: Piece(fill("a g", a=a[j], g=handed_back[j])))
        lines.append(Line("S", tuple(terms), a @ handed_back, "shared by the layer"))
    for j in focus.neurons(layer, traced.errors[0]):
        lines.append(_handed_back_line(moment, layer, j, handed_back[j], focus))
        if activation.expression:
            slope = fill_tree(activation.trees[1], x=z[j], y=a[j], s=activation.s)
            lines.append(Line(f"f'({indexed('z', layer, j)})", (Piece(slope),), traced.slopes[0, j]))
            working = fill("g s", g=handed_back[j], s=traced.slopes[0, j])
        else:
            working = fill("a (g - S)", a=a[j], g=handed_back[j], S=a @ handed_back)
        lines.append(Line(indexed(r"\delta", layer, j), (Piece(working),), traced.errors[0, j]))
    origin = "It starts at the loss" if is_last else "It comes back from the next layer along the wires"
    explanation = f"An error signal δ says how the loss changes with a neuron's sum. {origin}."
    return Sheet(explanation, tuple(rules), tuple(lines), entries=len(z))


def _handed_back(moment: Moment, layer: int) -> Array:
    """∂L/∂a for each neuron of a layer."""
    if layer == moment.last:
        return moment.loss_slope[1]
    later: Array = moment.traced.layers[layer + 1].errors[0].astype(np.float64)
    return np.asarray(moment.net.weights[layer + 1] @ later)


def _handed_back_line(moment: Moment, layer: int, neuron: int, value: float, focus: Focus) -> Line:
    net = moment.net
    symbol, name = partial("L", output_symbol(net, layer, neuron)), moment.neuron_name(layer, neuron)
    if layer == moment.last:
        return Line(symbol, (_loss_slope(moment, neuron),), value, name)
    weights, later = net.weights[layer + 1][neuron], moment.traced.layers[layer + 1].errors[0]

    def term(k: int) -> Piece:
        wire, delta = Weight(layer + 1, neuron, k), indexed(r"\delta", layer + 1, k)
        latex, letters = (
            rf"{factor(weights[k])} \cdot {factor(later[k])}",
            rf"{weight_symbol(wire)} \cdot {delta}",
        )
        return Piece(latex, symbol=letters, meaning=moment.name_of(wire), wires=(wire,))

    return Line(symbol, tuple(focus.terms(symbol, weights * later, term)), value, name)


def _loss_slope(moment: Moment, k: int) -> Piece:
    y, t = moment.traced.layers[-1].activations[0], moment.targets
    return Piece(fill(moment.loss_slope[0], y_k=y[k], t_k=t[k], K=len(y), T=t.sum()))


def _errors_from_loss(moment: Moment, focus: Focus) -> Sheet:
    net, last, deltas = moment.net, moment.last, moment.traced.layers[-1].errors[0]
    lines = [
        Line(indexed(r"\delta", last, k), (_loss_slope(moment, k),), deltas[k], moment.neuron_name(last, k))
        for k in focus.neurons(last, deltas)
    ]
    explanation = (
        "A step has no slope, so the perceptron rule takes output minus target as the error signal δ."
        if net.is_perceptron
        else "An error signal δ says how the loss changes with a neuron's sum. The slopes of "
        f"{moment.loss.output} and of the cross-entropy cancel, which leaves output minus target."
    )
    note = "T is the sum of the targets." if "T" in moment.loss_slope[0] else ""
    return Sheet(explanation, (rf"\delta_k = {moment.loss_slope[0]}",), tuple(lines), note, len(deltas))


def listed_weights(moment: Moment, layer: int, focus: Focus) -> tuple[list[Weight], int]:
    """The weights on this page, neuron by neuron, and how many the layer has."""
    traced, inputs = moment.traced.layers[layer], len(moment.net.weights[layer])
    rows = [traced.weight_gradients, *[traced.bias_gradients] * moment.net.layers[layer].bias]
    sizes, chosen = np.vstack(rows).T, focus.weight
    each = sizes.shape[1]
    first = chosen.neuron * each + chosen.source % each if chosen.layer == layer else None
    places = [divmod(entry, each) for entry in focus.listed(sizes.ravel(), first)]
    return [
        Weight(layer, source if source < inputs else BIAS, neuron) for neuron, source in places
    ], sizes.size


def gradients(moment: Moment, layer: int, focus: Focus) -> Sheet:
    def line(weight: Weight) -> Line:
        name, delta = moment.name_of(weight), moment.traced.layers[layer].errors[0, weight.neuron]
        source = "1" if weight.is_bias else output_symbol(moment.net, layer - 1, weight.source)
        letters = rf"{source} \cdot " + indexed(r"\delta", layer, weight.neuron)
        product = Piece(
            fill("x d", x=moment.input_of(weight), d=delta), symbol=letters, meaning=name, wires=(weight,)
        )
        return Line(partial("L", weight_symbol(weight)), (product,), moment.gradient_of(weight), name)

    weights, count = listed_weights(moment, layer, focus)
    rules = [rf"{partial('L', 'w_{i,j}')} = {'a' if layer else 'x'}_i \cdot \delta_j"]
    rules += [rf"{partial('L', 'b_j')} = \delta_j"] * moment.net.layers[layer].bias
    explanation = "A weight's gradient is what comes in along its wire, times the error signal at its end."
    return Sheet(explanation, tuple(rules), tuple(map(line, weights)), entries=count)


def layer_gradient_sizes(net: Network, train: Part, settings: Settings) -> tuple[list[float], int]:
    """For each layer, the root mean square of its weights' gradients, and the size of the batch that gave them."""
    every = slice(None, None, -(-len(train) // MOST_ITEMS))
    layers = trace(net, train.inputs[every], train.targets[every], settings).layers
    sizes = [float(np.sqrt(np.mean(layer.weight_gradients.astype(np.float64) ** 2))) for layer in layers]
    return sizes, len(train.inputs[every])


def gradient_sizes(moment: Moment) -> Sheet:
    net = moment.net
    sizes, items = layer_gradient_sizes(net, moment.data.train, moment.settings)
    lines = [Line(f"G^{{({at + 1})}}", (), size, layer_name(net, at)) for at, size in enumerate(sizes)]
    note = ""
    if len(sizes) > 1 and sizes[0] > 0 and sizes[-1] > 0:
        ratio, word = max((sizes[-1] / sizes[0], "smaller"), (sizes[0] / sizes[-1], "larger"))
        note = f"The first layer's gradients are {float(f'{ratio:.2g}'):,g} times {word} than the output layer's."
    explanation = (
        f"The typical size of each layer's gradients, with {items} training items as one batch. "
        "Every layer on the way back multiplies by its weights and slopes, so the signal can fade or swell."
    )
    rule = rf"G = \sqrt{{\frac{{1}}{{n}} \sum_w \left({partial('L', 'w')}\right)^2}}"
    return Sheet(explanation, (rule,), tuple(lines), note)
