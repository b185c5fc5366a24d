"""Writing a file so that nothing is lost: an older one is replaced only once the new one is whole."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from glassnet.errors import InputError


def write_file(path: str | PathLike[str], content: bytes) -> None:
    with _beside(path) as (partial, target):
        partial.write_bytes(content)
        partial.replace(target)


def check_writable(path: str | PathLike[str], spare: Sequence[str | PathLike[str]] = ()) -> None:
    """Refuse now what `write_file` would refuse later, and any of the files to `spare`."""
    with _beside(path) as (partial, target):
        if target.exists() and any(target == Path(other).expanduser().resolve() for other in spare):
            raise InputError(f"Writing {path} would replace a file that is being read. Choose another name.")
        partial.touch()


@contextmanager
def _beside(path: str | PathLike[str]) -> Iterator[tuple[Path, Path]]:
    """A scratch file's path, and the real one's."""
    try:
        target = Path(path).expanduser().resolve()
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is a folder or a device. Give a file name.")
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only. Choose another name.")
        partial = target.with_name(f"{target.name}.{os.getpid()}.partial")
        try:
            yield partial, target
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
