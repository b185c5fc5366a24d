"""A dataset's thumbnail, as the dots that thumbnails.js paints."""

from functools import cache
from typing import Any

import numpy as np

from glassnet.data.bundled import bundled
from glassnet.data.dataset import Dataset
from glassnet.data.editing import viewable
from glassnet.data.preparation import Array
from glassnet.insight.fields import Window, levels, plane_inputs
from glassnet.web.feeds.plane import marked_points

MOST_DOTS = 250
SMALL, MEDIUM, LARGE = 0.045, 0.1, 0.16  # a dot's side, as a share of the picture's

Dots = dict[str, Array]  # `places` from 0 to 1, and `classes` or `levels` for the colours


@cache
def dots_of(name: str) -> dict[str, Any]:
    return as_dots(viewable(bundled(name)))


def as_dots(data: Dataset) -> dict[str, Any]:
    """Dots on a 100 x 100 square: the data's points, one of its pictures, or two of its columns."""
    if plane_inputs(data.preparation):
        dots, size = _points(data)
    elif matrix := data.preparation.matrix:
        dots, size = _pixels(data.train.raw[len(data.train) * 2 // 3].reshape(matrix))
    else:
        dots, size = _two_columns(data), SMALL
    dots["places"] = (100 * dots["places"]).round().astype(int)
    return {key: values.ravel().tolist() for key, values in dots.items()} | {"size": size}


def _points(data: Dataset) -> tuple[Dots, float]:
    points = marked_points(data, Window.around(data), held_out=False)
    size = LARGE if len(data.train) < 10 else MEDIUM if "levels" in points else SMALL
    plain = {"levels": np.full(MOST_DOTS, 127)}
    return plain | {key: values[:MOST_DOTS] for key, values in points.items()}, size


def _pixels(picture: Array) -> tuple[Dots, float]:
    rows, columns = np.nonzero(picture > 0.2)
    centred = np.column_stack([columns - (picture.shape[1] - 1) / 2, (picture.shape[0] - 1) / 2 - rows])
    side = max(picture.shape) + 1
    return {"places": 0.5 + centred / side, "levels": levels(picture[rows, columns])}, 1 / side


def _two_columns(data: Dataset) -> Dots:
    """Placed by rank, so that an outlier does not squeeze the others together."""
    preparation, train = data.preparation, data.train
    targets = train.targets[:MOST_DOTS]
    numbers = [i for i, field in enumerate(preparation.fields) if not field.categories][:2]
    if len(numbers) == 2:
        columns = train.raw[:MOST_DOTS, numbers]
    else:
        columns = np.column_stack([train.inputs[:MOST_DOTS, -1], targets[:, 0]])
    places = 0.1 + 0.8 * np.nan_to_num(columns).argsort(axis=0).argsort(axis=0) / len(columns)
    if preparation.class_names:
        return {"places": places, "classes": preparation.classify(targets)}
    return {"places": places, "levels": levels(targets[:, 0])}
