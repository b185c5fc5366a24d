"""The whole site, put together: routes, static files, NiceGUI and the work that goes on beside them."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import nicegui
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from nicegui import ui
from starlette.types import ASGIApp

from glassnet.errors import InputError
from glassnet.service.services import Services
from glassnet.web import error_pages, pages
from glassnet.web.cookie import Cookie, TokenCookie
from glassnet.web.static_files import StaticCache
from glassnet.web.transfers import transfer_routes

STATIC_FOLDER = Path(__file__).parent / "static"
TIDY_SECONDS = 6 * 60 * 60


class Application:
    """NiceGUI keeps its pages in module state, so a process can build only one of these."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._api = api = FastAPI(openapi_url=None)
        for routes in (api, nicegui.app):
            routes.add_exception_handler(InputError, error_pages.refused)
            routes.add_exception_handler(404, error_pages.not_found)
            routes.add_exception_handler(Exception, error_pages.failed)
        api.add_exception_handler(RequestValidationError, _refuse_malformed)
        api.add_api_route("/health", self._health, methods=["GET", "HEAD"])
        api.include_router(transfer_routes())
        api.mount("/static", StaticFiles(directory=STATIC_FOLDER))
        pages.register(api, services)
        ui.run_with(
            api,
            title="Glassnet",
            favicon=STATIC_FOLDER / "icon.svg",
            dark=None,
            language="en-US",
            tailwind=False,
            binding_refresh_interval=None,
            reconnect_timeout=60,
            show_welcome_message=False,
        )
        # Of NiceGUI's middleware, only compression is of use here. The rest fails when a browser leaves mid-request.
        nicegui.app.user_middleware.clear()
        nicegui.app.add_middleware(GZipMiddleware, compresslevel=3)
        self.app: ASGIApp = StaticCache(TokenCookie(api, services.accounts, Cookie(services.secret())))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        tidying = asyncio.create_task(self._keep_tidy())
        try:
            async with self._api.router.lifespan_context(self._api):
                yield
        finally:
            tidying.cancel()
            self._services.close()

    def _health(self) -> JSONResponse:
        try:
            self._services.check_health()
        except InputError:
            return JSONResponse({"status": "no database"}, 503)
        return JSONResponse({"status": "ok"})

    async def _keep_tidy(self) -> None:
        while True:
            try:
                await asyncio.to_thread(self._services.admin.tidy)
            except InputError as error:
                logging.getLogger(__name__).warning("Old drafts were not cleared. %s", error)
            await asyncio.sleep(TIDY_SECONDS)


async def _refuse_malformed(_request: Request, error: Exception) -> JSONResponse:
    """Unlike FastAPI's own answer, this never repeats what was sent: it may be a password."""
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    return JSONResponse({"error": f"{first['loc'][-1]!r} in the request: {first['msg']}."}, 400)
