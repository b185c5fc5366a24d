"""Feeds for the network drawing: its shape, wires, pictures and lights, and one neuron opened up."""

from typing import Any

import numpy as np

from glassnet.data.features import FEATURES, features_of
from glassnet.data.preparation import Array, Preparation
from glassnet.engine.activations import activation_of
from glassnet.engine.settings import Layer
from glassnet.engine.trace import trace
from glassnet.experiment.score import answered
from glassnet.insight.fields import answer_levels, fitted_levels, plane_inputs
from glassnet.service.live.edits import features_in_use
from glassnet.service.live.view import View
from glassnet.web.feeds.plane import feature_values, grid_inputs
from glassnet.web.feeds.registry import STILL, Ask, Look, feed, finite

MOST_UNFOLDED = 10
MOST_SQUARES = 1024  # of a layer; the rest are not drawn
MOST_PICTURES = 256
MOST_WIRES, STRONGEST_WIRES = 256, 100  # a layer with more than the first shows only so many of its strongest
MOST_SORTED = 5000  # of a layer with more wires, each neuron's strongest is enough to choose from


def output_names(preparation: Preparation) -> list[str]:
    """A neuron's value is the network's own, so its name says if the user's units differ."""
    if preparation.task == "regression":
        return [t.name + ", scaled" * ((t.shift, t.scale) != (0, 1)) for t in preparation.targets]
    return list(preparation.class_names) if len(preparation.targets) > 1 else []


def activation_title(layer: Layer) -> str:
    activation = activation_of(layer)
    return (
        activation.title
        if activation.name == layer.activation and layer.activation.isalpha()
        else layer.activation
    )


def _column(title: str, count: int, names: list[str], activation: str = "", **more: Any) -> dict[str, Any]:
    drawn = min(count, MOST_SQUARES)
    column = {
        "title": title,
        "count": drawn,
        "neurons": count,
        "caption": f"{count} {title.lower()}{'s' * (count > 1)}",
    }
    return (
        column
        | {"folded": count > MOST_UNFOLDED, "names": names[:drawn] or None, "activation": activation}
        | more
    )


@feed("shape", live=False)
def shape(look: Look, ask: Ask) -> dict[str, Any]:
    data, layers = look.view.data, look.view.setup.layers
    preparation = data.preparation
    if offered := features_of(plane_inputs(preparation)):
        used = [offered.index(key) for key in features_in_use(data)]
        names = [FEATURES[key].label([field.name for field in preparation.fields]) for key in offered]
        if "features" in look.bench.desk.hidden:  # then the unused ones would only distract
            inputs = _column("Input", max(used) + 1, names, used=used)
        else:
            inputs = _column("Feature", len(offered), names, used=used) | {"caption": "features"}
    elif preparation.matrix and data.n_inputs <= MOST_SQUARES:
        inputs = _column("Input", data.n_inputs, [], across=preparation.matrix[1]) | {"folded": True}
    else:
        inputs = _column("Input", data.n_inputs, preparation.input_names)
    hidden = [
        _column(
            f"Hidden layer {number}", layer.neurons, [], activation_title(layer), caption=str(layer.neurons)
        )
        for number, layer in enumerate(layers[:-1], 1)
    ]
    output = _column("Output", data.n_outputs, output_names(preparation), activation_title(layers[-1]))
    return {"columns": [inputs, *hidden, output]}


@feed("wires", period=0.015)
def wires(look: Look, ask: Ask) -> list[dict[str, Any]]:
    layers: list[dict[str, Any]] = []
    for weights in look.view.network.weights:
        if weights.size <= MOST_WIRES:
            layers.append({"weights": weights, "unit": 1})
            continue
        drawn = weights[:MOST_SQUARES, :MOST_SQUARES]
        if drawn.size > MOST_SORTED:
            rows, columns = np.abs(drawn).argmax(axis=0), np.arange(drawn.shape[1])
        else:
            rows, columns = np.divmod(np.arange(drawn.size), drawn.shape[1])
        chosen = np.argsort(np.abs(drawn[rows, columns]))[-STRONGEST_WIRES:]
        rows, columns = rows[chosen].astype(np.uint16), columns[chosen].astype(np.uint16)
        strongest = drawn[rows, columns]
        layers.append(
            {"weights": strongest, "from": rows, "to": columns, "unit": finite(abs(strongest[-1])) or 1}
        )
    return layers


