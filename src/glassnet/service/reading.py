"""Reading uploaded and stored data without holding up the other visitors."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from glassnet.data.dataset import Source
from glassnet.data.idx import is_idx_name
from glassnet.data.load import read_sources
from glassnet.data.packing import is_table, unpack
from glassnet.data.tables import Table
from glassnet.errors import InputError
from glassnet.service.config import MB

T = TypeVar("T")
IN_THREAD_BYTES = 2 * MB


def read_apart(size: int, read: Callable[..., T], *args: Any) -> T:
    """Parsing text holds Python's global lock, so for a large `size` of it, `read` gets a process of its own."""
    if size <= IN_THREAD_BYTES:
        return read(*args)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(read, *args).result()
        except BrokenProcessPool:
            raise InputError(
                f"Reading these {size / MB:.0f} MB broke off, most likely for lack of memory. Use a part of the data."
            ) from None


def read_uploads(files: dict[str, bytes], encoding: str | None = None) -> list[Source]:
    text_size = sum(len(content) for name, content in files.items() if not is_idx_name(name))
    return read_apart(text_size, _read_and_guess, files, encoding)


def _read_and_guess(files: dict[str, bytes], encoding: str | None) -> list[Source]:
    return [_guessed(source) for source in read_sources(files, encoding)]


def read_stored(packed: bytes) -> Source:
    return read_apart(len(packed), _unpack_and_guess, packed) if is_table(packed) else unpack(packed)


def _unpack_and_guess(packed: bytes) -> Source:
    return _guessed(unpack(packed))


def _guessed(source: Source) -> Source:
    if isinstance(source, Table):
        source.preview(source.default_options)  # reads every column, and the table remembers them
    return source
