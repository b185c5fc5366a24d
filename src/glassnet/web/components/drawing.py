"""Components to draw on or choose from."""

import base64

import numpy as np
from nicegui.element import Element

from glassnet.data.preparation import Array

PAD_SIZE = 112


class Grid(Element, component="grid.js"):
    """Props: `rows`, `columns`, `values` (row by row). Emits `draw` (values)."""


class Pad(Element, component="pad.js"):
    """Emits `draw` (ink), which `greys_of` reads."""

    def __init__(self) -> None:
        super().__init__()
        self.props.update(size=PAD_SIZE, wiped=0)

    def wipe(self) -> None:
        self.props["wiped"] += 1


def greys_of(ink: str) -> Array:
    """The pad's bytes, in Base64 -> rows of greys from 0 to 1."""
    return np.frombuffer(base64.b64decode(ink), np.uint8).reshape(PAD_SIZE, PAD_SIZE) / np.float32(255)


class Thumbnails(Element, component="thumbnails.js"):
    """Props: `sets` (name, title, summary, dots), `chosen`, `titled`. Emits `choose` (name)."""
