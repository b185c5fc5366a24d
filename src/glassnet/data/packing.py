"""A source as bytes, for the database and the experiment file. Unpacking runs no code and trusts nothing."""

import zlib
from io import BytesIO
from typing import Literal

import numpy as np
from pydantic import Field

from glassnet.data import limits
from glassnet.data.bundled import bundled
from glassnet.data.dataset import PART_NAMES, About, Source
from glassnet.data.items import ItemSet
from glassnet.data.layout import check_finite
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables import Table
from glassnet.errors import InputError
from glassnet.records import Record

# The bytes are a line such as "glassnet-data 1 items", then a body of that kind.
SIGNATURE, VERSION = b"glassnet-data", b"1"
KEPT_AS_IS = ("about", "layout", "extent", "default_options", "notes")
DAMAGED = "The stored data is damaged. Import the original file again."


class _Heading(Record):
    """All of an item set but its arrays."""

    count: int = Field(ge=0, le=limits.ROWS.most)
    raw_type: Literal["|u1", "<f4", "<f8"]
    target_type: Literal["<f4", "<f8"]
    about: About
    layout: Preparation
    extent: tuple[float, float] | None
    default_options: DataOptions
    notes: tuple[str, ...]


def pack(source: Source) -> bytes:
    """A bundled source packs to its name and hash, and any other to its content."""
    if source.bundled:
        kind, body = b"bundled", f"{source.about.name} {source.hash}".encode()
    elif isinstance(source, ItemSet):
        kind, body = b"items", _pack_items(source)
    elif isinstance(source, Table):
        kind, body = b"table", zlib.compress(source.pack(), level=1)
    else:
        raise TypeError(f"Cannot pack a {type(source).__name__}.")
    return b" ".join([SIGNATURE, VERSION, kind]) + b"\n" + body


def unpack(packed: bytes) -> Source:
    """The source that `pack` was given, with the same hash."""
    line, _, body = packed.partition(b"\n")
    words = line.split(b" ", 2)
    readers = {b"bundled": _unpack_bundled, b"items": _unpack_items, b"table": _unpack_table}
    if len(words) == 3 and words[0] == SIGNATURE and words[1] != VERSION:
        raise InputError("The stored data comes from a newer Glassnet. Update Glassnet to open it.")
    if len(words) != 3 or words[0] != SIGNATURE or words[2] not in readers:
        raise InputError(DAMAGED)
    return readers[words[2]](body)


def is_table(packed: bytes) -> bool:
    return packed.startswith(b" ".join([SIGNATURE, VERSION, b"table"]))


def _unpack_bundled(body: bytes) -> Source:
    name, _, expected = body[:200].decode(errors="replace").partition(" ")
    source = bundled(name)
    if source.hash != expected:
        raise InputError(f"The bundled {name} differs from the one that was stored. Choose it again.")
    return source


def _pack_items(items: ItemSet) -> bytes:
    """Deflated: the heading as a line of JSON, then the bytes of the three arrays."""
    raw = _as_bytes_if_exact(items.raw)
    heading = _Heading(
        count=len(items),
        raw_type=raw.dtype.str,
        target_type=items.targets.dtype.str,
        **{name: getattr(items, name) for name in KEPT_AS_IS},
    )
    deflater = zlib.compressobj(level=1)
    pieces = [deflater.compress(heading.model_dump_json(exclude_defaults=True).encode() + b"\n")]
    pieces += [deflater.compress(array.ravel().data) for array in (raw, items.targets, items.parts)]
    return b"".join([*pieces, deflater.flush()])


def _as_bytes_if_exact(raw: Array) -> Array:
    """Pixels that came from bytes go back into bytes, a block at a time to spare memory."""
    if raw.dtype != np.float32:
        return raw
    pixels = np.empty(raw.shape, np.uint8)
    for start in range(0, len(raw), 4096):
        block = slice(start, start + 4096)
        pixels[block] = np.rint(raw[block].clip(0, 1) * 255)
        if _from_bytes(pixels[block]).tobytes() != raw[block].tobytes():
            return raw
    return pixels


def _from_bytes(pixels: Array) -> Array:
    return np.asarray(np.divide(pixels, 255, dtype=np.float32))


def _inflate(body: bytes) -> bytes:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(body, limits.UNPACKED_BYTES.most + 1)
    except zlib.error:
        raise InputError(DAMAGED) from None
    limits.UNPACKED_BYTES.check("The stored data", len(content))
    if not inflater.eof:
        raise InputError(DAMAGED)
    return content


def _unpack_table(body: bytes) -> Source:
    return Table.unpack(_inflate(body))


def _unpack_items(body: bytes) -> Source:
    content = BytesIO(_inflate(body))

    def next_rows(width: int, number_type: str) -> Array:
        length = heading.count * width * np.dtype(number_type).itemsize
        return np.frombuffer(content.read(length), number_type).reshape(heading.count, width)

    try:
        heading = _Heading.model_validate_json(content.readline())
        raw = next_rows(len(heading.layout.fields), heading.raw_type)
        targets = next_rows(len(heading.layout.targets), heading.target_type)
        parts = next_rows(1, "u1").ravel()
    except ValueError:
        raise InputError(DAMAGED) from None
    if content.read(1) or not _makes_sense(heading) or (parts >= len(PART_NAMES)).any():
        raise InputError(DAMAGED)
    limits.check_shape("The stored data", *raw.shape)
    raw = _from_bytes(raw) if raw.dtype == np.uint8 else raw
    check_finite("the stored inputs", raw)
    check_finite("the stored targets", targets)
    return ItemSet(
        raw=raw, targets=targets, parts=parts, **{name: getattr(heading, name) for name in KEPT_AS_IS}
    )


def _makes_sense(heading: _Heading) -> bool:
    """Whether this could have come from an item set."""
    layout = heading.layout
    return (
        layout.hangs_together
        and (layout.matrix is None) == (layout.kind == "numbers")
        and layout.used_as_given
        and all(not t.categories and (t.shift, t.scale) == (0, 1) for t in layout.targets)
        and (heading.extent is None or heading.extent[0] < heading.extent[1])
    )
