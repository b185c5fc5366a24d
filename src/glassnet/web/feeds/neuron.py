"""Feeds of the Neuron tab. Each is asked for one `neuron`, as [layer, index], and is silent if that has gone."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from glassnet.engine.activations import activation_of
from glassnet.engine.settings import Layer
from glassnet.experiment.score import rightly_classified
from glassnet.insight.fields import Window, answer_levels, ticks
from glassnet.insight.maths.sheet import SHORT_SUM
from glassnet.insight.neuron import Response, bias_of, dividing_line, respond, window_around
from glassnet.insight.weights import BIAS, Weight
from glassnet.service.live.view import View
from glassnet.web.feeds.registry import Ask, Feed, Look, feed, finite

MOST_INPUTS = 8
MOST_ROWS, MOST_COLUMNS = 8, 3
MOST_POINTS = 300
USUAL_WEIGHTS, USUAL_SUMS = 2, 4  # how far the sliders and the graph reach at least
Maker = Callable[[View, int, int, Ask], dict[str, Any] | None]


def neuron_feed(name: str) -> Callable[[Maker], Feed]:
    def register(make: Maker) -> Feed:
        def checked(look: Look, ask: Ask) -> dict[str, Any] | None:
            layer, neuron = ask["neuron"]
            return (
                make(look.view, layer, neuron, ask)
                if Weight(layer, 0, neuron).exists(look.view.network)
                else None
            )

        return feed(name, period=0.05)(checked)

    return register


def _tried(view: View, layer: int, neuron: int) -> Response:
    return respond(view.network, layer, neuron, view.probe_inputs)


def _input_name(view: View, layer: int, source: int) -> str:
    return Weight(layer, source, 0).source_name(view.network, view.data.preparation.input_names)


def _reach(value: float, least: int) -> int:
    """A round number beyond `value`, which stays put while that changes a little."""
    return max(least, 2 ** math.ceil(math.log2(1.001 * abs(value)))) if 0 < abs(value) < math.inf else least


@neuron_feed("neuron-sum")
def neuron_sum(view: View, layer: int, neuron: int, ask: Ask) -> dict[str, Any]:
    """With `threshold`, the bias is shown as what the other terms must reach, which is minus the bias."""
    net, tried = view.network, _tried(view, layer, neuron)
    inputs, weights, bias = tried.inputs[0], net.weights[layer][:, neuron], bias_of(net, layer, neuron)
    terms = inputs * weights
    by_size = np.argsort(-np.abs(inputs), kind="stable")  # by term, a row would vanish as its weight is set
    room = len(inputs) if len(inputs) <= SHORT_SUM else MOST_INPUTS
    shown, others = sorted(by_size[:room].tolist()), by_size[room:]
    listed = [(at, _input_name(view, layer, at), inputs[at], weights[at], terms[at]) for at in shown]
    if net.layers[layer].bias:
        listed.append(
            (BIAS, "Threshold", 1, 0 - bias, bias) if ask["threshold"] else (BIAS, "Bias", 1, bias, bias)
        )
    rows = [
        {"from": at, "name": name, "input": finite(value), "weight": finite(weight), "term": finite(term)}
        for at, name, value, weight, term in listed
    ]
    remark = ""
    if net.is_perceptron or ask["threshold"]:
        verb = "reaches" if tried.sums[0] >= 0 else "is below"
        threshold = f"{terms.sum():.4g} {verb} the threshold {0 - bias:.4g}"
        remark = threshold if ask["threshold"] else f"the sum {verb} 0"
    return {
        "rows": rows,
        "others": {"count": len(others), "sum": finite(terms[others].sum())} if len(others) else None,
        "reach": _reach(max(abs(bias), float(np.abs(weights).max())) / 1.002, USUAL_WEIGHTS),
        "sum": finite(tried.sums[0]),
        "output": finite(tried.outputs[0]),
        "remark": remark,
    }


@neuron_feed("neuron-graph")
def neuron_graph(view: View, layer: int, neuron: int, _ask: Ask) -> dict[str, Any]:
    tried = _tried(view, layer, neuron)
    x, y = finite(tried.sums[0]), finite(tried.outputs[0])
    if view.network.layers[layer].activation == "softmax":
        return {
            "series": [],
            "empty": "Softmax has no graph of its own: it depends on the whole layer's sums.",
        }
    plot = _graph(view.network.layers[layer], _reach(x or 0, USUAL_SUMS))
    return plot if x is None or y is None else plot | {"dots": [{"x": x, "y": y, "colour": "ink"}]}


@lru_cache(maxsize=64)
def _graph(layer: Layer, reach: int) -> dict[str, Any]:
    xs = np.linspace(-reach, reach, 321, dtype=np.float32)
    series = [{"label": "Output", "y": activation_of(layer).curve(xs)[0], "colour": "accent"}]
    return {"x": xs, "series": series, "x_label": "Sum"}


@neuron_feed("neuron-table")
def neuron_table(view: View, layer: int, neuron: int, _ask: Ask) -> dict[str, Any]:
    net, train, preparation = view.network, view.data.train, view.data.preparation
    items, targets = respond(net, layer, neuron, train.inputs[:MOST_ROWS]), train.targets[:MOST_ROWS]
    count = items.inputs.shape[1] if items.inputs.shape[1] <= MOST_COLUMNS else 0
    columns = [(_input_name(view, layer, at), items.inputs[:, at]) for at in range(count)]
    columns += [("Sum", items.sums), ("Output", items.outputs)]
    if is_output := layer == len(net.layers) - 1:
        columns.append(("Target", targets[:, neuron]))
    judged = is_output and net.n_outputs == 1 and preparation.task == "classification"
    right = rightly_classified(preparation, items.outputs[:, None], targets)
    rows = [
        {
            "item": int(train.rows[at]) + 1,
            "cells": [finite(values[at]) for _, values in columns],
            "right": bool(right[at]),
            "tried": bool(np.array_equal(train.inputs[at], view.probe_inputs[0])),
        }
        for at in range(len(targets))
    ]
    summary = f"The first {MOST_ROWS} of {len(train):,} training items. " * (len(train) > MOST_ROWS)
    summary += f"{right.sum()} of {len(rows)} right." * judged
    return {"header": [name for name, _ in columns], "rows": rows, "judged": judged, "summary": summary}


def input_plane(view: View, layer: int, neuron: int) -> tuple[Window, Response]:
    """The items among the neuron's two inputs."""
    items = respond(view.network, layer, neuron, view.data.train.inputs[:MOST_POINTS])
    return window_around(items.inputs), items


