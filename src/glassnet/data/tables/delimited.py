"""Tables as text: CSV, TSV and whatever a spreadsheet puts on the clipboard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from glassnet.data.dataset import About
from glassnet.data.tables.cells import is_number
from glassnet.data.tables.encodings import decode, note_on_guess
from glassnet.data.tables.grid import Grid
from glassnet.data.tables.origin import Origin
from glassnet.errors import InputError

SEPARATORS = "\t;|,"  # the first wins a tie, since a comma may also be part of a number
SAMPLE_CHARACTERS = 200_000
OTHER_FORMAT = re.compile(r"\s*(<[!?a-zA-Z][^,;\t\n]*>|[\[{]\s*[\[{\"]|%PDF)")  # HTML or XML, JSON, PDF


def read_delimited(name: str, content: bytes, encoding: str | None) -> tuple[Grid, Origin]:
    """The cells, and how they were read."""
    text, used = decode(name, content, encoding)
    if OTHER_FORMAT.match(text):
        raise InputError(f"{name} starts with {text[:12]!r}, so it is no table. Save it as CSV, xlsx or ods.")
    separator = find_separator(text[:SAMPLE_CHARACTERS])
    notes = (note_on_guess(name, text),) if used and not encoding else ()
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")  # a quarter of StringIO's size
    del text
    grid = Grid.from_rows(name, _rows(name, lines, separator))
    return grid, Origin(about=About(name=name), separator=separator, encoding=used, notes=notes)


def find_separator(sample: str) -> str:
    """The separator that cuts the most rows into equally many cells."""

    def sample_rows(separator: str) -> list[list[str]]:
        rows: list[list[str]] = []
        with suppress(csv.Error):  # the wrong separator, or a fault that the full reading reports
            reader = _reader(io.StringIO(sample, newline=""), separator)
            rows.extend(islice((row for row in reader if "".join(row).strip()), 200))
        return rows

    def regular_rows(separator: str) -> float:
        lengths = Counter(map(len, sample_rows(separator)))
        split = [count for length, count in lengths.items() if length > 1]
        return max(split) + sum(split) if 2 * sum(split) > lengths[1] else 0

    heading, *lines = sample.strip().splitlines()[:200] or [""]
    if (
        not set(heading) & set(SEPARATORS)
        and not is_number(heading)
        and lines
        and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in lines)
    ):
        return ";"  # one named column, with decimal commas
    best = max(SEPARATORS, key=regular_rows)
    if regular_rows(best):
        return best
    rows = sample_rows(" ")
    with_numbers = sum(sum(map(is_number, row)) > 1 for row in rows)
    return " " if 2 * with_numbers >= len(rows) > 0 else ","


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _rows(name: str, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    count = 0
    try:
        for row in _reader(lines, separator):
            count += 1
            yield row
    except csv.Error as error:
        raise InputError(
            f"{name}, row {count + 1}: a quote is unmatched or a cell is too long ({error}). "
            'Close the quote, and write a quote inside quotes as "".'
        ) from None
