"""What every request passes before it reaches a page or a socket. All of it is plain ASGI middleware."""

import asyncio
import ipaddress
import re
import socket
from functools import cache

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glassnet.service.config import MB, Config

SMALL_BODIES = {"/account/": 10_000, "/_nicegui_ws/": 1 * MB}  # any other path may take an upload
FORM_OVERHEAD = 100_000  # what a multipart form adds around an uploaded file
LOCAL_SUFFIXES = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".localdomain")
HOST_HEADER = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d+)?")

# NiceGUI needs inline scripts and styles, and Vue compiles its templates with eval.
CONTENT_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; connect-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'self'"
)
SECURITY_HEADERS = {
    "Content-Security-Policy": CONTENT_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # the address of a shared link is its key
    "Cross-Origin-Resource-Policy": "same-origin",
}


def token_of(connection: HTTPConnection) -> str:
    """The token of the browser behind a request or a WebSocket, as every service call takes it."""
    return str(connection.state.token)


class SameSiteOnly:
    """Keeps other web sites from using this server through a visitor's browser.

    The Origin check stops their scripts and forms. The Host check stops a site that points its own name
    at this machine (DNS rebinding), which a bare address or this machine's own name cannot be made to do.
    """

    def __init__(self, app: ASGIApp, config: Config) -> None:
        self.app = app
        self._machine = socket.gethostname().lower().partition(".")[0]
        own_names = {self._machine + suffix for suffix in LOCAL_SUFFIXES}
        given = ("localhost", socket.gethostname(), config.host, *config.allowed_hosts)
        self._names = own_names | {name.lower().rstrip(".") for name in given}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(HTTPConnection(scope))
        if refusal is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    async def _refusal(self, connection: HTTPConnection) -> str | None:
        headers = connection.headers
        host = headers.get("host", "").lower()
        parts = HOST_HEADER.fullmatch(host)
        if parts is None:
            return "The Host header is missing or malformed."
        name = (parts["address"] or parts["name"]).rstrip(".")
        if not await self._is_ours(name):
            return f"This Glassnet does not answer to {name}. If it should, start it with --allow-host {name}"
        from_other_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        follows_a_link = headers.get("sec-fetch-mode") == "navigate"
        origin = headers.get("origin", f"http://{host}").lower()
        if origin not in (f"http://{host}", f"https://{host}") or (from_other_site and not follows_a_link):
            return "Requests from other sites are refused. A proxy must pass the Host header on unchanged."
        return None

    async def _is_ours(self, name: str) -> bool:
        if name in self._names or _is_address(name):
            return True
        return name.startswith(f"{self._machine}.") and name == await asyncio.to_thread(_full_machine_name)


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


@cache
def _full_machine_name() -> str:
    return socket.getfqdn().lower()  # may wait for DNS, so it is looked up only when a visitor uses it


class BodyLimit:
    """Refuses a request that is too large by its declared length, or else as soon as it grows too large."""

    def __init__(self, app: ASGIApp, config: Config) -> None:
        self.app = app
        self._upload_bytes = int(config.upload_mb * MB)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        small = next((size for start, size in SMALL_BODIES.items() if scope["path"].startswith(start)), None)
        left = small or self._upload_bytes + FORM_OVERHEAD
        refusal = f"This is too large: the server takes up to {(small or self._upload_bytes) / MB:g} MB here."
        if int(HTTPConnection(scope).headers.get("content-length", 0)) > left:
            return await PlainTextResponse(refusal, 413)(scope, receive, send)

        async def receive_within_limit() -> Message:
            nonlocal left
            message = await receive()
            left -= len(message.get("body", b""))
            if left < 0:
                raise HTTPException(413, refusal)
            return message

        await self.app(scope, receive_within_limit, send)


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await self.app(scope, receive, send_with_headers if scope["type"] == "http" else send)


def guarded(app: ASGIApp, config: Config) -> ASGIApp:
    return SecurityHeaders(SameSiteOnly(BodyLimit(app, config), config))
