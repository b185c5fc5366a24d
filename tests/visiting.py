"""Fixtures for using the site in Chromium as a student would. A test fails if the console or the server complains."""

import pytest
from playwright.sync_api import expect

from tests.browsing import chromium
from tests.serving import serving

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def site():
    """One server for all the tests of a worker. Each test comes as a new guest."""
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(site, browser):
    """`visit(path)` opens a page as a new visitor, and `visit(path, beside=page)` another tab of the same one."""
    contexts, complaints, logged = [], [], len(site.log)

    def open_page(path="/", beside=None, size=(1366, 768), server=site, **options):
        if beside is None:
            viewport = {"width": size[0], "height": size[1]}
            contexts.append(browser.new_context(base_url=server.url, viewport=viewport, **options))
        page = (beside.context if beside else contexts[-1]).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: complaints.append(error.stack))
        page.on("console", lambda line: line.type in ("error", "warning") and complaints.append(line.text))
        page.complaints = complaints  # a test that provokes some can check and clear them
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []
    assert "Traceback" not in site.log[logged:], site.log[logged:]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, name):
    """The last button of that name: a dialog's comes after the page's."""
    button(page, name).last.click()


def field(page, label):
    return page.get_by_label(label, exact=True).last


def type_in(page, label, value):
    field(page, label).fill(str(value))
    field(page, label).press("Enter")


def epoch(page):
    return page.get_by_label("Epoch", exact=True)


def train_past(page, count):
    """Wait until the counter is beyond `count`. Returns what it shows."""
    shown = "document.querySelector('.counter output')?.textContent"
    return page.wait_for_function(f"+{shown} > {count} && +{shown}").json_value()
