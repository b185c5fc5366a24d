"""A real Glassnet server in a process of its own, on a free loopback port."""

import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

SOURCE = Path(__file__).parents[1] / "src"
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def environment():
    """For a child process: this checkout's source, and no settings left over from the shell or pytest."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("GLASSNET_", "PYTEST_"))}
    return kept | {"PYTHONPATH": os.pathsep.join([str(SOURCE), str(SOURCE.parent)])}


def wait_for(condition, seconds=60, what="the condition"):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.03)
    return result


@dataclass
class Server:
    process: subprocess.Popen
    data_dir: Path
    log_file: Path
    url: str = ""  # without a trailing slash

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    @property
    def log(self):
        """All that the server has printed."""
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def services(self):
        """Its database from another process, as the command line has it. Use it in a `with`."""
        from glassnet.service.config import Config
        from glassnet.service.services import Services

        return closing(Services(Config(data_dir=self.data_dir)))

    @cached_property
    def cookie(self):
        """What signs and reads this server's tokens."""
        from glassnet.web.cookie import Cookie

        with self.services() as services:
            return Cookie(services.secret())

    def is_ready(self):
        assert self.process.poll() is None, f"The server stopped:\n{self.log}"
        try:
            with _direct.open(f"{self.url}/health", timeout=10) as answer:
                return json.load(answer)["status"] == "ok"
        except OSError:
            return False

    def kill(self):
        """As a crash would: with no chance to tidy up."""
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.kill()


@contextmanager
def serving(*options, data_dir=None, port=0, wait=True, env=None, command=("-m", "glassnet")):
    """Yields a `Server`, once it is ready unless `wait` is false. `options` go to `glassnet serve`.

    To restart one, pass the same `data_dir` and its `port`.
    """
    with TemporaryDirectory() as scratch:
        data_dir, log_file = Path(data_dir or Path(scratch, "data")), Path(scratch, "log")
        arguments = ["serve", "--no-browser", "--port", port, "--data-dir", data_dir, *options]
        with log_file.open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, *command, *map(str, arguments)],
                stdout=log,
                stderr=log,
                cwd=scratch,
                env=environment() | (env or {}),
            )
        server = Server(process, data_dir, log_file)
        try:
            wait_for(lambda: "Ctrl+C" in server.log or process.poll() is not None, what="the address")
            address = re.search(r"is at (http://\S+)", server.log)
            assert address, f"The server did not start:\n{server.log}"
            server.url = address[1]
            if wait:
                wait_for(server.is_ready, 240, "the server")
            yield server
        finally:
            server.stop()


def frames_reach(server, cookie, bench):
    """Whether the frame socket of that workbench answers this cookie, given as name=value."""
    address = f"ws://127.0.0.1:{server.port}/frames/{bench}"
    with connect(address, origin=server.url, additional_headers={"Cookie": cookie}, proxy=None) as socket:
        try:
            socket.send(json.dumps({"watch": {"1": {"feed": "clock"}}}))
            return b"epoch" in socket.recv(20)
        except ConnectionClosed:
            return False