@neuron_feed("neuron-line")
def neuron_line(view: View, layer: int, neuron: int, _ask: Ask) -> dict[str, Any] | None:
    net, preparation, targets = view.network, view.data.preparation, view.data.train.targets[:MOST_POINTS]
    if len(net.weights[layer]) != 2:
        return None
    window, items = input_plane(view, layer, neuron)
    line = dividing_line(window, net.weights[layer][:, neuron], bias_of(net, layer, neuron))
    in_sight = line is not None and bool(np.abs(line.mean(axis=0) - 0.5).max() <= 0.5)
    if line is None:
        caption = "Both weights are 0, so there is no line. Move a handle to make one."
    elif in_sight:
        caption = "The sum is 0 on the line, positive on the blue side and negative on the orange."
    else:
        caption = "The line lies outside the picture. Move a handle to bring it back."
    if not net.layers[layer].bias:
        caption += " Without a bias it can only turn about the origin."
    marks = (
        {"classes": preparation.classify(targets).astype(np.uint8)}
        if preparation.task == "classification"
        else {"levels": answer_levels(preparation, targets)[0]}
    )
    spans = enumerate((window.across, window.up))
    return marks | {
        "places": window.places(items.inputs),
        "training": len(targets),
        "probe": window.places(_tried(view, layer, neuron).inputs)[0],
        "axes": [{"name": _input_name(view, layer, at), "ticks": ticks(*span)} for at, span in spans],
        "line": None if line is None else np.nan_to_num(line).tolist(),
        "in_sight": in_sight,
        "caption": caption,
    }
