"""When a login ends, here or in another process, its open pages are emptied and its workbenches close."""

import asyncio
from contextlib import suppress

from nicegui import Client

from glassnet.errors import InputError
from glassnet.service.identity import fingerprint
from glassnet.web.page import Page, Site

CHECK_EVERY_SECONDS = 2


def _open_pages() -> list[Page]:
    return [client.storage["page"] for client in Client.instances.values() if "page" in client.storage]


def _end_pages(ended: str) -> None:
    for page in _open_pages():
        if fingerprint(page.token) == ended:
            page.end()


async def watch_logins(site: Site) -> None:
    """Runs as long as the site does."""
    loop, accounts = asyncio.get_running_loop(), site.services.accounts

    def token_ended(ended: str, successor: str | None) -> None:
        loop.call_soon_threadsafe(_end_pages, ended)
        site.benches.token_ended(ended, successor)

    accounts.listen(token_ended)
    while True:
        await asyncio.sleep(CHECK_EVERY_SECONDS)
        if tokens := site.benches.tokens | {page.token for page in _open_pages()}:
            with suppress(InputError):  # the database is away, and the next round asks again
                await asyncio.to_thread(accounts.announce_ended, tokens)
