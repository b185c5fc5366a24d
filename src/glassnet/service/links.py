"""Shared links: a fixed snapshot that anyone who has its id can open. Deleting one revokes it."""

from collections.abc import Collection, Sequence

from sqlalchemy import select

from glassnet.data.dataset import Source
from glassnet.service.identity import active_owner, identify
from glassnet.service.names import is_id
from glassnet.service.refusals import NotFound
from glassnet.service.works import Entry, Snapshot, Works
from glassnet.storage.models import DatasetRow, WorkRow


class Links(Works):
    kind = "link"

    def create(self, token: str, snapshot: Snapshot) -> str:
        """Returns the link's id."""
        packed = self._pack(snapshot)
        with self._database.writing() as session:
            owner = active_owner(session, token)
            row = self._new_row(session, owner)
            self._write(session, owner, row, snapshot, packed)
        return row.id

    def open(self, id: str) -> tuple[Snapshot, Entry]:
        with self._database.reading() as session:
            row = session.get(WorkRow, id) if is_id(id) else None
            if row is None or row.kind != self.kind:
                raise NotFound("This link is incomplete or has been revoked. Ask its author for a new one.")
            return self._read(session, row)

    def revoked_among(self, ids: Collection[str]) -> set[str]:
        with self._database.reading() as session:
            return set(ids) - set(session.scalars(select(WorkRow.id).where(WorkRow.id.in_(ids))))

    def private_sources(self, token: str, sources: Sequence[Source]) -> Sequence[Source]:
        """The sources that a link would disclose: those that are neither bundled nor public."""
        with self._database.reading() as session:
            identify(session, token)
            public = set(
                session.scalars(select(DatasetRow.source_hash).where(DatasetRow.public_key.is_not(None)))
            )
        return [source for source in sources if not source.bundled and source.hash not in public]
