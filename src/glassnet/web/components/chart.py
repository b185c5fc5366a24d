"""Line charts.

A plot is a dict: `x`, `series` (each with `label`, `y`, `colour`, and optionally its own `x`, `dashed`, `points`),
and optionally `x_label`, `y_label`, `log`, `percent`, `whole` (x counts things), `marks` (`x`, `label`), `dots`
(`x`, `y`) and `empty` (a sentence shown in place of the lines). A colour is a theme colour's name or a class's number.
"""

from typing import Any

from nicegui.element import Element
from nicegui.elements.uplot import uplot  # noqa: F401  (registers the uPlot module that chart.js imports)


class Chart(Element, component="chart.js"):
    """Shows a fixed `plot`, or the live one that a feed answers `ask` with. `label` is its text alternative."""

    def __init__(
        self, label: str, *, plot: dict[str, Any] | None = None, ask: dict[str, Any] | None = None
    ) -> None:
        super().__init__()
        self.props.update(label=label, plot=plot, ask=ask)
