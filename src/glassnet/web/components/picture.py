"""A grid or an image as a small picture."""

from nicegui.element import Element

from glassnet.data.preparation import Array
from glassnet.insight.fields import levels


class Picture(Element, component="picture.js"):
    """`values` (rows x columns) run from -1 to 1. `label` is the text alternative."""

    def __init__(self, values: Array, label: str) -> None:
        super().__init__()
        self.props.update(levels=levels(values).ravel().tolist(), columns=values.shape[1], label=label)
