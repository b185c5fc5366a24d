"""Components that take something out of the page."""

from nicegui.element import Element


class Code(Element, component="code.js"):
    """The experiment's code. Prop: `pytorch`. Its method `copy` puts a text on the clipboard."""


class SavePicture(Element, component="save_picture.js"):
    """A button that saves as PNG the nearest drawing that the CSS `selector` finds, with its captions."""

    def __init__(self, name: str, selector: str) -> None:
        super().__init__()
        self.props.update(name=name, selector=selector)
