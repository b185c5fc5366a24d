"""Labelled inputs that mirror one value: `get` reads it, `put` changes it, and a refusal shows in place."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from nicegui.element import Element
from nicegui.events import GenericEventArguments

from glassnet.errors import InputError
from glassnet.web.page import Page

T = TypeVar("T")


class Control(Element, component="control.js"):
    """`put` runs off the event loop, and the page refreshes after it. Further `props` are control.js's."""

    def __init__(
        self, kind: str, label: str, get: Callable[[], Any], put: Callable[[Any], object], **props: Any
    ):
        super().__init__()
        self._page, self._put = Page.current(), put
        self.props.update(kind=kind, label=label, **props)
        self._page.watch(get, lambda value: self.props.update(value=value, error=""), self)
        self.on("commit", self._commit, throttle=0.05)

    async def _commit(self, event: GenericEventArguments) -> None:
        error = await self._page.attempt(self._put, event.args)
        if not self.is_deleted and self.props["error"] != error:
            self.props["error"] = error


def choice(
    label: str,
    options: Mapping[T, str],
    get: Callable[[], T],
    put: Callable[[T], object],
    *,
    kind: str = "select",
    groups: Mapping[T, str] | None = None,
    **props: Any,
) -> Control:
    """One of `options` (value -> text): from a menu, or along a slider with `kind="range"`."""
    values = list(options)
    listed = [[i, options[value], groups[value] if groups else None] for i, value in enumerate(values)]

    def position() -> int:
        return values.index(value) if (value := get()) in options else -1

    return Control(kind, label, position, lambda i: put(values[i]), options=listed, **props)


def slider(
    label: str,
    stops: Iterable[float],
    form: str,
    get: Callable[[], float],
    put: Callable[[Any], object],
    **props: Any,
) -> Control:
    """A slider over `stops`, each written with the format string `form`. The present value is always a stop."""
    options = {stop: form.format(stop) for stop in sorted({*stops, get()})}
    return choice(
        label, options, lambda: min(options, key=lambda s: abs(s - get())), put, kind="range", **props
    )


def switch(label: str, get: Callable[[], bool], put: Callable[[bool], object], **props: Any) -> Control:
    return Control("checkbox", label, get, lambda on: put(bool(on)), **props)


def entry(
    label: str, get: Callable[[], str], put: Callable[[str], object], kind: str = "text", **props: Any
) -> Control:
    """Text: `kind` is text, password or textarea. With `eager=True` it reports every key."""
    return Control(kind, label, get, lambda text: put(str(text)), **props)


def number(
    label: str,
    get: Callable[[], float | None],
    put: Callable[[Any], object],
    *,
    whole: bool = False,
    blank: str | None = None,
    **props: Any,
) -> Control:
    """A typed number. If `blank` says what an empty field means, that is allowed and stands for None."""

    def shown() -> str:
        value = get()
        return "" if value is None else str(value) if whole else f"{value:.7g}"

    def typed(text: str) -> object:
        return put(None if blank and not text.strip() else parse_number(label, text, whole))

    return Control("number", label, shown, typed, placeholder=blank, **props)


def parse_number(label: str, text: str, whole: bool = False) -> float:
    """A comma is a thousands mark in a whole number and the decimal mark in any other."""
    cleaned = text.replace("−", "-").replace(" ", "")
    head, *groups = cleaned.split(",")
    grouped = all(len(group) == 3 for group in groups) and head.lstrip("+-") not in ("", "0")
    if groups and grouped and not whole:
        raise InputError(
            f"{label} is {text[:30]!r}, which could mean two things. Write it without the comma."
        )
    try:
        value = float(cleaned.replace(",", "" if grouped else "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value) or (whole and not value.is_integer()):
        raise InputError(
            f"{label} is {text[:30]!r}. Type a {'whole number' if whole else 'number, such as 0.5'}."
        )
    return int(value) if whole else value
