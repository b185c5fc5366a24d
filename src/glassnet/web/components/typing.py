"""Components for long text, and for not losing it."""

from collections.abc import Callable
from typing import Any, TypeVar

from nicegui.element import Element

from glassnet.web.transfers import Files, Receiver

T = TypeVar("T")
SUBMIT_SECONDS = 600


class Typing(Receiver, component="typing.js"):
    """A text field of any size. `read` gets its text as one file called `label`; see `Receiver`.

    Props: `start` (the first text), `placeholder`, `checking` (submit whenever the typing pauses).
    """

    def __init__(
        self, label: str, read: Callable[[Files], T], then: Callable[[T], object] | None = None, **props: Any
    ) -> None:
        super().__init__(read, then)
        self.props.update(label=label, **props)

    async def submit(self) -> bool:
        """Whether `read` took the text as it now stands."""
        return bool(await self.run_method("submit", timeout=SUBMIT_SECONDS))


class Leaving(Element, component="leaving.js"):
    """Props: `unsaved`, and `destination`, an address to go to without asking."""
