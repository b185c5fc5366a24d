"""The one error that is the user's to fix."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is one line: the field, the value found, what was expected and the fix."""


def require_choice(field: str, value: str, choices: Collection[str]) -> None:
    """Refuse a name that is not among `choices`."""
    if value not in choices:
        raise InputError(f"Unknown {field} {value!r}. Choose one of: {', '.join(choices)}.")


@contextmanager
def errors_in(place: str) -> Iterator[None]:
    """Say in which file, or where in it, an error arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
