"""Choosing or dropping files."""

from collections.abc import Callable
from typing import Any, TypeVar

from glassnet.web.transfers import Files, Receiver

T = TypeVar("T")


class Upload(Receiver, component="upload.js"):
    """A button that also takes dropped files. `Receiver` explains `read` and `then`.

    Props: `help`, `accept`, `capture` and `multiple` (as in HTML), `icon`, `look` (the button's classes), and
    `hint`: a sentence that makes it a large drop zone.
    """

    def __init__(
        self, label: str, read: Callable[[Files], T], then: Callable[[T], object] | None = None, **props: Any
    ) -> None:
        super().__init__(read, then)
        self.props.update(label=label, **props)
