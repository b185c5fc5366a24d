"""The ways to a new dataset: files, cells pasted from a spreadsheet, or an empty set to fill."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any

from nicegui import ui

from glassnet.data.bundled import BUNDLED
from glassnet.data.dataset import Source
from glassnet.data.editing import Editable, check_class_names, described, editable, empty_items
from glassnet.data.items import ItemSet
from glassnet.data.tables import Table
from glassnet.errors import InputError
from glassnet.experiment.file import SUFFIX
from glassnet.service.names import free_name, name_key, usable_name
from glassnet.service.reading import read_uploads
from glassnet.web.components.control import choice, entry, number
from glassnet.web.components.modal import Modal
from glassnet.web.components.typing import Typing
from glassnet.web.components.upload import Upload
from glassnet.web.data.attributes import lines_of
from glassnet.web.data.draft import Draft
from glassnet.web.data.table_choices import TASKS
from glassnet.web.page import Page
from glassnet.web.transfers import Files
from glassnet.web.widgets import box, button, text

Edit = Callable[[Draft], None]
SHAPES = {"grid": "Cells on a grid", "numbers": "Numbers", "image": "Freehand drawings, 28 × 28"}


def unused_name(page: Page, wanted: str) -> str:
    taken = {name_key(entry.name) for entry in page.services.datasets.list(page.token)}
    return free_name(usable_name(wanted), taken | BUNDLED.keys())


def own_copy(page: Page, source: Source, name: str | None = None) -> Editable:
    """The source, ready to edit and to save, under a name that is free."""
    own = source if isinstance(source, Table | ItemSet) and not source.bundled else editable(source)
    return described(own, name=unused_name(page, name or source.about.name))


def ways_in(page: Page, edit: Edit) -> None:
    def read(files: Files) -> Draft | None:
        """One dataset goes to the editor for a look. Several are saved as they are."""
        for name in files:
            if name.lower().endswith(SUFFIX):
                raise InputError(f"{name} is an experiment. Open it with Upload experiment, in the Library.")
        sources = read_uploads(files)
        for source in sources:
            own = own_copy(
                page, source, PurePath(source.about.name).stem if isinstance(source, Table) else None
            )
            if len(sources) == 1:
                has_choices = isinstance(own, Table) and (own.origin.encoding or own.origin.sheets[1:])
                return Draft(own, file=next(iter(files.items())) if has_choices else None)
            page.services.datasets.save(page.token, None, own)
        return None

    megabytes = page.services.config.upload_mb
    with box("ways-in"):
        Upload(
            "Import a file",
            read,
            lambda draft: edit(draft) if draft else ui.navigate.reload(),
            multiple=True,
            look="primary",
            help="You see how it is read before anything is saved.",
            hint=f"or drop it here: CSV, TSV, xlsx, ods, JSON, or a set of IDX files. Up to {megabytes:g} MB.",
        )
        with box("stack"):
            help = "Copy cells in a spreadsheet, with their header, and paste them here."
            button("Paste from a spreadsheet", lambda: _paste(edit, read), icon="copy", help=help)
            help = "Start with no items, then type or draw them."
            button("Create a dataset", lambda: _create(page, edit), icon="pen", help=help)


def _paste(edit: Edit, read: Callable[[Files], Draft | None]) -> None:
    def read_cells(files: Files) -> Draft | None:
        if not any(content.strip() for content in files.values()):
            raise InputError("Nothing is pasted yet. Click in the field and press Ctrl+V, or ⌘V on a Mac.")
        return read(files)

    def show(draft: Draft | None) -> None:
        if draft:
            dialog.close()
            edit(draft)

    with Modal("Paste from a spreadsheet", wide=True) as dialog:
        text("Copy the cells, with the row of column names, and paste them here.", "soft")
        field = Typing("Pasted table", read_cells, show)
        with box("line"):
            button("Preview", lambda: field.run_method("submit"), "primary push")


@dataclass
class Wish:
    """What the new, empty dataset should be like."""

    shape: str = "grid"
    rows: int = 5
    columns: int = 5
    inputs: int = 2
    task: str = "classification"
    classes: str = "A\nB"

    def items(self, name: str) -> ItemSet:
        names = lines_of(self.classes) if self.task == "classification" else []
        if self.task == "classification":
            check_class_names(names)
        if self.shape == "numbers":
            return empty_items(name, self.inputs, names, image=False)
        image = self.shape == "image"
        return empty_items(name, (28, 28) if image else (self.rows, self.columns), names, image)


def _create(page: Page, edit: Edit) -> None:
    wish, made = Wish(), list[Draft]()

    def bound(name: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
        return partial(getattr, wish, name), partial(setattr, wish, name)

    def details() -> None:
        with box("pairs"):
            for name in {"grid": ("rows", "columns"), "numbers": ("inputs",)}.get(wish.shape, ()):
                number(name.title(), *bound(name), whole=True, help=f"How many {name} each item has.")
        if wish.task == "classification":
            entry("Classes, one on each line", *bound("classes"), "textarea", help="You can add more later.")

    async def create() -> None:
        if await page.do(lambda: made.append(Draft(wish.items(unused_name(page, "My dataset"))))):
            edit(made[0])
            dialog.close()

    with Modal("Create a dataset") as dialog:
        choice(
            "Each item is", SHAPES, *bound("shape"), help="A grid or a drawing is made in the Vector Helper."
        )
        choice("Task", TASKS, *bound("task"), help="What the network should answer for each item.")
        page.section(lambda: (wish.shape, wish.task), details)
        with box("line"):
            button("Create", create, "primary push")
