"""Feeds for data with one or two inputs: the points, the map under them, and a hidden layer's view of both."""

from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.features import features_of
from glassnet.data.preparation import Array
from glassnet.insight.fields import (
    Window,
    answer_levels,
    answer_range,
    fitted_levels,
    flattened,
    plane_inputs,
    plane_points,
    ticks,
)
from glassnet.service.live.view import View
from glassnet.web.feeds.registry import Ask, Look, feed

MOST_POINTS = 1000  # of each part: the last ones, since those are the ones just painted
MESH = 25


def window_of(view: View, wide: bool = False) -> Window:
    return view.once_for_data(("window", wide), lambda: Window.around(view.data, wide))


def grid_inputs(view: View, size: int, wide: bool = False) -> Array:
    """A grid over the window, as the network sees it."""
    preparation = view.data.preparation
    count = len(preparation.fields)
    return view.once_for_data(
        ("grid", size, wide), lambda: preparation.encode(window_of(view, wide).grid(size, count))
    )


def feature_values(view: View, size: int, wide: bool = False) -> Array:
    """Every feature on offer over the grid, in use or not: features x grid points."""
    n_inputs = len(view.data.preparation.fields)
    everything = view.data.preparation.but(features=tuple(features_of(n_inputs)))
    return everything.encode(window_of(view, wide).grid(size, n_inputs)).T


def _shown(data: Dataset, held_out: bool, array: str) -> Array:
    """One of a part's arrays, for the items that are drawn. The training items come first."""
    parts = data.parts.values() if held_out else [data.train]
    return np.concatenate([getattr(part, array)[-MOST_POINTS:] for part in parts])


def marked_points(data: Dataset, window: Window, held_out: bool) -> dict[str, Any]:
    """Where the items lie, with the class or the level that colours each."""
    preparation, targets = data.preparation, _shown(data, held_out, "targets")
    points = {"places": window.places(plane_points(preparation, _shown(data, held_out, "raw"), targets))}
    if preparation.task == "classification":
        return points | {"classes": preparation.classify(targets).astype(np.uint8)}
    return (
        points | {"levels": answer_levels(preparation, targets)[0]}
        if len(preparation.fields) == 2
        else points
    )


@feed("points", live=False)
def points(look: Look, ask: Ask) -> dict[str, Any] | None:
    view, preparation = look.view, look.view.data.preparation
    if not (n_inputs := plane_inputs(preparation)):
        return None
    window = window_of(view, ask["wide"])
    names = [field.name for field in (*preparation.fields, preparation.targets[0])]
    described: dict[str, Any] = {
        "axes": [
            {"name": name, "ticks": ticks(*span)}
            for name, span in zip(names, (window.across, window.up), strict=False)
        ],
        "training": min(len(view.data.train), MOST_POINTS),
        "class_names": preparation.class_names[:8],
        "range": answer_range(preparation) if preparation.task == "regression" and n_inputs == 2 else None,
    }
    if view.chosen_probe:
        answer = view.network.predict(view.probe_inputs)
        described["probe"] = window.places(plane_points(preparation, view.probe.raw[None], answer))
    return described | marked_points(view.data, window, ask["held_out"])


@feed("map")
def map_(look: Look, ask: Ask) -> dict[str, Any] | None:
    """The network's answers over the window, or one neuron's values: `neuron` is [layer, index], layer -1 a feature."""
    view, preparation, wide = look.view, look.view.data.preparation, ask["wide"]
    if not (n_inputs := plane_inputs(preparation)):
        return None
    size = look.grid_size(look.detail.map_size) * (3 if n_inputs == 1 else 1)
    layer, index = ask.get("neuron") or (None, 0)
    if layer is None or layer >= len(view.network.layers) - (view.network.n_outputs == 1):
        values = view.network.predict(grid_inputs(view, size, wide))
        field = answer_levels(preparation, values)
    else:
        every = (
            feature_values(view, size, wide).T
            if layer < 0
            else view.network.activations(grid_inputs(view, size, wide))[layer]
        )
        values = every[:, min(index, every.shape[1] - 1), None]
        field = fitted_levels(values.T, floor=1e-9 if layer < 0 else 1)
    if n_inputs == 2:
        return {"size": size, "levels": field}
    low, high = window_of(view, wide).up
    return {"curve": ((values[:, 0] - low) / (high - low)).astype(np.float32)}


@feed("hidden", period=0.02)
def hidden(look: Look, ask: Ask) -> dict[str, Any] | None:
    view, layer = look.view, ask["layer"]
    if not (n_inputs := plane_inputs(view.data.preparation)) or not 0 <= layer < len(view.setup.hidden):
        return None
    mesh = grid_inputs(view, MESH if n_inputs == 2 else 4 * MESH, ask["wide"])
    inputs = np.concatenate([mesh, _shown(view.data, ask["held_out"], "inputs")])
    places = flattened(view.network.activations(inputs)[layer], slice(len(mesh), None))
    neurons = view.setup.hidden[layer].neurons
    names = (
        ("main direction", "second direction")
        if neurons > 2
        else ("neuron 1", "neuron 2" if neurons == 2 else "")
    )
    axes = [{"name": name, "ticks": []} for name in names]
    return {
        "mesh": places[: len(mesh)],
        "rows": MESH if n_inputs == 2 else 1,
        "places": places[len(mesh) :],
        "axes": axes,
    }
