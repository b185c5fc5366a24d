"""Changes to a table's cells. Each returns a new table of the header and the items, without titles or totals."""

from collections.abc import Callable, Sequence

from glassnet.data.options import DataOptions
from glassnet.data.tables.grid import Grid, tidy
from glassnet.data.tables.table import Table
from glassnet.errors import InputError


def with_row(table: Table, row: int, cells: Sequence[str]) -> Table:
    """With one cell for each column in place of item `row`, or after the last."""
    typed = [tidy(cell) for cell in cells]
    if any(typed):
        edited = _edited(table, lambda at, column: [*column[:row], typed[at], *column[row + 1 :]])
        if len(edited) == max(len(table), row + 1):
            return edited
    raise InputError(
        f"Item {row + 1} would be read as an empty row, a total or a remark. Fill in more of it."
    )


def without_row(table: Table, row: int) -> Table:
    return _edited(table, lambda _, column: [*column[:row], *column[row + 1 :]])


def with_column_name(table: Table, position: int, name: str) -> Table:
    """What was chosen for the column under its old name still holds."""
    names, name = table.header, tidy(name)
    old = names.pop(position)
    if not name:
        raise InputError(f"The new name of the column {old!r} is empty. Type a name.")
    if name.casefold() in map(str.casefold, names):
        raise InputError(f"Another column is called {name!r}. Type a different name for {old!r}.")
    names.insert(position, name)
    choices = table.origin.choices
    renamed = choices.but(
        target=name if choices.target == old else choices.target,
        columns={name if key == old else key: kind for key, kind in choices.columns.items()},
    )
    return _edited(table, lambda _, column: column, names, renamed)


def _edited(
    table: Table,
    change: Callable[[int, list[str]], list[str]],
    names: Sequence[str] = (),
    choices: DataOptions | None = None,
) -> Table:
    """`change` is given each column's position and cells, and returns its new cells."""
    before = table.reading(table.origin.choices)
    columns = (
        [name, *change(at, before.text(before.names[at]).cells)]
        for at, name in enumerate(names or before.names)
    )
    choices = (choices or table.origin.choices).but(header=None, skip_rows=None)
    origin = table.origin.but(about=table.about, header=True, notes=(), choices=choices)
    edited = Table(Grid.from_columns(table.about.name, columns), origin)
    edited.reading(choices).reuse(before)
    return edited
