"""The editor, which is also the preview of an import."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from glassnet.data.options import DataOptions
from glassnet.data.tables import Preview, Table
from glassnet.data.tables.encodings import ENCODINGS
from glassnet.service.works import Entry
from glassnet.web.components.control import Control, choice, entry, switch
from glassnet.web.components.form import confirm
from glassnet.web.components.typing import Leaving, Typing
from glassnet.web.data.attributes import Attributes
from glassnet.web.data.draft import Draft
from glassnet.web.data.item_editor import item_editor
from glassnet.web.data.json_view import json_text, json_view
from glassnet.web.data.keeping import Keeper
from glassnet.web.data.table_choices import table_choices
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, notes_list, text

VISIBILITY = {False: "Private: only you", True: "Public: everyone may use it"}


def visibility_choice(get: Callable[[], bool], put: Callable[[bool], None]) -> Control:
    help = "Everyone on this server can see and copy a public dataset, with all its columns. Only you can change it."
    return choice("Who sees it", VISIBILITY, get, put, help=help)


class Editor:
    def __init__(self, page: Page, draft: Draft, kept: Entry | None = None) -> None:
        self.page, self.draft, self.keeper = page, draft, Keeper(page, draft, kept)
        self.json: str | None = None  # the first text of the JSON view, while that is open
        self.field: Typing | None = None
        self.refusal = self.destination = ""
        self.saving = False

    def build(self) -> None:
        page, draft = self.page, self.draft
        page.has_unsaved = self._has_unkept
        page.bind(Leaving(), lambda: {"unsaved": draft.unsaved, "destination": self.destination})
        with box("stack save-bar") as bar:
            page.watch(lambda: draft.source, lambda _: setattr(self, "refusal", ""), bar)
            with box("line"):
                text("Edit a dataset" if draft.stored else "New dataset", "grow", "h1")
                self._buttons()
            page.section(
                lambda: self.refusal, lambda: self.refusal and text(self.refusal, "note bad", role="alert")
            )
            self._keep_changes()
        with box("card stack"):
            self._about()
        with box("card stack"):
            if isinstance(draft.source, Table):
                self._table()
            else:
                notes_list(draft.source.notes)
                self._views()
                page.section(lambda: self.json is None, self._items, "stack roomy")

    def _keep_changes(self) -> None:
        """Once a draft is kept, the page's address leads back to it."""

        def point_at(id: str | None) -> None:
            if id:
                with self.page.client:
                    ui.navigate.history.replace(f"/data?draft={id}")

        warning = text("", "note warn", role="status")
        self.page.derive(self.keeper.state, self.keeper.keep, warning.set_text, warning)
        self.page.watch(lambda: self.keeper.id, point_at, warning)

    def _buttons(self) -> None:
        draft = self.draft
        undo = button("Undo", self.page.doing(draft.undo), "quiet", icon="undo", bare=True)
        self.page.bind(
            undo,
            lambda: {"hidden": self.json is not None, "aria-disabled": not (draft.earlier or draft.faults)},
        )
        button("Cancel", self._cancel, "quiet")
        if draft.stored:
            help = "Keep the stored dataset as it is, and save this under the name below."
            button("Save as new", partial(self._save, as_copy=True), help=help)
        button("Save", self._save, icon="save", help="Store it, and go back to its page.")
        help = "Store it, and open it in the Lab with a network that suits it."
        train = button("Save and train", partial(self._save, train=True), "primary", icon="play", help=help)
        self.page.bind(train, lambda: {"hidden": draft.source.about.validation_only})

    def _about(self) -> None:
        draft = self.draft
        with box("about-fields"):
            entry("Name", lambda: draft.name, draft.rename, help="No two of your datasets can share a name.")
            if self.page.user:
                visibility_choice(lambda: draft.public, partial(setattr, draft, "public"))
            else:
                text("Private to this browser. With an account you can make it public.", "soft small")
            with box("contents") as in_json:
                entry(
                    "Description",
                    lambda: draft.source.about.description,
                    lambda typed: draft.describe(description=typed),
                    help="What the data is, and where it comes from.",
                )
                switch(
                    "Validation only",
                    lambda: draft.source.about.validation_only,
                    lambda on: draft.describe(validation_only=on),
                    help="It can be attached to data of the same shape to check a network, but never trained on.",
                )
        self.page.bind(in_json, lambda: {"hidden": self.json is not None})

    # A table

    def _table(self) -> None:
        draft = self.draft

        def current() -> tuple[Preview, DataOptions]:
            assert draft.preview is not None
            return draft.preview, draft.source.default_options

        if draft.file:
            with box("pairs table-choices"):
                (self._sheet if draft.table.origin.sheets else self._encoding)()
        table_choices(self.page, current, draft.choose)
        item_editor(self.page, draft)

    def _sheet(self) -> None:
        origin = self.draft.table.origin
        choice(
            "Sheet",
            {name: name for name in origin.sheets},
            lambda: self.draft.table.origin.sheet or "",
            lambda sheet: self.draft.read_again(sheet=sheet),
            help="Choosing another sheet starts the preview anew.",
        )

    def _encoding(self) -> None:
        choice(
            "Encoding",
            ENCODINGS,
            lambda: self.draft.table.origin.encoding or "",
            lambda encoding: self.draft.read_again(encoding=encoding),
            help="If letters look wrong, choose the file's alphabet. That starts the preview anew.",
        )

    # A list of items

    def _views(self) -> None:
        with box("line", role="group", aria_label="Edit as"):
            table = button(
                "Table", partial(self._show_json, False), "quiet", help="Edit with fields and rows."
            )
            json = button("JSON", partial(self._show_json, True), "quiet", help="Edit the text of the file.")
        self.page.bind(table, lambda: {"aria-pressed": self.json is None})
        self.page.bind(json, lambda: {"aria-pressed": self.json is not None})

    def _items(self) -> None:
        self.field = None if self.json is None else json_view(self.page, self.draft, self.json)
        if self.field is None:
            Attributes(self.page, self.draft).build()
            item_editor(self.page, self.draft)

    async def _show_json(self, wanted: bool) -> None:
        if wanted != (self.json is not None) and await self._settled():
            await self.page.do(lambda: setattr(self, "json", json_text(self.draft.items) if wanted else None))

    # Leaving

    def _has_unkept(self) -> bool:
        """Whether there is anything that a reload would not bring back."""
        draft = self.draft
        return draft.drawing_waits or self.json is not None or (draft.unsaved and not self.keeper.is_current)

    def _leave_for(self, address: str) -> None:
        self.keeper.drop()
        self.destination = address

    async def _cancel(self) -> None:
        draft = self.draft
        leave = partial(self._leave_for, f"/data?view={draft.stored.id}" if draft.stored else "/data")
        if self.keeper.id or draft.earlier or draft.drawing_waits or self.json is not None:
            confirm("Discard your changes?", "What you have not saved is lost.", "Discard", leave)
        else:
            await self.page.do(leave)

    async def _settled(self) -> bool:
        """Whether all that was typed is valid and in the draft. If not, the bar says why."""
        self.refusal = await self.page.attempt(self.draft.check_all)
        if self.field is not None and not await self.field.submit():
            self.refusal = "The JSON has an error, which is shown below it. Your text is kept."
        for control in self.page.client.elements.values():
            if isinstance(control, Control) and control.props["kind"] not in ("select", "checkbox"):
                self.refusal = self.refusal or control.props["error"]
        self.page.refresh()
        return not self.refusal

    async def _save(self, as_copy: bool = False, train: bool = False) -> None:
        def save() -> None:
            source = self.draft.source
            if train:
                source.dataset(source.default_options)  # refuses what the Lab could not open
            id = self.draft.save(self.page.services.datasets, self.page.token, as_copy)
            self._leave_for(f"/?dataset={id}" if train else f"/data?view={id}")

        if self.saving or self.destination:
            return
        self.saving = True
        try:
            if await self._settled():
                self.refusal = await self.page.attempt(save)
        finally:
            self.saving = False
            self.page.refresh()
