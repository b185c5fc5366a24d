"""The editor's changes among the owner's drafts, so that a reload, a restart or a lost connection loses none."""

from contextlib import suppress
from dataclasses import replace

from glassnet.data.editing import Editable
from glassnet.errors import InputError
from glassnet.records import Record
from glassnet.service.names import new_id
from glassnet.service.refusals import NotFound
from glassnet.service.works import Entry, Snapshot
from glassnet.web.data.draft import Draft
from glassnet.web.page import Page


class _Rest(Record):
    """All of a draft that is kept beside its source."""

    opened: tuple[str, int] | None  # the stored dataset's id and version
    public: bool
    typed: dict[int, list[str]]
    faults: dict[int, str]
    new_row: dict[int, str]


def is_dataset_draft(entry: Entry) -> bool:
    """The others are the Lab's."""
    return "items" in entry.summary


def dataset_drafts(page: Page) -> list[Entry]:
    return [entry for entry in page.services.drafts.list(page.token) if is_dataset_draft(entry)]


class Keeper:
    """Call its methods off the event loop. Nothing is kept until the first change."""

    def __init__(self, page: Page, draft: Draft, entry: Entry | None = None) -> None:
        self._page, self._draft, self._drafts = page, draft, page.services.drafts
        self.id = entry.id if entry else None
        self._version = entry.version if entry else None
        self._kept, self._done = self.state(), False

    def state(self) -> object:
        """All that editing changes."""
        draft = self._draft
        return draft.source, draft.public, draft.typed, draft.new_row

    @property
    def is_current(self) -> bool:
        """Whether a kept draft holds all the changes."""
        return self.id is not None and self.state() == self._kept

    def _snapshot(self) -> Snapshot:
        draft, stored = self._draft, self._draft.stored
        rest = _Rest(
            opened=(stored.id, stored.version) if stored else None,
            public=draft.public,
            typed=draft.typed,
            faults=draft.faults,
            new_row=draft.new_row,
        )
        return Snapshot(
            draft.name, rest.model_dump_json().encode(), [draft.source], {"items": len(draft.source)}
        )

    def keep(self) -> str:
        """Returns why the changes could not be kept, or nothing."""
        state = self.state()
        if self._done or state == self._kept:
            return ""
        if self._draft.is_large:
            return "This dataset is too large to keep a draft of, so save before you leave."
        try:
            id = self.id if self.id and self._is_ours() else new_id()
            self._version = self._drafts.save(self._page.token, id, self._snapshot())
        except InputError as refusal:
            return f"No draft of these changes is kept. {refusal}"
        self.id, self._kept = id, state
        return ""

    def drop(self) -> None:
        """Once the changes are saved or given up. A draft that cannot be deleted now stays in the Library."""
        self._done = True
        with suppress(InputError):
            if self.id and self._is_ours():
                self._drafts.delete(self._page.token, self.id)

    def _is_ours(self) -> bool:
        """False once another tab has gone on with the draft."""
        return any((kept.id, kept.version) == (self.id, self._version) for kept in dataset_drafts(self._page))


def kept_draft(page: Page, id: str) -> tuple[Draft, Entry] | None:
    """None if it has been saved or given up since, or is somebody else's."""
    try:
        snapshot, entry = page.services.drafts.open(page.token, id)
    except NotFound:
        return None
    if not is_dataset_draft(entry):
        return None
    rest, (source,), stored = _Rest.model_validate_json(snapshot.file), snapshot.sources, None
    assert isinstance(source, Editable)
    if rest.opened:
        with suppress(NotFound):  # it has been deleted, so this becomes a new one
            stored = replace(page.services.datasets.entry(page.token, rest.opened[0]), version=rest.opened[1])
    draft = Draft(source, stored, typed=rest.typed, faults=rest.faults, new_row=rest.new_row)
    draft.public, draft.unsaved = rest.public, True
    return draft, entry
