"""The base of every value that is stored, shared or typed in, and plain words for what is wrong with one."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from glassnet.errors import InputError

# By the type of Pydantic's complaint, or else by that type's first word. The complaint's context fills the gaps.
ADVICE = {
    "greater_than": "Use a number above {gt:,.15g}",
    "greater_than_equal": "Use {ge:,.15g} or more",
    "less_than": "Use a number below {lt:,.15g}",
    "less_than_equal": "Use {le:,.15g} or less",
    "too_short": "Give {min_length} or more values",
    "too_long": "Give {max_length} values at most",
    "string_too_long": "Shorten it to {max_length} characters",
    "literal": "Use {expected}",
    "int": "Use a whole number",
    "float": "Use a number",
    "finite": "Use a finite number",
    "bool": "Use true or false",
    "string": "Use text",
    **dict.fromkeys(("list", "tuple"), "Give a list"),
    **dict.fromkeys(("model", "dataclass", "dict"), "Give names with their values, in {{ }}"),
}


def complaint(
    report: ValidationError,
    one_of: Mapping[str, str],
    show: Callable[[Any], str] = repr,
    whole: str = "the content",
    always_placed: bool = False,
) -> str:
    """The first fault in a report, as one line: the place, the value found and what to give instead.

    `one_of` names an entry of some lists: with {"items": "item"}, a place reads "item 3, data, value 2".
    """
    fault = report.errors()[0]
    kind, context = fault["type"], fault.get("ctx", {})
    place = _place(fault["loc"], one_of) or whole
    if isinstance(cause := context.get("error"), Exception):  # one of our own checks, in its own words
        return f"{place}: {cause}" if always_placed else str(cause)
    if kind == "missing":
        return f"{place} is missing. Add it."
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        return f"{place} is unknown. Check its spelling, or leave it out."
    advice = ADVICE.get(kind) or ADVICE.get(kind.partition("_")[0], "Use another value")
    return f"{place} is {show(fault['input'])[:40]}. {advice.format_map(context)}."


def _place(location: tuple[int | str, ...], one_of: Mapping[str, str]) -> str:
    words: list[str] = []
    for step in location:
        if isinstance(step, str):
            words.append(step.replace("_", " "))
        elif words and words[-1] in one_of:
            words[-1] = f"{one_of[words[-1]]} {step + 1}"
        else:
            words.append(f"value {step + 1}")
    return ", ".join(words)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Turn Pydantic's report into an `InputError`."""
    try:
        yield
    except ValidationError as report:
        raise InputError(complaint(report, {"layers": "layer"})) from None


class Record(BaseModel):
    """A frozen, checked value that reads and writes JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed, checked anew."""
        with plain_errors():
            return type(self)(**({name: getattr(self, name) for name in type(self).model_fields} | changes))
