"""The rarer choices about the data: its split and size, its preparation, and a validation set."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.dataset import Dataset
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Preparation
from glassnet.data.tables import Preview, Table
from glassnet.errors import InputError
from glassnet.service.live import edits
from glassnet.web.components.control import choice, number
from glassnet.web.components.modal import Modal
from glassnet.web.data.table_choices import table_choices
from glassnet.web.lab.arrival import source_named
from glassnet.web.lab.data_info import MOST_COLUMNS, item_counts, raw_text
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, table, text

SCALINGS = {
    "none": "None",
    "mean": "Subtract the mean",
    "standardise": "Standardise",
    "shifts": "Typed shifts",
}
PREVIEW_ROWS = 4


def data_option(lab: Lab, name: str) -> tuple[Callable[[], Any], Callable[[Any], object]]:
    """A control's `get` and `put` for one of the data's options."""
    return lambda: getattr(lab.data.options, name), lambda value: edits.set_options(
        lab.bench, **{name: value}
    )


def validation_sets_for(preparation: Preparation) -> dict[str, str]:
    """The bundled validation sets of the same shape, by name, with their titles."""
    titles = {}
    for name, entry in BUNDLED.items():
        if entry.validation_only and preparation.kind == "grid":
            with suppress(InputError):
                bundled(name).items_for(preparation)
                titles[name] = entry.title
    return titles


async def data_settings(lab: Lab) -> None:
    stored = await asyncio.to_thread(lab.services.datasets.list, lab.token)
    fitting = await asyncio.to_thread(validation_sets_for, lab.data.preparation)
    adjustable = lab.data.source.adjustable
    with Modal("Data settings", wide=True):
        if isinstance(source := lab.data.source, Table):
            _reading(lab, source)
        with box("pairs"):
            _split(lab, adjustable)
            _validation(lab, fitting | {entry.id: entry.name for entry in stored})
        lab.section(lambda: lab.data, lambda: item_counts(lab.data))
        if "scaling" in adjustable:
            text("Preparation", "eyebrow", "h3")
            _preparation(lab)
            lab.section(lambda: lab.data, lambda: _before_and_after(lab.data), "columns")


def _reading(lab: Lab, source: Table) -> None:
    def current() -> tuple[Preview, DataOptions]:
        options = lab.data.options
        return lab.bench.view.once("preview", lambda: source.preview(options)), options

    def put(**changes: object) -> None:
        edits.set_options(lab.bench, **changes, shifts=())  # typed shifts belong to the old columns
        current()  # worked out here, off the event loop

    table_choices(lab, current, put)
    text("Split", "eyebrow", "h3")


def _split(lab: Lab, adjustable: frozenset[str]) -> None:
    put = partial(edits.set_options, lab.bench)

    def option(name: str, label: str, help: str) -> None:
        if name in adjustable:
            number(label, *data_option(lab, name), whole=True, help=help)

    def end(side: int, label: str) -> None:
        def move(value: int | None) -> None:
            ends: list[Any] = list(lab.data.options.items or (0, len(lab.data.train)))
            ends[side] = value
            put(items=None if value is None else tuple(ends))

        help = "Train on a range of the training items only, counted from 0."
        number(
            label,
            lambda: (lab.data.options.items or (None, None))[side],
            move,
            whole=True,
            blank="all",
            help=help,
        )

    option("size", "Items", "How many items are drawn.")
    option("seed", "Data seed", "The same seed gives the same points and the same split.")
    if "train_share" in adjustable and lab.shows("split"):
        number(
            "Training share, %",
            lambda: (share := lab.data.options.train_share) and 100 * share,
            lambda percent: put(train_share=percent and percent / 100),
            blank="usual",
            help="The rest is held out, half for validation and half for the test.",
        )
    if "items" in adjustable:
        end(0, "Train from item")
        end(1, "Up to item")


def _validation(lab: Lab, sets: dict[str, str]) -> None:
    def attached() -> str:
        source = lab.data.validation_source
        names = {key: key if key in BUNDLED else title for key, title in sets.items()}
        return next((key for key, name in names.items() if source and name == source.about.name), "")

    def attach(key: str) -> None:
        edits.attach_validation(lab.bench, source_named(lab, key) if key else None)

    help = "Other data of the same shape, to check the network against. It is never trained on."
    choice("Validation set", {"": "The data's own"} | sets, attached, attach, help=help)


def _preparation(lab: Lab) -> None:
    def numbers() -> list[Any]:
        return [field for field in lab.data.preparation.fields if not field.categories]

    def scaling() -> str:
        usual = "standardise" if lab.data.preparation.kind == "table" else "none"
        return lab.data.options.scaling or lab.data.source.default_options.scaling or usual

    def prepare(scaling: str, changed: int = -1, value: float = 0.0) -> None:
        shifts = [value if i == changed else field.shift for i, field in enumerate(numbers())]
        edits.set_options(lab.bench, scaling=scaling, shifts=tuple(shifts) if scaling == "shifts" else ())

    def typed_shifts() -> None:
        for i, field in enumerate(numbers()[:MOST_COLUMNS] if scaling() == "shifts" else []):
            shift = partial(lambda i: numbers()[i].shift, i)
            number(
                f"{field.name} minus",
                shift,
                partial(prepare, "shifts", i),
                help="This is subtracted from every value.",
            )

    with box("pairs"):
        help = "Networks learn best from inputs near 0. Means and spreads come from the training rows alone."
        choice("Scaling", SCALINGS, scaling, prepare, help=help)
        lab.section(scaling, typed_shifts)


def _before_and_after(data: Dataset) -> None:
    fields, train = data.preparation.fields[:MOST_COLUMNS], data.train
    with box("stack"):
        text("As given", "soft small")
        table(
            [field.name for field in fields],
            [list(map(raw_text, fields, row)) for row in train.raw[:PREVIEW_ROWS]],
            "Before",
        )
    with box("stack"):
        text("As the network sees them", "soft small")
        rows = [[f"{value:.4g}" for value in row[:MOST_COLUMNS]] for row in train.inputs[:PREVIEW_ROWS]]
        table(data.preparation.input_names[:MOST_COLUMNS], rows, "After")
