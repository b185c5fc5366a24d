"""How a table is read: its header, decimal mark, target, task and the kind of each column.

The import preview and the Lab's Data settings both show this.
"""

from collections.abc import Callable
from functools import partial

from glassnet.data.options import DataOptions
from glassnet.data.tables import ColumnPreview, Preview
from glassnet.data.wording import counted
from glassnet.web.components.control import choice, number, switch
from glassnet.web.components.sheet import Pager
from glassnet.web.page import Page
from glassnet.web.widgets import box, notes_list, text

Current = Callable[[], tuple[Preview, DataOptions]]
Put = Callable[..., object]  # takes fields of DataOptions

KINDS = {"number": "Number", "category": "Category", "ignore": "Set aside"}
TASKS = {"classification": "Classification: a class", "regression": "Regression: a number"}
MARKS = {None: "As the cells show", ".": "Point: 1.5", ",": "Comma: 1,5"}
PAGE_COLUMNS = 24


def table_choices(page: Page, current: Current, put: Put) -> None:
    def preview() -> Preview:
        return current()[0]

    def names() -> list[str]:
        return [column.name for column in preview().columns]

    pager = Pager(lambda: len(names()), PAGE_COLUMNS)
    with box("pairs table-choices"):
        page.section(names, lambda: _target(names(), preview, put))
        help = "Whether the target's values are classes to tell apart, or amounts."
        choice("Task", TASKS, lambda: preview().task, lambda task: put(task=task), help=help)
        help = "Settles cells like 1.234, which can be read both ways."
        choice("Decimal mark", MARKS, lambda: current()[1].decimal, lambda mark: put(decimal=mark), help=help)
        _top_rows(preview, put)
    with box("line"):
        text("Columns", "eyebrow", "h3")
        pager.controls(page)

    def columns() -> None:
        for position in pager.shown:
            _column(page, current, put, position)

    page.section(lambda: (names(), pager.shown), columns, "pairs table-columns")
    page.section(lambda: (preview().problems, preview().notes), lambda: _notes(preview()))


def _target(names: list[str], preview: Callable[[], Preview], put: Put) -> None:
    choice(
        "Target",
        {name: name for name in names},
        lambda: preview().target,
        lambda name: put(target=name, task=None),
        help="The column that the network learns to predict from the others.",
    )


def _top_rows(preview: Callable[[], Preview], put: Put) -> None:
    """Both change the columns' names, so the choices that were made by name start over."""
    anew = partial(put, target=None, task=None, columns={})
    number(
        "Title rows to skip",
        lambda: preview().skip_rows,
        lambda rows: anew(skip_rows=rows),
        whole=True,
        help="Rows above the table itself, not counting empty ones.",
    )
    help = "Whether the first row holds the columns' names, and is no item."
    switch("First row is a header", lambda: preview().header, lambda on: anew(header=on), help=help)


def _column(page: Page, current: Current, put: Put, position: int) -> None:
    def column() -> ColumnPreview:
        return current()[0].columns[position]

    def is_target() -> bool:
        return column().name == current()[0].target

    def kind(kind: str) -> None:
        if is_target() and kind != "ignore":
            put(task="regression" if kind == "number" else "classification")
        elif is_target():
            put(columns=current()[1].columns | {column().name: kind}, target=None, task=None)
        else:
            put(columns=current()[1].columns | {column().name: kind})

    with box("table-column") as card:
        help = "A number is one input, and a category one input for each of its values."
        choice(column().name, KINDS, lambda: column().kind, kind, help=help)
        remark = text("", "soft small")
    page.watch(lambda: _remark(current()[0], position), remark.set_text, remark)
    page.bind(card, lambda: {"data-role": "target" if is_target() else column().kind})


def _remark(preview: Preview, position: int) -> str:
    column = preview.columns[position]
    if column.kind == "ignore":
        return f"It {column.reason}."
    examples = column.categories or [row[position] for row in preview.rows if row[position]]
    some = " · ".join(cell[:20] for cell in examples[:3]) + (" …" if len(examples) > 3 else "")
    gaps = f" ({counted(column.gaps, 'gap')})" if column.gaps else ""
    return ("Target: " if column.name == preview.target else "") + some + gaps


def _notes(preview: Preview) -> None:
    for problem in preview.problems:
        text(problem, "note bad", role="alert")
    notes_list(preview.notes)
