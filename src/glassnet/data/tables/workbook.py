"""Tables in xlsx and ods workbooks."""

import io
from collections.abc import Iterable

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from glassnet.data.dataset import About
from glassnet.data.tables.cells import text_of
from glassnet.data.tables.grid import Grid, count_filled
from glassnet.data.tables.origin import Origin
from glassnet.data.tables.workbook_size import check_workbook, damaged
from glassnet.errors import InputError, require_choice

MERGED_LENGTH = 100  # characters; a longer text that spans rows is a remark


def read_workbook(name: str, content: bytes, sheet: str | None) -> tuple[Grid, Origin]:
    """The cells of `sheet`, or else of the fullest visible one, and how they were read."""
    check_workbook(name, content)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            visible = [
                about.name
                for about in book.sheets_metadata
                if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
            ]
            if sheet is not None:
                require_choice("sheet", sheet, book.sheet_names)
            if not visible:
                raise InputError(f"{name} has no visible sheet. Unhide the one with the table.")
            chosen = sheet or visible[0]
            if sheet is None and len(visible) > 1:
                chosen = max(visible, key=lambda title: _filled_cells(book, title))
            grid = Grid.from_rows(f"The sheet {chosen!r} of {name}" if sheet else name, _rows(book, chosen))
    except CalamineError:
        raise damaged(name) from None
    others = ", ".join(repr(title) for title in visible if title != chosen)
    note = f"Read the sheet {chosen!r}, the fullest. To use {others} instead, choose that sheet."
    notes = (note,) if others and not sheet else ()
    return grid, Origin(about=About(name=name), sheets=tuple(visible), sheet=chosen, notes=notes)


def _filled_cells(book: CalamineWorkbook, title: str) -> int:
    rows = book.get_sheet_by_name(title, load_merged_cells=False).to_python()
    return sum(count_filled(row) for row in rows)


def _rows(book: CalamineWorkbook, title: str) -> Iterable[list[str]]:
    """A cell that is merged down a column, such as a class beside its pupils, stands in each of those rows."""
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:  # in ods
        sheet, merged = book.get_sheet_by_name(title, load_merged_cells=False), []
    if sheet.start is None:
        return
    tops = {(row, left - sheet.start[1]): bottom for (row, left), (bottom, right) in merged if left == right}
    reaches: dict[int, tuple[int, str]] = {}  # by column, the last row and the text
    for number, values in enumerate(sheet.iter_rows()):
        row = list(map(text_of, values))
        if tops and any(row):
            for column, cell in enumerate(row):
                if (number, column) in tops and len(cell) <= MERGED_LENGTH:
                    reaches[column] = tops[number, column], cell
                elif not cell and column in reaches and number <= reaches[column][0]:
                    row[column] = reaches[column][1]
        yield row
