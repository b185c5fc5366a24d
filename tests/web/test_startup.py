"""The progress page, on a server whose compiling lasts until the test ends it."""

import signal
import sys

import httpx2 as httpx
import pytest
from playwright.sync_api import expect

from tests.browsing import chromium
from tests.serving import serving, wait_for

HELD_BACK = """
import os, pathlib, signal, time
from glassnet.cli import main
from glassnet.engine import warmup

def warm_up(report):
    report(0.5, "Compiling slowly")
    while not pathlib.Path(os.environ["GO"]).exists():
        time.sleep(0.02)

signal.signal(signal.SIGINT, signal.default_int_handler)  # a test run in the background inherits "ignore"
warmup.warm_up = warm_up
main()
"""


@pytest.fixture
def compiling(tmp_path):
    with serving(wait=False, command=("-c", HELD_BACK), env={"GO": str(tmp_path / "go")}) as server:
        wait_for(lambda: get(server, "/health").json()["doing"] == "Compiling slowly")
        yield server


def get(server, path):
    return httpx.get(server.url + path, trust_env=False, timeout=30)


def test_the_site_takes_over_at_the_same_address_and_runs_under_the_content_policy(compiling, tmp_path):
    assert [get(compiling, path).status_code for path in ("/", "/health", "/static/icon.svg")] == [
        200,
        503,
        503,
    ]
    with chromium() as browser:
        page, address, refused, visited = browser.new_page(), f"{compiling.url}/?from=class#noise=5", [], []
        page.on("console", lambda line: "Content Security" in line.text and refused.append(line.text))
        page.expose_function("visited", visited.append)
        page.add_init_script("visited(location.href)")
        page.goto(address)
        expect(page.get_by_role("status")).to_have_text("Compiling slowly")
        expect(page.get_by_role("progressbar")).to_have_attribute("aria-valuenow", "53")
        (tmp_path / "go").touch()
        page.wait_for_function("window.socket?.connected", timeout=240_000)
        assert visited == [address, address] and refused == []
        assert page.evaluate("document.cookie") == "" and len(page.context.cookies()) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_does_not_wait_for_the_compiler(compiling):
    compiling.process.send_signal(signal.SIGINT)
    assert compiling.process.wait(30) == 0 and len(compiling.log.splitlines()) == 1
