"""Finds the table among the rows: titles above it, the header, and totals or footnotes below."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from glassnet.data.preparation import Array
from glassnet.data.tables.cells import is_date, is_gap, is_number
from glassnet.data.tables.grid import JOINT, Grid, count_filled
from glassnet.data.tables.summaries import NAMESAKE, find_footer, find_subtotals
from glassnet.data.wording import miscount

SAMPLE_ROWS = 200
MAX_TITLE_ROWS = 50
FULL_MARKS = re.compile(
    r"(points|marks) (possible|available)|possible points|max(imum|\.)? (points|score|marks?|punkte)|out of:?",
    re.IGNORECASE,
)
REMARK_STARTS = ("#", "---", "===", ":--", "```")
DECORATION = re.compile(r":?[-=]{3,}:?|```\w*")


@dataclass(frozen=True, eq=False)
class Layout:
    """Which rows and columns of a grid hold the items."""

    skipped: int  # title rows, not counting empty ones
    header: bool
    names: dict[int, str]  # by position in the grid
    rows: Array  # positions in the grid
    notes: list[str]
    problem: str  # about a row of the wrong length, if there is one

    def column(self, grid: Grid, position: int) -> str:
        """One cell for each item, with `JOINT` between them."""
        if len(self.rows) and self.rows[-1] - self.rows[0] + 1 == len(self.rows):
            return grid.joined(position, self.rows[0], self.rows[-1] + 1)
        return JOINT.join(map(grid.column(position).__getitem__, self.rows.tolist()))


def find_layout(grid: Grid, header: bool | None = None, skip_rows: int | None = None) -> Layout:
    """Guess what `header` and `skip_rows` leave open."""
    start = min(skip_rows or 0, len(grid) - 1)
    top = _Top(list(grid.rows(start, start + SAMPLE_ROWS)))
    first = top.first_row() if skip_rows is None else 0
    start += first
    notes = []
    if start:
        notes.append(f"Skipped what stands above row {grid.row_numbers[start]}: {_quote(grid.row(0))}.")
    if header is None:
        header = top.is_header(first)
        if not header:
            notes.append("Found no header, so the first row is data and the columns are numbered.")
    labels = top.rows[first] if header else []
    rows = np.arange(start + header, len(grid))
    extras = _extras(grid, rows, labels)
    if header and first + 2 < len(top.rows) and top.is_units(first + 1):
        extras[start + 1] = "a second header row"
    extras |= find_footer(grid, np.setdiff1d(rows, list(extras), assume_unique=True))
    rows = np.setdiff1d(rows, [i for i, kind in extras.items() if kind != NAMESAKE], assume_unique=True)
    notes += _notes_on_extras(grid, extras)
    used = [
        i
        for i in range(grid.width)
        if any(top.rows[first][i : i + 1]) or grid.joined(i, start, len(grid)).strip(JOINT)
    ]
    names = _names(labels, used, notes)
    problem = _wrong_length(grid, rows, len(labels) or top.length, max(names, default=0) + 1)
    return Layout(start, header, names, rows, notes, problem)


class _Top:
    """The first rows of a grid, and what is usual among them."""

    def __init__(self, rows: list[list[str]]) -> None:
        self.rows = rows
        lower = rows[min(len(rows) // 2, MAX_TITLE_ROWS) :]
        self.width = sorted(map(count_filled, lower))[len(lower) * 3 // 4]  # filled cells in a usual row
        full = [row for row in lower if count_filled(row) >= self.width]
        self.length = Counter(map(len, full)).most_common(1)[0][0]
        self.measured = []  # the columns of numbers or dates
        for i in range(self.length):
            cells = [row[i] for row in lower[:40] if i < len(row) and not is_gap(row[i])]
            if cells and 2 * sum(map(_is_measure, cells)) >= len(cells):
                self.measured.append(i)

    def first_row(self) -> int:
        """The header, or without one the first row of data."""
        headings: list[int] = []
        for position, row in enumerate(self.rows[:MAX_TITLE_ROWS]):
            if self._is_title(row):
                continue
            numbers, words = self._count(row)
            if numbers > words or not self.measured:
                headings = headings or [position]
                break
            headings.append(position)
        # Of several rows of words, the column names are the one with the most different words.
        first = max(headings, key=lambda i: len(set(self.rows[i]) - {""}), default=0)
        while first and not self.is_header(first) and self._belongs(self.rows[first - 1]):
            first -= 1
        return first

    def _belongs(self, row: list[str]) -> bool:
        """Whether a sparse row right above the data is an item with gaps, or too short a header."""
        numbers, words = self._count(row)
        if len(row) >= self.length:
            return numbers > 0 and not words and not row[0].endswith(":")
        return words > 1 and not numbers and not row[0].startswith("#")

    def is_header(self, position: int) -> bool:
        row, below = self.rows[position], self.rows[position + 1 :]
        if self._count(row)[1]:
            return True
        if self.measured:
            return _is_series(row) and not any(map(_is_series, below[:3]))
        repeats = sum(
            any(other[i : i + 1] == [cell] for other in below) for i, cell in enumerate(row) if cell
        )
        return 2 * repeats < len(row)

    def is_units(self, position: int) -> bool:
        row = self.rows[position]
        numbers, words = self._count(row)
        only_words = words > 1 or words == sum(not is_gap(cell) for cell in row) == 1
        only_dashes = set(row) <= {"", "-"}
        return (only_words or only_dashes) and not numbers and self._count(self.rows[position + 1])[0] > 0

    def _is_title(self, row: list[str]) -> bool:
        if _is_decoration(row) or row[0].startswith("sep="):
            return True
        if (
            len(row) >= self.length
            and self._count(row)[0]
            and not row[0].endswith(":")
            and count_filled(row) > 2
        ):
            return False
        remark = row[0].startswith("#") and len(row) < self.length
        setting = row[0].endswith(":") and count_filled(row) == 2 and not row[1].endswith(":")
        unnamed_index = len(row) == 2 and not row[0]
        return remark or setting or (2 * count_filled(row) <= self.width and not unnamed_index)

    def _count(self, row: list[str]) -> tuple[int, int]:
        """How many numbers and how many words the row has in the columns of numbers."""
        cells = [row[i] for i in self.measured if i < len(row) and not is_gap(row[i])]
        numbers = sum(map(_is_measure, cells))
        return numbers, len(cells) - numbers


def _is_measure(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def _is_decoration(row: list[str]) -> bool:
    return all(DECORATION.fullmatch(cell) for cell in row if cell)


def _is_series(row: list[str]) -> bool:
    """Whether the row's numbers name columns: 0, 1, 2, 3 or 2021, 2022, 2023."""
    numbers = [cell for cell in row if is_number(cell)]
    if len(numbers) < 3 or not re.fullmatch(r"0|(19|20)\d\d", numbers[0]):
        return False
    return numbers == [str(int(numbers[0]) + i) for i in range(len(numbers))]


