"""Tables as text: CSV, TSV and whatever a spreadsheet puts on the clipboard."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

import charset_normalizer

from glassnet.data.tables.cells import is_number
from glassnet.data.tables.grid import Grid
from glassnet.errors import InputError

# A table has too little prose to tell more encodings apart: they would win over these by chance.
USUAL_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
ANY_MESS = 10.0  # a limit on odd-looking text that no table reaches
SEPARATORS = "\t;|,"  # the first wins a tie, since a comma may also be part of a number
SAMPLE_CHARACTERS = 200_000
CONTROL = re.compile("[\x00-\x08\x0e-\x1a]")
PLAIN_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?%?")
FORMULA_START = re.compile(r'(^|[;\t\r\n])(?=[\s"]{0,1000}[-=+@＝＋－＠])')


def read_delimited(name: str, content: bytes, encoding: str | None) -> tuple[Grid, str, list[str]]:
    """The cells, the separator between them, and notes."""
    candidates = [encoding] if encoding else USUAL_ENCODINGS
    matches = charset_normalizer.from_bytes(content, cp_isolation=candidates, threshold=ANY_MESS)
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)  # valid UTF-8 is UTF-8
    text = str(match or "")
    if match is None or len(CONTROL.findall(text[:1000])) > 20:
        expected = f"text in {encoding}" if encoding else "text"
        raise InputError(f"{name} is not readable as {expected}. Save it as CSV in UTF-8, xlsx or ods.")
    notes = []
    if match.encoding == "cp1252" and not encoding:
        notes.append(f"Read {name} as Western European text. If letters look wrong, save it as UTF-8.")
    del match, matches
    if re.match(r"\s*(<[!?a-zA-Z][^,;\t\n]*>|[\[{]\s*[\[{\"]|%PDF)", text):
        raise InputError(f"{name} starts with {text[:12]!r}, so it is no table. Save it as CSV, xlsx or ods.")
    separator = find_separator(text[:SAMPLE_CHARACTERS])
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    del text
    return Grid.from_rows(name, _rows(name, lines, separator)), separator, notes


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


def write_csv(header: Sequence[object], rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """CSV in which no text can run as a formula when a spreadsheet opens it. Numbers stay numbers."""
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(
        [_harmless(cell) for cell in row] for row in chain([header], rows)
    )
    return output.getvalue()


def _harmless(cell: object) -> object:
    if isinstance(cell, int | float):
        return cell
    text = "" if cell is None else str(cell)
    if PLAIN_NUMBER.fullmatch(text):
        return text
    # Where a spreadsheet expects semicolons or tabs, it starts a new cell at each, quoted or not.
    return FORMULA_START.sub(r"\1'", text)
