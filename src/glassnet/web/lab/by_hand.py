"""Predicting by hand: a clickable grid, a freehand pad, a photo or a form, with the answer beside it."""

from functools import partial

import numpy as np

from glassnet.data.items import ItemSet
from glassnet.data.pictures import read_picture
from glassnet.data.preparation import Array
from glassnet.data.tables import raw_rows
from glassnet.service.live import edits
from glassnet.service.live.view import Probe
from glassnet.web.components.control import switch
from glassnet.web.components.drawing import Grid, Pad, greys_of
from glassnet.web.components.live import Answer, Stages
from glassnet.web.components.modal import Modal
from glassnet.web.components.upload import Upload
from glassnet.web.lab.by_hand_form import MOST_FIELDS, form_fields
from glassnet.web.lab.lab import Lab
from glassnet.web.transfers import Files
from glassnet.web.widgets import box, button, text

DRAWING, PHOTO = "your drawing", "your photo"
PHOTO_TYPES = "image/png,image/jpeg,image/webp"


def by_hand(lab: Lab) -> None:
    preparation = lab.data.preparation
    if preparation.matrix is not None:
        (_pad if preparation.kind == "image" else _grid)(lab, *preparation.matrix)
        return
    with box("pairs form-fields"):
        form_fields(lab)
    if len(preparation.fields) > MOST_FIELDS:
        text(f"These are the first {MOST_FIELDS} inputs. Predict from a file to set them all.", "soft small")
    Answer()


def _grid(lab: Lab, rows: int, columns: int) -> None:
    def draw(values: list[float]) -> None:
        lab.bench.try_input(Probe(raw_rows(lab.data.preparation, [values])[0][0], DRAWING))

    with box("by-hand"):
        grid = Grid()
        Answer()
    grid.props.update(rows=rows, columns=columns)
    lab.bind(grid, lambda: {"values": lab.bench.view.probe.raw.tolist()})
    lab.on(grid, "draw", draw)
    with box("line hand-tools"):
        button("Clear", lab.doing(draw, [0] * (rows * columns)), icon="erase", help="Empty every cell.")
        _teach_button(lab)


def _pad(lab: Lab, rows: int, columns: int) -> None:
    def prepare(grey: Array, title: str) -> None:
        digit = lab.bench.view.model.prepare_picture(grey, centre=not lab.is_on("off-centre"))
        lab.bench.try_input(Probe(digit.pixels, title, blank=digit.blank, stages=tuple(digit.stages)))

    def read_photo(files: Files) -> None:
        prepare(read_picture(*next(iter(files.items()))), PHOTO)

    def centre(on: bool) -> None:
        shown, probe = lab.bench.desk.shown, lab.bench.view.probe
        lab.bench.arrange(shown=shown - {"off-centre"} if on else shown | {"off-centre"})
        if probe.stages:
            prepare(probe.stages[0][1], probe.title)

    def is_drawn() -> bool:
        return lab.bench.view.probe.title == DRAWING

    with box("by-hand"):
        with box("stack"):
            pad = Pad()
            Stages()
        Answer()
    lab.on(pad, "draw", lambda ink: prepare(greys_of(ink), DRAWING), throttle=0.05)
    lab.watch(is_drawn, lambda drawn: None if drawn else pad.wipe(), pad)
    with box("line hand-tools"):
        blank = Probe(np.zeros(rows * columns, np.float32), blank=True)
        button("Clear", lab.doing(lab.bench.try_input, blank), icon="erase", help="Wipe the pad.")
        help = "A PNG, JPEG or WebP picture of one digit, at any size."
        lab.optional("photo", Upload("Photo", read_photo, accept=PHOTO_TYPES, icon="picture", help=help))
        camera = Upload(
            "Camera", read_photo, accept="image/*", capture="environment", icon="picture", help=help
        )
        lab.optional("photo", camera.classes("camera"))
        _teach_button(lab)
        help = "The training images are all scaled and centred. Turn this off to see how much that matters."
        lab.optional("off-centre", switch("Centre", lambda: not lab.is_on("off-centre"), centre, help=help))


def _teach_button(lab: Lab) -> None:
    def can_teach() -> bool:
        probe = lab.bench.view.probe
        own = probe.title in (DRAWING, PHOTO) and not probe.blank
        return own and bool(lab.data.preparation.class_names) and isinstance(lab.data.source, ItemSet)

    help = "Misread? Add this to the training items, with its right label."
    lab.optional("teach", button("Teach", lambda: _teach(lab), icon="plus", help=help), can_teach)


def _teach(lab: Lab) -> None:
    raw, names = lab.bench.view.probe.raw, lab.data.preparation.class_names

    def add(label: int) -> str:
        items = ItemSet.from_dataset(lab.bench.experiment.given_data)
        widened = " The range of items no longer applies." if lab.data.options.items else ""
        edits.set_items(lab.bench, items.with_items(raw[None], [label]))
        return f"Added to the training items as {names[label]}. Play trains on it too.{widened}"

    async def choose(label: int) -> None:
        if await lab.do(add, label):
            dialog.close()

    with Modal("What is it really?") as dialog, box("line"):
        for label, name in enumerate(names):
            button(name, partial(choose, label))
