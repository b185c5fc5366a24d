"""A table as a source of data."""

import hashlib
import io
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from glassnet.data.dataset import About, Dataset, Part, Source
from glassnet.data.limits import check_content
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Preparation
from glassnet.data.tables.cells import text_of
from glassnet.data.tables.delimited import read_delimited
from glassnet.data.tables.grid import Grid
from glassnet.data.tables.layout import MAX_TITLE_ROWS, find_layout
from glassnet.data.tables.matching import read_items
from glassnet.data.tables.origin import NO_CHOICES, Origin
from glassnet.data.tables.plan import find_name, make_plan
from glassnet.data.tables.preview import ColumnPreview, Preview
from glassnet.data.tables.reading import Reading
from glassnet.data.tables.training import default_share, prepare
from glassnet.data.tables.workbook import read_workbook
from glassnet.errors import InputError

PREVIEW_ROWS = 20
OPTIONS = ("seed", "train_share", "items", "scaling", "shifts")
OPTIONS_OF_READING = ("header", "skip_rows", "target", "task", "columns", "decimal")


class Table(Source):
    """Rows of text. What they mean is guessed anew under each set of options."""

    def __init__(self, grid: Grid, origin: Origin, readings: dict[object, Reading] | None = None) -> None:
        self.grid, self.origin = grid, origin
        self.about, self.notes = origin.about, origin.notes
        self._readings = readings or {}
        self.default_options = origin.choices.but(
            train_share=origin.choices.train_share or default_share(len(self)),
            scaling=origin.choices.scaling or "standardise",
        )

    def but(self, **changes: object) -> "Table":
        """The same cells with another `about` or other `choices`."""
        return Table(self.grid, self.origin.but(**({"about": self.about} | changes)), self._readings)

    @classmethod
    def from_rows(cls, name: str, rows: Iterable[Sequence[object]]) -> "Table":
        """The first row is the header. Values may be text, numbers or None."""
        grid = Grid.from_rows(name, ([text_of(value) for value in row] for row in rows))
        return cls(grid, Origin(about=About(name=name), header=True))

    @property
    def adjustable(self) -> frozenset[str]:
        return frozenset(OPTIONS + OPTIONS_OF_READING)

    @cached_property
    def hash(self) -> str:
        digest = hashlib.sha256(f"table {self.origin.separator == ';'} {self.origin.header}".encode())
        digest.update(self.grid.lengths.astype("<i4").tobytes())
        for block in self.grid.blocks:
            digest.update("\n".join([*block, ""]).encode())
        return digest.hexdigest()

    def reading(self, options: DataOptions = NO_CHOICES) -> Reading:
        """The rows and columns as `options` lay them out. The latest reading is remembered."""
        header = self.origin.header if options.header is None else options.header
        skip_rows = 0 if self.origin.header and options.skip_rows is None else options.skip_rows
        key = (header, skip_rows, options.decimal)
        if (reading := self._readings.get(key)) is None:
            layout = find_layout(self.grid, header, skip_rows)
            reading = Reading(self.grid, layout, self.origin.separator, options.decimal)
            self._readings = {key: reading}
        return reading

    def __len__(self) -> int:
        return len(self.reading(self.origin.choices))

    @property
    def header(self) -> list[str]:
        return list(self.reading(self.origin.choices).names)

    def cells(self, start: int, stop: int, options: DataOptions = NO_CHOICES) -> list[list[str]]:
        """A range of the items as text. `Part.rows` counts in the same way."""
        return self.reading(options).cells(start, stop)

    def preview(self, options: DataOptions = NO_CHOICES) -> Preview:
        """How the table would be read. Unlike `dataset`, this refuses nothing."""
        reading = self.reading(options)
        plan = make_plan(reading, options)
        columns = [
            ColumnPreview(
                name=name,
                kind=column.kind,
                reason=column.reason,
                gaps=column.gaps,
                categories=column.categories[:PREVIEW_ROWS],
            )
            for name, column in plan.columns.items()
        ]
        return Preview(
            header=reading.layout.header,
            skip_rows=reading.layout.skipped,
            columns=tuple(columns),
            rows=tuple(map(tuple, reading.cells(0, PREVIEW_ROWS))),
            target=plan.target.name,
            task=plan.task,
            notes=(*self.notes, *plan.notes),
            problems=tuple(f"{self.about.name}: {problem}" for problem in plan.problems),
        )

    def dataset(self, options: DataOptions = NO_CHOICES, validation: Source | None = None) -> Dataset:
        self.check_trainable()
        reading = self.reading(options)
        plan = make_plan(reading, options)
        if plan.problems:
            raise InputError(f"{self.about.name}: {plan.problems[0]}")
        preparation, parts, notes = prepare(self.about.name, plan, options)
        all_notes = (*self.notes, *plan.notes, *notes)
        return Dataset.assemble(self, options, preparation, parts, all_notes, validation)

    def items_for(self, preparation: Preparation) -> tuple[Part, list[str]]:
        part, notes = read_items(self.about.name, self.reading(self.options_for(preparation)), preparation)
        return part, [*self.notes, *notes]

    def options_for(self, preparation: Preparation) -> DataOptions:
        """The options under which a model reads this table: the header is the row that names its inputs."""
        top = list(self.grid.rows(0, MAX_TITLE_ROWS))
        fields = preparation.fields[:PREVIEW_ROWS]
        named = [sum(find_name(field.name, row) is not None for field in fields) for row in top]
        choices = self.origin.choices
        if max(named) and not all(field.name.isdigit() for field in fields):
            return choices.but(header=True, skip_rows=int(np.argmax(named)))
        only_categories = all(field.categories for field in preparation.fields)
        return choices.but(header=False) if only_categories and not self.origin.header else choices

    def pack(self) -> bytes:
        """The origin as a line of JSON, then each row as its number and its cells, between tabs."""
        packed = io.BytesIO()
        packed.write(self.origin.model_dump_json(exclude_defaults=True).encode())
        for number, row in zip(self.grid.row_numbers.tolist(), self.grid.rows(), strict=True):
            packed.write(f"\n{number}\t".encode() + "\t".join(row).encode())
        return packed.getvalue()

    @classmethod
    def unpack(cls, content: bytes) -> "Table":
        """The reverse of `pack`."""
        lines = io.BytesIO(content)
        numbers = []

        def rows() -> Iterable[list[str]]:
            for line in lines:
                number, *cells = line.decode().split("\t")
                numbers.append(int(number))
                yield cells

        try:
            origin = Origin.model_validate_json(lines.readline())
            grid = Grid.from_rows(origin.about.name, rows())
            row_numbers = np.array(numbers, np.int32).reshape(len(grid))
        except (ValueError, OverflowError):
            raise InputError("The stored table is damaged. Import its file again.") from None
        return cls(Grid(grid.blocks, row_numbers, grid.lengths), origin)


def read_table(name: str, content: bytes, sheet: str | None = None, encoding: str | None = None) -> Table:
    """Read CSV, TSV, pasted text, xlsx or ods. The content decides which, and not the name.

    `sheet` picks a workbook's sheet. `encoding` is for text that is neither Unicode nor Western European.
    """
    check_content(name, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{name} is an old or password-protected workbook. Save it as plain xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        return Table(*read_workbook(name, content, sheet))
    return Table(*read_delimited(name, content, encoding))
