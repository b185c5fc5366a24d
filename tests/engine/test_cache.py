"""The folder of compiled code."""

import os
import time
from pathlib import Path

from glassnet.engine.kernels.cache import cache_folder

find_folder = cache_folder.__wrapped__  # as a new process would


def last_used(folder, days_ago):
    folder.mkdir(exist_ok=True)
    (folder / "code").touch()
    os.utime(folder, (time.time() - days_ago * 86_400,) * 2)
    return folder


def test_only_long_unused_versions_are_deleted(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    own = last_used(Path(find_folder()), 90)
    kept = {own, last_used(own.with_name("a" * 16), 29), last_used(own.with_name("not ours"), 90)}
    last_used(own.with_name("b" * 16), 31)
    assert find_folder() == str(own)
    assert {file.parent for file in own.parent.glob("*/code")} == set(own.parent.iterdir()) == kept


def test_a_place_that_cannot_be_written_means_no_cache(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    assert find_folder() == ""
