"""The page for an address that leads nowhere, a refusal, or a fault. It is plain HTML, so it needs nothing to work."""

from html import escape

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from glassnet.service.refusals import Busy, Conflict, LoggedOut, NotAllowed, NotFound, TooOften
from glassnet.web.masthead import HEAD, PAGES

STATUS_OF = {LoggedOut: 401, NotAllowed: 403, NotFound: 404, Conflict: 409, TooOften: 429, Busy: 503}
HEADINGS = {404: "Nothing here", 500: "Something went wrong", 503: "The server is busy"}
TEMPLATE = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>{heading} · Glassnet</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="/static/icon.svg">{head}
</head><body class="plain"><header class="masthead"><a class="brand" href="/">Glassnet</a>
<nav aria-label="Pages">{pages}</nav></header>
<main class="card stack roomy dead-end"><h1>{heading}</h1><p>{message}</p>
<p><a class="btn primary" href="/">Go to the Lab</a> {again}</p></main></body></html>"""


def error_response(request: Request, status: int, message: str) -> Response:
    """A page for a browser that asked for one, and JSON for a script."""
    if "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"error": message}, status)
    page = TEMPLATE.format(
        head=HEAD,
        heading=HEADINGS.get(status, "This cannot be opened"),
        message=escape(message),
        pages="".join(f'<a class="btn quiet" href="{address}">{name}</a>' for name, address in PAGES.items()),
        again="" if status == 404 else '<a class="btn" href="">Try again</a>',
    )
    return HTMLResponse(page, status)


def refused(request: Request, error: Exception) -> Response:
    status = next((status for kind, status in STATUS_OF.items() if isinstance(error, kind)), 400)
    return error_response(request, status, str(error))


def not_found(request: Request, _error: Exception) -> Response:
    return error_response(request, 404, "There is no page at this address. Check that it is complete.")


def failed(request: Request, _error: Exception) -> Response:
    """The fault itself goes to the server's log, never to the visitor."""
    return error_response(
        request, 500, "The server failed, and its log says why. Work that was saved is safe."
    )
