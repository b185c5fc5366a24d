"""Stored datasets. Anyone may use a public one; only its owner may change it, or see a private one."""

import time
from collections.abc import Sized
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from glassnet.data.bundled import BUNDLED
from glassnet.data.dataset import Source
from glassnet.data.items import ItemSet
from glassnet.data.tables import Table
from glassnet.service.blobs import Blobs, collect_blobs, renamed
from glassnet.service.config import Quotas
from glassnet.service.identity import active_owner, identify
from glassnet.service.limits import check_item_count, make_room, recount
from glassnet.service.names import clean_name, free_name, is_id, matches, name_key, new_id
from glassnet.service.refusals import Conflict, NotAllowed, NotFound
from glassnet.storage.database import Database
from glassnet.storage.models import DatasetRow, OwnerRow


@dataclass(frozen=True)
class DatasetEntry:
    """A line in a listing."""

    id: str
    name: str
    version: int
    changed: float  # seconds since 1970
    size: int  # bytes
    summary: dict[str, Any]  # see `_summarise`
    hash: str  # the source's
    public: bool
    mine: bool
    author: str | None


class Datasets:
    def __init__(self, database: Database, blobs: Blobs, quotas: Quotas) -> None:
        self._database, self._blobs, self._quotas = database, blobs, quotas

    def save(
        self,
        token: str,
        id: str | None,
        source: Source,
        version: int | None = None,
        *,
        name: str | None = None,
        public: bool | None = None,
    ) -> tuple[str, int]:
        """Store a new dataset, or replace the `version` that was opened. Returns the id and new version.

        The name defaults to the source's own. Unless `public` says otherwise, a new dataset is private
        and an existing one stays as it is.
        """
        name = clean_name(source.about.name if name is None else name)
        source = renamed(source, name) if source.bundled else source
        packed, source_hash, summary = self._blobs.pack(source), source.hash, _summarise(source)
        with self._database.writing() as session:
            owner = active_owner(session, token)
            row = self._new_row(session, owner) if id is None else _owned(session, owner, id)
            if id is not None and row.version != version:
                raise Conflict(
                    f"{row.name!r} was changed in another tab since you opened it. "
                    "Save yours under a new name, or open the newer one."
                )
            blob_hash = self._blobs.store(session, packed)
            _label(session, owner, row, name, public)
            row.blob_hash, row.source_hash, row.summary = blob_hash, source_hash, summary
            row.version, row.changed = row.version + 1, time.time()
            session.add(row)
            make_room(session, self._quotas, owner, row.id)
            collect_blobs(session)
        return row.id, row.version

    def list(self, token: str, search: str = "") -> list[DatasetEntry]:
        """One's own datasets and all public ones, newest first. The search looks at names and authors."""
        with self._database.reading() as session:
            viewer = identify(session, token).owner
            rows = session.scalars(
                select(DatasetRow).where(_visible(viewer)).order_by(DatasetRow.changed.desc())
            )
            return [
                _entry(row, viewer) for row in rows if matches(search, f"{row.name} {row.owner.name or ''}")
            ]

    def entry(self, token: str, id: str) -> DatasetEntry:
        """An editor asks for this before `open`, so that the version is never newer than the content."""
        with self._database.reading() as session:
            viewer = identify(session, token).owner
            return _entry(_usable(session, viewer, id), viewer)

    def open(self, token: str, id: str) -> Source:
        with self._database.reading() as session:
            row = _usable(session, identify(session, token).owner, id)
            return self._blobs.open(session, row.blob_hash, row.name)

    def rename(self, token: str, id: str, name: str) -> int:
        """Returns the new version."""
        return self._relabel(token, id, name=clean_name(name))

    def set_public(self, token: str, id: str, public: bool) -> int:
        """Returns the new version."""
        return self._relabel(token, id, public=public)

    def copy(self, token: str, id: str) -> str:
        """A private copy of one's own or a public dataset, under a free name. Returns its id."""
        with self._database.writing() as session:
            owner = active_owner(session, token)
            original = _usable(session, owner.id, id)
            row = self._new_row(session, owner)
            taken = set(session.scalars(select(DatasetRow.name_key).where(_visible(owner.id))))
            _label(session, owner, row, free_name(original.name, taken), public=False)
            row.blob_hash, row.source_hash = original.blob_hash, original.source_hash
            row.summary, row.version, row.changed = original.summary, 1, time.time()
            session.add(row)
            make_room(session, self._quotas, owner, row.id)
            collect_blobs(session)
        return row.id

    def delete(self, token: str, id: str) -> None:
        """Experiments and links that use the dataset keep its content."""
        with self._database.writing() as session:
            remove_dataset(session, _owned(session, active_owner(session, token), id))

    def _relabel(self, token: str, id: str, name: str | None = None, public: bool | None = None) -> int:
        with self._database.writing() as session:
            owner = active_owner(session, token)
            row = _owned(session, owner, id)
            _label(session, owner, row, name or row.name, public)
            row.version += 1
        return row.version

    def _new_row(self, session: Session, owner: OwnerRow) -> DatasetRow:
        check_item_count(session, self._quotas, owner)
        return DatasetRow(id=new_id(), owner_id=owner.id, version=0)


