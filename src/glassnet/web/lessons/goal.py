"""A step's goal beside the Lab's present state."""

from nicegui.element import Element


class Goal(Element, component="goal.js"):
    """Props: `ask` (for the goal feed) and `look` (the part of the Lab to bring into view). Emits `reached`."""
