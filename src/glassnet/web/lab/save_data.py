"""Keeping data that was painted, taught or read differently in the Lab, as a dataset of one's own."""

import asyncio

from glassnet.data.editing import described, editable
from glassnet.data.tables import Table
from glassnet.service.names import clean_name
from glassnet.web.components.control import entry
from glassnet.web.components.modal import Modal
from glassnet.web.data.importing import unused_name
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button


def save_data_button(lab: Lab) -> None:
    def is_own() -> bool:
        source = lab.data.source
        return lab.data.options != source.default_options if isinstance(source, Table) else not source.bundled

    help = "Keep this data, as it now is, on the Data page."
    lab.optional(
        "save-data", button("Save as a dataset", lambda: _ask(lab), "quiet", icon="save", help=help), is_own
    )


async def _ask(lab: Lab) -> None:
    data = lab.data
    typed = {"name": await asyncio.to_thread(unused_name, lab, data.name)}

    def store() -> str:
        name = clean_name(typed["name"])
        lab.services.datasets.save(lab.token, None, described(editable(data.source, data.options), name=name))
        return f"Saved as {name}. It is on the Data page."

    async def save() -> None:
        if await lab.do(store):
            dialog.close()

    with Modal("Save as a dataset") as dialog:
        entry(
            "Name",
            lambda: typed["name"],
            lambda name: typed.update(name=name),
            help="It is saved as private.",
        )
        with box("line"):
            button("Save", save, "primary push")