def remove_dataset(session: Session, row: DatasetRow) -> None:
    session.delete(row)
    recount(session, row.owner)
    collect_blobs(session)


def _visible(viewer: str) -> ColumnElement[bool]:
    return or_(DatasetRow.owner_id == viewer, DatasetRow.public_key.is_not(None))


def _usable(session: Session, viewer: str, id: str) -> DatasetRow:
    row = (
        session.scalar(select(DatasetRow).where(DatasetRow.id == id, _visible(viewer))) if is_id(id) else None
    )
    if row is None:
        raise NotFound("There is no such dataset. It may have been deleted, or you may need to log in.")
    return row


def _owned(session: Session, owner: OwnerRow, id: str) -> DatasetRow:
    row = _usable(session, owner.id, id)
    if row.owner_id != owner.id:
        raise NotAllowed(f"Only {row.owner.name} can change {row.name!r}. Make your own copy to change it.")
    return row


def _label(session: Session, owner: OwnerRow, row: DatasetRow, name: str, public: bool | None) -> None:
    """Set the name, and the visibility unless that is None. A name clashes only with datasets that the owner sees."""
    key = name_key(name)
    if public is None:
        public = row.public_key is not None
    if key in BUNDLED:
        raise Conflict(f"{name!r} is the name of a bundled dataset. Choose another name.")
    if public and owner.name is None:
        raise NotAllowed("Only someone with an account can make a dataset public. Log in first.")
    rivals = _visible(owner.id) if public else DatasetRow.owner_id == owner.id
    if rival := session.scalar(
        select(DatasetRow).where(rivals, DatasetRow.name_key == key, DatasetRow.id != row.id)
    ):
        holder = "You already have a" if rival.owner_id == owner.id else "There is already a public"
        raise Conflict(f"{holder} dataset named {rival.name!r}. Choose another name.")
    row.name, row.name_key, row.public_key = name, key, key if public else None


def _summarise(source: Source) -> dict[str, Any]:
    """What a listing shows without unpacking the source. A table's shape depends on how it is read."""
    summary: dict[str, Any] = {
        "kind": "table",
        "items": len(source) if isinstance(source, Sized) else None,
        "description": source.about.description[:200],
        "validation_only": source.about.validation_only,
    }
    if isinstance(source, ItemSet):
        layout = source.layout
        summary.update(
            kind=layout.kind, task=layout.task, inputs=len(layout.fields), outputs=len(layout.targets)
        )
    elif isinstance(source, Table):
        summary.update(columns=[name[:100] for name in source.header[:100]])
    return summary


def _entry(row: DatasetRow, viewer: str) -> DatasetEntry:
    return DatasetEntry(
        id=row.id,
        name=row.name,
        version=row.version,
        changed=row.changed,
        size=row.blob.size,
        summary=row.summary,
        hash=row.source_hash,
        public=row.public_key is not None,
        mine=row.owner_id == viewer,
        author=row.owner.name,
    )
