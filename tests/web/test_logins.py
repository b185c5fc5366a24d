"""Logins begin and end under open tabs, and every page, download and socket is for its owner alone."""

import re
import uuid

import httpx2 as httpx
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

import glassnet as gn
from glassnet.service.identity import new_token
from glassnet.service.live.snapshots import snapshot_of
from tests.serving import frames_reach
from tests.stores import PASSWORD, register, snapshot, source
from tests.visiting import button, epoch, field, press, type_in


@pytest.fixture
def teacher(site):
    with site.services() as services:
        yield services


def visit_as(visit, site, token, path):
    page = visit("/health")
    name, value = site.cookie.holding(token).split("=")
    page.context.add_cookies([{"name": name, "value": value, "url": site.url}])
    page.goto(path)
    return page


def enter(page, action, name, password=PASSWORD):
    press(page, action)
    field(page, "User name").fill(name)
    type_in(page, "Password", password)


def test_a_guests_open_run_follows_them_in_and_goes_when_they_leave(visit):
    name, lab = uuid.uuid4().hex, visit()
    library = visit("/library", beside=lab)
    press(lab, "Step")
    expect(epoch(lab)).to_have_text("1")
    enter(library, "Register", name)
    for page in (lab, library):
        expect(button(page, f"Account: {name}")).to_be_visible()
    expect(epoch(lab)).to_have_text("1")

    elsewhere = visit("/library")
    enter(elsewhere, "Log in", name, "wrong password")
    expect(elsewhere.get_by_role("alert")).to_contain_text("is wrong")
    elsewhere.complaints.remove(next(line for line in elsewhere.complaints if "403" in line))
    elsewhere.get_by_label("Stay logged in").check()
    type_in(elsewhere, "Password", PASSWORD)
    expect(elsewhere.get_by_text("epoch 1")).to_be_visible()
    assert [page.context.cookies()[0]["expires"] > 0 for page in (lab, elsewhere)] == [False, True]

    press(library, "Change password")
    field(library, "Current password").fill(PASSWORD)
    with lab.expect_event("load"), library.expect_event("load"):
        type_in(library, "New password", "another secret")
    expect(elsewhere.get_by_text("You are a guest")).to_be_visible()
    expect(elsewhere.get_by_text("epoch 1")).to_have_count(0)

    press(lab, "Step")
    expect(epoch(lab)).to_have_text("2")
    press(library, "Log out")
    expect(epoch(lab)).to_have_text("0")
    enter(elsewhere, "Log in", name, "another secret")
    expect(elsewhere.get_by_text("epoch 2")).to_be_visible()
    press(elsewhere, "Delete account")
    type_in(elsewhere, "Password", "another secret")
    expect(elsewhere.get_by_text("You are a guest")).to_be_visible()


def page_socket_admits(site, token, client):
    query = f"EIO=4&transport=websocket&implicit_handshake=true&client_id={client}&tab_id=t&document_id=d"
    address = f"ws://127.0.0.1:{site.port}/_nicegui_ws/socket.io/?{query}"
    cookie = {"Cookie": site.cookie.holding(token)}
    with connect(address, origin=site.url, additional_headers=cookie, proxy=None) as socket:
        socket.recv(20)
        socket.send("40")  # Socket.IO's "connect", which it answers with 40, or refuses with 44
        return socket.recv(20).startswith("40")


def fetch(site, token, path):
    headers = {"Cookie": site.cookie.holding(token), "Accept": "text/html"}
    return httpx.get(site.url + path, headers=headers, trust_env=False)


def test_pages_downloads_and_sockets_as_owner_other_user_and_guest(visit, site, teacher):
    name, data = uuid.uuid4().hex, source("Secret data")
    owner, strangers = register(teacher, name), [register(teacher, uuid.uuid4().hex), new_token()]
    experiment = gn.Experiment(data.dataset(data.default_options))
    experiment.run(7)
    work = snapshot_of(experiment)
    teacher.drafts.save(owner, "tab", work)
    saved, dataset = (
        teacher.experiments.save(owner, None, work)[0],
        teacher.datasets.save(owner, None, data)[0],
    )
    link = teacher.links.create(owner, work)

    lab = visit_as(visit, site, owner, f"/?experiment={saved}")
    expect(epoch(lab)).to_have_text("7")
    bench = lab.evaluate("sessionStorage.bench")
    library = visit("/library", beside=lab)
    library.evaluate("void socket.off('download').on('download', ({src}) => window.offered = src)")
    press(library, "Download Secret data")
    download = library.wait_for_function("window.offered").json_value()

    for token in [*strangers, owner]:
        mine = token == owner
        assert ("Secret data" in fetch(site, token, "/library").text) == mine
        assert "Secret data" in fetch(site, token, f"/report/{link}").text
        assert fetch(site, token, f"/report/{saved}").status_code == 404
        assert fetch(site, token, download).status_code == (200 if mine else 404)
        assert frames_reach(site, site.cookie.holding(token), bench) == mine
        unclaimed = re.search(r"client_id\W+([0-9a-f-]{36})", fetch(site, owner, "/library").text)[1]
        assert page_socket_admits(site, token, unclaimed) == mine
    for token in strangers:
        page = visit_as(visit, site, token, "/health")
        for query in (f"experiment={saved}", f"dataset={dataset}", "draft=tab", f"draft={bench}"):
            page.goto(f"/?{query}")
            expect(page.get_by_text("no such")).to_be_visible()
            expect(epoch(page)).to_have_text("0")

    teacher.admin.reset_password(name)
    expect(library.get_by_text("You are a guest")).to_be_visible()
    expect(epoch(lab)).to_have_text("0")
    assert not frames_reach(site, site.cookie.holding(owner), bench)
    assert "Secret data" not in fetch(site, owner, "/library").text + lab.content() + library.content()


def test_a_damaged_draft_and_an_unknown_address_leave_a_way_on(visit, site, teacher):
    token = new_token()
    teacher.drafts.save(token, "tab", snapshot())
    page = visit_as(visit, site, token, "/health")
    page.evaluate("sessionStorage.bench = 'tab'")
    page.goto("/")
    expect(page.get_by_text("The earlier work cannot be opened")).to_be_visible()
    press(page, "Step")
    expect(epoch(page)).to_have_text("1")
    for path in ("/nowhere", "/report/", "/report/%3Cb%3E"):
        answer = fetch(site, token, path)
        assert answer.status_code == 404 and "Go to the Lab" in answer.text


def test_a_dataset_that_is_being_edited_follows_a_guest_in(visit):
    name, page = uuid.uuid4().hex, visit("/data?copy=xor")
    warning = page.get_by_text("loses what you have not saved")
    press(page, "Log in")
    expect(warning).to_be_visible()
    page.keyboard.press("Escape")
    type_in(page, "Description", "Mine")
    expect(page).to_have_url(re.compile("draft="))
    press(page, "Log in")
    expect(button(page, "Register instead")).to_be_visible()
    expect(warning).to_have_count(0)
    press(page, "Register instead")
    expect(button(page, "Log in instead")).to_be_visible()
    field(page, "User name").fill(name)
    type_in(page, "Password", PASSWORD)
    expect(button(page, f"Account: {name}")).to_be_visible()
    expect(field(page, "Description")).to_have_value("Mine")
