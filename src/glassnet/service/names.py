"""Names that people type, and ids that nobody can guess."""

import re
import secrets
import unicodedata
from collections.abc import Container
from itertools import count

from glassnet.errors import InputError

LONGEST_NAME = 100


def new_id() -> str:
    return secrets.token_hex(16)


def is_id(text: str) -> bool:
    """Could this be a stored id? Others are never sent to the database."""
    return re.fullmatch(r"[A-Za-z0-9_-]{1,64}", text) is not None


def clean_name(text: str, field: str = "name", longest: int = LONGEST_NAME) -> str:
    """The name as it is shown: one line, without stray spaces."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not name_key(name):
        raise InputError(f"The {field} is empty. Type one of up to {longest} characters.")
    if len(name) > longest:
        raise InputError(f"The {field} has {len(name)} characters. Shorten it to {longest} or fewer.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise InputError(f"The {field} {name!r} holds a control character. Type it again without.")
    return name


def usable_name(text: str) -> str:
    """For a name that nobody typed and that must not stop a save, such as one taken from a file."""
    name = "".join(character for character in text if character.isprintable())
    return clean_name(
        unicodedata.normalize("NFC", name.strip())[:LONGEST_NAME] if name_key(name) else "Untitled"
    )


def name_key(name: str) -> str:
    """The name as it is compared: letter case, spacing and invisible characters make no difference."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    visible = "".join(c for c in folded if c.isprintable() or c.isspace())
    return " ".join(visible.split())


def free_name(name: str, taken_keys: Container[str]) -> str:
    """`name` if it is free, else the first free one of "name (2)", "name (3)" and so on."""
    if name_key(name) not in taken_keys:
        return name
    stem = re.sub(r" \(\d+\)$", "", name)[: LONGEST_NAME - 8]
    numbered = (f"{stem} ({number})" for number in count(2))
    return next(candidate for candidate in numbered if name_key(candidate) not in taken_keys)


def matches(search: str, text: str) -> bool:
    """Does every word of the search occur in the text?"""
    folded = name_key(text)
    return all(word in folded for word in name_key(search).split())


def file_name(name: str, ending: str) -> str:
    """A name that every system accepts for a file."""
    return re.sub(r'[\\/:*?"<>|]', "_", name) + ending