@feed("pictures", period=0.04)
def pictures(look: Look, ask: Ask) -> list[dict[str, Any] | None]:
    """A small map or curve in every neuron for one or two inputs; the first layer's weights for grids and images."""
    view, preparation = look.view, look.view.data.preparation
    if preparation.matrix and view.network.layers[0].neurons <= MOST_PICTURES:
        return [None, _weight_pictures(view.network.weights[0], preparation.matrix, look.detail is STILL)]
    if not (n_inputs := plane_inputs(preparation)):
        return []
    size = look.grid_size(look.detail.thumbnail_size) * (2 if n_inputs == 1 else 1)
    *hidden, outputs = view.network.activations(grid_inputs(view, size))
    features = view.once_for_data(
        ("features", size), lambda: fitted_levels(feature_values(view, size), floor=1e-9)
    )
    answers = answer_levels(preparation, outputs)
    answers = answers if len(answers) == outputs.shape[1] else fitted_levels(outputs.T)
    form = {"width": size, "height": size if n_inputs == 2 else 1}
    return [
        {"levels": features, **form},
        *(_layer_pictures(layer, **form) for layer in hidden),
        {"levels": answers, **form},
    ]


def _layer_pictures(values: Array, width: int, height: int) -> dict[str, Any]:
    """From a layer's values over the grid. The tiles of a very wide layer are tiny, so three points a side do."""
    if values.shape[1] > MOST_PICTURES:
        few = values.reshape(height, width, -1)[:: (width - 1) // 2, :: (width - 1) // 2, :MOST_SQUARES]
        height, width, neurons = few.shape
        values = few.reshape(-1, neurons)
    return {"levels": fitted_levels(values.T), "width": width, "height": height}


def _weight_pictures(weights: Array, matrix: tuple[int, int], sharp: bool) -> dict[str, Any]:
    step = 1 if sharp or max(matrix) < 20 else 2
    images = weights.T.reshape(-1, *matrix)[:, ::step, ::step]
    flat = fitted_levels(images.reshape(len(images), -1), floor=1e-9)
    return {"levels": flat, "width": images.shape[2], "height": images.shape[1], "blocky": max(matrix) < 20}


@feed("lights", period=0.05)
def lights(look: Look, ask: Ask) -> dict[str, Any] | None:
    """Every neuron's value for the tried input."""
    view, preparation = look.view, look.view.data.preparation
    if view.chosen_probe is None and plane_inputs(preparation):
        return None
    layers = [view.probe_inputs, *view.network.activations(view.probe_inputs)]
    outputs = layers[-1]
    several = preparation.task == "classification" and outputs.shape[1] > 1 and answered(outputs)[0]
    return {
        "levels": [fitted_levels(values[0, :MOST_SQUARES]) for values in layers],
        "outputs": outputs[0, :MOST_SQUARES],
        "winner": preparation.classify(outputs)[0] if several else None,
        "chosen": view.chosen_probe is not None,
    }


def source_name(view: View, layer: int, source: int) -> str:
    """What the wire from `source` into a layer starts at."""
    return f"neuron {source + 1}" if layer else view.data.preparation.input_names[source]


@feed("neuron", period=0.1)
def neuron(look: Look, ask: Ask) -> dict[str, Any] | None:
    view, layer, index = look.view, ask["layer"], ask["neuron"]
    network, matrix = view.network.copy(), view.data.preparation.matrix  # a copy, so that the numbers agree
    if not (0 <= layer < len(network.layers) and 0 <= index < network.layers[layer].neurons):
        return None
    step = trace(network, view.probe_inputs, view.data.train.targets[:1], view.setup.settings).layers[layer]
    weights = network.weights[layer][:, index]
    rows = [
        {
            "from": i,
            "name": source_name(view, layer, i),
            "value": finite(step.inputs[0, i]),
            "weight": finite(weights[i]),
        }
        for i in range(len(weights))[ask["first"] :][: min(ask["rows"], 100)]
    ]
    if network.layers[layer].bias:
        rows.append({"from": -1, "name": "bias", "value": 1, "weight": finite(network.biases[layer][index])})
    shown = (
        {"picture": fitted_levels(weights, floor=1e-9), "columns": matrix[1]} if matrix and not layer else {}
    )
    return shown | {
        "rows": rows,
        "inputs": len(weights),
        "sum": finite(step.sums[0, index]),
        "output": finite(step.activations[0, index]),
        "activation": activation_title(network.layers[layer]),
        "item": view.probe.title,
    }
