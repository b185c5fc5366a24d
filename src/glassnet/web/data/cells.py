"""A source as rows of text, and the source that results from typing in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from glassnet.data.dataset import PART_NAMES
from glassnet.data.editing import Editable
from glassnet.data.items import ItemSet
from glassnet.data.layout import LARGEST_NUMBER
from glassnet.data.tables import Table, editing
from glassnet.errors import InputError, require_choice
from glassnet.web.components.control import parse_number
from glassnet.web.components.sheet import picture_of

MOST_SHOWN = 60  # columns


@dataclass(frozen=True)
class TableCells:
    source: Table

    def columns(self) -> list[dict[str, Any]]:
        return [{"name": name} for name in self.source.header]

    def rows(self, shown: range) -> list[list[str]]:
        return self.source.cells(shown.start, shown.stop, self.source.origin.choices)

    def picture(self, row: int) -> None:
        return None

    def with_row(self, row: int, cells: Sequence[str]) -> Table:
        """In place of item `row`, or after the last."""
        return editing.with_row(self.source, row, cells)

    def without(self, row: int) -> Table:
        return editing.without_row(self.source, row)


@dataclass(frozen=True)
class ItemCells:
    """A row is the inputs (unless they are a picture), the class or the values to predict, and the part."""

    source: ItemSet

    def columns(self) -> list[dict[str, Any]]:
        layout = self.source.layout
        inputs = [] if layout.matrix else [{"name": field.name} for field in layout.fields]
        answers: list[dict[str, Any]] = [{"name": target.name} for target in layout.targets]
        if layout.class_names:
            answers = [{"name": "Class", "options": layout.class_names}]
        return [*inputs, *answers, {"name": "Part", "options": PART_NAMES}]

    def rows(self, shown: range) -> list[list[str]]:
        return [self._row(row) for row in shown]

    def _row(self, row: int) -> list[str]:
        items, layout = self.source, self.source.layout
        numbers = [
            *(() if layout.matrix else items.raw[row]),
            *(() if layout.class_names else items.targets[row]),
        ]
        cells = [str(number).removesuffix(".0") for number in numbers]
        if layout.class_names:
            cells.append(layout.class_names[layout.classify(items.targets[row, None])[0]])
        return [*cells, PART_NAMES[items.parts[row]]]

    def picture(self, row: int) -> dict[str, Any] | None:
        return picture_of(self.source.raw[row], self.source.layout.matrix)

    def with_row(self, row: int, cells: Sequence[str]) -> ItemSet:
        """In place of item `row`, or after the last."""
        items, layout = self.source, self.source.layout
        *values, part = (
            _value(row, column, cell) for column, cell in zip(self.columns(), cells, strict=True)
        )
        count = 0 if layout.matrix else len(layout.fields)
        raw, label = items.raw[row] if layout.matrix else np.array(values[:count]), values[count:]
        if row == len(items):
            return items.with_items(raw[None], [label], int(part))
        parts = items.parts.copy()
        parts[row] = part
        return replace(items.replace_item(row, raw, label), parts=parts)

    def without(self, row: int) -> ItemSet:
        return self.source.without([row])


def _value(row: int, column: dict[str, Any], cell: str) -> float:
    """A number, or the position of a choice."""
    place = f"Item {row + 1}, {column['name']}"
    if "options" in column:
        require_choice(place, cell, column["options"])
        return int(column["options"].index(cell))
    if abs(number := parse_number(place, cell)) > LARGEST_NUMBER:
        raise InputError(f"{place} is {number:g}. Type a number below 3e38 in size.")
    return number


def cells_of(source: Editable) -> TableCells | ItemCells:
    return TableCells(source) if isinstance(source, Table) else ItemCells(source)


def sheet_props(source: Editable, shown: range) -> dict[str, Any]:
    """Some items as the props of a `Sheet`."""
    cells = cells_of(source)
    rows = [
        {"id": row, "name": str(row + 1), "cells": texts[:MOST_SHOWN], "picture": cells.picture(row)}
        for row, texts in zip(shown, cells.rows(shown), strict=True)
    ]
    return {"columns": cells.columns()[:MOST_SHOWN], "rows": rows}
