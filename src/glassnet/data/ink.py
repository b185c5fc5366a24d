"""Telling ink from paper in a grey picture, whichever is the darker and however the light falls."""

import numpy as np

from glassnet.data.preparation import Array
from glassnet.data.ruling import without_ruling

FAINTEST_INK = 0.06  # of the range from black to white
THINNEST_STROKE, USUAL_STROKE = 0.09, 0.15  # of the digit's longer side


def find_ink(grey: Array) -> Array:
    """The strength of the ink at each pixel, from 0 to 1. A blank picture gives zeros."""
    ink = _difference_from_paper(grey)
    grain = np.median(ink)  # what bare paper differs by
    spread = np.median(np.abs(ink - grain))
    ink = without_ruling(ink - grain, max(FAINTEST_INK / 2, 3 * spread))
    shortest_stroke = max(max(ink.shape) // 32, 1)  # in pixels. Fewer strong ones are grain
    if np.partition(ink, -shortest_stroke, axis=None)[-shortest_stroke] < max(FAINTEST_INK, 12 * spread):
        return np.zeros(ink.shape, np.float32)
    floor = max(0.2 * ink.max(), 6 * spread)
    ink = np.where(ink > floor, ink, 0)
    ink *= _without_specks(ink)
    full = np.percentile(ink[ink > 0], 70)
    return np.asarray((ink / full).clip(0, 1), np.float32)


def _difference_from_paper(grey: Array) -> Array:
    """Wipe out the dark strokes, and in a second copy the light ones. The smoother copy is the bare paper.

    Shadows and gradients are wider than the strokes, so they stay in the paper and cancel.
    """
    widest = max(max(grey.shape) // 6, 1)
    light_paper, dark_paper = _wipe_dark(grey, widest), 1 - _wipe_dark(1 - grey, widest)
    if (_steepness(dark_paper) ** 2).sum() < (_steepness(light_paper) ** 2).sum():
        return np.asarray(_fitted_paper(1 - grey, 1 - dark_paper, widest) - (1 - grey))
    paper = _fitted_paper(grey, light_paper, widest)
    return np.asarray((paper - grey) / np.maximum(paper, 0.25))  # in dim light the ink differs less


def _fitted_paper(grey: Array, paper: Array, widest: int) -> Array:
    """Wipe again with a brush that suits the pen, because the widest takes a shadow's corner for ink."""
    ink = paper - grey
    sharp_edges = ink**2 * _steepness(ink) ** 2
    for reach in (widest // 16, widest // 8, widest // 4):
        if (sharp_edges * (_wipe_dark(grey, reach) - grey)).sum() > 0.9 * (sharp_edges * ink).sum():
            return _wipe_dark(grey, 2 * reach)
    return paper


def _wipe_dark(grey: Array, reach: int) -> Array:
    """Fill in whatever is dark and up to twice `reach` wide."""
    padded = np.pad(grey, 2 * reach, mode="edge")
    return np.asarray(-_largest_nearby(-_largest_nearby(padded, reach), reach))


def _steepness(image: Array) -> Array:
    """How fast the image changes at each pixel."""
    padded = np.pad(image, 1, mode="edge")
    down, across = padded[2:, 1:-1] - padded[:-2, 1:-1], padded[1:-1, 2:] - padded[1:-1, :-2]
    return np.asarray(np.sqrt(down**2 + across**2) / 2)


def _largest_nearby(image: Array, reach: int) -> Array:
    """The largest value within `reach` of each pixel. The result is smaller by `reach` on every side."""
    for _ in range(2):
        covered, wanted = 1, 2 * reach + 1
        while covered < wanted:  # each pass doubles the stretch that a value stands for
            step = min(covered, wanted - covered)
            image = np.maximum(image[:-step], image[step:])
            covered += step
        image = image.T
    return image


def _without_specks(ink: Array) -> Array:
    """True where the ink belongs to the digit: its largest mark, other large ones, and small ones nearby."""
    cell = max(max(ink.shape) // 48, 1)
    starts = [np.arange(0, side, cell) for side in ink.shape]
    mass = np.add.reduceat(np.add.reduceat(ink, starts[0], axis=0), starts[1], axis=1)
    marks = _touching_groups(mass > 0)
    weights = [mass[tuple(mark.T)].sum() for mark in marks]
    main, heaviest = marks[int(np.argmax(weights))], max(weights)
    margin = np.ptp(main, axis=0).max() / 4 + 1
    low, high = main.min(axis=0) - margin, main.max(axis=0) + margin
    keep = np.zeros(mass.shape, bool)
    for mark, weight in zip(marks, weights, strict=True):
        nearby = ((low <= mark) & (mark <= high)).all(axis=1).any()
        keep[tuple(mark.T)] = weight >= heaviest * (0.03 if nearby else 0.3)
    return keep.repeat(cell, axis=0).repeat(cell, axis=1)[: ink.shape[0], : ink.shape[1]]


def _touching_groups(inked: Array) -> list[Array]:
    """The (row, column) of each true cell, in groups that touch by a side or a corner."""
    left = {(row, column) for row, column in np.argwhere(inked).tolist()}
    groups = []
    while left:
        group = [left.pop()]
        for row, column in group:  # grows while we walk along it
            touching = left & {(row + down, column + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
            left -= touching
            group += touching
        groups.append(np.array(group))
    return groups


def thicken(ink: Array) -> Array:
    """Widen a thin pen's strokes to those of MNIST. `ink` is cropped to the digit."""
    width = 2 * ink.sum() / _steepness(np.pad(ink, 2)).sum()  # a stroke's area over half its outline
    if width >= THINNEST_STROKE * max(ink.shape):
        return ink
    reach = round((USUAL_STROKE * max(ink.shape) - width) / 2)
    # Growing by a square and then by a diamond makes an octagon, which is nearly a round pen.
    square = round(0.4 * reach)
    ink = _largest_nearby(np.pad(ink, 2 * reach), square)
    for _ in range(reach - square):
        ink = np.maximum.reduce(
            [ink[1:-1, 1:-1], ink[:-2, 1:-1], ink[2:, 1:-1], ink[1:-1, :-2], ink[1:-1, 2:]]
        )
    return np.ascontiguousarray(ink)
