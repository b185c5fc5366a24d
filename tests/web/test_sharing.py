"""Save, Share, the report and the Library, in a browser."""

import re
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect
from starlette.datastructures import URL

import glassnet as gn
from glassnet.web.library.link_dialog import BY_NAME, ONLY_HERE, link_address
from tests.stores import source
from tests.visiting import button, epoch, field, press, type_in

MARKUP = '<img src=x onerror="alert(1)"> {{1+1}}'


def step_to(page, count):
    press(page, "Step")
    expect(epoch(page)).to_have_text(str(count))


def shelf(page, title):
    return page.get_by_role("region", name=title).locator(".title")


def region(page, title):
    return page.get_by_role("region", name=title, exact=True)


def test_saving_from_two_tabs_and_tidying_the_library(visit):
    first = visit()
    step_to(first, 1)
    press(first, "Save")
    type_in(first, "Name", " ")
    expect(first.get_by_role("alert")).to_contain_text("The name is empty")
    type_in(first, "Name", MARKUP)
    expect(first.get_by_text(f"Saved as “{MARKUP}”")).to_be_visible()

    second = visit("/library", beside=first)
    expect(shelf(second, "Unsaved drafts")).to_have_count(0)
    shelf(second, "Experiments").click()
    step_to(second, 2)
    for page in (first, second):
        press(page, "Save")
        expect(button(page, "Save a copy")).to_be_visible()
    press(second, "Save")
    expect(second.get_by_text("Saved as")).to_be_visible()
    press(first, "Save")
    expect(first.get_by_text("was changed in another tab")).to_contain_text("epoch 2")
    type_in(first, "Name", "Older")
    expect(first.get_by_text("Saved as “Older”")).to_be_visible()
    step_to(second, 3)
    second.close()

    first.goto("/library")
    expect(shelf(first, "Experiments")).to_have_text(["Older", MARKUP])
    press(first, "Copy Older")
    press(first, "Rename Older (2)")
    type_in(first, "Name", "Spare")
    press(first, "Delete Older")
    press(first, "Delete")
    expect(shelf(first, "Experiments")).to_have_text(["Spare", MARKUP])
    field(first, "Search").fill("onerror")
    expect(shelf(first, "Experiments")).to_have_text([MARKUP])
    shelf(first, "Unsaved drafts").click()
    expect(epoch(first)).to_have_text("3")


def test_a_file_becomes_a_report_that_a_stranger_continues(visit, tmp_path):
    data = source("diary", items=40)
    experiment = gn.Experiment(data.dataset(data.default_options), hidden=[3])
    experiment.run(2)
    experiment.reset()
    experiment.run(30)
    experiment.save(tmp_path / "mine.glassnet")
    (tmp_path / "cut.glassnet").write_bytes((tmp_path / "mine.glassnet").read_bytes()[:-1])

    author = visit("/library")
    author.locator("input[type=file]").set_input_files(tmp_path / "cut.glassnet")
    expect(author.get_by_role("alert")).to_contain_text("cut.glassnet is damaged")
    author.locator("input[type=file]").set_input_files(tmp_path / "mine.glassnet")
    with author.expect_download() as download:
        press(author, "Download diary")
    assert download.value.suggested_filename == "diary.glassnet"
    assert Path(download.value.path()).read_bytes() == (tmp_path / "mine.glassnet").read_bytes()

    shelf(author, "Experiments").click()
    press(author, "Notes")
    author.get_by_role("textbox", name="Notes").fill(MARKUP)
    type_in(author, "Experiment name", "For the class")
    press(author, "Share")
    expect(author.get_by_role("dialog")).to_contain_text("private data: “diary”")
    press(author, "Share with the data")
    address = field(author, "Address").input_value()
    assert re.fullmatch(r"http://127.0.0.1:\d+/report/[0-9a-f]{32}", address)
    expect(author.get_by_text("on this computer only")).to_be_visible()
    press(author, "Copy")
    author.keyboard.press("Escape")
    field(author, "Experiment name").fill("")
    author.keyboard.press("ControlOrMeta+v")
    expect(field(author, "Experiment name")).to_have_value(address)
    step_to(author, 31)

    reader = visit(address)
    expect(reader.get_by_role("heading", level=1)).to_have_text("For the class")
    expect(region(reader, "Notes")).to_contain_text(MARKUP)
    expect(region(reader, "Scores")).to_contain_text(str(experiment.scores()["train"]))
    expect(region(reader, "Runs").get_by_role("row")).to_have_count(3)
    for name, value in zip(experiment.data.preparation.input_names, (5, -7), strict=True):
        type_in(reader, name, value)
    output = float(experiment.network.predict([[5, -7]])[0, 0])
    expect(field(reader, "Prediction")).to_contain_text(f"output {output:.3f}")
    reader.get_by_role("link", name="Continue from here").click()
    expect(epoch(reader)).to_have_text("30")
    expect(button(reader, "Save as a dataset")).to_be_visible()

    left_open = visit(address, beside=reader)
    expect(region(left_open, "Notes")).to_be_visible()
    author.goto("/library")
    press(author, "Revoke For the class")
    press(author, "Revoke")
    expect(shelf(author, "Shared links")).to_have_count(0)
    step_to(reader, 31)
    expect(left_open.get_by_role("main")).to_contain_text("revoked")
    assert reader.goto(address).status == 404
    assert all("status of 40" in complaint for complaint in author.complaints)
    author.complaints.clear()


def test_on_a_phone_the_labs_masthead_is_one_row_with_a_menu_of_pages(visit):
    page = visit(size=(360, 740), has_touch=True)
    rows = {button(page, name).bounding_box()["y"] for name in ("Pages", "Undo", "Share", "Log in")}
    library = page.get_by_role("link", name="Library", exact=True)
    assert len(rows) == 1 and library.is_hidden()
    button(page, "Pages").tap()
    library.tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("Library")


@pytest.mark.parametrize(
    ("listening", "browsing", "shared", "caution"),
    [
        ("127.0.0.1", "http://localhost:8080", "http://localhost:8080", ONLY_HERE),
        ("::1", "http://[::1]:8080", "http://[::1]:8080", ONLY_HERE),
        ("0.0.0.0", "http://127.0.0.1:8080", f"http://{socket.gethostname()}:8080", BY_NAME),
        ("0.0.0.0", "http://192.0.2.7:8080", "http://192.0.2.7:8080", ""),
        ("127.0.0.1", "https://lab.example.org", "https://lab.example.org", ""),
    ],
)
def test_a_links_address_suits_who_can_reach_the_server(listening, browsing, shared, caution):
    assert link_address(URL(browsing), listening, "abc") == (f"{shared}/report/abc", caution)
