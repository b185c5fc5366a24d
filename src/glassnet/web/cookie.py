"""The one cookie: a random token that scripts cannot read. `guards.token_of` gives it to the pages."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from glassnet.errors import InputError
from glassnet.service.accounts import Accounts
from glassnet.service.identity import TOKEN_SECONDS, is_token, new_token
from glassnet.service.refusals import LoggedOut

COOKIE = "glassnet"
NOT_PAGES = ("/static/", "/_nicegui", "/health", "/favicon.ico")


class TokenCookie:
    """Gives a token to a browser that has none, or whose token has ended, when it loads a page.

    A route replaces the token by setting `request.state.token`. A page finds the user's name in `state.user`.
    """

    def __init__(self, app: ASGIApp, accounts: Accounts) -> None:
        self.app = app
        self._accounts = accounts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        connection = HTTPConnection(scope)
        sent = connection.cookies.get(COOKIE, "")
        may_set = scope["type"] == "http" and not scope["path"].startswith(NOT_PAGES)
        loads_page = may_set and "text/html" in connection.headers.get("accept", "")
        ended, connection.state.user = (
            await run_in_threadpool(self._look_up, sent) if loads_page else (False, None)
        )
        if ended or not is_token(sent):
            connection.state.token = new_token()
        else:
            connection.state.token = sent

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start" and connection.state.token != sent:
                cookie = f"{COOKIE}={connection.state.token}; Path=/; Max-Age={TOKEN_SECONDS}"
                secure = "; Secure" if scope["scheme"] == "https" else ""
                MutableHeaders(scope=message).append(
                    "Set-Cookie", f"{cookie}; HttpOnly; SameSite=Lax{secure}"
                )
            await send(message)

        await self.app(scope, receive, send_with_cookie if may_set else send)

    def _look_up(self, token: str) -> tuple[bool, str | None]:
        """Whether the token has ended, and its user's name."""
        try:
            return False, self._accounts.who(token).name
        except InputError as refusal:  # a database that is down must not cost anybody their token
            return isinstance(refusal, LoggedOut), None
