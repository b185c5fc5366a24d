"""Telling ink from paper in a grey picture, whichever is the darker and however the light falls."""

import numpy as np

from glassnet.data.framing import close_up_ink, inside, light_parts, sheet_in
from glassnet.data.neighbours import accompanied, largest_nearby, steepness, stroke_width, touching_groups
from glassnet.data.preparation import Array
from glassnet.data.ruling import without_ruling

FAINTEST_INK = 0.06  # of the range from black to white
COARSEST_GRAIN = 0.2
SHADES = 10  # of paper, each with a grain of its own
THINNEST_STROKE, USUAL_STROKE = 0.09, 0.15  # of the digit's longer side


def find_ink(grey: Array) -> Array:
    """The strength of the ink at each pixel, from 0 to 1. A blank picture gives zeros."""
    ink = None
    if (light := light_parts(grey)) is not None:
        if (sheet := sheet_in(light)) is not None:
            ink = _ink_on_sheet(grey, sheet, inside(~light)) if light.mean() < 0.8 else None
        elif (ink := close_up_ink(grey, light)) is not None:
            ink *= _without_specks(ink)
    return _pen_marks(_difference_from_paper(grey), np.ones(grey.shape, bool)) if ink is None else ink


def _ink_on_sheet(grey: Array, sheet: Array, dark: Array) -> Array | None:
    """The marks on a light sheet. None if the `dark` around it is no desk but more paper, in shadow."""
    difference = _darker_than_paper(grey)
    ink = _pen_marks(difference, sheet)
    if ink[largest_nearby(np.pad(~sheet, 2), 2)].any():  # a stroke runs off the sheet
        return None
    small = ink.any(axis=1).mean() < 0.1
    return None if small and dark.any() and _pen_marks(difference, dark).any() else ink


def _pen_marks(ink: Array, paper: Array) -> Array:
    """What stands out from the grain where `paper` is true, without printed lines and specks."""
    grain = np.median(ink[paper])  # what bare paper differs by
    spread = np.median(np.abs(ink[paper] - grain))
    ink = without_ruling((ink - grain) * paper, max(FAINTEST_INK / 2, 3 * spread))
    shortest_stroke = max(max(ink.shape) // 32, 1)  # in pixels. Fewer strong ones are grain
    if np.partition(ink, -shortest_stroke, axis=None)[-shortest_stroke] < max(FAINTEST_INK, 12 * spread):
        return np.zeros(ink.shape, np.float32)
    floor = max(0.2 * ink.max(), 6 * spread)
    ink = np.where(accompanied(ink > floor), ink, 0)
    ink *= _without_specks(ink)
    full = np.percentile(ink[ink > 0], 70)
    return np.asarray((ink / full).clip(0, 1), np.float32)


def _difference_from_paper(grey: Array) -> Array:
    """Wipe out the dark strokes, and in a second copy the light ones. The smoother copy is the bare paper.

    Shadows and gradients are wider than the strokes, so they stay in the paper and cancel.
    """
    widest = _widest_reach(grey)
    light_paper, dark_paper = _wipe_dark(grey, widest), 1 - _wipe_dark(1 - grey, widest)
    if (steepness(dark_paper) ** 2).sum() < (steepness(light_paper) ** 2).sum():
        return np.asarray(_fitted_paper(1 - grey, 1 - dark_paper, widest) - (1 - grey))
    return _darker_than_paper(grey)


def _darker_than_paper(grey: Array) -> Array:
    widest = _widest_reach(grey)
    paper = _fitted_paper(grey, _wipe_dark(grey, widest), widest)
    ink, shades = _darkness(grey, paper), (paper * SHADES).astype(np.uint8)
    common = np.flatnonzero(np.bincount(shades.ravel()) > 0.01 * shades.size)
    grains = [min(np.median(ink[shades == shade]), COARSEST_GRAIN) for shade in common]
    return np.asarray(ink - np.interp(shades, common, grains), np.float32)  # dim paper is grainier


def _darkness(grey: Array, paper: Array) -> Array:
    """As a share of the paper's brightness, because in dim light the ink differs less."""
    return np.asarray((paper - grey) / np.maximum(paper, 0.25))


def _widest_reach(grey: Array) -> int:
    return max(int(max(grey.shape)) // 6, 1)


def _fitted_paper(grey: Array, paper: Array, widest: int) -> Array:
    """Wipe again with a brush that suits the pen, because the widest takes a shadow's corner for ink."""
    ink = _darkness(grey, paper)
    sharp_edges = ink**2 * steepness(ink) ** 2
    for reach in (widest // 16, widest // 8, widest // 4):
        if (sharp_edges * _darkness(grey, _wipe_dark(grey, reach))).sum() > 0.9 * (sharp_edges * ink).sum():
            return _wipe_dark(grey, 2 * reach)
    return paper


def _wipe_dark(grey: Array, reach: int) -> Array:
    """Fill in whatever is dark and up to twice `reach` wide."""
    padded = np.pad(grey, 2 * reach, mode="edge")
    return np.asarray(-largest_nearby(-largest_nearby(padded, reach), reach))


def _without_specks(ink: Array) -> Array:
    """True where the ink belongs to the digit: its largest mark, other large ones, and small ones nearby."""
    cell = max(max(ink.shape) // 48, 1)
    starts = [np.arange(0, side, cell) for side in ink.shape]
    mass = np.add.reduceat(np.add.reduceat(ink, starts[0], axis=0), starts[1], axis=1)
    marks = touching_groups(mass > 0)
    weights = [mass[tuple(mark.T)].sum() for mark in marks]
    main, heaviest = marks[int(np.argmax(weights))], max(weights)
    margin = np.ptp(main, axis=0).max() / 4 + 1
    low, high = main.min(axis=0) - margin, main.max(axis=0) + margin
    keep = np.zeros(mass.shape, bool)
    for mark, weight in zip(marks, weights, strict=True):
        nearby = ((low <= mark) & (mark <= high)).all(axis=1).any()
        keep[tuple(mark.T)] = weight >= heaviest * (0.03 if nearby else 0.3)
    return keep.repeat(cell, axis=0).repeat(cell, axis=1)[: ink.shape[0], : ink.shape[1]]


def thicken(ink: Array) -> Array:
    """Widen a thin pen's strokes to those of MNIST. `ink` is cropped to the digit."""
    width = stroke_width(ink)
    if width >= THINNEST_STROKE * max(ink.shape):
        return ink
    reach = round((USUAL_STROKE * max(ink.shape) - width) / 2)
    # Growing by a square and then by a diamond makes an octagon, which is nearly a round pen.
    square = round(0.4 * reach)
    ink = largest_nearby(np.pad(ink, 2 * reach), square)
    for _ in range(reach - square):
        ink = np.maximum.reduce(
            [ink[1:-1, 1:-1], ink[:-2, 1:-1], ink[2:, 1:-1], ink[1:-1, :-2], ink[1:-1, 2:]]
        )
    return np.ascontiguousarray(ink)
