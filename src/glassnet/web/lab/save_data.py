"""Keeping data that was painted, taught, read differently or shared by someone, as a dataset of one's own."""

import asyncio
from contextlib import suppress

from glassnet.data.dataset import Dataset
from glassnet.data.editing import described, editable
from glassnet.data.tables import Table
from glassnet.errors import InputError
from glassnet.service.datasets import Datasets
from glassnet.service.names import clean_name
from glassnet.web.components.form import Form, name_field
from glassnet.web.components.modal import Modal
from glassnet.web.data.importing import unused_name
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import button, text


def is_on_data_page(datasets: Datasets, token: str, data: Dataset) -> bool:
    """Whether a bundled or stored dataset has these items, and for a table this way of reading them."""
    source = data.source
    if not isinstance(source, Table):
        if source.bundled:
            return True
        hashes = {source.hash, editable(source, data.options).hash}
        return any(entry.hash in hashes for entry in datasets.list(token))
    if source.bundled and data.options == source.default_options:
        return True
    same_cells = (
        datasets.open(token, entry.id) for entry in datasets.list(token) if entry.hash == source.hash
    )
    return any(table.default_options == data.options for table in same_cells)


def save_data_button(lab: Lab) -> None:
    saves, offered = 0, False

    def is_new() -> bool:
        with suppress(InputError):  # then saving says what is wrong
            return not is_on_data_page(lab.services.datasets, lab.token, lab.data)
        return True

    def offer(new: bool) -> None:
        nonlocal offered
        offered = new

    def store(data: Dataset, name: str) -> str:
        nonlocal saves
        name = clean_name(name)
        lab.services.datasets.save(lab.token, None, described(editable(data.source, data.options), name=name))
        saves += 1
        return f"Saved as “{name}”. It is on the Data page."

    async def ask() -> None:
        async def send(_button: str, name: str) -> str:
            if not (refusal := await lab.attempt(store, data, name)):
                dialog.close()
            return refusal

        data = lab.data
        name = await asyncio.to_thread(unused_name, lab, data.name)
        with Modal("Save as a dataset") as dialog:
            text("It goes on the Data page, where only you see it.", "soft")
            Form(name_field(name), {"Save": "primary"}, send=send)

    save = button(
        "Save as a dataset", ask, "quiet", icon="save", help="Keep this data, as it now is, on the Data page."
    )
    lab.optional("save-data", save, lambda: offered)
    lab.derive(lambda: (lab.data, saves), is_new, offer, save)
