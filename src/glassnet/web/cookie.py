"""The one cookie: a random, signed token that scripts cannot read. `guards.token_of` gives it to the pages."""

import hashlib

from itsdangerous import BadSignature, Signer
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glassnet.errors import InputError
from glassnet.service.accounts import Accounts
from glassnet.service.identity import TOKEN_SECONDS, new_token
from glassnet.service.refusals import LoggedOut

NOT_PAGES = ("/static/", "/_nicegui", "/health", "/favicon.ico")


class Cookie:
    """The cookie of one install. Browsers share cookies among a host's ports, so each install names its own."""

    def __init__(self, secret: str) -> None:
        self.name = f"glassnet-{hashlib.sha256(secret.encode()).hexdigest()[:8]}"
        self._signer = Signer(secret, digest_method=hashlib.sha256)

    def holding(self, token: str) -> str:
        """As a header has it: name=value."""
        return f"{self.name}={self._signer.sign(token).decode()}"

    def token_in(self, cookies: dict[str, str]) -> str | None:
        """None unless this install gave it out."""
        try:
            return self._signer.unsign(cookies.get(self.name, "")).decode()
        except BadSignature:
            return None


class TokenCookie:
    """Gives a token to a browser that has none, or whose token has ended, when it loads a page.

    A route replaces the token by setting `request.state.token`, and clears `state.lasting` if the browser is to
    forget it on closing. A page finds the user's name in `state.user`.
    """

    def __init__(self, app: ASGIApp, accounts: Accounts, cookie: Cookie) -> None:
        self.app = app
        self._accounts, self._cookie = accounts, cookie

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        state, sent = connection.state, self._cookie.token_in(connection.cookies)
        state.token, state.user, state.lasting = sent or new_token(), None, True
        may_set = scope["type"] == "http" and not scope["path"].startswith(NOT_PAGES)
        if sent and may_set and "text/html" in connection.headers.get("accept", ""):
            state.token, state.user = await run_in_threadpool(self._look_up, sent)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and state.token != sent:
                age = f"; Max-Age={TOKEN_SECONDS}" if state.lasting else ""
                secure = "; Secure" if scope["scheme"] == "https" else ""
                cookie = f"{self._cookie.holding(state.token)}; Path=/{age}; HttpOnly; SameSite=Lax{secure}"
                MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await self.app(scope, receive, send_with_cookie if may_set else send)

    def _look_up(self, token: str) -> tuple[str, str | None]:
        """The token to go on with, and its user's name."""
        try:
            return token, self._accounts.who(token).name
        except LoggedOut:
            return new_token(), None
        except InputError:  # a database that is down must not cost anybody their token
            return token, None
