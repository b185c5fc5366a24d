"""Ties NiceGUI's socket to the cookie. By itself, it serves a page to whoever names that page's id."""

from typing import Any
from urllib.parse import parse_qs

from nicegui import Client, core
from socketio.exceptions import ConnectionRefusedError
from starlette.requests import HTTPConnection

from glassnet.web.guards import token_of


def _is_own(sid: str, client_id: str | None) -> bool:
    """An unknown page is left for NiceGUI to refuse."""
    client, environ = Client.instances.get(client_id or ""), core.sio.get_environ(sid)
    if client is None or environ is None:
        return client is None
    return token_of(HTTPConnection(environ["asgi.scope"])) == token_of(client.request)


def guard_page_socket() -> None:
    """Put the check in front of the three messages that reach a page."""
    unguarded = dict(core.sio.handlers["/"])

    async def connect(sid: str, environ: dict[str, Any], auth: object = None) -> None:
        if not _is_own(sid, parse_qs(environ["QUERY_STRING"]).get("client_id", [""])[0]):
            raise ConnectionRefusedError("Implicit handshake failed")  # at these words, the browser reloads
        await unguarded["connect"](sid, environ, auth)

    async def handshake(sid: str, message: dict[str, Any]) -> bool:
        return _is_own(sid, message["client_id"]) and await unguarded["handshake"](sid, message)

    def event(sid: str, message: dict[str, Any]) -> None:
        if _is_own(sid, message["client_id"]):
            unguarded["event"](sid, message)

    for handler in (connect, handshake, event):
        core.sio.on(handler.__name__, handler)
