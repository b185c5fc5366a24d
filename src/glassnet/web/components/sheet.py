"""Many items as a table, a page at a time."""

from collections.abc import Callable
from typing import Any

from nicegui.element import Element

from glassnet.data.preparation import Array
from glassnet.insight.fields import levels
from glassnet.web.components.control import number
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, text


class Sheet(Element, component="sheet.js"):
    """One component for all the cells, so that turning a page is quick.

    Props: `label`, `columns` (each a `name`, and optionally `options`), `rows` (each `id`, `name`, `cells`, and
    optionally `picture`, `wrong`, `faults`, `fresh`), `selected` (an id), `selectable`, `editable`, `renamable`.
    Emits `choose` (id), `edit` (id, column, text), `rename` (column, text), `remove` (id) and `add`.
    """

    def __init__(self, label: str, **props: Any) -> None:
        super().__init__()
        self.props.update(label=label, **props)


class Confusion(Element, component="confusion.js"):
    """Props: `classes` (each [position, name]), `counts` (actual x predicted), `chosen`.

    Emits `choose` (the positions of the actual and the predicted class).
    """


class Gallery(Element, component="gallery.js"):
    """Props: `items` (each `id`, `picture`, `actual`, `predicted`, `confidence`), `selected`. Emits `choose` (id)."""


def picture_of(raw: Array, matrix: tuple[int, int] | None) -> dict[str, Any] | None:
    """One item as the props of static/js/picture.js, if it is a grid or an image."""
    return {"levels": levels(raw).tolist(), "columns": matrix[1]} if matrix else None


class Pager:
    """Which of `count()` things are on show."""

    def __init__(self, count: Callable[[], int], size: int) -> None:
        self._count, self._size, self._wanted = count, size, 0

    @property
    def pages(self) -> int:
        return max(1, -(-self._count() // self._size))

    @property
    def current(self) -> int:
        return min(self._wanted, self.pages - 1)

    @property
    def shown(self) -> range:
        return range(self.current * self._size, min((self.current + 1) * self._size, self._count()))

    def turn_to(self, page: int) -> None:
        self._wanted = min(max(page, 0), self.pages - 1)

    def controls(self, page: Page) -> None:
        with box("pager", role="group", aria_label="Pages of items") as bar:
            back = page.doing(lambda: self.turn_to(self.current - 1))
            previous = button("Previous page", back, "quiet", icon="left", bare=True)
            number(
                "Page",
                lambda: self.current + 1,
                lambda typed: self.turn_to(typed - 1),
                whole=True,
                unlabelled=True,
                help="Type a page's number to go there.",
            )
            total = text("", "soft small number")
            onward = page.doing(lambda: self.turn_to(self.current + 1))
            following = button("Next page", onward, "quiet", icon="right", bare=True)
        page.watch(lambda: f"of {self.pages:,}", total.set_text, total)
        page.bind(previous, lambda: {"aria-disabled": self.current == 0})
        page.bind(following, lambda: {"aria-disabled": self.current == self.pages - 1})
        page.bind(bar, lambda: {"hidden": self.pages == 1})
