"""Sources in the database: packed once, stored once and in memory once.

A blob is reached only through a dataset or a work that the caller may open, never by its hash.
"""

import hashlib
import threading
from collections import OrderedDict
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary, WeakValueDictionary

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from glassnet.data.dataset import Source
from glassnet.storage.models import BlobRow, DatasetRow, UseRow

KEPT_BYTES = 32_000_000  # packed size of the recent sources that stay in memory while nobody uses them


@dataclass(frozen=True)
class Packed:
    source: Source
    hash: str
    content: bytes | None  # None if it has been stored before


class Blobs:
    def __init__(self) -> None:
        self._hashes: WeakKeyDictionary[Source, str] = WeakKeyDictionary()
        self._sources: WeakValueDictionary[str, Source] = WeakValueDictionary()
        self._origins: WeakKeyDictionary[Source, Source] = WeakKeyDictionary()  # keeps `_sources` filled
        self._recent: OrderedDict[str, tuple[Source, int]] = OrderedDict()
        self._unpacking = threading.Lock()  # a class that opens one dataset together unpacks it once

    def pack(self, source: Source) -> Packed:
        """The slow half of storing. Call it before taking the write lock."""
        from glassnet.data.packing import pack

        if known := self._hashes.get(source):
            return Packed(source, known, None)
        content = pack(source)
        self._hashes[source] = hashlib.sha256(content).hexdigest()
        return Packed(source, self._hashes[source], content)

    def store(self, session: Session, packed: Packed) -> str:
        """Make sure that the blob exists, and return its hash."""
        if session.scalar(select(exists().where(BlobRow.hash == packed.hash))):
            return packed.hash
        if packed.content is None:  # collected since, or its first save was refused
            self._hashes.pop(packed.source, None)
            return self.store(session, self.pack(packed.source))
        session.add(BlobRow(hash=packed.hash, size=len(packed.content), content=packed.content))
        session.flush()
        return packed.hash

    def open(self, session: Session, blob_hash: str, name: str) -> Source:
        """The source under the name that its dataset or work gives it."""
        source = self._sources.get(blob_hash) or self._unpack(session, blob_hash)
        if source.about.name == name:
            return source
        named = renamed(source, name)
        self._hashes[named], self._origins[named] = blob_hash, source
        return named

    def _unpack(self, session: Session, blob_hash: str) -> Source:
        from glassnet.data.packing import unpack

        with self._unpacking:
            if source := self._sources.get(blob_hash):
                return source
            content = session.scalars(select(BlobRow.content).where(BlobRow.hash == blob_hash)).one()
            source = unpack(content)
            self._sources[blob_hash], self._hashes[source] = source, blob_hash
            self._recent[blob_hash] = (source, len(content))
            while sum(size for _, size in self._recent.values()) > KEPT_BYTES:
                self._recent.popitem(last=False)
            return source


def renamed(source: Source, name: str) -> Source:
    """One's own copy under another name. It shares the items with the original."""
    return replace(source, about=source.about.but(name=name), bundled=False)  # type: ignore[type-var]


def collect_blobs(session: Session) -> None:
    """Delete the blobs that nothing refers to."""
    session.flush()
    unused = (
        ~exists().where(DatasetRow.blob_hash == BlobRow.hash),
        ~exists().where(UseRow.blob_hash == BlobRow.hash),
    )
    session.execute(delete(BlobRow).where(*unused), execution_options={"synchronize_session": False})
