"""A real Chromium for the tests: the one on this machine, or else Playwright's own."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome")
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Pages for the browser's own toolbar, which would take as long to load for each visitor as the Lab does.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess",
]


@contextmanager
def chromium():
    """Yields a Playwright browser. Having none is a failure in CI, and skips the test elsewhere."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        program = next(filter(None, map(shutil.which, NAMES)), playwright.chromium.executable_path)
        if not Path(program).exists():
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
        if not Path(program).exists():
            (pytest.fail if os.environ.get("CI") else pytest.skip)(
                "No Chromium was found or could be installed"
            )
        with playwright.chromium.launch(executable_path=program, args=QUIET) as browser:
            yield browser
