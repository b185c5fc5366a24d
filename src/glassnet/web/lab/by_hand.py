"""Predicting by hand: a clickable grid, a freehand pad or a form, with the answer beside it."""

import base64
from functools import partial

import numpy as np

from glassnet.data.preparation import Field
from glassnet.data.tables import raw_rows
from glassnet.service.live.view import Probe
from glassnet.web.components.control import choice, number
from glassnet.web.components.drawing import Grid, Pad
from glassnet.web.components.live import Answer
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button, text

PAD_SIZE = 112
MOST_FIELDS = 100


def by_hand(lab: Lab) -> None:
    preparation = lab.data.preparation
    if preparation.matrix is None:
        with box("pairs form-fields"):
            form_fields(lab)
        if len(preparation.fields) > MOST_FIELDS:
            text(
                f"These are the first {MOST_FIELDS} inputs. Predict from a file to set them all.",
                "soft small",
            )
        Answer()
        return
    with box("by-hand"):
        with box("stack"):
            (_pad if preparation.kind == "image" else _grid)(lab, *preparation.matrix)
        Answer()


def _grid(lab: Lab, rows: int, columns: int) -> None:
    def draw(values: list[float]) -> None:
        lab.bench.try_input(Probe(raw_rows(lab.data.preparation, [values])[0][0], "your drawing"))

    grid = Grid()
    grid.props.update(rows=rows, columns=columns)
    lab.bind(grid, lambda: {"values": lab.bench.view.probe.raw.tolist()})
    lab.on(grid, "draw", draw)
    with box("line"):
        button("Clear", lab.doing(draw, [0] * (rows * columns)), icon="erase")


def _pad(lab: Lab, rows: int, columns: int) -> None:
    def draw(ink: str) -> None:
        grey = np.frombuffer(base64.b64decode(ink), np.uint8).reshape(PAD_SIZE, PAD_SIZE) / np.float32(255)
        digit = lab.bench.view.model.prepare_picture(grey, centre=not lab.is_on("off-centre"))
        lab.bench.try_input(Probe(digit.pixels, "your drawing", blank=digit.blank))

    async def clear() -> None:
        pad.props["wiped"] += 1
        await lab.do(
            lab.bench.try_input, Probe(np.zeros(rows * columns, np.float32), "your drawing", blank=True)
        )

    pad = Pad()
    pad.props.update(size=PAD_SIZE, wiped=0)
    lab.on(pad, "draw", draw, throttle=0.05)
    with box("line"):
        button("Clear", clear, icon="erase")


def form_fields(lab: Lab) -> None:
    """One control for each input, under the user's own names and categories."""

    def value(position: int) -> float | None:
        raw = float(lab.bench.view.probe.raw[position])
        return None if np.isnan(raw) else raw

    def put(position: int, value: float | None) -> None:
        fields, raw = lab.data.preparation.fields, lab.bench.view.probe.raw.astype(np.float64)
        raw[position] = np.nan if value is None else value
        rows, notes = raw_rows(lab.data.preparation, [list(map(_typed, fields, raw))])
        lab.bench.try_input(Probe(rows[0], notes=tuple(notes)))

    for position, field in enumerate(lab.data.preparation.fields[:MOST_FIELDS]):
        get, change = partial(value, position), partial(put, position)
        if field.categories:
            names: dict[float | None, str] = dict(enumerate(field.categories))
            choice(field.name, names | {None: "(unknown)"}, get, change)
        else:
            label = f"{field.name} ({field.unit})" if field.unit else field.name
            blank = "unknown" if lab.data.preparation.kind == "table" else None
            number(
                label, get, change, blank=blank, help=f"It trained on {field.low:.4g} to {field.high:.4g}."
            )


def _typed(field: Field, value: float) -> str | float | None:
    if np.isnan(value) or (field.categories and value < 0):
        return None
    return field.categories[int(value)] if field.categories else value
