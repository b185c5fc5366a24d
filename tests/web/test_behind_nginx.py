"""Two processes on one PostgreSQL database, behind the nginx configuration that the manual gives."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx2 as httpx
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.serving import frames_reach, serving, wait_for
from tests.stores import PASSWORD
from tests.visiting import button, epoch, press

MANUAL = Path(__file__).parents[2] / "docs" / "server.md"
MAKE_CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=glassnet "
    "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
)

pytestmark = pytest.mark.skipif(not (shutil.which("nginx") or os.environ.get("CI")), reason="needs nginx")


@contextmanager
def nginx(folder, first, second):
    """Yields its port."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    [site] = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    here = {
        ":8081": f":{first}",
        ":8082": f":{second}",
        " 443": f" 127.0.0.1:{port}",
        "/etc/ssl/glassnet": str(folder),
    }
    site = re.sub("|".join(here), lambda found: here[found[0]], site)
    scratch = "".join(
        f"{use}_temp_path {use};" for use in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    top = "daemon off; master_process off; pid pid; error_log stderr; events {}"
    (folder / "nginx.conf").write_text(f"{top} http {{ access_log off; {scratch}\n{site} }}")
    subprocess.run(MAKE_CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    with subprocess.Popen(["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf"]) as process:
        try:
            wait_for((folder / "pid").exists, 20, "nginx")
            yield port
        finally:
            process.terminate()


def finds_its_process(browser):
    """A socket.io session lives in one process, and any other refuses its id."""
    polling = "/_nicegui_ws/socket.io/?EIO=4&transport=polling"
    session = re.search(r'"sid":"([^"]+)"', browser.get(polling).text)[1]
    return all(browser.post(f"{polling}&sid={session}", content="3").status_code == 200 for _ in range(6))


def holds_run(server, lab):
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in lab.context.cookies())
    return frames_reach(server, cookies, lab.evaluate("sessionStorage.bench"))


def test_students_stay_with_one_process_and_go_on_when_it_is_killed(tmp_path, postgres_url, visit):
    with ExitStack() as stack:
        servers = [stack.enter_context(serving("--database-url", postgres_url, wait=False)) for _ in range(2)]
        for server in servers:
            wait_for(server.is_ready, 240)
        port = stack.enter_context(nginx(tmp_path, *(server.port for server in servers)))
        tls, address = (
            ssl.create_default_context(cafile=tmp_path / "certificate.pem"),
            f"https://127.0.0.1:{port}",
        )
        options = {"base_url": address, "verify": tls, "headers": {"Origin": address}, "trust_env": False}
        students = [stack.enter_context(httpx.Client(**options, timeout=30)) for _ in range(8)]

        for number, browser in enumerate(students):
            cookies = browser.get("/").headers.get_list("set-cookie")
            assert len(cookies) == 2 and all("Secure" in cookie for cookie in cookies)
            assert browser.post(
                "/account/register", json={"name": f"s{number}", "password": PASSWORD}
            ).is_success
            assert finds_its_process(browser)
        socket_address = f"wss://127.0.0.1:{port}/_nicegui_ws/socket.io/?EIO=4&transport=websocket"
        with connect(socket_address, origin=address, ssl=tls, proxy=None) as through_nginx:
            assert through_nginx.recv(10).startswith('0{"sid"')

        lab = visit(server=SimpleNamespace(url=address), ignore_https_errors=True)
        press(lab, "Step")
        expect(epoch(lab)).to_have_text("1")
        lab.request.get("/library")  # which brings the drafts up to date
        press(lab, "Share")
        report = lab.get_by_label("Address").input_value()
        assert report.startswith(address) and all(each.get(report).is_success for each in students)

        with lab.expect_event("load"):
            next(server for server in servers if holds_run(server, lab)).kill()
        expect(button(lab, "Play")).to_be_visible()
        expect(epoch(lab)).to_have_text("1")
        press(lab, "Step")
        expect(epoch(lab)).to_have_text("2")
        lab.complaints.clear()  # about the lost connections
        lab.close()

        for number, browser in enumerate(students):
            answer = browser.post(
                "/account/password", json={"password": PASSWORD, "new_password": "new secret"}
            )
            assert answer.json() == {"name": f"s{number}"} and finds_its_process(browser)
