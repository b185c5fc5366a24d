"""The server's shell, through real connections to a real process."""

import http.client
import re
import socket
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2 as httpx
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from glassnet.service.identity import new_token
from glassnet.web.cookie import Cookie
from tests.serving import SOURCE, environment, serving
from tests.stores import PASSWORD

HTML = {"Accept": "text/html"}
SOCKET_IO = "/_nicegui_ws/socket.io/?EIO=4&transport="
ELSEWHERE = "http://elsewhere.example"  # only ever a header's value


@pytest.fixture(scope="module")
def server():
    with serving("--allow-host", "Lab.School.example", "--upload-mb", 2) as server:
        yield server
        assert "Traceback" not in server.log
        assert {path.name for path in server.data_dir.parent.iterdir()} == {"data", "log"}


@pytest.fixture
def browser(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=30) as client:
        yield client


def test_the_cookie_is_set_once_and_hidden_from_scripts(browser):
    assert not any("set-cookie" in browser.get(path).headers for path in ("/health", "/static/icon.svg"))
    cookie = browser.get("/", headers=HTML).headers["set-cookie"]
    assert re.fullmatch(
        r"glassnet-\w{8}=[\w-]{43}\.[\w-]{43}; Path=/; Max-Age=\d+; HttpOnly; SameSite=Lax", cookie
    )
    assert "set-cookie" not in browser.get("/", headers=HTML).headers


def test_a_browser_cannot_choose_its_token(browser, server):
    name, token, other_install = server.cookie.name, new_token(), Cookie("another secret")
    assert other_install.name != name
    for value in ("", token, f"{token}.", f"{token}.%ff", other_install.holding(token).partition("=")[2]):
        given = browser.get("/", headers={"Cookie": f"{name}={value}"}).cookies
        assert server.cookie.token_in(dict(given)) not in (None, token)
    assert not browser.get("/", headers={"Cookie": server.cookie.holding(token)}).cookies


def test_the_life_of_an_account(browser, server):
    name, tokens = uuid.uuid4().hex, []

    def post(action, **form):
        answer = browser.post(f"/account/{action}", json=form)
        tokens.append(server.cookie.token_in(dict(browser.cookies)))
        return answer.status_code, answer.json()

    assert post("register", name=name, password=PASSWORD) == (200, {"name": name})
    assert post("logout") == (200, {"name": None})
    assert post("login", name=name, password=PASSWORD) == (200, {"name": name})
    assert post("password", password=PASSWORD, new_password="another secret") == (200, {"name": name})
    assert post("delete", password="another secret") == (200, {"name": None})
    assert len(set(tokens)) == 5
    status, answer = post("login", name=name, password="another secret")
    assert status == 403 and "password is wrong" in answer["error"] and tokens[-1] == tokens[-2]
    assert post("delete", password=PASSWORD) == (403, {"error": "This needs an account. Log in first."})

    ended = {"Cookie": server.cookie.holding(tokens[0])}
    assert browser.post("/account/delete", json={"password": PASSWORD}, headers=ended).status_code == 401
    assert server.cookie.token_in(dict(browser.get("/", headers=HTML | ended).cookies)) not in [None, *tokens]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"[" * 9000,
        b"\xff",
        b'{"password": "hunter22"}',
        b'{"name": "\\ud800", "password": "x"}',
    ],
    ids=lambda body: repr(body[:30]),
)
def test_a_malformed_form_gets_one_line_without_its_content(browser, body):
    answer = browser.post("/account/login", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 400 and "hunter22" not in answer.text


def test_a_class_can_come_by_address_or_by_name(browser):
    machine = socket.gethostname()
    names = ["localhost", "192.168.1.20:8080", "[fe80::1]:80", machine.upper(), "lab.school.example:8443"]
    for host in [*names, f"{machine.partition('.')[0]}.local"]:
        answer = browser.get("/health", headers={"Host": host, "Origin": f"http://{host}"})
        assert answer.json() == {"status": "ok"}, host


@pytest.mark.parametrize("path", ["/", "/static/icon.svg", f"{SOCKET_IO}polling"])
def test_other_sites_are_refused(browser, server, path):
    for headers in [
        {"Host": "elsewhere.example", "Origin": ELSEWHERE},
        {"Host": "localhost.elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example"},
        {"Host": "elsewhere.example@localhost"},
        {"Origin": ELSEWHERE},
        {"Origin": "null"},
        {"Origin": f"http://127.0.0.1:{server.port + 1}"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "no-cors"},
    ]:
        assert browser.get(path, headers=headers).status_code in (400, 403), headers
    assert "--allow-host lab.example" in browser.get(path, headers={"Host": "lab.example"}).text
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}
    assert browser.get(path, headers=link).status_code == 200


