"""What experiments, drafts and links have in common: each stores a snapshot for an owner."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from glassnet.data.dataset import Source
from glassnet.service.blobs import Blobs, Packed, collect_blobs
from glassnet.service.config import Quotas
from glassnet.service.identity import active_owner, identify
from glassnet.service.limits import check_item_count, make_room, recount
from glassnet.service.names import clean_name, is_id, matches, new_id, usable_name
from glassnet.service.refusals import NotFound
from glassnet.storage.database import Database
from glassnet.storage.models import OwnerRow, UseRow, WorkRow


@dataclass(frozen=True)
class Snapshot:
    """An experiment at one moment."""

    name: str
    file: bytes = field(repr=False)  # the experiment file without its data
    sources: Sequence[Source] = ()  # the data. Pass the same objects again and nothing is packed again
    summary: dict[str, Any] = field(default_factory=dict)  # a little JSON for listings


@dataclass(frozen=True)
class Entry:
    """A line in a listing."""

    id: str
    name: str
    version: int
    changed: float  # seconds since 1970
    size: int  # bytes, without the data
    summary: dict[str, Any]


class Works:
    """The works of one kind."""

    kind: ClassVar[str]

    def __init__(self, database: Database, blobs: Blobs, quotas: Quotas) -> None:
        self._database, self._blobs, self._quotas = database, blobs, quotas

    def list(self, token: str, search: str = "") -> Sequence[Entry]:
        """One's own, newest first. The search looks at names and at the text in summaries."""
        with self._database.reading() as session:
            rows = session.scalars(self._newest_first(identify(session, token).owner))
            return [_entry_of(row) for row in rows if matches(search, _text_of(row))]

    def rename(self, token: str, id: str, name: str) -> int:
        """Returns the new version."""
        with self._database.writing() as session:
            row = self._owned(session, identify(session, token).owner, id)
            row.name, row.version = clean_name(name), row.version + 1
        return row.version

    def delete(self, token: str, id: str) -> None:
        with self._database.writing() as session:
            owner = active_owner(session, token)
            session.delete(self._owned(session, owner.id, id))
            recount(session, owner)
            collect_blobs(session)

    def _newest_first(self, owner_id: str) -> Select[WorkRow]:
        mine = select(WorkRow).where(WorkRow.owner_id == owner_id, WorkRow.kind == self.kind)
        return mine.order_by(WorkRow.changed.desc())

    def _owned(self, session: Session, owner_id: str, id: str) -> WorkRow:
        known_by = WorkRow.tab if self.kind == "draft" else WorkRow.id
        row = session.scalar(self._newest_first(owner_id).where(known_by == id)) if is_id(id) else None
        if row is None:
            raise NotFound(
                f"You have no such {self.kind}. It may have been deleted, or you may need to log in."
            )
        return row

    def _new_row(self, session: Session, owner: OwnerRow) -> WorkRow:
        check_item_count(session, self._quotas, owner)
        return WorkRow(id=new_id(), owner_id=owner.id, kind=self.kind, version=0)

    def _pack(self, snapshot: Snapshot) -> Sequence[Packed]:
        return [self._blobs.pack(source) for source in snapshot.sources]

    def _write(
        self,
        session: Session,
        owner: OwnerRow,
        row: WorkRow,
        snapshot: Snapshot,
        packed: Sequence[Packed],
    ) -> None:
        uses = [(usable_name(data.source.about.name), self._blobs.store(session, data)) for data in packed]
        if uses != [(use.name, use.blob_hash) for use in row.uses]:
            row.uses = [UseRow(position=i, name=name, blob_hash=hash) for i, (name, hash) in enumerate(uses)]
        row.name, row.summary = clean_name(snapshot.name), snapshot.summary
        row.file, row.size = snapshot.file, len(snapshot.file)
        row.version, row.changed = row.version + 1, time.time()
        session.add(row)
        make_room(session, self._quotas, owner, row.id)
        collect_blobs(session)

    def _read(self, session: Session, row: WorkRow) -> tuple[Snapshot, Entry]:
        sources = [self._blobs.open(session, use.blob_hash, use.name) for use in row.uses]
        return Snapshot(row.name, row.file, sources, row.summary), _entry_of(row)


class PrivateWorks(Works):
    """Works that only their owner can open."""

    def open(self, token: str, id: str) -> tuple[Snapshot, Entry]:
        with self._database.reading() as session:
            return self._read(session, self._owned(session, identify(session, token).owner, id))


def _entry_of(row: WorkRow) -> Entry:
    return Entry(row.tab or row.id, row.name, row.version, row.changed, row.size, row.summary)


def _text_of(row: WorkRow) -> str:
    return " ".join([row.name, *(value for value in row.summary.values() if isinstance(value, str))])
