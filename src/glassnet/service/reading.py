"""Reading uploaded data without holding up the other visitors."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from glassnet.data.dataset import Source
from glassnet.data.idx import is_idx_name
from glassnet.data.load import read_sources
from glassnet.errors import InputError
from glassnet.service.config import MB

IN_THREAD_BYTES = 2 * MB


def read_uploads(files: dict[str, bytes]) -> list[Source]:
    """Parsing text holds Python's global lock, so a large file is read by a process of its own."""
    if sum(len(content) for name, content in files.items() if not is_idx_name(name)) <= IN_THREAD_BYTES:
        return read_sources(files)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        try:
            return process.submit(read_sources, files).result()
        except BrokenProcessPool:
            raise InputError(
                f"The server ran out of memory while reading {next(iter(files))}. Use a part of the data."
            ) from None
