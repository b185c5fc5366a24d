"""The Save button: into the Library under a name, and never silently over a newer save."""

import asyncio

from glassnet.errors import InputError
from glassnet.service.live.keeping import save_as
from glassnet.service.refusals import Conflict
from glassnet.service.works import Entry
from glassnet.web.components.form import Form, name_field
from glassnet.web.components.modal import Modal
from glassnet.web.lab.lab import Lab
from glassnet.web.library.shelves import ago
from glassnet.web.widgets import button, link, text

COPY = "Save a copy"


def save_button(lab: Lab) -> None:
    help = "Keep this experiment in your Library, with its weights, runs and notes."
    lab.optional(
        "save", button("Save", lambda: _ask(lab, lab.bench.experiment.name), "quiet", icon="save", help=help)
    )


def _stored(lab: Lab) -> Entry | None:
    """The saved experiment that this tab came from, as it is now, unless it has been deleted."""
    id, _ = lab.bench.desk.saved_as or (None, None)
    return next((entry for entry in lab.services.experiments.list(lab.token) if entry.id == id), None)


async def _ask(lab: Lab, name: str) -> None:
    try:
        stored = await asyncio.to_thread(_stored, lab)
    except InputError as refusal:
        lab.tell(str(refusal), "bad")
        return

    async def send(pressed: str, name: str) -> str:
        over = (stored.id, stored.version) if stored and pressed != COPY else None
        try:
            name = await asyncio.to_thread(save_as, lab.bench, lab.services.experiments, name, over)
            lab.tell(f"Saved as “{name}” in your Library.", "good")
        except Conflict:  # another tab saved while this dialog was open
            await _ask(lab, name)
        except InputError as refusal:
            return str(refusal)
        dialog.close()
        return ""

    with Modal("Save") as dialog:
        if stored is None:
            text("It goes into your Library, with its data, weights, runs and notes.", "soft")
            Form(name_field(name), {"Save": "primary"}, send=send)
        elif (stored.id, stored.version) == lab.bench.desk.saved_as:
            text(f"Save replaces “{stored.name}” in your Library. A copy leaves that as it is.", "soft wrap")
            Form(name_field(name), {"Save": "primary", COPY: ""}, send=send)
        else:
            found = f"epoch {stored.summary['epoch']:,}, saved {ago(stored.changed)}"
            text(
                f"“{stored.name}” was changed in another tab since this one opened it ({found}).", "note warn"
            )
            with Form(name_field(name), {COPY: "primary", "Replace it": "danger"}, send=send):
                help = "This tab's work stays among the Library's drafts."
                link("Open the newer one", f"/?experiment={stored.id}", "btn", data_help=help)
