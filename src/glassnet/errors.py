"""The one error that is the user's to fix."""

from collections.abc import Collection


class InputError(ValueError):
    """Bad input. The message is one line: the field, the value found, what was expected and the fix."""


def require_choice(field: str, value: str, choices: Collection[str]) -> None:
    """Refuse a name that is not among `choices`."""
    if value not in choices:
        raise InputError(f"Unknown {field} {value!r}. Choose one of: {', '.join(choices)}.")
