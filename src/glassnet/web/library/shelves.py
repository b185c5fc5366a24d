"""The Library's four lists."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from nicegui.element import Element

from glassnet.data.wording import counted
from glassnet.service.datasets import DatasetEntry
from glassnet.service.works import Entry, PrivateWorks
from glassnet.web.components.form import ask_name, confirm
from glassnet.web.data.keeping import is_dataset_draft
from glassnet.web.library.library import Library
from glassnet.web.library.link_dialog import link_dialog
from glassnet.web.transfers import send_file
from glassnet.web.widgets import box, button, link, text

E = TypeVar("E", Entry, DatasetEntry)

AT_FIRST, MORE = 8, 40  # rows
DELETING_DATASET = "This cannot be undone. Experiments and links that use it keep their data."
UNITS = (("year", 365 * 86400), ("month", 30 * 86400), ("day", 86400), ("hour", 3600), ("minute", 60))


def ago(moment: float) -> str:
    for unit, seconds in UNITS:
        if (count := int((time.time() - moment) // seconds)) > 0:
            return f"{counted(count, unit)} ago"
    return "just now"


def shelves(library: Library) -> None:
    hint = "Press Save in the Lab to keep an experiment here, or upload a .glassnet file."
    _shelf(library, "Experiments", hint, lambda: library.stock.experiments, _experiment)
    hint = "The Lab and the dataset editor keep a draft as you work, so closing a tab loses nothing."
    _shelf(library, "Unsaved drafts", hint, lambda: library.stock.drafts, _draft)
    hint = "Import or draw your own on the Data page."
    _shelf(library, "Datasets", hint, lambda: library.stock.datasets, _dataset)
    hint = "Press Share in the Lab to give others a report of your work."
    _shelf(library, "Shared links", hint, lambda: library.stock.links, _link)


def _shelf(
    library: Library,
    title: str,
    hint: str,
    entries: Callable[[], Sequence[E]],
    row: Callable[[Library, E], None],
) -> None:
    shown = AT_FIRST

    def show_more() -> None:
        nonlocal shown
        shown += MORE
        library.refresh()

    def build() -> None:
        found = entries()
        with box("line"):
            text(title, tag="h2")
            text(f"{len(found):,}", "soft number", "span")
        if not found:
            text("Nothing here matches the search." if library.stock.search.strip() else hint, "soft")
            return
        with box("rows", "ul"):
            for entry in found[:shown]:
                row(library, entry)
        if len(found) > shown:
            button(f"Show {min(MORE, len(found) - shown)} more", show_more, "quiet")

    with box("card stack", "section", aria_label=title):
        library.section(lambda: (entries(), shown, bool(library.stock.search.strip())), build)


def _row(entry: Entry | DatasetEntry, address: str, facts: Sequence[str]) -> Element:
    """Returns the place for its buttons."""
    with box(tag="li"):
        with box("grow"):
            link(entry.name, address, "title")
            text(" · ".join([*facts, ago(entry.changed)]), "soft small wrap")
        return box("tools")


def _facts(entry: Entry) -> list[str]:
    summary = entry.summary
    return [summary["data"], summary["network"], f"epoch {summary['epoch']:,}"]


def _tool(
    verb: str, entry: Entry | DatasetEntry, icon: str, on_click: Callable[[], Any], help: str = ""
) -> None:
    button(f"{verb} {entry.name}", on_click, "quiet", icon=icon, bare=True, help=help or verb)


def _rename(library: Library, entry: Entry | DatasetEntry, rename: Callable[..., object]) -> None:
    action = partial(library.change, rename, entry.id)
    _tool("Rename", entry, "pen", lambda: ask_name(f"Rename “{entry.name}”", entry.name, action))


def _copy(library: Library, entry: Entry | DatasetEntry, copy: Callable[..., object]) -> None:
    _tool("Copy", entry, "copy", library.doing(library.change, copy, entry.id), "Make a copy")


def _remove(
    library: Library,
    entry: Entry | DatasetEntry,
    remove: Callable[..., object],
    effect: str,
    verb: str = "Delete",
) -> None:
    action = partial(library.change, remove, entry.id)
    _tool(verb, entry, "delete", lambda: confirm(f"{verb} “{entry.name}”?", effect, verb, action))


def _download(library: Library, entry: Entry, works: PrivateWorks) -> None:
    async def download() -> None:
        if file := await library.fetch(library.file_of, works, entry.id):
            send_file(library, *file)

    _tool("Download", entry, "download", download, "Download as a .glassnet file, with its data")


def _experiment(library: Library, entry: Entry) -> None:
    experiments = library.services.experiments
    with _row(entry, f"/?experiment={entry.id}", _facts(entry)):
        _rename(library, entry, experiments.rename)
        _copy(library, entry, experiments.copy)
        _download(library, entry, experiments)
        _remove(library, entry, experiments.delete, "This cannot be undone. Links to it go on working.")


def _draft(library: Library, entry: Entry) -> None:
    if is_dataset_draft(entry):
        with _row(entry, f"/data?draft={entry.id}", ["dataset", counted(entry.summary["items"], "item")]):
            _remove(library, entry, library.services.drafts.delete, "This cannot be undone.")
        return
    with _row(entry, f"/?draft={entry.id}", _facts(entry)):
        _download(library, entry, library.services.drafts)
        effect = "This cannot be undone. A tab that has it open starts afresh."
        _remove(library, entry, library.site.benches.delete_draft, effect)


def _dataset(library: Library, entry: DatasetEntry) -> None:
    datasets = library.services.datasets
    facts = ["public" if entry.public else "private", counted(entry.summary["items"], "item")]
    editor = f"/data?edit={entry.id}"
    with _row(entry, f"/data?view={entry.id}", facts):
        link(
            "Edit", editor, "btn quiet", aria_label=f"Edit {entry.name}", data_help="Open it on the Data page"
        )
        _rename(library, entry, datasets.rename)
        _copy(library, entry, datasets.copy)
        _remove(library, entry, datasets.delete, DELETING_DATASET)


def _link(library: Library, entry: Entry) -> None:
    links = library.services.links
    with _row(entry, f"/report/{entry.id}", _facts(entry)):
        _tool(
            "Address of",
            entry,
            "link",
            lambda: link_dialog(library, entry.id, entry.name),
            "Copy or scan its address",
        )
        _rename(library, entry, links.rename)
        effect = "Its address stops working for good. Copies that others have taken stay theirs."
        _remove(library, entry, links.delete, effect, "Revoke")
