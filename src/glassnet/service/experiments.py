"""Experiments that were saved by name, and the drafts that Lab tabs save as they go."""

from dataclasses import replace

from glassnet.errors import InputError
from glassnet.service.identity import active_owner, identify
from glassnet.service.names import free_name, is_id, name_key, new_id, usable_name
from glassnet.service.refusals import Conflict
from glassnet.service.works import Entry, Snapshot, Works
from glassnet.storage.models import WorkRow


class PrivateWorks(Works):
    """Works that only their owner can open."""

    def open(self, token: str, id: str) -> tuple[Snapshot, Entry]:
        with self._database.reading() as session:
            return self._read(session, self._owned(session, identify(session, token).owner, id))


class Experiments(PrivateWorks):
    kind = "experiment"

    def save(
        self, token: str, id: str | None, snapshot: Snapshot, version: int | None = None
    ) -> tuple[str, int]:
        """Store a new one, or replace the `version` that was opened. Returns the id and new version."""
        packed = self._pack(snapshot)
        with self._database.writing() as session:
            owner = active_owner(session, token)
            row = self._new_row(session, owner) if id is None else self._owned(session, owner.id, id)
            if id is not None and row.version != version:
                raise Conflict(
                    f"{row.name!r} was changed in another tab since you opened it. "
                    "Save yours as a copy, or open the newer one."
                )
            self._write(session, owner, row, snapshot, packed)
        return row.id, row.version

    def copy(self, token: str, id: str) -> str:
        """A copy under a free name. Returns its id."""
        snapshot, _ = self.open(token, id)
        name = free_name(snapshot.name, {name_key(entry.name) for entry in self.list(token)})
        return self.save(token, None, replace(snapshot, name=name))[0]


class Drafts(PrivateWorks):
    """One for each tab. Its id is the tab's, and means nothing to another owner."""

    kind = "draft"

    def save(self, token: str, tab: str, snapshot: Snapshot) -> None:
        """Replace the tab's draft. The owner's oldest drafts make way for it."""
        if not is_id(tab):
            raise InputError(f"The tab id is {tab[:70]!r}. Expected 1 to 64 letters, digits, - or _.")
        snapshot = replace(snapshot, name=usable_name(snapshot.name))
        packed = self._pack(snapshot)
        with self._database.writing() as session:
            owner = active_owner(session, token)
            drafts = self._newest_first(owner.id)
            row = session.scalar(drafts.where(WorkRow.tab == tab))
            if row is None:
                for old in session.scalars(drafts.offset(self._quotas.drafts - 1)).all():
                    session.delete(old)
                row = WorkRow(id=new_id(), owner_id=owner.id, kind=self.kind, tab=tab, version=0)
            self._write(session, owner, row, snapshot, packed)
