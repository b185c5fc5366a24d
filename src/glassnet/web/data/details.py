"""One dataset: what it holds, and what can be done with it."""

import asyncio
from dataclasses import dataclass
from functools import partial

from nicegui import ui

from glassnet.data.bundled import BUNDLED
from glassnet.data.dataset import Dataset
from glassnet.data.editing import Editable, editable, viewable
from glassnet.data.manual_writing import write_json
from glassnet.data.tables import Table, write_csv
from glassnet.data.wording import counted
from glassnet.errors import InputError
from glassnet.service.datasets import DatasetEntry
from glassnet.service.names import file_name
from glassnet.web.components.form import confirm
from glassnet.web.components.sheet import Pager, Sheet
from glassnet.web.data.browse import detail_of
from glassnet.web.data.cells import sheet_props
from glassnet.web.data.editor import visibility_choice
from glassnet.web.lab.arrival import source_named
from glassnet.web.lab.data_info import item_counts, preset_line, sample_items, summary_line
from glassnet.web.library.shelves import DELETING_DATASET
from glassnet.web.page import Page
from glassnet.web.transfers import send_file
from glassnet.web.widgets import box, button, link, notes_list, text

PAGE_ROWS = 15


@dataclass(eq=False)
class Opened:
    """A bundled or stored dataset. `data` is None if it cannot be prepared, and `problem` then says why."""

    key: str  # its bundled name or its id
    stored: DatasetEntry | None
    source: Editable
    data: Dataset | None = None
    problem: str = ""

    @property
    def title(self) -> str:
        return self.stored.name if self.stored else BUNDLED[self.key].title


def open_dataset(page: Page, key: str) -> Opened:
    """Call it off the event loop."""
    stored = None if key in BUNDLED else page.services.datasets.entry(page.token, key)
    source = source_named(page, key)
    opened = Opened(key, stored, source if isinstance(source, Editable) else editable(source))
    try:
        opened.data = viewable(source)
    except InputError as refusal:
        opened.problem = str(refusal)
    return opened


def details(page: Page, opened: Opened) -> None:
    about = opened.source.about
    ui.page_title(f"{opened.title} · Glassnet")
    with box("line"):
        text(opened.title, "grow", "h1")
        with box("line"):
            _actions(page, opened)
    with box("card stack"):
        with box("line"):
            origin = text("", "soft grow")
            if opened.stored and opened.stored.mine and page.user:
                _visibility(page, opened)
        bundled = "Bundled and read-only. Copy it to change it."
        page.watch(lambda: detail_of(opened.stored) if opened.stored else bundled, origin.set_text, origin)
        text(about.description)
        if about.validation_only:
            text(
                "This is a validation set, so it cannot be trained on. In the Lab, choose it in the Predict tab "
                "or attach it in Data settings.",
                "note good",
            )
        if opened.data is None:
            text(opened.problem, "note warn")
        else:
            _contents(opened.data, about.validation_only)
        text(about.credit, "soft small")
    if len(opened.source):
        _items(page, opened.source)


def _contents(data: Dataset, validation_only: bool) -> None:
    if not validation_only:
        text(f"{summary_line(data)}.")
        item_counts(data)
    if data.preparation.matrix:
        sample_items(data)
    notes_list(data.notes)
    for preset in data.about.presets:
        text(f"Preset · {preset_line(data, preset)}", "soft small")


def _items(page: Page, source: Editable) -> None:
    pager = Pager(lambda: len(source), PAGE_ROWS)
    with box("card stack"):
        with box("line"):
            text(counted(len(source), "item"), "eyebrow", "h2")
            pager.controls(page)
        sheet = Sheet("Items")
    page.watch(lambda: pager.shown, lambda shown: sheet.props.update(sheet_props(source, shown)), sheet)


def _actions(page: Page, opened: Opened) -> None:
    source, stored = opened.source, opened.stored

    async def export() -> None:
        page.tell("Writing the file…" if len(source) > 5000 else "")
        suffix, content = await asyncio.to_thread(exported, source)
        send_file(page, file_name(source.about.name, suffix), content)

    if stored and stored.mine:
        _delete_button(page, stored)
        link("Edit", f"/data?edit={opened.key}", "btn icon-pen")
    link(
        "Copy",
        f"/data?copy={opened.key}",
        "btn icon-copy",
        data_help="Make your own copy, which you can edit.",
    )
    form = "CSV" if isinstance(source, Table) else "JSON"
    button(f"Export {form}", export, icon="download", help="A file that Glassnet can import again.")
    if opened.data and not source.about.validation_only:
        link("Open in the Lab", f"/?dataset={opened.key}", "btn primary icon-play")


def exported(source: Editable) -> tuple[str, bytes]:
    """A file's suffix and content. The mark before the CSV tells a spreadsheet that it is UTF-8."""
    if isinstance(source, Table):
        rows = source.cells(0, len(source), source.origin.choices)
        separator = ";" if source.origin.separator == ";" else ","  # it tells what a cell like 1,250 means
        return ".csv", write_csv(source.header, rows, separator).encode("utf-8-sig")
    return ".json", write_json(source).encode()


def _visibility(page: Page, opened: Opened) -> None:
    def put(public: bool) -> None:
        page.services.datasets.set_public(page.token, opened.key, public)
        opened.stored = page.services.datasets.entry(page.token, opened.key)

    visibility_choice(lambda: bool(opened.stored and opened.stored.public), put).classes("inline")


def _delete_button(page: Page, stored: DatasetEntry) -> None:
    deleted = False

    def delete() -> None:
        nonlocal deleted
        page.services.datasets.delete(page.token, stored.id)
        deleted = True

    ask = partial(confirm, f"Delete “{stored.name}”?", DELETING_DATASET, "Delete", delete)
    asking = button("Delete", ask, "quiet danger", icon="delete")
    page.watch(lambda: deleted, lambda _: page.client.open("/data") if deleted else None, asking)
