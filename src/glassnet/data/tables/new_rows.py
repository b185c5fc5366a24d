"""The rows that a model is asked about, from a table, a form or Python."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables.cells import text_of
from glassnet.data.tables.columns import ColumnCells, listed
from glassnet.data.tables.grid import JOINT, tidy
from glassnet.data.tables.matching import range_notes, read_field, read_inputs, wrong_length
from glassnet.data.tables.numbers import LARGEST_NUMBER
from glassnet.data.tables.plan import find_name
from glassnet.data.tables.table import Table
from glassnet.data.tables.training import check_magnitudes
from glassnet.errors import InputError

Row = Mapping[str, Any] | Sequence[Any] | Array
SOURCE = "The input"


def raw_rows(preparation: Preparation, rows: Table | Sequence[Row] | Array) -> tuple[Array, list[str]]:
    """Raw rows (items x fields, float64, NaN for a gap) for `preparation.encode`, and notes."""
    if isinstance(rows, Table):
        raw, notes = read_inputs(rows.about.name, rows.reading(rows.options_for(preparation)), preparation)
        notes = [*rows.notes, *notes]
    else:
        raw, notes = _typed_rows(preparation, rows)
    return raw, notes + range_notes(preparation, raw)


def _typed_rows(preparation: Preparation, rows: Sequence[Row] | Array) -> tuple[Array, list[str]]:
    if not len(rows):
        raise InputError(f"{SOURCE} has no rows. Give one for each item.")
    ordered = [_in_order(preparation, row, number) for number, row in enumerate(rows, 1)]
    row_numbers = np.arange(1, len(ordered) + 1)
    notes: list[str] = []
    columns = []
    for field, values in zip(preparation.fields, zip(*ordered, strict=True), strict=True):
        if not field.categories and _all_finite_numbers(values):
            columns.append(np.array(values, np.float64))
        else:
            text = ColumnCells(field.name, JOINT.join(tidy(text_of(value)) for value in values), row_numbers)
            columns.append(read_field(SOURCE, field, text, notes, typed=True))
    raw = np.column_stack(columns)
    check_magnitudes(SOURCE, preparation.fields, raw)
    return raw, notes


def _all_finite_numbers(values: Sequence[Any]) -> bool:
    numbers = all(issubclass(kind, int | float | np.number | np.bool_) for kind in set(map(type, values)))
    return numbers and all(
        abs(value if isinstance(value, int) else float(value)) < LARGEST_NUMBER for value in values
    )


def _in_order(preparation: Preparation, row: Row, number: int) -> Sequence[Any]:
    """One value for each field."""
    names = [field.name for field in preparation.fields]
    if isinstance(row, Mapping):
        values = {str(key): value for key, value in row.items()}
        keys = [name if name in values else find_name(name, list(values)) for name in names]
        if missing := [name for name, key in zip(names, keys, strict=True) if key is None]:
            raise InputError(
                f"{SOURCE}: row {number} lacks {listed(missing, 12)}. Add it, as None if unknown."
            )
        return [values[key] for key in keys if key is not None]
    cells = [row] if np.isscalar(row) or row is None else row.tolist() if isinstance(row, np.ndarray) else row
    if len(cells) != len(names):
        raise wrong_length(SOURCE, number, len(cells), preparation)
    return list(cells)
