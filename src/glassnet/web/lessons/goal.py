"""A step's goal beside the Lab's present state."""

from nicegui.element import Element


class Goal(Element, component="goal.js"):
    """Props: `ask` (for the goal feed), `look` (the part to bring into view) and its `tab`. Emits `reached`."""
