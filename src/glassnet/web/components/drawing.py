"""Components to draw on or choose from."""

from nicegui.element import Element


class Grid(Element, component="grid.js"):
    """Props: `rows`, `columns`, `values` (row by row). Emits `draw` (values)."""


class Pad(Element, component="pad.js"):
    """Props: `size`, `wiped` (any change clears it). Emits `draw` (size x size bytes of ink, in Base64)."""


class Thumbnails(Element, component="thumbnails.js"):
    """Props: `sets` (name, title, summary, dots), `chosen`, `titled`. Emits `choose` (name)."""
