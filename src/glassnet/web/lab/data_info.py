"""What a dataset holds: its sizes, class balance, sample items, notes and presets."""

from functools import partial

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.options import Preset
from glassnet.data.preparation import Array, Field
from glassnet.data.wording import counted
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.experiment.score import amount
from glassnet.service.live import edits
from glassnet.service.live.snapshots import shape_of
from glassnet.web.components.modal import Modal
from glassnet.web.components.picture import Picture
from glassnet.web.feeds.prediction import describe
from glassnet.web.feeds.progress import PARTS
from glassnet.web.lab.data_chooser import title_of
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button, notes_list, table, text

SAMPLE_ROWS, SAMPLE_PICTURES, MOST_COLUMNS = 6, 12, 30


def summary_line(data: Dataset) -> str:
    classes = len(data.preparation.class_names)
    answers = f"{classes} classes" if classes else f"{counted(data.n_outputs, 'value')} to predict"
    return f"{counted(len(data.train), 'training item')}, {counted(data.n_inputs, 'input')}, {answers}"


def raw_text(field: Field, value: float) -> str:
    """One raw value as the user knows it."""
    if np.isnan(value):
        return "(gap)"
    return (
        (field.categories[int(value)] if value >= 0 else "(unseen)")
        if field.categories
        else amount(value, field.unit)
    )


def sample_items(data: Dataset) -> None:
    preparation, train = data.preparation, data.train
    count = SAMPLE_PICTURES if preparation.matrix else SAMPLE_ROWS
    rows: Array = np.unique(np.linspace(0, len(train) - 1, count).astype(int))
    answers = [describe(preparation, train.targets[row, None]) for row in rows]
    if preparation.matrix:
        with box("line"):
            for row, answer in zip(rows, answers, strict=True):
                with box("sample", "figure"):
                    Picture(train.raw[row].reshape(preparation.matrix), f"An item of class {answer}")
                    text(answer, "small", "figcaption")
        return
    fields = preparation.fields[:MOST_COLUMNS]
    cells = [
        [*map(raw_text, fields, train.raw[row]), answer] for row, answer in zip(rows, answers, strict=True)
    ]
    table([*(field.name for field in fields), preparation.target_column or "Answer"], cells, "Sample items")


def item_counts(data: Dataset) -> None:
    names = data.preparation.class_names[:MOST_COLUMNS]
    rows = [
        [PARTS[name][0], *(f"{count:,}" for count in [len(part), *data.class_counts(part)[:MOST_COLUMNS]])]
        for name, part in data.parts.items()
    ]
    table(["Part", "Items", *names], rows, "Items in each part and class")


def preset_line(data: Dataset, preset: Preset) -> str:
    halves = [shape_of(data.n_inputs, preset.layers)] if preset.layers else []
    if preset.settings:
        halves.append(
            f"{OPTIMIZERS[preset.settings.optimizer].title} at rate {preset.settings.learning_rate:g}"
        )
    return f"{preset.name}: {', '.join(halves)}"


def data_info(lab: Lab) -> None:
    data = lab.data

    async def adopt(preset: Preset, architecture: bool, settings: bool) -> None:
        lab.offer = None
        if await lab.do(edits.adopt_preset, lab.bench, preset, architecture, settings):
            dialog.close()

    with Modal(title_of(data), wide=True) as dialog:
        text(data.about.description)
        text(f"{summary_line(data)}, {counted(data.n_outputs, 'output')}.", "soft")
        notes_list(data.notes)
        item_counts(data)
        text("Sample items", "eyebrow", "h3")
        sample_items(data)
        if data.about.presets and lab.shows("presets"):
            text("Presets", "eyebrow", "h3")
            for preset in data.about.presets:
                with box("line", role="group", aria_label=preset.name):
                    text(preset_line(data, preset), "grow")
                    both = (
                        {"Network only": (True, False), "Settings only": (False, True)}
                        if preset.layers and preset.settings
                        else {}
                    )
                    for label, halves in ({"Use preset": (True, True)} | both).items():
                        button(label, partial(adopt, preset, *halves), "chip")
        text(data.about.credit, "soft small")
