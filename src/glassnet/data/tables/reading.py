"""One way to read a grid: a layout, a decimal mark, and the columns that follow from them."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

import numpy as np

from glassnet.data.options import ColumnKind
from glassnet.data.tables.cells import CURRENCY, OTHER_MARK, Mark, is_date
from glassnet.data.tables.columns import (
    SAMPLE_CELLS,
    Column,
    ColumnCells,
    guess_column,
    like_more,
    name_words,
)
from glassnet.data.tables.grid import JOINT, Grid
from glassnet.data.tables.layout import Layout
from glassnet.data.tables.numbers import Numbers


class Reading:
    """Reads each column when it is first asked for, so that changing one choice is quick."""

    def __init__(self, grid: Grid, layout: Layout, separator: str, decimal: Mark | None = None) -> None:
        self.grid, self.layout, self.separator, self.decimal = grid, layout, separator, decimal
        self.positions = {name: position for position, name in layout.names.items()}
        self.names = list(self.positions)
        self.row_numbers = grid.row_numbers[layout.rows]
        self._columns: dict[tuple[str, ColumnKind | None], Column] = {}

    def __len__(self) -> int:
        return len(self.layout.rows)

    def cells(self, start: int, stop: int) -> list[list[str]]:
        """A range of the items as text, one cell for each name."""
        wanted = self.layout.rows[start:stop].tolist()
        if not wanted:
            return []
        rows = list(self.grid.rows(wanted[0], wanted[-1] + 1))
        chosen = (rows[position - wanted[0]] for position in wanted)
        return [[row[i] if i < len(row) else "" for i in self.layout.names] for row in chosen]

    def text(self, name: str) -> ColumnCells:
        return ColumnCells(name, self.layout.column(self.grid, self.positions[name]), self.row_numbers)

    def column(self, name: str, kind: ColumnKind | None = None) -> Column:
        """The column as `kind`, or else as guessed."""
        if (name, kind) not in self._columns:
            self._columns[name, kind] = self._read(name, kind)
        return self._columns[name, kind]

    def reuse(self, earlier: "Reading") -> None:
        """Take over the columns that an edit has left as they were."""
        same_rows = np.array_equal(self.row_numbers, earlier.row_numbers)
        if same_rows and (self.decimal, self._usual_decimal) == (earlier.decimal, earlier._usual_decimal):
            for (name, kind), column in list(earlier._columns.items()):
                if name in self.positions and self.text(name).joined == earlier.text(name).joined:
                    self._columns[name, kind] = column

    def _read(self, name: str, kind: ColumnKind | None) -> Column:
        if kind is None:
            return guess_column(self.text(name), self._read_numbers)
        guess = self.column(name)
        if guess.kind == kind:
            return guess
        if kind == "ignore":
            return replace(guess, kind=kind, reason="is not wanted")
        return self._read_numbers(self.text(name)) if kind == "number" else self.text(name).as_categories()

    def _read_numbers(self, text: ColumnCells) -> Column:
        numbers = Numbers(text.joined)
        shown = self.decimal or numbers.decimal or self._usual_decimal
        decimal = shown or numbers.likely_decimal(self.separator)
        example, unit = numbers.ambiguous, numbers.unit
        named = numbers.unit_among(name_words(text.name).split())  # an odd "172 cm" under "Height in cm"
        column, doubts = text.as_numbers(numbers, decimal, unit or named), []
        if example and not shown:
            meaning = "decimal mark" if decimal in example else "thousands mark"
            doubts.append(
                f"{text.name}: {example!r} is ambiguous, and its mark was read as a {meaning}. "
                f"If that is wrong, set decimal to {OTHER_MARK[decimal]!r}."
            )
        if unit and not re.fullmatch(CURRENCY, unit) and len(bare := numbers.without_unit()):
            doubts.append(
                f"{text.name}: {text.cells[bare[0]]!r} in row {text.row_numbers[bare[0]]}{like_more(len(bare))} "
                f"has no unit, and was read in {unit} as the others are."
            )
        return replace(column, notes=(*doubts, *column.notes))

    @cached_property
    def _usual_decimal(self) -> Mark | None:
        """The mark that the first rows of the whole table show, if they show any."""
        columns = zip(*self.cells(0, SAMPLE_CELLS), strict=True)
        marks = Counter(
            Numbers(JOINT.join(cells)).decimal for cells in columns if not any(map(is_date, cells[:5]))
        )
        del marks[None]
        return marks.most_common(1)[0][0] if marks else None
