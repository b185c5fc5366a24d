"""One weight's gradient by the chain rule: a product of factors along each path to the loss, summed over paths.

A large network has billions of paths. The largest are found layer by layer, and so is the sum of them all.
"""

import math
from dataclasses import dataclass

import numpy as np

from glassnet.data.preparation import Array
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.notation import factor, indexed, output_symbol, partial, weight_symbol
from glassnet.insight.maths.sheet import Focus, Line, Piece, Sheet, amount, fold
from glassnet.insight.weights import Weight

FOLDED_PATHS, UNFOLDED_PATHS = 4, 24
Path = tuple[int, ...]  # the neuron before the first link, and after each


@dataclass(frozen=True)
class Link:
    """One hop towards the loss: `slopes[i, j]` from i to j, or `slopes[i]` if each i leads only to itself."""

    kind: str  # activation (z to a), wire (a to the next z) or loss
    layer: int
    slopes: Array

    @property
    def branches(self) -> bool:
        return self.slopes.ndim == 2

    def slope(self, start: int, end: int) -> float:
        return float(self.slopes[start, end] if self.branches else self.slopes[start])


def links_from(moment: Moment, first_layer: int) -> list[Link]:
    links = []
    for layer in range(first_layer, moment.last + 1):
        traced = moment.traced.layers[layer]
        if layer > first_layer:
            links.append(Link("wire", layer, moment.net.weights[layer]))
        if layer < moment.last or not moment.from_sums:
            a, softmax = traced.activations[0], moment.net.layers[layer].activation == "softmax"
            links.append(
                Link("activation", layer, np.diag(a) - np.outer(a, a) if softmax else traced.slopes[0])
            )
    return [*links, Link("loss", moment.last, moment.loss_slope[1][:, None])]


def sum_over_paths(links: list[Link], start: int) -> float:
    """Adding up from the loss backwards shares the work between paths. This is backpropagation."""
    onwards = np.ones(1)
    for link in reversed(links):
        onwards = link.slopes @ onwards if link.branches else link.slopes * onwards
    return float(onwards[start])


def largest_paths(links: list[Link], start: int, count: int) -> list[Path]:
    """Knowing the best that can follow each neuron, only `count` beginnings need be kept at each link."""
    best_after = [np.ones(1)]
    for link in reversed(links[1:]):
        reach = np.abs(link.slopes) * best_after[0]
        best_after.insert(0, reach.max(axis=1) if link.branches else reach)
    paths: list[Path] = [(start,)]
    sizes = np.ones(1)
    for link, best in zip(links, best_after, strict=True):
        grown = np.abs(link.slopes[[path[-1] for path in paths]].T * sizes).T
        if link.branches:
            kept = np.argsort(-(grown * best).ravel(), kind="stable")[:count].tolist()
            paths, sizes = [(*paths[at // len(best)], at % len(best)) for at in kept], grown.ravel()[kept]
        else:
            paths, sizes = [(*path, path[-1]) for path in paths], grown
    return paths


def chain_rule(moment: Moment, focus: Focus) -> Sheet:
    weight, symbol = focus.weight, partial("L", weight_symbol(focus.weight))
    links = links_from(moment, weight.layer)
    count = math.prod(link.slopes.shape[1] for link in links if link.branches)
    room = UNFOLDED_PATHS if focus.unfolded == symbol else FOLDED_PATHS
    paths = largest_paths(links, weight.neuron, room)
    if count == 1:
        only = _path_line(moment, weight, links, paths[0], 1)
        lines = [Line(symbol, only.working, moment.gradient_of(weight), "one path")]
    else:
        lines = [_path_line(moment, weight, links, path, number) for number, path in enumerate(paths, 1)]
        terms = [
            Piece(
                factor(line.value),
                symbol=line.symbol,
                meaning=f"all of {line.label}",
                wires=_wires(weight, links, path),
            )
            for line, path in zip(lines, paths, strict=True)
        ]
        if count > room:
            total = moment.input_of(weight) * sum_over_paths(links, weight.neuron)
            terms.append(fold(total - sum(line.value for line in lines), count - room))
        lines.append(Line(symbol, tuple(terms), moment.gradient_of(weight), f"all {amount(count)} paths"))
    explanation = (
        "The weight moves its neuron's sum, which moves its output, and so on up to the loss. Multiply these "
        "effects along each path, then add the paths. Select a factor to light its wire."
    )
    return Sheet(explanation, (), tuple(lines), _remark(moment, weight))


def _remark(moment: Moment, weight: Weight) -> str:
    if moment.net.is_perceptron:
        return (
            "A step has no slope. The perceptron rule leaves that factor out, so this is not a true gradient."
        )
    if moment.input_of(weight) == 0:
        return "Nothing comes in along this wire for this item, so the weight has no effect on its loss."
    if moment.traced.layers[weight.layer].slopes[0, weight.neuron] == 0 and moment.gradient_of(weight) == 0:
        return "This neuron's activation is flat at its sum, so no error signal gets through for this item."
    return ""


def _wires(weight: Weight, links: list[Link], path: Path) -> tuple[Weight, ...]:
    hops = zip(links, path, path[1:], strict=False)
    return (weight, *[Weight(link.layer, start, end) for link, start, end in hops if link.kind == "wire"])


def _path_line(moment: Moment, weight: Weight, links: list[Link], path: Path, number: int) -> Line:
    """The factors stand as the chain rule is written: from the loss back to the weight."""
    net, wires, product = moment.net, _wires(weight, links, path), moment.input_of(weight)
    before = indexed("z", weight.layer, weight.neuron)
    comes_in = "a bias counts once" if weight.is_bias else "the value that comes in along the wire"
    meaning = f"How the sum changes with {moment.name_of(weight)}: {comes_in}"
    pieces = [Piece(factor(product), "·", partial(before, weight_symbol(weight)), meaning, (weight,))]
    for link, start, end in zip(links, path, path[1:], strict=False):
        at = link.layer - weight.layer
        lit = wires[at : at + 1]
        if link.kind == "wire":
            after = indexed("z", link.layer, end)
            meaning = f"How the next sum changes with that output: the weight {moment.name_of(lit[0])}"
        elif link.kind == "activation":
            after, lit = output_symbol(net, link.layer, end), wires[at : at + 2]
            meaning = (
                f"How {moment.neuron_name(link.layer, end)} changes with that sum: the activation's slope"
            )
        else:
            after, meaning = "L", f"How the loss changes with {moment.neuron_name(link.layer, start)}"
        pieces.append(Piece(factor(link.slope(start, end)), "·", partial(after, before), meaning, lit))
        before, product = after, product * link.slope(start, end)
    return Line(f"P_{{{number}}}", tuple(reversed(pieces)), product, f"path {number}")
