"""The sheets of the forward pass: inputs, sums, activations and loss."""

import numpy as np

from glassnet.engine.activations import activation_of
from glassnet.insight.maths.float64 import loss_terms
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.notation import (
    factor,
    figure,
    fill,
    fill_tree,
    indexed,
    output_symbol,
    weight_symbol,
)
from glassnet.insight.maths.sheet import Focus, Line, Piece, Sheet
from glassnet.insight.weights import BIAS, Weight

LARGEST_PLAIN_EXPONENT = 12


def inputs(moment: Moment, _layer: int, focus: Focus) -> Sheet:
    preparation, values = moment.data.preparation, moment.inputs[0]
    from_fields = not preparation.features and len(preparation.fields) == len(values)

    def line(index: int) -> Line:
        working: tuple[Piece, ...] = ()
        if from_fields and np.isfinite(raw := moment.raw[index]):
            field = preparation.fields[index]
            formula = r"\frac{r - m}{s}" if field.scale != 1 else "r - m" if field.shift else ""
            if formula and not field.categories:
                working = (Piece(fill(formula, r=raw, m=field.shift, s=field.scale)),)
        return Line(
            output_symbol(moment.net, -1, index), working, values[index], preparation.input_names[index]
        )

    return Sheet(
        "The item as the network sees it, after any shifting and scaling.",
        (),
        tuple(map(line, focus.listed(values))),
        entries=len(values),
    )


def sums(moment: Moment, layer: int, focus: Focus) -> Sheet:
    net, traced = moment.net, moment.traced.layers[layer]

    def term(weight: Weight) -> Piece:
        symbol, latex = weight_symbol(weight), factor(weight.read(net))
        if not weight.is_bias:
            symbol += rf" \cdot {output_symbol(net, layer - 1, weight.source)}"
            latex += rf" \cdot {factor(moment.input_of(weight))}"
        return Piece(latex, symbol=symbol, meaning=moment.name_of(weight), wires=(weight,))

    def line(neuron: int) -> Line:
        symbol, products = indexed("z", layer, neuron), traced.inputs[0] * net.weights[layer][:, neuron]
        pieces = focus.terms(symbol, products, lambda source: term(Weight(layer, source, neuron)))
        if net.layers[layer].bias:
            pieces.append(term(Weight(layer, BIAS, neuron)))
        return Line(symbol, tuple(pieces), traced.sums[0, neuron], moment.neuron_name(layer, neuron))

    bias = net.layers[layer].bias
    return Sheet(
        f"Each neuron multiplies its inputs by their weights and adds them up{', with its bias' * bias}.",
        (rf"z_j = \sum_i w_{{i,j}} \cdot {'a' if layer else 'x'}_i{' + b_j' * bias}",),
        tuple(map(line, focus.neurons(layer, traced.sums[0]))),
        entries=net.layers[layer].neurons,
    )


def activations(moment: Moment, layer: int, focus: Focus) -> Sheet:
    net, traced = moment.net, moment.traced.layers[layer]
    activation, z = activation_of(net.layers[layer]), traced.sums[0]
    if activation.expression is None:
        return _softmax(moment, layer, focus)
    lines = [
        _output_line(moment, layer, neuron, fill_tree(activation.expression, x=z[neuron]))
        for neuron in focus.neurons(layer, traced.activations[0])
    ]
    rules = (f"{_letter(moment, layer)}_j = f(z_j)", f"f(x) = {activation.latex}")
    return Sheet(
        f"Each sum goes through the activation. {activation.summary}", rules, tuple(lines), entries=len(z)
    )


def _softmax(moment: Moment, layer: int, focus: Focus) -> Sheet:
    z = moment.traced.layers[layer].sums[0].astype(np.float64)
    shift = z.max() if abs(z.max()) > LARGEST_PLAIN_EXPONENT else 0.0
    power, powers = "e^{z - m}" if shift else "e^{z}", np.exp(z - shift)
    terms = focus.terms("S", powers, lambda k: Piece(fill(power, z=z[k], m=shift)))
    lines = [Line("S", tuple(terms), powers.sum(), "all the powers")]
    for neuron in focus.neurons(layer, powers):
        share = rf"\frac{{{fill(power, z=z[neuron], m=shift)}}}{{{figure(powers.sum())}}}"
        lines.append(_output_line(moment, layer, neuron, share))
    return Sheet(
        "Softmax raises e to each sum, and gives each neuron its share of the total.",
        (r"S = \sum_k e^{z_k}", rf"{_letter(moment, layer)}_j = \frac{{e^{{z_j}}}}{{S}}"),
        tuple(lines),
        "The largest sum is taken from all of them first. That keeps the powers small and changes no share."
        if shift
        else "",
        len(z),
    )


def _letter(moment: Moment, layer: int) -> str:
    return "y" if layer == moment.last else "a"


def _output_line(moment: Moment, layer: int, neuron: int, working: str) -> Line:
    value, net = moment.traced.layers[layer].activations[0, neuron], moment.net
    return Line(
        output_symbol(net, layer, neuron), (Piece(working),), value, moment.neuron_name(layer, neuron)
    )


def loss(moment: Moment, _layer: int, focus: Focus) -> Sheet:
    """The formula is the loss's own, cut at its Σ into a factor and one output's term."""
    y, t = moment.traced.layers[-1].activations[0], moment.targets
    scale, term = moment.loss.latex.split(r"\sum_k")
    sizes = loss_terms(moment.loss, moment.traced.layers[-1].sums[0], y, t)

    def piece(k: int) -> Piece:
        meaning = (
            f"{moment.neuron_name(moment.last, k)} gives y = {y[k]:.4g}, and its target is t = {t[k]:.4g}"
        )
        return Piece(fill(term, y_k=y[k], t_k=t[k]), meaning=meaning)

    pieces = focus.terms("E", sizes, piece)
    lines = [
        Line("E", tuple(pieces), sizes.sum(), "sum over the outputs"),
        Line("L", (Piece(fill(f"{scale} E", K=len(y), E=sizes.sum())),), moment.traced.loss, "loss"),
    ]
    if len(y) == 1:
        whole = term if scale.strip() == r"\frac{1}{K}" else scale + term
        lines = [Line("L", (Piece(fill(whole, K=1, y_k=y[0], t_k=t[0])),), moment.traced.loss, "loss")]
    saturated = moment.loss.output and ((y == 0) | (y == 1)).any()
    return Sheet(
        f"The loss compares the K outputs y with their targets t. {moment.loss.title}: {moment.loss.summary}",
        (f"L = {moment.loss.latex}",),
        tuple(lines),
        "An output has rounded to 0 or 1. Its logarithm is taken from the sum, where it is still exact."
        if saturated
        else "",
    )
