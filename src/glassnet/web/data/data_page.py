"""The Data page put together. Its query may name a dataset to `view`, `edit` or `copy`, or a `draft` of one."""

import asyncio
from collections.abc import Callable
from functools import partial

from nicegui import ui

from glassnet.data.bundled import BUNDLED
from glassnet.data.downloads import is_downloaded
from glassnet.errors import InputError
from glassnet.service.refusals import NotAllowed
from glassnet.web.data.browse import browse, shelves
from glassnet.web.data.details import details, open_dataset
from glassnet.web.data.downloading import download_dialog
from glassnet.web.data.draft import Draft
from glassnet.web.data.editor import Editor
from glassnet.web.data.importing import own_copy
from glassnet.web.data.keeping import dataset_drafts, kept_draft
from glassnet.web.masthead import masthead
from glassnet.web.page import Page, Site
from glassnet.web.widgets import box, button, link, text


async def data_page(site: Site) -> None:
    page = Page(site)
    masthead("Data")
    body = box("sheet stack roomy data-page")

    def show(build: Callable[[], object]) -> None:
        with body.clear():
            build()

    try:
        show(await asyncio.to_thread(_prepare, page, show))
    except InputError as refusal:
        show(partial(_refused, str(refusal)))


def _prepare(page: Page, show: Callable[[Callable[[], object]], None]) -> Callable[[], object]:
    """Does the slow part, and returns what builds the page."""
    query = page.client.request.query_params
    if "draft" in query and (kept := kept_draft(page, query["draft"])):
        return Editor(page, *kept).build
    key = query.get("view") or query.get("edit") or query.get("copy")
    if not key:
        return partial(
            browse, page, shelves(page), dataset_drafts(page), lambda draft: show(Editor(page, draft).build)
        )
    if key in BUNDLED and BUNDLED[key].downloaded and not is_downloaded(key):
        return partial(_not_downloaded, key)
    opened = open_dataset(page, key)
    if "view" in query:
        return partial(details, page, opened)
    if "copy" in query:
        return Editor(page, Draft(own_copy(page, opened.source, f"{opened.title} copy"))).build
    if not (opened.stored and opened.stored.mine):
        raise NotAllowed(f"{opened.title} is not yours to change. Open it and make your own copy.")
    return Editor(page, Draft(opened.source, opened.stored)).build


def _not_downloaded(name: str) -> None:
    async def fetch() -> None:
        if await download_dialog(name):
            ui.navigate.reload()

    text(BUNDLED[name].title, tag="h1")
    with box("card empty stack"):
        text(f"{BUNDLED[name].summary}. It is fetched once, for everyone on this server.")
        with box():
            button("Download", fetch, "primary", icon="download")


def _refused(refusal: str) -> None:
    with box("card empty stack roomy", role="alert"):
        text("This dataset cannot be opened", tag="h1")
        text(refusal)
        with box():
            link("All datasets", "/data", "btn primary")
