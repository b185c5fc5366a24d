"""Sources in the database: packed once, stored once and in memory once.

A blob is reached only through a dataset or a work that the caller may open, never by its hash.
"""

import copy
import hashlib
import threading
from dataclasses import dataclass
from weakref import WeakKeyDictionary, WeakValueDictionary

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from glassnet.data.dataset import Source
from glassnet.data.generated import Generated
from glassnet.data.packing import pack
from glassnet.service.reading import read_stored
from glassnet.storage.models import BlobRow, DatasetRow, UseRow

DELETE_UNUSED = delete(BlobRow).where(
    ~exists().where(DatasetRow.blob_hash == BlobRow.hash), ~exists().where(UseRow.blob_hash == BlobRow.hash)
)


@dataclass(frozen=True)
class Packed:
    source: Source
    hash: str
    content: bytes | None  # None if it has been packed before, and so is most likely stored


class Blobs:
    """Remembers which source is which blob, for as long as anybody uses the source."""

    def __init__(self) -> None:
        self._hashes: WeakKeyDictionary[Source, str] = WeakKeyDictionary()
        self._sources: WeakValueDictionary[str, Source] = WeakValueDictionary()
        self._originals: WeakKeyDictionary[Source, Source] = WeakKeyDictionary()  # of renamed sources
        self._unpacking: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()

    def pack(self, source: Source) -> Packed:
        """The slow half of storing. Call it before taking the write lock."""
        if known := self._hashes.get(source):
            return Packed(source, known, None)
        content = pack(source)
        blob_hash = hashlib.sha256(content).hexdigest()
        self._hashes[source] = blob_hash
        self._sources.setdefault(blob_hash, source)
        return Packed(source, blob_hash, content)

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
        with self._lock:
            turn = self._unpacking.setdefault(blob_hash, threading.Semaphore())
        with turn:  # a class that opens one dataset together unpacks it once, and holds up no other
            source = self._sources.get(blob_hash)
            if source is None:
                source = read_stored(session.get_one(BlobRow, blob_hash).content)
                self._sources[blob_hash], self._hashes[source] = source, blob_hash
        if source.about.name == name:
            return source
        named = renamed(source, name)
        self._hashes[named], self._originals[named] = blob_hash, source
        return named


def renamed(source: Source, name: str) -> Source:
    """One's own copy under another name. It shares the items with the original."""
    named = copy.copy(source.freeze(source.default_options) if isinstance(source, Generated) else source)
    vars(named).update(about=named.about.but(name=name), bundled=False)
    if source.bundled:
        vars(named).pop("hash", None)  # remembered from the bundled set, which is hashed in another way
    return named


def collect_blobs(session: Session) -> None:
    """Delete the blobs that nothing refers to."""
    session.flush()
    session.connection().execute(DELETE_UNUSED)