def _quote(row: list[str]) -> str:
    return repr(", ".join(filter(None, row))[:40])


def _extras(grid: Grid, rows: Array, labels: list[str]) -> dict[int, str]:
    """The rows between header and footer that are no items, and what each is instead."""
    extras = {}
    lead = next((i for i, label in enumerate(labels) if label), 0)
    leading = grid.column(lead)
    label = labels[lead] if labels else None
    suspects = [i for i in rows.tolist() if leading[i] == label or leading[i].startswith(REMARK_STARTS)]
    for position in suspects[:SAMPLE_ROWS]:
        row = grid.row(position)
        if row == labels and len(row) > 1:
            extras[position] = "the header again"
        elif _is_decoration(row) or (row[0].startswith("#") and len(row) < grid.lengths[rows[0]]):
            extras[position] = "a remark"
    extras |= dict.fromkeys(find_subtotals(grid, rows), "a subtotal")
    for position in rows[:2].tolist():
        if any(map(FULL_MARKS.fullmatch, grid.row(position)[:3])):
            extras[position] = "the full marks"
    return extras


def _notes_on_extras(grid: Grid, extras: dict[int, str]) -> list[str]:
    notes = []
    for kind, count in Counter(extras.values()).items():
        first = min(position for position in extras if extras[position] == kind)
        more = f" and {count - 1} more like it" if count > 1 else ""
        done = "Kept" if kind == NAMESAKE else "Left out"
        notes.append(f"{done} row {grid.row_numbers[first]}{more}, {kind}: {_quote(grid.row(first))}.")
    return notes


def _names(labels: list[str], positions: list[int], notes: list[str]) -> dict[int, str]:
    """A different name for each column, whatever the letter case."""
    names = {}
    uses: Counter[str] = Counter()
    for number, position in enumerate(positions, 1):
        label = labels[position] if position < len(labels) else ""
        name = base = label or f"column {number}"
        while uses[name.casefold()]:
            uses[base.casefold()] += 1
            name = f"{base} ({uses[base.casefold()]})"
        uses[name.casefold()] += 1
        if labels and name != label:
            reason = "repeats an earlier name" if label else "has no name"
            notes.append(f"Column {number} {reason}, so it is called {name!r}.")
        names[position] = name
    return names


def _wrong_length(grid: Grid, rows: Array, expected: int, needed: int) -> str:
    """Names the first row that lacks cells or has filled ones to spare. `needed` ignores empty columns."""
    lengths = grid.lengths[rows]
    wrong = lengths < min(expected, needed)
    for position in range(expected, needed):
        wrong |= np.array(list(map(bool, grid.column(position))))[rows]
    if not wrong.any():
        return ""
    row = rows[wrong.argmax()]
    found = grid.lengths[row]
    fix = (
        "Add the missing ones, empty if unknown" if found < expected else "Quote any that hold the separator"
    )
    return f"row {grid.row_numbers[row]} has {miscount(found, min(expected, needed))}. {fix}."
