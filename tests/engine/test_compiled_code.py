"""The compiled code stays within its memory, comes from the cache, and leaves the process as it found it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numba.core import event

import glassnet as gn
from glassnet.engine.warmup import warm_up

GUARDED_RUN = [sys.executable, Path(__file__).with_name("guarded_run.py")]
needs_mprotect = pytest.mark.skipif(sys.platform == "win32", reason="guard pages are set up with mprotect")


@needs_mprotect
@pytest.mark.parametrize("side", ["before", "after"])
def test_no_access_outside_a_buffer(side):
    assert subprocess.run([*GUARDED_RUN, side]).returncode == 0


@needs_mprotect
def test_the_guard_pages_catch_an_overrun(tmp_path):
    assert subprocess.run([*GUARDED_RUN, "after", "overrun"], cwd=tmp_path).returncode < 0


def test_nothing_compiles_after_the_warm_up():
    shares = []
    warm_up(lambda share, text: shares.append(share))
    assert shares == sorted(shares) and shares[-1] == 1
    with event.install_recorder("numba:compiler_lock") as recorder:
        net = gn.Network(3, [gn.Layer(13, "x * cos(x)"), gn.Layer(2, "softmax")])
        gn.Trainer(net, gn.Dataset(np.eye(3), np.eye(3, 2)), gn.Settings("rmsprop", "sce")).run(2)
        net.predict(np.eye(3))
    assert not recorder.buffer


def test_a_second_start_reads_the_cache():
    warm_up()
    code = """
from numba.core import event
from glassnet.engine.warmup import warm_up
with event.install_recorder("numba:run_pass") as recorder:
    warm_up()
print(len(recorder.buffer))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "0"


def test_other_code_keeps_its_subnormal_numbers():
    net = gn.Network(1, [gn.Layer(1)])
    gn.Trainer(net, gn.Dataset(np.ones((1, 1)), np.ones((1, 1))), gn.Settings()).run(1)
    net.predict([[1]])
    assert (np.float32(1e-37) / np.float32(1000)).view(np.int32) > 0


def test_the_manuals_example_runs():
    manual = (Path(__file__).parents[2] / "docs" / "engine.md").read_text(encoding="utf-8")
    example = manual.split("```python")[1].split("```")[0]
    assert "assert" in example
    assert subprocess.run([sys.executable, "-c", example]).returncode == 0
