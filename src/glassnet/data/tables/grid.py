"""The cells of a table as tidy text, held in little more memory than the file takes."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from glassnet.data.limits import COLUMNS, ROWS, Limit, check_shape
from glassnet.data.preparation import Array
from glassnet.errors import InputError

CELLS = Limit(50_000_000, "cells", "Use fewer rows or columns")

BLOCK_ROWS = 512
JOINT = "\0"  # stands between the cells of a column; `tidy` removes it from the cells themselves
INVISIBLE = re.compile(
    r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)
NO_BREAK_SPACE = "\xa0"


def tidy(cell: str) -> str:
    """A cell as it looks on screen: single spaces, nothing invisible, accents joined to their letters."""
    return unicodedata.normalize("NFC", " ".join(INVISIBLE.sub("", cell).split()))


def count_filled(row: Sequence[object]) -> int:
    return len(row) - row.count("")


def _join(cells: Sequence[str]) -> str:
    """Tidy cells as one string. Most cells are tidy already, which is checked for all of them at once."""
    shown = "".join(cells).replace(NO_BREAK_SPACE, " ")
    if shown.isprintable() and "  " not in shown and unicodedata.is_normalized("NFC", shown):
        return JOINT.join(map(str.strip, cells) if " " in shown else cells).replace(NO_BREAK_SPACE, " ")
    tidied = {cell: tidy(cell) for cell in set(cells)}
    return JOINT.join(map(tidied.__getitem__, cells))


def check_size(name: str, rows: int, columns: int) -> None:
    """Refuse a table beyond the limits."""
    check_shape(name, rows, columns)
    CELLS.check(name, rows * columns)


@dataclass(frozen=True, eq=False)
class Grid:
    """Every row that holds anything, titles and header included.

    A Python string for each cell would take about ten times the file's size, so a block of rows keeps one
    string per column.
    """

    blocks: tuple[tuple[str, ...], ...]
    row_numbers: Array  # each row's number in its file, from 1, as a spreadsheet shows it
    lengths: Array  # how many cells each row came with, empty ones included

    @classmethod
    def from_rows(cls, name: str, rows: Iterable[Sequence[str]]) -> "Grid":
        """Read the rows once, stopping as soon as there are too many."""
        blocks: list[tuple[str, ...]] = []
        numbers: list[int] = []
        lengths: list[int] = []
        width = 0
        filled = _filled_rows(name, rows)
        while batch := list(islice(filled, BLOCK_ROWS)):
            batch_numbers, batch_rows = zip(*batch, strict=True)
            numbers.extend(batch_numbers)
            lengths.extend(map(len, batch_rows))
            width = max(width, *map(len, batch_rows))
            check_size(name, len(numbers), width)
            blocks.append(tuple(_join(cells) for cells in zip_longest(*batch_rows, fillvalue="")))
        if not blocks:
            raise InputError(f"{name} is empty. Expected a table with one row for each item.")
        return cls(tuple(blocks), np.array(numbers, np.int32), np.array(lengths, np.int32))

    @classmethod
    def from_columns(cls, name: str, columns: Iterable[list[str]]) -> "Grid":
        """Tidy cells in columns of equal length, with no empty row."""
        pieces, count = [], 0
        for cells in columns:
            count = len(cells)
            pieces.append([JOINT.join(cells[at : at + BLOCK_ROWS]) for at in range(0, count, BLOCK_ROWS)])
        check_size(name, count, len(pieces))
        numbers = np.arange(1, count + 1, dtype=np.int32)
        return cls(tuple(zip(*pieces, strict=True)), numbers, np.full(count, len(pieces), np.int32))

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def width(self) -> int:
        return max(map(len, self.blocks))

    def column(self, position: int) -> list[str]:
        """One cell for each row, empty where the row is too short."""
        return self.joined(position, 0, len(self)).split(JOINT)

    def joined(self, position: int, start: int, stop: int) -> str:
        """A range of one column's cells, with `JOINT` between them."""
        text = JOINT.join(self._piece(block, position) for block in range(len(self.blocks)))
        return text.split(JOINT, start)[-1].rsplit(JOINT, len(self) - stop)[0]

    def rows(self, start: int = 0, stop: int = ROWS.most) -> Iterator[list[str]]:
        """A range of rows, each as long as it came."""
        stop = min(stop, len(self))
        for first in range(start - start % BLOCK_ROWS, stop, BLOCK_ROWS):
            columns = [piece.split(JOINT) for piece in self.blocks[first // BLOCK_ROWS]]
            rows = zip(
                zip(*columns, strict=True), self.lengths[first : first + BLOCK_ROWS].tolist(), strict=True
            )
            for cells, length in islice(rows, max(0, start - first), stop - first):
                yield list(cells[:length])

    def row(self, position: int) -> list[str]:
        return next(self.rows(position, position + 1))

    def _piece(self, block: int, position: int) -> str:
        if position < len(self.blocks[block]):
            return self.blocks[block][position]
        return JOINT * (min(BLOCK_ROWS, len(self) - block * BLOCK_ROWS) - 1)


def _shows(cell: str) -> bool:
    return bool(cell.strip()) and (cell.isprintable() or bool(tidy(cell)))


def _filled_rows(name: str, rows: Iterable[Sequence[str]]) -> Iterator[tuple[int, Sequence[str]]]:
    for number, row in enumerate(rows, 1):
        if number > ROWS.most or len(row) > COLUMNS.most:
            check_size(name, number, len(row))
        if any(map(_shows, row)):
            yield number, row