def test_another_sites_form_cannot_log_anybody_out(browser):
    assert browser.post("/account/logout", headers={"Origin": ELSEWHERE}).status_code == 403


def test_a_socket_opens_for_our_own_pages_only_and_without_deflate(server):
    address = f"ws://127.0.0.1:{server.port}{SOCKET_IO}websocket"
    with connect(address, origin=server.url, proxy=None) as ours:
        assert ours.recv(10).startswith('0{"sid"')
        assert "Sec-WebSocket-Extensions" not in ours.response.headers
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin=ELSEWHERE, proxy=None)


@pytest.mark.parametrize("path, size", [("/", 2_200_000), ("/account/login", 20_000), (SOCKET_IO, 1_000_001)])
def test_a_large_request_is_refused_before_its_body_is_sent(server, path, size):
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        connection.request("POST", path, headers={"Content-Length": str(size)})
        answer = connection.getresponse()
        assert answer.status == 413 and b"too large" in answer.read()


def test_a_request_of_undeclared_length_is_cut_off_too(browser):
    assert browser.post("/account/login", content=iter([b" " * 6000] * 2)).status_code == 413


def test_pages_may_load_from_this_host_alone_and_there_are_no_api_docs(browser):
    headers = browser.get("/").headers
    sources = {word for rule in headers["content-security-policy"].split(";") for word in rule.split()[1:]}
    assert sources == {"'self'", "'none'", "'unsafe-inline'", "'unsafe-eval'", "data:", "blob:"}
    assert (headers["x-content-type-options"], headers["cache-control"]) == ("nosniff", "no-store")
    assert {browser.get(path).status_code for path in ("/docs", "/redoc", "/openapi.json")} == {404}


def test_our_static_files_are_revalidated(browser):
    first = browser.get("/static/icon.svg")
    assert first.content == (SOURCE / "glassnet/web/static/icon.svg").read_bytes()
    assert (first.headers["cache-control"], first.headers["content-type"]) == ("no-cache", "image/svg+xml")
    assert (
        browser.get("/static/icon.svg", headers={"If-None-Match": first.headers["etag"]}).status_code == 304
    )
    assert {
        browser.get(f"/static/{path}").status_code for path in ("missing.js", "%2e%2e/server.py", "%00")
    } == {404}


def test_everybody_who_arrives_together_gets_the_whole_compressed_file(browser):
    [path] = re.findall(r'/_nicegui/[^"]+/quasar.umd.prod.js', browser.get("/").text)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(browser.get, [path] * 8))
    plain = browser.get(path, headers={"Accept-Encoding": "identity"})
    assert "content-encoding" not in plain.headers and "immutable" in plain.headers["cache-control"]
    assert all(
        a.content == plain.content and a.num_bytes_downloaded < len(plain.content) / 2 for a in answers
    )


def test_a_busy_port_gets_one_line(server, tmp_path):
    command = [
        sys.executable,
        "-m",
        "glassnet",
        "--port",
        str(server.port),
        "--no-browser",
        "--data-dir",
        tmp_path,
    ]
    result = subprocess.run(command, capture_output=True, text=True, env=environment(), timeout=60)
    assert result.returncode == 2 and result.stdout == ""
    assert result.stderr.startswith(f"Port {server.port} is in use") and result.stderr.count("\n") == 1


def test_a_start_that_fails_stops_the_server_with_one_line(tmp_path):
    (tmp_path / "glassnet.sqlite").write_text("not a database " * 100)
    with serving(data_dir=tmp_path, wait=False) as server:
        assert server.process.wait(60) == 2
        assert len(server.log.splitlines()) == 2 and "Cannot open the database" in server.log
