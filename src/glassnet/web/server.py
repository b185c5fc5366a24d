"""The web server: takes the port, runs the site and stops it in good order."""

import asyncio
import errno
import os
import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from glassnet.errors import InputError
from glassnet.service.config import MB, Config
from glassnet.web.guards import guarded
from glassnet.web.startup import Startup

EVERY_ADDRESS = ("0.0.0.0", "::")


class Server(uvicorn.Server):
    """Answers at once, and loads the site meanwhile."""

    def __init__(self, config: Config) -> None:
        self._startup = Startup(config)
        super().__init__(
            uvicorn.Config(
                guarded(self._startup, config),
                lifespan="off",
                log_level="warning",
                server_header=False,
                ws_per_message_deflate=False,  # costs more processor time than the frames themselves
                ws_max_size=2 * MB,
                timeout_graceful_shutdown=3,
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._site = asyncio.create_task(self._startup.run_site())

    async def on_tick(self, counter: int) -> bool:
        return await super().on_tick(counter) or self._site.done()  # done already means that it failed

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        await super().shutdown(sockets)
        self._site.cancel()
        with suppress(asyncio.CancelledError):
            await self._site


def serve(config: Config, open_browser: bool = False) -> None:
    """Run until Ctrl+C or a request to terminate."""
    with _listen(config.host, config.port) as listener, suppress(KeyboardInterrupt):
        port = listener.getsockname()[1]
        shared = config.host in EVERY_ADDRESS
        address = _address("localhost" if shared else config.host, port)
        print(f"Glassnet is at {address}  (Ctrl+C stops it)", flush=True)
        if shared:
            by_name = _address(socket.gethostname(), port)
            print(f"Others can use {by_name}, or this machine's IP address with that port.", flush=True)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=2048, dualstack_ipv6=host == "::")
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is in use, perhaps by another Glassnet. Stop it, or pick another with --port."
            ) from None
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "Unknown host"
        raise InputError(
            f"Cannot listen on {host!r}, port {port}: {reason}. Check --host and --port."
        ) from None


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
