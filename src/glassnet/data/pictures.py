"""From a photo or a freehand drawing to a digit in MNIST's form: light on dark, fitted and centred."""

import warnings
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from glassnet.data import limits
from glassnet.data.ink import FAINTEST_INK, find_ink, thicken
from glassnet.data.preparation import Array
from glassnet.errors import InputError

FORMATS = ("PNG", "JPEG", "WEBP")
WORKING_SIDE = 640  # larger pictures are scaled down to this first
DIGIT_SHARE = 20 / 28  # of the image's side, that an MNIST digit fills


@dataclass(frozen=True, eq=False)
class Digit:
    """A prepared picture, with a title and a grey image (0 black, 1 white) for each stage on the way."""

    stages: list[tuple[str, Array]]
    pixels: Array  # the last stage, row by row, as float32
    blank: bool


def read_picture(filename: str, content: bytes) -> Array:
    """A PNG, JPEG or WebP file as upright rows of greys, from 0 (black) to 1 (white)."""
    limits.check_content(filename, content)
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(BytesIO(content), formats=FORMATS)
        limits.PIXELS.check(filename, image.width * image.height)
        image.draft("L", (WORKING_SIDE, WORKING_SIDE))
        return upright_greys(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        limit = limits.PIXELS
        raise InputError(f"{filename} has more than {limit.most:,} pixels. {limit.advice}.") from None
    except UnidentifiedImageError:
        raise InputError(f"{filename} is not a PNG, JPEG or WebP picture. Save it as one of those.") from None
    except (OSError, SyntaxError, ValueError):  # Pillow reports a broken PNG as a SyntaxError
        raise InputError(f"{filename} is cut short or damaged. Save or copy the picture again.") from None


def upright_greys(image: Image.Image) -> Array:
    """Rows of greys from 0 to 1. The image itself is turned on the way."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        return np.asarray(_shrunk(image.convert("F")), np.float32) / 65535
    if not image.has_transparency_data:
        return np.asarray(_shrunk(image.convert("L")), np.float32) / 255
    grey, opacity = np.moveaxis(
        np.asarray(_shrunk(image.convert("RGBA").convert("LA")), np.float32) / 255, 2, 0
    )
    typical = float((grey * opacity).sum() / max(opacity.sum(), 1e-6))
    # Strokes on a clear sheet need a backing that contrasts. Paper with clear corners needs more paper.
    strokes = opacity.mean() < 0.5 or (opacity.mean() < 0.95 and np.ptp(grey[opacity >= 0.5]) < FAINTEST_INK)
    backing = float(typical < 0.5) if strokes else float(np.median(grey[opacity > 0]))
    return np.asarray(grey * opacity + backing * (1 - opacity))


def _shrunk(image: Image.Image) -> Image.Image:
    image.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BOX)
    return image


def to_digit(grey: Array, centre: bool = True, size: tuple[int, int] = (28, 28)) -> Digit:
    """Prepare greys from 0 to 1 as an image of `size` rows and columns.

    Without `centre` the whole picture is scaled down, so the digit keeps its place and its share of it.
    """
    if np.ndim(grey) != 2 or np.size(grey) == 0 or not np.isfinite(grey).all():
        raise InputError(f"The picture has the shape {np.shape(grey)}. Give rows of greys from 0 to 1.")
    picture = np.array(_shrunk(Image.fromarray(np.asarray(grey, np.float32))))
    ink = find_ink(picture)
    stages = [("Original", picture), ("Ink only", ink)]
    if not ink.any():
        return Digit(stages, np.zeros(size[0] * size[1], np.float32), blank=True)
    if centre:
        stages.append(("Cropped", _crop(ink)))
        stages.append(("Evened", _crop(thicken(_crop(ink)))))
        stages.append(("Scaled", _fit(stages[-1][1], size, DIGIT_SHARE)))
        stages.append(("Centred", _place(stages[-1][1], size, by_mass=True)))
    else:
        stages.append(("Scaled", _place(_fit(ink, size, 1), size, by_mass=False)))
    return Digit(stages, stages[-1][1].ravel(), blank=False)


def _crop(ink: Array) -> Array:
    rows, columns = np.nonzero(ink > 0.25 * ink.max())
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def _fit(ink: Array, size: tuple[int, int], share: float) -> Array:
    """Scale to fit a `share` of `size`, keeping the proportions, with the strongest ink at 1."""
    factor = share * min(size[0] / ink.shape[0], size[1] / ink.shape[1])
    rows, columns = (max(round(side * factor), 1) for side in ink.shape)
    scaled = np.asarray(Image.fromarray(ink).resize((columns, rows), Image.Resampling.LANCZOS))
    return np.asarray((scaled / min(scaled.max(), 1)).clip(0, 1))


def _place(ink: Array, size: tuple[int, int], by_mass: bool) -> Array:
    """Put the ink's centre of mass, or else its middle, in the middle of a black image."""
    place = []
    for axis, (side, length) in enumerate(zip(size, ink.shape, strict=True)):
        middle = np.average(np.arange(length), weights=ink.sum(axis=1 - axis)) if by_mass else length / 2
        start = min(max(round(side / 2 - middle), 0), side - length)
        place.append(slice(start, start + length))
    image = np.zeros(size, np.float32)
    image[tuple(place)] = ink
    return image
