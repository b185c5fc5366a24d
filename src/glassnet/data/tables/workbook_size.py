"""Measures a workbook before it is parsed. A few kilobytes of one can stand for gigabytes of cells."""

import io
import re
import zipfile
import zlib
from collections import Counter
from xml.parsers import expat

from glassnet.data.limits import UNPACKED_BYTES
from glassnet.data.tables.grid import check_size
from glassnet.errors import InputError

MAX_SPARSE_AREA = 2_000_000  # beyond this, at least a tenth of a sheet's rectangle must be filled
PIECE_BYTES = 1 << 22

XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,9})["'][^<>]*(?<!/)>(?!</)""")
XLSX_SHARED_CELL = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")


def damaged(name: str) -> InputError:
    return InputError(f"{name} is cut short, damaged or no xlsx or ods workbook. Save it again.")


def check_workbook(name: str, content: bytes) -> None:
    """Refuse a workbook that would take too much memory."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            UNPACKED_BYTES.check(name, sum(member.file_size for member in archive.infolist()))
            if archive.testzip():  # also fails if a member is larger than it claims
                raise damaged(name)
            if "content.xml" in archive.namelist():
                _OdsRuler(name).measure(archive)
            elif "xl/workbook.xml" in archive.namelist():
                _check_xlsx(name, archive)
            else:
                raise damaged(name)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, RuntimeError, ValueError, OSError):
        raise damaged(name) from None


def _check_area(name: str, rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(MAX_SPARSE_AREA, 10 * filled):
        raise InputError(
            f"{name} has only {filled:,} cells, but they reach row {rows:,} and column {columns:,}. "
            "Delete the stray cells far from the table."
        )
    check_size(name, rows, columns)


def _check_xlsx(name: str, archive: zipfile.ZipFile) -> None:
    """A cell names its own place, and may repeat a long text by its number in a shared list."""
    text_sizes: list[int] = []
    uses: Counter[bytes] = Counter()
    for member in archive.namelist():
        if member.lower().endswith("sharedstrings.xml"):
            text_sizes = [len(text) for text in re.split(rb"<(?:\w+:)?si\b", archive.read(member))[1:]]
            continue
        rows = columns = filled = 0
        with archive.open(member) as file:
            while piece := file.read(PIECE_BYTES):  # a cell cut in two goes uncounted
                uses.update(XLSX_SHARED_CELL.findall(piece))
                if places := XLSX_CELL.findall(piece):
                    rows = max(rows, *map(int, {row for _, row in places}))
                    columns = max(columns, *map(_column_number, {letters for letters, _ in places}))
                    filled += len(places)
        _check_area(name, rows, columns, filled)
    UNPACKED_BYTES.check(
        name, sum(text_sizes[int(i)] * n for i, n in uses.items() if int(i) < len(text_sizes))
    )


def _column_number(letters: bytes) -> int:
    """A is 1, Z is 26, AA is 27."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


class _OdsRuler:
    """In ods, a row, a cell or a space may say that it repeats any number of times."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.text_size = 0
        self.row = self.column = 0  # the end of the current row and cell
        self.row_repeats = self.copies = 1
        self.rows = self.columns = self.filled = 0  # the extent of the filled cells on this sheet

    def measure(self, archive: zipfile.ZipFile) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text))
        with archive.open("content.xml") as file:
            parser.ParseFile(file)
        self._end_sheet()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._end_sheet()
        elif tag == "table:table-row":
            self.row_repeats = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.row_repeats, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            repeats = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column += repeats
            self.copies = repeats * self.row_repeats
            if any(key.startswith("office:") for key in attributes):
                self.rows, self.columns = self.row, max(self.columns, self.column)
                self.filled += self.copies
                self._add_text(len(attributes.get("office:string-value", "")))
        elif tag == "text:s":
            self._add_text(abs(int(attributes.get("text:c", 1))))

    def _add_text(self, size: int) -> None:
        self.text_size += size * self.copies

    def _end_sheet(self) -> None:
        _check_area(self.name, self.rows, self.columns, self.filled)
        UNPACKED_BYTES.check(self.name, self.text_size)
        self.row = self.rows = self.columns = self.filled = 0
        self.copies = 1
