"""The items of a draft as a paged table to type in, with the Vector Helper if they are pictures."""

from typing import Any

from glassnet.data.items import ItemSet
from glassnet.data.wording import counted
from glassnet.web.components.sheet import Pager, Sheet
from glassnet.web.data.cells import MOST_SHOWN, cells_of, sheet_props
from glassnet.web.data.draft import Draft
from glassnet.web.data.vector_helper import VectorHelper
from glassnet.web.page import Page
from glassnet.web.widgets import box, text

PAGE_ROWS = 10


def item_editor(page: Page, draft: Draft) -> None:
    pager = Pager(lambda: len(draft.source), PAGE_ROWS)

    def shape() -> object:
        layout = draft.source.layout if isinstance(draft.source, ItemSet) else None
        return layout and (layout.matrix, layout.kind)

    def to_end() -> None:
        pager.turn_to(pager.pages)

    def build() -> None:
        drawn = isinstance(draft.source, ItemSet) and draft.source.layout.matrix
        draft.selected, draft.drawing_waits = None, False
        helper = VectorHelper(page, draft, to_end) if drawn else None
        if helper:
            helper.build()
        with box("stack grow"):
            with box("line"):
                count = text("", "eyebrow", "h3")
                pager.controls(page)
            page.watch(lambda: counted(len(draft.source), "item"), count.set_text, count)
            _sheet(page, draft, pager, helper)
            if helper:
                hint = text("Draw the first one in the Vector Helper, and press Add item.", "empty")
                page.bind(hint, lambda: {"hidden": len(draft.source) > 0})
            page.section(
                lambda: (draft.faults, len(cells_of(draft.source).columns())), lambda: _remarks(draft)
            )

    page.section(shape, build, "item-editor")


def _sheet(page: Page, draft: Draft, pager: Pager, helper: VectorHelper | None) -> None:
    def props() -> dict[str, Any]:
        shown = sheet_props(draft.source, pager.shown)
        for row in shown["rows"]:
            if (typed := draft.typed.get(row["id"])) is not None:
                row["faults"] = [at for at, cell in enumerate(row["cells"]) if cell != typed[at]]
                row["cells"] = typed[:MOST_SHOWN]
        if helper is None:
            shown["rows"].append(
                {"id": -1, "name": "new", "cells": draft.new_cells()[:MOST_SHOWN], "fresh": True}
            )
        return shown

    def add() -> None:
        draft.add_row()
        pager.turn_to(pager.pages)

    sheet = Sheet("Items", editable=True, selectable=helper is not None, renamable=draft.preview is not None)
    page.watch(
        lambda: (draft.source, pager.shown, draft.typed, draft.new_row),
        lambda _: sheet.props.update(props()),
        sheet,
    )
    page.on(sheet, "edit", draft.type_in)
    page.on(sheet, "rename", draft.rename_column)
    page.on(sheet, "add", add)
    page.on(sheet, "remove", draft.remove_row)
    if helper:
        page.bind(sheet, lambda: {"selected": draft.selected})
        page.on(sheet, "choose", helper.select)


def _remarks(draft: Draft) -> None:
    for fault in draft.faults.values():
        text(fault, "note bad", role="alert")
    if len(cells_of(draft.source).columns()) > MOST_SHOWN:
        text(f"These are the first {MOST_SHOWN} columns. Export the data to edit the others.", "soft small")
