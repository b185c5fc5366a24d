"""What is known of a table besides its cells."""

from typing import Literal

from glassnet.data.dataset import About
from glassnet.data.options import DataOptions
from glassnet.records import Record

NO_CHOICES = DataOptions()


class Origin(Record):
    """How the file was read, and what its owner has chosen since."""

    about: About
    separator: str = ","
    encoding: str | None = None  # of text that is not Unicode
    header: Literal[True] | None = None  # known to be the first row
    sheets: tuple[str, ...] = ()  # of a workbook: the visible ones
    sheet: str | None = None  # the one that was read
    notes: tuple[str, ...] = ()
    choices: DataOptions = NO_CHOICES  # made on import. Like `about`, they are no part of the hash
