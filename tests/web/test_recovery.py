"""What a student in the Lab sees when the server is killed, fails, or runs out of disk."""

import sys
from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

from glassnet.service.config import Config
from glassnet.service.services import Services
from tests.serving import serving
from tests.visiting import button, epoch, press, train_past, type_in


def test_after_a_kill_the_tab_comes_back_to_its_run(visit, tmp_path):
    with serving(data_dir=tmp_path) as server:
        page = visit(server=server)
        press(page, "Save")
        type_in(page, "Name", "Confirmed")
        expect(page.get_by_text("Saved as")).to_be_visible()
        press(page, "Play")
        ten_seconds_ago = train_past(page, 5)
        page.wait_for_timeout(10_000)
        server.kill()
    with serving(data_dir=tmp_path, port=server.port):
        expect(button(page, "Play")).to_be_visible()
        train_past(page, ten_seconds_ago)
        page.goto("/library")
        expect(page.get_by_role("region", name="Experiments")).to_contain_text("Confirmed")
    page.complaints.clear()  # about the lost connections


@pytest.mark.skipif(sys.platform != "linux", reason="limits the file size of a running process")
def test_a_full_disk_is_said_and_saving_goes_on_once_there_is_room(visit):
    with serving() as server:
        page, process = visit(server=server), psutil.Process(server.process.pid)
        expect(epoch(page)).to_have_text("0")
        roomy = process.rlimit(psutil.RLIMIT_FSIZE)
        process.rlimit(psutil.RLIMIT_FSIZE, (1000, roomy[1]))
        press(page, "Step")
        press(page, "Save")
        type_in(page, "Name", "At last")
        expect(page.get_by_role("alert")).to_contain_text("disk is full")
        warning = page.get_by_text("Not saved: The server's disk is full")
        expect(warning).to_be_visible()

        process.rlimit(psutil.RLIMIT_FSIZE, roomy)
        press(page, "Save")
        expect(warning).to_have_count(0)
        token = server.cookie.token_in({each["name"]: each["value"] for each in page.context.cookies()})
        with closing(Services(Config(data_dir=server.data_dir))) as services:
            for works in (services.experiments, services.drafts):
                assert [entry.summary["epoch"] for entry in works.list(token)] == [1]


FAULTY = """
from glassnet.cli import main
from glassnet.service.links import Links
Links.open = Links.private_sources = lambda *_: 1 / 0
main()
"""


def test_a_fault_and_closed_registration_are_said_plainly(visit):
    with serving("--no-registration", command=("-c", FAULTY)) as server:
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
