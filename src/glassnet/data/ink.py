"""Telling ink from paper in a grey picture, whichever is the darker and however the light falls."""

import numpy as np

from glassnet.data.preparation import Array

FAINTEST_INK = 0.06  # of the range from black to white
THINNEST_STROKE, USUAL_STROKE = 0.09, 0.12  # of the digit's longer side; MNIST's are near the second


def find_ink(grey: Array) -> Array:
    """The strength of the ink at each pixel, from 0 to 1. A blank picture gives zeros."""
    ink = _difference_from_paper(grey)
    grain = np.median(ink)  # what bare paper differs by
    spread = np.median(np.abs(ink - grain))
    ink = ink - grain
    strongest = ink.max()
    if strongest < max(FAINTEST_INK, 12 * spread):
        return np.zeros_like(ink)
    floor = max(0.2 * strongest, 6 * spread)
    ink = np.where(ink > floor, ink, 0)
    ink *= _without_specks(ink)
    full = np.percentile(ink[ink > 0], 70)
    return np.asarray((ink / full).clip(0, 1), np.float32)


def _difference_from_paper(grey: Array) -> Array:
    """Wipe out the dark strokes, and in a second copy the light ones. The smoother copy is the bare paper.

    Shadows and gradients are wider than any stroke, so they stay in the paper and cancel.
    """
    reach = max(max(grey.shape) // 6, 1)
    padded = np.pad(grey, 2 * reach, mode="edge")
    light_paper = -_largest_nearby(-_largest_nearby(padded, reach), reach)
    dark_paper = _largest_nearby(-_largest_nearby(-padded, reach), reach)
    if _roughness(light_paper) <= _roughness(dark_paper):
        return np.asarray((light_paper - grey) / np.maximum(light_paper, 0.25))
    return np.asarray(grey - dark_paper)


def _roughness(image: Array) -> float:
    return float(sum(np.square(np.diff(image, axis=axis)).sum() for axis in (0, 1)))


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
    down, across = np.gradient(np.pad(ink, 2))
    width = 2 * ink.sum() / np.hypot(down, across).sum()  # a stroke's area over half its outline
    if width >= THINNEST_STROKE * max(ink.shape):
        return ink
    reach = round((USUAL_STROKE * max(ink.shape) - width) / 2)
    return np.ascontiguousarray(_largest_nearby(np.pad(ink, 2 * reach), reach))
