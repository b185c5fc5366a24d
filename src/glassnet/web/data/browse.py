"""All the datasets that a visitor can use, as pictures: their own, the public ones and the bundled ones."""

from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any
from urllib.parse import quote

from nicegui import ui

from glassnet.data.bundled import BUNDLED
from glassnet.data.editing import viewable
from glassnet.data.wording import counted
from glassnet.errors import InputError
from glassnet.service.datasets import DatasetEntry
from glassnet.service.names import matches
from glassnet.service.works import Entry
from glassnet.web.components.control import entry
from glassnet.web.components.drawing import Thumbnails
from glassnet.web.data.importing import Edit, ways_in
from glassnet.web.lab.data_dots import as_dots, dots_of
from glassnet.web.page import Page
from glassnet.web.widgets import box, link, text

Card = dict[str, Any]  # one of the sets of `Thumbnails`

NO_DOTS: dict[str, Any] = {"places": []}
PICTURED_BYTES = 1_000_000  # of stored data that is unpacked for one listing's pictures


def shelves(page: Page) -> dict[str, list[Card]]:
    """The cards under each heading. Call it off the event loop."""
    found: dict[str, list[Card]] = {"Yours": [], "Public": []}
    budget = PICTURED_BYTES
    for stored in page.services.datasets.list(page.token):
        dots = NO_DOTS
        if stored.size <= budget:
            budget -= max(stored.size, PICTURED_BYTES // 50)
            with suppress(InputError):  # it has no items yet, or cannot be read as it stands
                dots = as_dots(viewable(page.services.datasets.open(page.token, stored.id)))
        card = {
            "name": stored.id,
            "title": stored.name,
            "summary": stored.summary["description"],
            "dots": dots,
        }
        found["Yours" if stored.mine else "Public"].append(card | {"detail": detail_of(stored)})
    for group, members in groupby(BUNDLED.values(), lambda member: member.group):
        found[group] = [
            {
                "name": member.name,
                "title": member.title,
                "summary": member.summary,
                "detail": member.summary,
                "dots": NO_DOTS if member.downloaded else dots_of(member.name),
            }
            for member in members
        ]
    return found


def detail_of(stored: DatasetEntry) -> str:
    seen_by = f"by {stored.author}" if not stored.mine else "public" if stored.public else "private"
    use = ["validation only"] if stored.summary["validation_only"] else []
    return ", ".join([counted(stored.summary["items"], "item"), seen_by, *use])


def browse(page: Page, cards: dict[str, list[Card]], drafts: list[Entry], edit: Edit) -> None:
    wanted = {"search": ""}

    def listing() -> None:
        shown = {
            title: [card for card in shelf if matches(wanted["search"], f"{card['title']} {card['detail']}")]
            for title, shelf in cards.items()
        }
        for title, shelf in shown.items():
            if shelf:
                _shelf(title, shelf)
        if not any(shown.values()):
            text("No dataset matches that.", "empty grow", role="status")

    with box("line"):
        text("Data", "grow", "h1")
        put = partial(wanted.__setitem__, "search")
        help = "Looks at names, authors and summaries."
        entry(
            "Search",
            lambda: wanted["search"],
            put,
            eager=True,
            unlabelled=True,
            placeholder="Search",
            help=help,
        )
    ways_in(page, edit)
    if drafts:
        with box("note warn line", role="group", aria_label="Unsaved drafts"):
            text("Not saved yet:")
            for draft in drafts:
                link(draft.name, f"/data?draft={draft.id}", "btn icon-pen", data_help="Go on editing it.")
    page.section(lambda: wanted["search"], listing, "shelves")


def _shelf(title: str, cards: list[Card]) -> None:
    with box("stack whole" if title in ("Yours", "Public") else "stack", "section", aria_label=title):
        text(title, "eyebrow", "h2")
        pictures = Thumbnails()
    pictures.props.update(sets=cards, titled=True)
    pictures.on("choose", lambda event: ui.navigate.to(f"/data?view={quote(event.args)}"))
