"""Plain HTML elements in Glassnet's look. The classes are those of static/css/base.css. Text is always text."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from latex2mathml.converter import convert
from nicegui import ui
from nicegui.element import Element
from nicegui.elements.mixins.text_element import TextElement


def _attributes(given: dict[str, Any]) -> dict[str, Any]:
    return {name.replace("_", "-"): value for name, value in given.items() if value is not None}


def box(classes: str = "", tag: str = "div", **attributes: Any) -> Element:
    element = Element(tag).classes(classes)
    element.props.update(_attributes(attributes))
    return element


def text(content: str, classes: str = "", tag: str = "p", **attributes: Any) -> TextElement:
    element = TextElement(tag=tag, text=content).classes(classes)
    element.props.update(_attributes(attributes))
    return element


def button(
    label: str,
    on_click: Callable[[], Any] | None = None,
    classes: str = "",
    *,
    icon: str = "",
    bare: bool = False,
    help: str | None = None,
    **attributes: Any,
) -> TextElement:
    """`classes` may be primary, quiet, danger or chip. A `bare` button shows its icon alone."""
    classes = f"btn {classes} {f'icon-{icon}' if icon else ''} {'bare' if bare else ''}"
    named = {"aria_label": label, "data_help": help or label} if bare else {"data_help": help}
    element = text("" if bare else label, classes, "button", **{"type": "button", **named, **attributes})
    return element.on("click", on_click, args=[]) if on_click else element


def link(label: str, address: str, classes: str = "", **attributes: Any) -> TextElement:
    """A link to one of our own pages. Never put a user's text into `address` unquoted."""
    return text(label, classes, "a", href=address, **attributes)


def notes_list(notes: Sequence[str]) -> None:
    """What was guessed, filled or set aside in some data, if anything."""
    if notes:
        with box("note small data-notes", "ul", aria_label="Notes on the data"):
            for note in notes:
                text(note, tag="li")


def table(header: Sequence[str], rows: Iterable[Sequence[object]], label: str) -> Element:
    """A small, fixed table that scrolls sideways if it must."""
    with box("scroll-x", tabindex=0, role="group", aria_label=label) as frame, box("grid-table", "table"):
        with box(tag="thead"), box(tag="tr"):
            for name in header:
                text(name, tag="th" if name else "td")
        with box(tag="tbody"):
            for row in rows:
                with box(tag="tr"):
                    for cell in row:
                        text(str(cell), tag="td")
    return frame


@lru_cache(maxsize=256)
def mathml(latex: str) -> str:
    """Typeset LaTeX that Glassnet wrote itself. A user's text never goes in here."""
    return str(convert(latex, display="block"))


def formula(latex: str) -> Element:
    return ui.html(mathml(latex), sanitize=False).classes("formula")
