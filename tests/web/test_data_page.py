"""Own data in a real browser: importing, editing, sharing and predicting."""

import csv
import io
import json
import re

from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.idx_files import mirroring
from tests.serving import serving
from tests.visiting import button, epoch, field, press, type_in

FRUIT = "Harvest\n\nkind;colour;grams;crate\n" + "".join(
    f"{kind};{colour};{grams + n},5;{n % 3}\n"
    for n in range(30)
    for kind, colour, grams in (("plum", "blue", 40), ("apple", "red", 150))
)


def choose_file(page, label, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator(f'input[type=file][aria-label="{label}"]').set_input_files(file)


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path().read_text(encoding="utf-8-sig")


def save_as_dataset(page):
    press(page, "Save as a dataset")
    page.get_by_role("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_text("It is on the Data page")).to_be_visible()
    expect(button(page, "Save as a dataset")).to_be_hidden()


def forget_refusals(page):
    page.complaints[:] = [line for line in page.complaints if "400 (Bad Request)" not in line]


def test_from_a_spreadsheet_to_predictions_for_a_second_file(visit):
    page = visit("/data")
    choose_file(page, "Import a file", "nothing.csv", b"")
    expect(page.get_by_role("alert")).to_contain_text("nothing.csv is empty")
    choose_file(page, "Import a file", "mine.glassnet", b"a,b\n1,2\n")
    expect(page.get_by_role("alert")).to_contain_text("mine.glassnet is an experiment")
    forget_refusals(page)
    choose_file(page, "Import a file", "fruit.csv", FRUIT.encode())
    expect(field(page, "Notes on the data")).to_contain_text("Harvest")
    field(page, "Target").select_option(label="kind")
    field(page, "crate").select_option(label="Set aside")
    type_in(page, "Name of column 4", "box")
    expect(field(page, "Notes on the data")).to_contain_text("Set aside box")
    press(page, "Save and train")

    expect(page.get_by_role("row", name="Guessing")).to_contain_text("%")
    press(page, "Predict")
    press(page, "Play")
    expect(page.get_by_text("These answers are from epoch")).to_be_visible()
    expect(epoch(page)).to_have_text(re.compile(r"^([3-9]\d|\d{3,})$"))
    press(page, "Pause")
    field(page, "Predict on").select_option(label="Training part")
    expect(field(page, "Score")).to_have_text(re.compile(r"100.0% right: 42 of 42 items.* 50.0%"))
    press(page, "plum predicted as plum: 21")
    expect(page.get_by_text("21 items", exact=True)).to_be_visible()
    field(page, "Predictions").get_by_role("button").first.click()
    expect(field(page, "Prediction")).to_contain_text("labelled plum")
    page.set_viewport_size({"width": 820, "height": 600})
    field(page, "Predictions").get_by_role("button").last.click()
    expect(field(page, "Prediction")).to_be_in_viewport()

    choose_file(page, "Predict a file", "new.csv", b"grams,id,colour\n160,=1+1,red\n45,b,green\n")
    expect(page.get_by_text(re.compile("colour.*green"))).to_be_visible()
    rows = list(csv.DictReader(io.StringIO(download(page, "CSV"))))
    assert [(row["id"], row["predicted kind"]) for row in rows] == [("'=1+1", "apple"), ("b", "plum")]

    expect(button(page, "Save as a dataset")).to_be_hidden()
    press(page, "Data settings")
    field(page, "Target").select_option(label="grams")
    press(page, "Close")
    expect(field(page, "Score")).to_contain_text("Always guessing the mean")
    save_as_dataset(page)


def test_an_old_encoding_is_chosen_once_for_a_table_and_its_second_file(visit):
    content = ("вес;цвет\n" + "3;синий\n9;алый\n" * 3).encode("cp1251")
    page = visit("/data")
    choose_file(page, "Import a file", "old.csv", content)
    field(page, "Encoding").select_option(label="Cyrillic")
    expect(field(page, "Item 1, цвет")).to_have_value("синий")
    press(page, "Save and train")
    press(page, "Predict")
    choose_file(page, "Predict a file", "new.csv", "вес\n4\n".encode("cp1251"))
    expect(field(page, "Score")).to_have_text("1 item predicted.")


def test_a_download_says_where_the_files_belong_and_works_once_they_are_served(visit, tmp_path):
    served, away = tmp_path / "served", tmp_path / "away"
    env = {"GLASSNET_DOWNLOADS": str(tmp_path / "downloads"), "no_proxy": "127.0.0.1"}
    with mirroring(served) as mirror:
        script = f"""from glassnet.cli import main
from glassnet.data.downloads import DOWNLOADS, Download
DOWNLOADS.update(dict.fromkeys(DOWNLOADS, {mirror!r}))
main()"""
        with serving(env=env, command=("-c", script)) as server:
            served.rename(away)
            page = visit("/data?view=fashion-mnist", server=server)
            press(page, "Download")
            expect(page.get_by_role("alert")).to_contain_text(str(tmp_path / "downloads" / "fashion-mnist"))
            away.rename(served)
            press(page, "Close")
            press(page, "Download")
            expect(page.get_by_role("heading", name="30 items")).to_be_visible()
            page.close()


def test_drawing_a_dataset_and_losing_no_text_to_an_error_or_a_stale_save(visit):
    page = visit("/data")
    press(page, "Create a dataset")
    type_in(page, "Rows", 1)
    type_in(page, "Columns", 2)
    press(page, "Create")
    for count, name in enumerate("AB", 1):
        press(page, f"Row 1, column {count}")
        field(page, "Class").select_option(label=name)
        press(page, "Add item")
        expect(button(page, f"Item {count}")).to_be_visible()
    press(page, "Item 2")
    expect(button(page, "Replace item 2")).to_be_visible()
    press(page, "Row 1, column 1")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Press Replace item 2, or Clear")
    for classes in ("B\nC\nA", "A\nB"):  # the drawing and its class outlast a change of the classes
        field(page, "Classes").fill(classes)
        field(page, "Classes").blur()
        expect(field(page, "Class").get_by_role("option")).to_have_text(classes.split())
    press(page, "Replace item 2")
    press(page, "Remove item 1")
    expect(button(page, "Item 2")).to_have_count(0)
    press(page, "Undo")
    type_in(page, "Name", "xor")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("name of a bundled dataset")
    type_in(page, "Name", "Bars")
    press(page, "Save")
    file = json.loads(download(page, "Export JSON"))
    assert file["items"] == [{"data": [1, 0], "labels": [1, 0]}, {"data": [1, 1], "labels": [0, 1]}]

    page.get_by_role("link", name="Edit").click()
    other = visit(page.url, beside=page)
    type_in(other, "Description", "Newer")
    press(other, "Save")
    expect(other.get_by_role("link", name="Edit")).to_be_visible()

    press(page, "JSON")
    typed = json.dumps(file | {"description": "Mine"})
    field(page, "JSON").fill(typed.replace("[1, 1]", '[1, "x"]'))
    press(page, "Save")
    expect(page.get_by_text('item 2, data, value 2 is "x"')).to_be_visible()
    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.assign('/'))")
    warning.value.dismiss()
    field(page, "JSON").fill(typed)
    press(page, "Save")
    expect(page.get_by_text("was changed in another tab")).to_be_visible()
    expect(field(page, "JSON")).to_have_value(typed)
    type_in(page, "Name", "Bars again")
    press(page, "Save as new")
    expect(page.get_by_text("Mine", exact=True)).to_be_visible()
    forget_refusals(page)


def test_the_editors_changes_outlast_the_page_and_still_know_that_they_are_stale(visit):
    page = visit("/data?copy=xor")
    press(page, "Save")
    page.get_by_role("link", name="Edit").click()
    expect(button(page, "Undo")).to_be_visible()
    other = visit(page.url, beside=page)
    type_in(page, "Item 2, x₁", "one")
    page.wait_for_url(re.compile("draft="))
    type_in(page, "Item 1, x₁", 7)
    type_in(page, "Description", "Mine")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_have_count(2)  # the bad cell, in the bar too
    address = page.url
    type_in(other, "Description", "Newer")
    press(other, "Save")
    expect(other.get_by_role("link", name="Edit")).to_be_visible()
    expect(button(visit(address), "Import a file")).to_be_visible()  # a stranger gets the listing

    other.goto("/library")
    drafts = other.get_by_role("region", name="Unsaved drafts").get_by_role("link")
    expect(drafts).to_have_text(["XOR copy"])
    drafts.click()
    for label, typed in [("Item 1, x₁", "7"), ("Item 2, x₁", "one"), ("Description", "Mine")]:
        expect(field(other, label)).to_have_value(typed)
    press(other, "Undo")
    press(other, "Save")
    expect(other.get_by_role("alert")).to_contain_text("was changed in another tab")
    type_in(page, "Name", "Left open")  # two tabs on one draft part ways
    expect(page).not_to_have_url(address)
    press(other, "Cancel")
    press(other, "Discard")
    expect(other.get_by_text("Newer", exact=True)).to_be_visible()
    other.go_back()
    expect(field(other, "Unsaved drafts").get_by_role("link")).to_have_text(["Left open"])


def test_others_see_a_dataset_only_while_it_is_public(visit):
    owner = visit("/data")
    assert owner.request.post("/account/register", data={"name": "Paster", "password": "a long phrase"}).ok
    owner.reload()
    press(owner, "Paste from a spreadsheet")
    field(owner, "Pasted table").fill("hours\tmark\n1\t40\n3\t55\n8\t91\n")
    press(owner, "Preview")
    press(owner, "Save")
    expect(owner.get_by_text("3 items, private")).to_be_visible()
    guest = visit(owner.url)
    expect(guest.get_by_role("alert")).to_contain_text("no such dataset")

    field(owner, "Who sees it").select_option(index=1)
    expect(owner.get_by_text("3 items, public")).to_be_visible()
    guest.goto("/data")
    press(guest, "Pasted table")
    expect(guest.get_by_text("3 items, by Paster")).to_be_visible()
    expect(guest.get_by_role("link", name="Edit")).to_have_count(0)
    press(owner, "Delete")
    owner.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(button(owner, "Import a file")).to_be_visible()
    expect(button(owner, "Pasted table")).to_have_count(0)

    with owner.expect_response(re.compile("/upload/")) as sent:
        choose_file(owner, "Import a file", "nothing.csv", b"")
    file = {"file": {"name": "a.csv", "mimeType": "text/csv", "buffer": FRUIT.encode()}}
    assert guest.request.post(sent.value.url, multipart=file).status == 404
    assert owner.request.post(sent.value.url, multipart=file).status == 204
    forget_refusals(owner)


def test_a_photo_is_read_in_stages_and_a_drawing_can_be_taught_and_saved(visit):
    def photo(ink):
        image, file = Image.new("RGB", (900, 600), "beige"), io.BytesIO()
        ImageDraw.Draw(image).line([(80, 60), (230, 60), (130, 290)], fill=ink, width=7)
        image.save(file, "JPEG")
        return file.getvalue()

    page = visit("/?dataset=mnist")
    for count in "12":
        press(page, "Step")
        expect(epoch(page)).to_have_text(count)
    choose_file(page, "Photo", "seven.jpg", photo("navy"))
    stages = field(page, "Preparation stages").get_by_role("img")
    expect(stages).to_have_count(6)
    expect(page.locator(".verdict")).to_have_text("7")
    field(page, "Centre").uncheck()
    expect(stages).to_have_count(3)
    choose_file(page, "Photo", "paper.jpg", photo("beige"))
    expect(page.locator(".verdict")).to_have_text("Blank")

    page.goto("/?dataset=dice")
    press(page, "Row 1, column 2")
    press(page, "Teach")
    page.get_by_role("dialog").get_by_role("button", name="2", exact=True).click()
    expect(page.get_by_text("10 training items")).to_be_visible()
    save_as_dataset(page)
    page.goto("/data")
    expect(button(page, "dice (edited)")).to_contain_text("10 items")
    press(page, "dice (edited)")
    page.get_by_role("link", name="Open in the Lab").click()
    press(page, "Step")
    expect(epoch(page)).to_have_text("1")
    expect(button(page, "Save as a dataset")).to_be_hidden()
