"""Dialogs."""

from nicegui import context
from nicegui.element import Element


class Modal(Element, component="modal.js"):
    """Opens as it is made, and is deleted when it closes. Fill it in a `with` block."""

    def __init__(self, heading: str, wide: bool = False) -> None:
        with context.client.content:
            super().__init__()
        self.props["heading"] = heading
        self.classes("wide" if wide else "")
        self.on("dismiss", self.close, args=[])

    def close(self) -> None:
        if not self.is_deleted:
            self.delete()
