"""A table that changes as a whole, in one update."""

from nicegui.element import Element


class Listing(Element, component="listing.js"):
    """Props: `label`, `header`, `hints` (by heading), `action` (the button of a row), `action-help` and `rows`.

    A row has `key`, `name`, `cells`, `colour` (as in a chart, or None), `fixed` (no button), and `picked` if it
    has a checkbox. Emits `act` (key) and `pick` (key, on).
    """
