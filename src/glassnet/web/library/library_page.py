"""The Library put together."""

import asyncio

from glassnet.experiment.file import SUFFIX
from glassnet.service.config import DRAFT_DAYS, MB
from glassnet.web.components.control import entry
from glassnet.web.components.upload import Upload
from glassnet.web.library.account import account_actions
from glassnet.web.library.library import Library
from glassnet.web.library.shelves import shelves
from glassnet.web.masthead import masthead
from glassnet.web.page import Site
from glassnet.web.widgets import box, text


async def library_page(site: Site) -> None:
    library = Library(site)
    await asyncio.to_thread(site.benches.save_all, library.token)
    await asyncio.to_thread(library.look, "")
    masthead("Library")
    with box("sheet library"):
        with box("line library-top"):
            text("Library", "grow", "h1")
            help = "Looks at names, data, network shapes and the beginning of notes."
            entry(
                "Search",
                lambda: library.stock.search,
                library.look,
                help=help,
                eager=True,
                unlabelled=True,
                placeholder="Search",
            )
            help = "Add a .glassnet file from another Glassnet or the command line."
            Upload("Upload experiment", library.upload, accept=SUFFIX, multiple=True, help=help)
        with box("stack"):
            shelves(library)
        with box("stack"):
            with box("card stack", "section", aria_label="Account"):
                text("Account", tag="h2")
                account_actions(library.user)
            with box("card stack", "section", aria_label="Storage"):
                library.section(lambda: library.stock.usage, lambda: _storage(library))


def _storage(library: Library) -> None:
    usage = library.stock.usage
    text("Storage", tag="h2")
    box(tag="progress", value=usage.used_bytes, max=max(1, usage.allowed_bytes), aria_label="Storage used")
    text(f"{usage.used_bytes / MB:,.2f} MB of {usage.allowed_bytes / MB:,g} MB used", "number")
    drafts = library.services.config.quotas.drafts
    text(
        f"The latest {drafts} drafts are kept for {DRAFT_DAYS} days, unless their room is needed.",
        "soft small",
    )
