"""When a login ends or a link is revoked, here or in another process, the pages that needed it are emptied."""

import asyncio
from contextlib import suppress

from nicegui import Client

from glassnet.errors import InputError
from glassnet.service.identity import fingerprint
from glassnet.web.page import Page, Site
from glassnet.web.report.report_page import Report

CHECK_EVERY_SECONDS = 2


async def watch_endings(site: Site) -> None:
    """Runs as long as the site does."""
    loop = asyncio.get_running_loop()

    def token_ended(ended: str, successor: str | None) -> None:
        loop.call_soon_threadsafe(_end_pages, ended)
        site.benches.token_ended(ended, successor)

    site.services.accounts.listen(token_ended)
    while True:
        await asyncio.sleep(CHECK_EVERY_SECONDS)
        with suppress(InputError):  # the database is away, and the next round asks again
            await _check_logins(site)
            await _check_links(site)


async def _check_logins(site: Site) -> None:
    if tokens := site.benches.tokens | {page.token for page in _open_pages()}:
        await asyncio.to_thread(site.services.accounts.announce_ended, tokens)


async def _check_links(site: Site) -> None:
    if ids := {report.link for report in _open_reports()}:
        revoked = await asyncio.to_thread(site.services.links.revoked_among, ids)
        for report in _open_reports():
            if report.link in revoked:
                report.end()


def _end_pages(ended: str) -> None:
    for page in _open_pages():
        if fingerprint(page.token) == ended:
            page.end()


def _open_pages() -> list[Page]:
    return [client.storage["page"] for client in Client.instances.values() if "page" in client.storage]


def _open_reports() -> list[Report]:
    return [page for page in _open_pages() if isinstance(page, Report) and page.link]
