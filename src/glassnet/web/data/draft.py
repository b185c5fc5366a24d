"""A dataset while it is being edited: the stored one stays as it is, and nothing typed or drawn is thrown away."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from glassnet.data.editing import Editable, described
from glassnet.data.items import ItemSet
from glassnet.data.tables import Preview, Table, read_table
from glassnet.data.tables.editing import with_column_name
from glassnet.errors import InputError
from glassnet.service.datasets import DatasetEntry, Datasets
from glassnet.service.names import clean_name
from glassnet.service.reading import read_apart
from glassnet.web.data.cells import cells_of

LARGE_CELLS = 1_000_000
UNDO_STEPS = 30  # and one for a large dataset


@dataclass(eq=False)
class Draft:
    """Make and change it off the event loop."""

    source: Editable
    stored: DatasetEntry | None = None  # the version that was opened
    file: tuple[str, bytes] | None = None  # as uploaded, if another sheet or encoding may be chosen
    typed: dict[int, list[str]] = field(default_factory=dict)  # rows that are not valid yet, by item
    faults: dict[int, str] = field(default_factory=dict)  # what is wrong with those
    new_row: dict[int, str] = field(default_factory=dict)  # by column
    preview: Preview | None = None
    earlier: tuple[Editable, ...] = ()  # for Undo, the latest last
    selected: int | None = None  # the item that the Vector Helper is redrawing
    drawing_waits: bool = False  # in the Vector Helper, to become an item

    def __post_init__(self) -> None:
        self.name = self.source.about.name
        self.public = bool(self.stored and self.stored.public)
        self._show(self.source)
        self.unsaved = self.stored is None and len(self.source) > 0

    @property
    def items(self) -> ItemSet:
        assert isinstance(self.source, ItemSet)
        return self.source

    @property
    def table(self) -> Table:
        assert isinstance(self.source, Table)
        return self.source

    @property
    def is_large(self) -> bool:
        source = self.source
        return (
            len(source) * len(source.header) if isinstance(source, Table) else source.raw.size
        ) > LARGE_CELLS

    def change(self, source: Editable) -> None:
        earlier = (*self.earlier, self.source)
        self._show(source)
        self.earlier = earlier[-1 if self.is_large else -UNDO_STEPS :]

    def undo(self) -> None:
        """Take back the rows that are not valid, or else the last change."""
        if self.earlier and not self.faults:
            self._show(self.earlier[-1])
            self.earlier, self.name = self.earlier[:-1], self.source.about.name
            self.new_row, self.selected = {}, None
        self.typed, self.faults = {}, {}

    def _show(self, source: Editable) -> None:
        preview = source.preview(source.default_options) if isinstance(source, Table) else None
        self.source, self.preview, self.unsaved = source, preview, True

    def reshape(self, change: Callable[[ItemSet], ItemSet]) -> None:
        """Make a change to the items that may alter their columns."""
        self.check_rows()
        self.change(change(self.items))
        self.new_row = {}

    def describe(self, **changes: Any) -> None:
        self.change(described(self.source, **changes))

    def rename(self, name: str) -> None:
        self.name = clean_name(name)
        self.describe(name=self.name)

    def check_rows(self) -> None:
        """Call before anything that would drop what was typed into the rows."""
        if self.faults:
            raise InputError(self.faults[min(self.faults)])
        if any(cell for column, cell in self.new_row.items() if not self._is_choice(column)):
            self.add_row()

    def check_all(self) -> None:
        """Call before saving, and before the rows and the Vector Helper give way to the JSON."""
        self.check_rows()
        if self.drawing_waits:
            keep = "Add item" if self.selected is None else f"Replace item {self.selected + 1}"
            raise InputError(
                f"The Vector Helper's drawing is not among the items yet. Press {keep}, or Clear."
            )

    def _is_choice(self, column: int) -> bool:
        return "options" in cells_of(self.source).columns()[column]

    # Tables

    def choose(self, **changes: object) -> None:
        """Change some of the options under which the table is read."""
        self.check_rows()
        self.change(self.table.but(choices=self.table.origin.choices.but(**changes)))

    def read_again(self, sheet: str | None = None, encoding: str | None = None) -> None:
        """Start over from the uploaded file."""
        assert self.file is not None
        name, content = self.file
        table = read_apart(len(content), read_table, name, content, sheet, encoding)
        self.change(table.but(about=self.source.about))
        self.typed, self.faults, self.new_row = {}, {}, {}

    def rename_column(self, column: int, name: str) -> None:
        if column in range(len(self.table.header)):
            self.change(with_column_name(self.table, column, name))

    # Rows

    def new_cells(self) -> list[str]:
        columns = cells_of(self.source).columns()
        return [self.new_row.get(at, column.get("options", [""])[0]) for at, column in enumerate(columns)]

    def type_in(self, row: int, column: int, text: str) -> None:
        """Row -1 is the new one."""
        if row < 0:
            self.new_row = self.new_row | {column: text}
        elif row < len(self.source):
            cells = list(self.typed.get(row) or cells_of(self.source).rows(range(row, row + 1))[0])
            cells[column] = text
            try:
                self.change(cells_of(self.source).with_row(row, cells))
                self.typed, self.faults = _without(self.typed, row), _without(self.faults, row)
            except InputError as fault:
                self.typed, self.faults = self.typed | {row: cells}, self.faults | {row: str(fault)}

    def add_row(self) -> None:
        self.change(cells_of(self.source).with_row(len(self.source), self.new_cells()))
        self.new_row = {column: cell for column, cell in self.new_row.items() if self._is_choice(column)}

    def remove_row(self, row: int) -> None:
        if faulty := self.faults.keys() - {row}:  # their messages give item numbers, which would shift
            raise InputError(self.faults[min(faulty)])
        self.change(cells_of(self.source).without(row))
        self.typed, self.faults = {}, {}
        if self.selected is not None and row <= self.selected:
            self.selected = None if row == self.selected else self.selected - 1

    # Storing

    def save(self, datasets: Datasets, token: str, as_copy: bool = False) -> str:
        """Returns the dataset's id."""
        stored = None if as_copy else self.stored
        id, _ = datasets.save(
            token,
            stored.id if stored else None,
            self.source,
            stored.version if stored else None,
            name=self.name,
            public=self.public,
        )
        return id


def _without(by_row: dict[int, Any], row: int) -> dict[int, Any]:
    return {other: value for other, value in by_row.items() if other != row}
