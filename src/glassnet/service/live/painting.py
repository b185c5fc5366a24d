"""Painting and erasing points on the map or curve. A place on it is `across` and `up`, each from 0 to 1."""

from dataclasses import replace

import numpy as np

from glassnet.data.items import TRAIN, ItemSet
from glassnet.data.preparation import Array
from glassnet.errors import InputError
from glassnet.insight.fields import Window, answer_range, plane_points
from glassnet.service.live import edits
from glassnet.service.live.workbench import Workbench

ERASER = 0.05  # its radius, as a share of the map's side
MOST_PAINTED = 20_000


def _training_rows(items: ItemSet) -> Array:
    return np.flatnonzero(items.parts == TRAIN)


def _items(bench: Workbench) -> ItemSet:
    """Those on the map. A square window is pinned, or it would move away under the brush as the points spread."""
    items, window = ItemSet.from_dataset(bench.experiment.given_data), Window.around(bench.view.data)
    if bench.view.data.options.items:
        items = items.without(np.setdiff1d(_training_rows(items), bench.view.data.train.rows))
    if bench.view.data.source.bundled:
        items = replace(items, about=items.about.but(description="Points painted or erased by hand."))
    return replace(items, extent=window.across) if window.across == window.up else items


def paint(bench: Workbench, brush: int, across: float, up: float, wide: bool = False) -> None:
    """`brush` is a class, or the one after the last for a new class. On a regression map 0 is low and 1 high."""
    with bench.holding() as experiment:
        items, preparation = _items(bench), experiment.data.preparation
        if len(items) >= MOST_PAINTED:
            raise InputError(f"The brush stops at {MOST_PAINTED:,} points. Erase some first.")
        point = Window.around(experiment.data, wide).point(across, up)
        raw = point[: len(preparation.fields)]
        if preparation.class_names:
            label: float = min(brush, len(preparation.class_names))
        else:
            label = answer_range(preparation)[min(brush, 1)] if len(raw) == 2 else point[1]
        edits.set_items(bench, items.with_items([raw], [label]), merge="paint")


def erase(bench: Workbench, across: float, up: float, wide: bool = False) -> None:
    """Held-out points go too, shown or not. The last training point stays."""
    with bench.holding() as experiment:
        items, data = _items(bench), experiment.data
        places = Window.around(data, wide).places(plane_points(data.preparation, items.raw, items.targets))
        near = np.hypot(*(places - [across, up]).T) < ERASER
        if near[items.parts == TRAIN].all():
            near[_training_rows(items)[0]] = False
        if near.any():
            edits.set_items(bench, items.without(np.flatnonzero(near)), merge="paint")


def clear(bench: Workbench) -> None:
    """Remove all the points but one, since a network needs something to train on."""
    with bench.holding():
        items = _items(bench)
        edits.set_items(bench, items.without(np.delete(np.arange(len(items)), _training_rows(items)[0])))
