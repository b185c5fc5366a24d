"""Scripts, styles and fonts, ours and NiceGUI's: read and compressed once, then served from memory."""

import asyncio
import gzip
import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

STATIC = re.compile(r"/static/|/_nicegui/[^/]+/(static|libraries|components|resources|esm)/")
VERSIONED = re.compile(r"/_nicegui/[^/]+/static/")  # any other file can change under the same address
MOST_PATHS = 2000  # one file can be spelled in many ways


@dataclass(frozen=True)
class Asset:
    media_type: str
    etag: str
    plain: bytes
    packed: bytes


class StaticCache:
    """Asks the application behind it for each static file once, and answers from then on by itself."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._assets: dict[str, asyncio.Task[Asset | None]] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"]
        if scope.get("method") != "GET" or not STATIC.match(path):
            return await self.app(scope, receive, send)
        if path not in self._assets:
            if len(self._assets) >= MOST_PATHS:
                self._assets.clear()
            self._assets[path] = asyncio.create_task(self._fetch(scope))
        asset = None
        try:
            asset = await asyncio.shield(self._assets[path])  # others may be waiting for it too
        finally:
            if asset is None:
                self._assets.pop(path, None)
        response = _response(asset, scope) if asset else Response("Not found", 404, media_type="text/plain")
        await response(scope, receive, send)

    async def _fetch(self, scope: Scope) -> Asset | None:
        messages: list[Message] = []

        async def keep(message: Message) -> None:
            messages.append(message)

        inbox: asyncio.Queue[Message] = asyncio.Queue()
        inbox.put_nowait({"type": "http.request"})
        host_only = [header for header in scope["headers"] if header[0] == b"host"]
        await self.app({**scope, "headers": host_only}, inbox.get, keep)
        start, *chunks = messages
        if start["status"] != 200:
            return None
        body = b"".join(chunk.get("body", b"") for chunk in chunks)
        return await asyncio.to_thread(_asset, body, Headers(raw=start["headers"])["content-type"])


@lru_cache(maxsize=MOST_PATHS)
def _asset(body: bytes, media_type: str) -> Asset:
    etag = f'W/"{hashlib.sha256(body).hexdigest()[:24]}"'
    return Asset(media_type, etag, body, gzip.compress(body, compresslevel=6))


def _response(asset: Asset, scope: Scope) -> Response:
    asked = Headers(scope=scope)
    keep = "public, max-age=31536000, immutable" if VERSIONED.match(scope["path"]) else "no-cache"
    headers = {"ETag": asset.etag, "Cache-Control": keep, "Vary": "Accept-Encoding"}
    if asset.etag in asked.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in asked.get("accept-encoding", "") and len(asset.packed) < len(asset.plain):
        return Response(asset.packed, 200, headers | {"Content-Encoding": "gzip"}, asset.media_type)
    return Response(asset.plain, 200, headers, asset.media_type)
