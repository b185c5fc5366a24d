"""The site's pages and its frame socket."""

from collections.abc import Awaitable
from functools import partial

from fastapi import FastAPI, Response, WebSocket
from nicegui import app, ui

from glassnet.errors import InputError
from glassnet.service.live.benches import Benches
from glassnet.service.services import Services
from glassnet.web.account_routes import account_routes
from glassnet.web.data.data_page import data_page
from glassnet.web.endings import watch_endings
from glassnet.web.error_pages import refused
from glassnet.web.frames import serve_frames
from glassnet.web.lab.lab_page import lab_page
from glassnet.web.lessons.lessons_page import lessons_page
from glassnet.web.library.library_page import library_page
from glassnet.web.page import Site
from glassnet.web.page_socket import guard_page_socket
from glassnet.web.report.report_page import report_page

BUILD_SECONDS = 30


async def _unless_refused(building: Awaitable[None]) -> Response | None:
    """A refusal becomes a page of its own."""
    try:
        await building
    except InputError as refusal:
        return refused(ui.context.client.request, refusal)
    return None


def register(api: FastAPI, services: Services) -> None:
    site = Site(services, Benches(services.drafts, services.config.capacity))
    api.include_router(account_routes(services.accounts, site.benches))
    guard_page_socket()
    app.on_startup(partial(watch_endings, site))
    app.on_shutdown(site.benches.close)

    @api.websocket("/frames/{bench}")
    async def frames(socket: WebSocket, bench: str) -> None:
        await serve_frames(socket, site.benches, bench)

    @ui.page("/", response_timeout=BUILD_SECONDS)
    def lab() -> None:
        lab_page(site)

    @ui.page("/lessons", response_timeout=BUILD_SECONDS)
    async def lessons() -> Response | None:
        return await _unless_refused(lessons_page(site))

    @ui.page("/data", response_timeout=BUILD_SECONDS)
    async def data() -> None:
        await data_page(site)

    @ui.page("/library", response_timeout=BUILD_SECONDS)
    async def library() -> Response | None:
        return await _unless_refused(library_page(site))

    @ui.page("/report/{id}", response_timeout=BUILD_SECONDS)
    async def report(id: str) -> Response | None:
        return await _unless_refused(report_page(site, id))
