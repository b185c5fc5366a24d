"""What answers from the first moment: a progress page, until the site has loaded and takes over.

This module imports nothing heavy, since the page is there to be seen while the heavy things load.
"""

import asyncio
import gc
import sys
import threading
from concurrent.futures import Future
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from glassnet.engine.warmup import warm_up
from glassnet.service.config import Config

if TYPE_CHECKING:
    from glassnet.web.application import Application

PAGE = Path(__file__).with_name("starting.html")
YOUNG_OBJECTS = 3000  # more than one block of a table's rows makes, so that an upload sets off no collection
# The event loop gives up Python's global lock several times for each frame. While a thread is busy in Python,
# say with writing a large table, getting it back takes this long each time. Python's own choice is 5 ms.
SWITCH_SECONDS = 0.0001


class Startup:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._page = PAGE.read_bytes()
        self._progress, self._doing = 0.0, "Starting"
        self.app: ASGIApp = self._while_loading

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.app(scope, receive, send)

    async def run_site(self) -> None:
        """Load the site, and keep it running until this task is cancelled."""
        loaded: Future[Application] = Future()

        def load() -> None:
            loaded.set_running_or_notify_cancel()
            try:
                loaded.set_result(self._load())
            except Exception as error:
                loaded.set_exception(error)

        threading.Thread(target=load, daemon=True).start()  # a daemon, so that Ctrl+C need not wait for it
        application = await asyncio.wrap_future(loaded)
        async with application.running():
            gc.collect()
            gc.freeze()  # later collections skip all that is loaded by now, and so do not stall the frames
            gc.set_threshold(YOUNG_OBJECTS)
            sys.setswitchinterval(SWITCH_SECONDS)
            self.app = application.app
            await asyncio.Event().wait()

    def _load(self) -> "Application":
        self._report(0.03, "Opening the database")
        gc.disable()  # the libraries make almost no garbage as they load, so looking for it only takes time
        from glassnet.service.services import Services

        services = Services(self._config)
        self._report(0.1, "Loading the libraries")
        import_module("nicegui")
        gc.freeze()
        gc.enable()
        warm_up(lambda done, doing: self._report(0.15 + 0.75 * done, doing))
        self._report(0.9, "Loading the pages")
        from glassnet.web.application import Application

        return Application(services)

    def _report(self, progress: float, doing: str) -> None:
        self._progress, self._doing = progress, doing

    async def _while_loading(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1013})  # try again later
        wants_page = scope["path"] == "/" or "text/html" in Headers(scope=scope).get("accept", "")
        response: Response
        if wants_page and scope["method"] == "GET" and scope["path"] != "/health":
            response = HTMLResponse(self._page)
        else:
            health = {"status": "starting", "progress": self._progress, "doing": self._doing}
            response = JSONResponse(health, 503, {"Retry-After": "1"})
        await response(scope, receive, send)
