"""The drafts that Lab tabs and the dataset editor save as they go."""

import time
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from glassnet.errors import InputError
from glassnet.service.blobs import Packed
from glassnet.service.identity import active_owner, identify
from glassnet.service.limits import drafts_by_worth, saved_marks
from glassnet.service.names import is_id, new_id, usable_name
from glassnet.service.refusals import Conflict
from glassnet.service.works import Entry, PrivateWorks, Snapshot
from glassnet.storage.models import UseRow, WorkRow

UNCOUNTED_BYTES = 32_000  # that a draft may grow or shrink by between recounts
RECOUNT_EVERY = 100  # autosaves
_DRAFT_AND_DATA = (
    select(WorkRow.id, WorkRow.size, WorkRow.version, UseRow.name, UseRow.blob_hash)
    .join(UseRow)
    .where(WorkRow.owner_id == bindparam("owner"), WorkRow.tab == bindparam("tab"))
    .order_by(UseRow.position)
)
_OVERWRITE = update(WorkRow).where(WorkRow.id == bindparam("draft"))


class Drafts(PrivateWorks):
    """One for each tab. Its id is the tab's, and means nothing to another owner."""

    kind = "draft"

    def save(self, token: str, tab: str, snapshot: Snapshot, version: int | None = None) -> int:
        """Replace the tab's draft, or only that `version` of it. Returns the new version."""
        if not is_id(tab):
            raise InputError(f"The tab id is {tab[:70]!r}. Expected 1 to 64 letters, digits, - or _.")
        snapshot = replace(snapshot, name=usable_name(snapshot.name))
        packed = self._pack(snapshot)
        with self._database.writing() as session:
            owner_id = identify(session, token).owner
            if version and self._overwrite(session, owner_id, tab, version, snapshot, packed):
                return version + 1
            owner = active_owner(session, token)
            row = session.scalar(self._newest_first(owner.id).where(WorkRow.tab == tab))
            if row is None:
                for spare in drafts_by_worth(session, owner.id)[self._quotas.drafts - 1 :]:
                    session.delete(spare)
                row = WorkRow(id=new_id(), owner_id=owner.id, kind=self.kind, tab=tab, version=0)
            elif version not in (None, row.version):
                raise Conflict("This tab's work has gone on elsewhere. Reload the page to get it.")
            self._write(session, owner, row, snapshot, packed)
        return row.version

    def unsaved(self, token: str, search: str = "") -> Sequence[Entry]:
        """Like `list`, without those that a saved experiment holds too."""
        with self._database.reading() as session:
            saved = saved_marks(session, identify(session, token).owner)
        return [entry for entry in self.list(token, search) if entry.summary.get("mark") not in saved]

    def _overwrite(
        self,
        session: Session,
        owner_id: str,
        tab: str,
        version: int,
        snapshot: Snapshot,
        packed: Sequence[Packed],
    ) -> bool:
        """The usual autosave, with the same data and about the same size, needs no recount of the quotas."""
        rows = session.connection().execute(_DRAFT_AND_DATA, {"owner": owner_id, "tab": tab}).all()
        uses = [(data.source.about.name, data.hash) for data in packed]
        if not rows or uses != [(row.name, row.blob_hash) for row in rows]:
            return False
        id, size, stored_version = rows[0][:3]
        if (
            stored_version != version
            or abs(len(snapshot.file) - size) > UNCOUNTED_BYTES
            or version % RECOUNT_EVERY == 0
        ):
            return False
        content = {"name": snapshot.name, "summary": snapshot.summary, "file": snapshot.file}
        session.connection().execute(
            _OVERWRITE, {"draft": id, "version": version + 1, "changed": time.time(), **content}
        )
        return True
