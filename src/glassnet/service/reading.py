"""Reading uploaded data without holding up the other visitors."""

import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from glassnet.data.dataset import Source
from glassnet.data.idx import is_idx_name
from glassnet.data.load import read_sources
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
    sources = read_sources(files, encoding)
    for source in sources:
        if isinstance(source, Table):
            source.preview()  # reads every column, and the table remembers them
    return sources
