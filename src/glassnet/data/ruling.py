"""Taking the printed lines of ruled or squared paper out of a picture's ink."""

import numpy as np

from glassnet.data.preparation import Array

STEEPEST = 0.2  # rise over run: about 11 degrees
THICKEST = 0.05  # of the picture's longer side
PLACES = 24  # at which a line is looked for, from one edge of the picture to the other
SMALLEST_SIDE = 120  # pixels. A smaller picture is a drawing or an icon


def without_ruling(ink: Array, faintest: float) -> Array:
    """Printed lines are thin and straight and run from edge to edge, which a digit's strokes seldom do.

    Those of a closely cropped digit may, so one or two lines go only if they are paler than the pen.
    """
    if min(ink.shape) < SMALLEST_SIDE:
        return ink
    (across, n_across), (down, n_down) = _lines(ink, faintest), _lines(ink.T, faintest)
    lines, count = across + down.T, max(n_across, n_down)
    if count == 0 or (count < 3 and lines.max() > 0.6 * ink.max()):
        return ink
    rim = np.ones(ink.shape, bool)  # here a line may show too little of itself to be found
    depth = min(ink.shape) // 16
    rim[depth:-depth, depth:-depth] = False
    lines[rim] = lines.max()
    pen = np.where(ink > 1.4 * lines, ink, np.minimum(ink, 0))
    bridged = np.maximum(_bridged(pen, across > 0), _bridged(pen.T, down > 0).T)
    return np.asarray(np.minimum(ink, bridged))


def _lines(ink: Array, faintest: float) -> tuple[Array, int]:
    """The strength of the nearly level line through each pixel, or 0, and the number of lines."""
    height, width = ink.shape
    most = round(STEEPEST * width)
    rises = np.arange(-most, most + 1, 2)  # from the left edge to the right one
    courses = np.rint(np.outer(rises, np.linspace(-0.5, 0.5, width))).astype(int)  # rises x columns
    middles = np.arange(-most // 2, height + most // 2)
    weak, strong = _strengths(ink, middles, courses)
    found = weak.max(axis=1) > faintest
    lines = np.zeros(ink.shape, np.float32)
    starts, ends = np.flatnonzero(np.diff(found, prepend=False, append=False)).reshape(-1, 2).T
    if (ends - starts > THICKEST * max(ink.shape)).any():
        return lines, 0
    for at in np.flatnonzero(found):
        best = weak[at].argmax()
        rows = (middles[at] + courses[best] + np.arange(-2, 2)[:, None]).clip(0, height - 1)
        lines[rows, np.arange(width)] = np.maximum(lines[rows, np.arange(width)], strong[at, best])
    return lines, len(starts)


def _strengths(ink: Array, middles: Array, courses: Array) -> tuple[Array, Array]:
    """Along each possible line (middles x rises), the ink that four places in five reach, and one in four."""
    columns = np.linspace(0, ink.shape[1] - 1, PLACES).astype(int)
    margin = 2 * courses.max() + 2
    samples = np.pad(ink[:, columns], ((margin, margin), (0, 0)), constant_values=np.nan)
    samples = np.maximum(samples, np.roll(samples, 1, axis=0))  # a thin line may be missed by a pixel
    seen = samples[middles[:, None, None] + courses[:, columns] + margin, np.arange(PLACES)]
    seen.sort()  # which puts the places outside the picture last
    inside = np.isfinite(seen).sum(axis=2, keepdims=True)
    weak, strong = (np.take_along_axis(seen, rank, axis=2) for rank in (inside // 5, 3 * inside // 4))
    return np.where(inside < PLACES // 3, 0, weak)[..., 0], strong[..., 0]


def _bridged(pen: Array, covered: Array) -> Array:
    """Mend the strokes that a level line has cut: where there is ink just above it and just below."""
    rows = np.arange(len(pen))[:, None]
    above = np.maximum.accumulate(np.where(covered, 0, rows))
    below = np.minimum.accumulate(np.where(covered, len(pen) - 1, rows)[::-1])[::-1]
    ends = np.minimum(np.take_along_axis(pen, above, axis=0), np.take_along_axis(pen, below, axis=0))
    return np.asarray(np.maximum(pen, ends))
