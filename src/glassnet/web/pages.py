"""The site's pages and its frame socket."""

from fastapi import FastAPI, WebSocket
from nicegui import app, ui

from glassnet.service.live.benches import Benches
from glassnet.service.services import Services
from glassnet.web.data.data_page import data_page
from glassnet.web.frames import serve_frames
from glassnet.web.lab.lab_page import lab_page
from glassnet.web.page import Site

BUILD_SECONDS = 30


def register(api: FastAPI, services: Services) -> None:
    site = Site(services, Benches(services.drafts, services.config.capacity))
    services.accounts.listen(site.benches.token_ended)
    app.on_shutdown(site.benches.close)

    @api.websocket("/frames/{bench}")
    async def frames(socket: WebSocket, bench: str) -> None:
        await serve_frames(socket, site.benches, bench)

    @ui.page("/", response_timeout=BUILD_SECONDS)
    def lab() -> None:
        lab_page(site)

    @ui.page("/data", response_timeout=BUILD_SECONDS)
    async def data() -> None:
        await data_page(site)
