"""What a student in the Lab sees when the server is killed, fails, or runs out of disk."""

import re
import sys

import httpx2 as httpx
import psutil
import pytest
from playwright.sync_api import expect

from tests.serving import serving, wait_for
from tests.stores import register
from tests.visiting import button, epoch, press, train_past, type_in

FAULTY_AND_HURRIED = """
from glassnet.cli import main
from glassnet.service.links import Links
from glassnet.service.live import benches
Links.open = Links.private_sources = lambda *_: 1 / 0
benches.SAVE_EVERY_SECONDS = 0.2
main()
"""


@pytest.fixture(scope="module")
def server():
    with serving("--no-registration", command=("-c", FAULTY_AND_HURRIED)) as server:
        yield server


def stored_epochs(server, works, page):
    token = server.cookie.token_in({each["name"]: each["value"] for each in page.context.cookies()})
    return [entry.summary["epoch"] for entry in works.list(token)]


def test_after_a_kill_the_tab_comes_back_to_its_run(visit, tmp_path):
    with serving(data_dir=tmp_path) as server:
        page = visit(server=server)
        press(page, "Save")
        type_in(page, "Name", "Confirmed")
        expect(page.get_by_text("Saved as")).to_be_visible()
        press(page, "Play")
        reached = train_past(page, 5)
        with server.services() as services:
            wait_for(
                lambda: max(stored_epochs(server, services.drafts, page), default=0) > reached, 10, "a draft"
            )
        server.kill()
    with serving(data_dir=tmp_path, port=server.port):
        expect(button(page, "Play")).to_be_visible()
        train_past(page, reached)
        page.goto("/library")
        expect(page.get_by_role("region", name="Experiments")).to_contain_text("Confirmed")
    page.complaints.clear()  # about the lost connections


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")
def test_a_full_disk_is_said_and_saving_goes_on_once_there_is_room(visit, server):
    page, process = visit(server=server), psutil.Process(server.process.pid)
    expect(epoch(page)).to_have_text("0")
    roomy = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (1000, roomy[1]))
    try:
        press(page, "Step")
        press(page, "Save")
        type_in(page, "Name", "At last")
        expect(page.get_by_role("alert")).to_contain_text("disk is full")
        warning = page.get_by_text("Not saved: The server's disk is full")
        expect(warning).to_be_visible()
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, roomy)
    expect(warning).to_have_count(0)
    with server.services() as services:
        assert stored_epochs(server, services.drafts, page) == [1]
        press(page, "Save")
        expect(page.get_by_text("Saved as")).to_be_visible()
        assert stored_epochs(server, services.experiments, page) == [1]


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")
def test_a_full_disk_is_named_to_an_upload_and_a_logout(server):
    with server.services() as services:
        token = register(services, "Ada")
    process, headers = psutil.Process(server.process.pid), {"Cookie": server.cookie.holding(token)}
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=30) as browser:
        address = re.search(r"/upload/[\w-]+/\d+", browser.get("/library").text)[0]
        roomy = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (1000, roomy[1]))
        try:
            upload = browser.post(address, files={"file": ("large.glassnet", bytes(1_100_000))})
            logout = browser.post("/account/logout")
        finally:
            process.rlimit(psutil.RLIMIT_FSIZE, roomy)
    assert "disk could not take the upload" in upload.json()["error"]
    assert logout.json()["error"].startswith("You are still logged in. The server's disk is full")


def test_a_fault_and_closed_registration_are_said_plainly(visit, server):
    page = visit(server=server)
    press(page, "Share")
    expect(page.get_by_text("That failed on the server")).to_be_visible()
    press(page, "Log in")
    expect(page.get_by_role("dialog")).to_contain_text("Registration is closed")
    expect(button(page, "Register instead")).to_have_count(0)
    assert page.goto("/report/abc").status == 500
    expect(page.get_by_role("heading")).to_have_text("Something went wrong")
    assert "ZeroDivisionError" in server.log and "ZeroDivisionError" not in page.content()
    page.complaints.clear()  # about the status
