"""Where compiled code is kept between starts."""

import functools
import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from glassnet.engine.kernels.emit import LANES

KEPT_SECONDS = 30 * 24 * 60 * 60  # since its last use
DIGITS = 16


@functools.cache
def cache_folder() -> str:
    """Named after LANES and the engine's source, because Numba notices edits to a kernel's own file only.

    Empty if it cannot be written. Then every start compiles.
    """
    digest = hashlib.sha256(bytes([LANES]))
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("glassnet", appauthor=False)
    folder = Path(root, "engine", digest.hexdigest()[:DIGITS])
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)  # marks it as used
        _delete_unused(folder.parent)
    return str(folder) if os.access(folder, os.W_OK) else ""


def _delete_unused(versions: Path) -> None:
    """Each upgrade or edit of the engine leaves a folder behind."""
    for folder in versions.glob("[0-9a-f]" * DIGITS):
        if time.time() - folder.stat().st_mtime > KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)
