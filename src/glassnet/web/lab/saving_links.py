"""The Share button: a fixed snapshot at an address that nobody can guess."""

from collections.abc import Sequence

from glassnet.data.dataset import Source
from glassnet.data.tables import Table
from glassnet.data.tables.columns import listed
from glassnet.service.live.snapshots import snapshot_to_share
from glassnet.service.works import Snapshot
from glassnet.web.components.modal import Modal
from glassnet.web.lab.lab import Lab
from glassnet.web.library.link_dialog import link_dialog
from glassnet.web.widgets import box, button, text


def share_button(lab: Lab) -> None:
    help = "Make a link to a report of this experiment as it is now, trained weights included."
    lab.optional("share", button("Share", lambda: _share(lab), "quiet", icon="share", help=help))


def _snapshot(lab: Lab) -> tuple[Snapshot, Sequence[Source]]:
    """What would be shared, and the private data in it."""
    with lab.bench.holding() as experiment:
        snapshot = snapshot_to_share(experiment)
    return snapshot, lab.services.links.private_sources(lab.token, snapshot.sources)


def _link_to(lab: Lab, snapshot: Snapshot) -> str:
    """Sharing the same thing again gives the same link."""
    for entry in lab.services.links.list(lab.token):
        if (entry.name, entry.summary) == (snapshot.name, snapshot.summary):
            return entry.id
    return lab.services.links.create(lab.token, snapshot)


async def _share(lab: Lab) -> None:
    if not (found := await lab.fetch(_snapshot, lab)):
        return
    snapshot, private = found
    if not private:
        await _show_link(lab, snapshot)
        return

    async def agree() -> None:
        await _show_link(lab, snapshot)
        dialog.close()

    with Modal("Share private data?") as dialog:
        names = " and ".join(f"“{source.about.name}”" for source in private)
        text(f"This experiment uses private data: {names}.", "note warn")
        text(
            "Anyone with the link can see and keep all of it, even rows and columns that the network does not use."
        )
        for table in (source for source in private if isinstance(source, Table)):
            text(f"The columns of “{table.about.name}” are {listed(list(table.header), 20)}.", "soft wrap")
        with box("line"):
            button("Share with the data", agree, "primary")
            button("Cancel", dialog.close, "quiet")


async def _show_link(lab: Lab, snapshot: Snapshot) -> None:
    if id := await lab.fetch(_link_to, lab, snapshot):
        link_dialog(lab, id, snapshot.name)
