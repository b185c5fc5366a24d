"""Two kinds of picture that are not mostly paper: a sheet on a desk, and a digit cropped close."""

import numpy as np

from glassnet.data.neighbours import largest_nearby, stroke_width, touching_groups
from glassnet.data.preparation import Array

ROUGH_SPLIT, CLEAN_SPLIT = 0.65, 0.8  # of the greys' variance, that a split into dark and light explains
LEAST_CONTRAST = 0.2  # between the two tones
SOLID = 0.9  # of its outline, that a sheet with thin strokes on it fills
BROAD = 0.3  # a sheet's area over the square of its height. A bold 1 has less


def light_parts(grey: Array, split: float = ROUGH_SPLIT) -> Array | None:
    """True where a picture of two clear tones has the lighter one, by Otsu's threshold. None for any other."""
    counts = np.histogram(grey, 64, (0, 1))[0] / grey.size
    levels = (np.arange(64) + 0.5) / 64
    darker, moment, mean = counts.cumsum()[:-1], (counts * levels).cumsum()[:-1], counts @ levels
    explained = (mean * darker - moment) ** 2 / np.maximum(darker * (1 - darker), 1e-9)
    if explained.max() <= max(split * grey.var(), (LEAST_CONTRAST / 2) ** 2):
        return None
    return np.asarray(grey >= (explained.argmax() + 1) / 64)


def sheet_in(light: Array) -> Array | None:
    """The inside of the light part with its marks filled in, if it is large, broad and solid, as a sheet is."""
    core = inside(light)
    sheet = _spanned(core) | _spanned(core.T).T
    large = sheet.sum() > max(0.12 * sheet.size, BROAD * sheet.any(axis=1).sum() ** 2)
    return sheet if large and light[sheet].mean() > SOLID else None


def inside(mask: Array) -> Array:
    """The mask without its specks and a narrow border."""
    border = max(mask.shape) // 80 + 1
    return ~largest_nearby(np.pad(~mask, border, mode="edge"), border)


def _spanned(mask: Array) -> Array:
    """In each column, everything from the first true pixel to the last."""
    return np.asarray(np.maximum.accumulate(mask) & np.maximum.accumulate(mask[::-1])[::-1])


def close_up_ink(grey: Array, roughly_light: Array) -> Array | None:
    """The ink from 0 to 1, if one tone is a thick mark that takes up much of the picture."""
    grey = _evenly_lit(grey, roughly_light)
    narrow = len(grey) > 3.5 * grey.shape[1]  # as only a 1 is, which then runs down the middle
    if (light := light_parts(grey, ROUGH_SPLIT if narrow else CLEAN_SPLIT)) is None:
        return None
    mark = light == (light[:, light.shape[1] // 2].mean() > 0.5 if narrow else _pen_is_light(light))
    if not (narrow or _fills_the_picture(mark)):
        return None
    paper, pen = np.median(grey[~mark]), np.median(grey[mark])
    ink = (grey - paper) / (pen - paper)
    return np.asarray(np.where(ink > 0.35, ink.clip(0, 1), 0), np.float32)


def _pen_is_light(light: Array) -> bool:
    """Paper runs all round a mark, or else the mark cuts it into pieces."""
    rim = np.concatenate([light[0], light[-1], light[:, 0], light[:, -1]]).mean()
    return bool(rim < 0.5 if abs(rim - 0.5) > 0.3 else _wholeness(light) > _wholeness(~light))


def _fills_the_picture(mark: Array) -> bool:
    """Whether it is large, tall and thick, and yet strokes and no patch."""
    if not 0.2 < mark.mean() < 0.8 or mark.any(axis=1).mean() < 0.7:
        return False
    return bool(0.04 < stroke_width(mark.astype(np.float32)) / max(mark.shape) < 0.3)


def _evenly_lit(grey: Array, light: Array) -> Array:
    """Divide by the plane that fits the light pixels best, since a lamp lights one side more."""
    places = np.stack([np.ones(grey.shape), *np.indices(grey.shape)], axis=-1)
    plane = places @ np.linalg.lstsq(places[light], grey[light])[0]
    return np.asarray((grey / np.maximum(plane, 0.2) * grey[light].mean()).clip(0, 1))


def _wholeness(mask: Array) -> float:
    """The share of the true pixels that hang together in the largest piece."""
    step = max(max(mask.shape) // 48, 1)
    coarse = mask[::step, ::step]
    return max(map(len, touching_groups(coarse)), default=0) / max(int(coarse.sum()), 1)
