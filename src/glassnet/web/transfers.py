"""Files to and from an open page. They travel by HTTP, since the page's socket is for small messages."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from nicegui import Client
from nicegui.element import Element
from starlette.datastructures import FormData, UploadFile

from glassnet.errors import InputError
from glassnet.service.config import MB
from glassnet.service.refusals import NotFound
from glassnet.web.guards import token_of
from glassnet.web.page import Page

T = TypeVar("T")
Files = dict[str, bytes]  # by name

MOST_FILES = 100
LARGE_BYTES = 2 * MB
OUT_OF_DATE = "This page is out of date. Copy what you typed, then reload it."


class Receiver(Element):
    """A component that posts files to its `address`, with static/js/sending.js.

    `read(files)` runs off the event loop, and an InputError from it shows in the component. `then` gets its
    result on the event loop, where it may build elements. Without `then`, a sentence that `read` returns is told.
    """

    def __init__(self, read: Callable[[Files], T], then: Callable[[T], object] | None = None) -> None:
        super().__init__()
        self._page, self._read, self._then = Page.current(), read, then
        self.props.update(
            address=f"/upload/{self.client.id}/{self.id}",
            limits={"bytes": int(self._page.services.config.upload_mb * MB), "files": MOST_FILES},
        )

    async def receive(self, files: Files) -> None:
        result = await asyncio.to_thread(self._read, files)
        if self._then is None:
            self._page.tell(result if isinstance(result, str) else "")
        elif not self.client.is_deleted:
            with self.client:
                self._then(result)
        self._page.refresh()


def send_file(page: Page, filename: str, content: bytes) -> None:
    """Let the visitor's browser save a file. Its address works once, and for that browser only."""
    key = secrets.token_hex(16)
    page.client.storage[key] = content
    page.client.download(f"/download/{page.client.id}/{key}", filename)


def transfer_routes() -> APIRouter:
    router = APIRouter()
    one_at_a_time = asyncio.Lock()  # for large uploads, so that they never take all the threads

    @router.post("/upload/{client_id}/{element_id}", status_code=204)
    async def upload(client_id: str, element_id: int, request: Request) -> None:
        receiver = _own_client(request, client_id).elements.get(element_id)
        if not isinstance(receiver, Receiver):
            raise NotFound(OUT_OF_DATE)
        async with _form_of(request) as form:
            sent = [file for _, file in form.multi_items() if isinstance(file, UploadFile)]
            large = sum(file.size or 0 for file in sent) > LARGE_BYTES
            if sent:
                async with one_at_a_time if large else asyncio.Lock():
                    await receiver.receive({file.filename or "file": await file.read() for file in sent})

    @router.get("/download/{client_id}/{key}")
    async def download(client_id: str, key: str, request: Request) -> Response:
        storage = _own_client(request, client_id).storage
        if not isinstance(storage.get(key), bytes):
            raise NotFound(OUT_OF_DATE)
        headers = {"Content-Disposition": "attachment", "Content-Encoding": "identity"}
        return Response(storage.pop(key), media_type="application/octet-stream", headers=headers)

    return router


@asynccontextmanager
async def _form_of(request: Request) -> AsyncIterator[FormData]:
    """Its large files wait in the temporary folder."""
    try:
        form = await request.form(max_files=MOST_FILES, max_fields=0)
    except OSError as error:
        raise InputError(
            f"The server's disk could not take the upload: {error.strerror}. Tell whoever runs the server."
        ) from None
    try:
        yield form
    finally:
        await form.close()


def _own_client(request: Request, client_id: str) -> Client:
    client = Client.instances.get(client_id)
    page: Any = client and client.storage.get("page")
    if client is None or page is None or not secrets.compare_digest(page.token, token_of(request)):
        raise NotFound(OUT_OF_DATE)
    return client
