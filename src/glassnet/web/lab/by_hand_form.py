"""Predicting by hand from a form, with the user's own column names and categories."""

from functools import partial

import numpy as np

from glassnet.data.preparation import Field
from glassnet.data.tables import raw_rows
from glassnet.service.live.view import Probe
from glassnet.web.components.control import choice, number
from glassnet.web.lab.lab import Lab

MOST_FIELDS = 100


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
            choice(
                field.name,
                names | {None: "(unknown)"},
                get,
                change,
                help="One of the values that it trained on.",
            )
        else:
            label = f"{field.name} ({field.unit})" if field.unit else field.name
            blank = "unknown" if lab.data.preparation.kind == "table" else None
            number(
                label,
                get,
                change,
                blank=blank,
                step=lab.data.preparation.step_size,
                help=f"It trained on {field.low:.4g} to {field.high:.4g}.",
            )


def _typed(field: Field, value: float) -> str | float | None:
    if np.isnan(value) or (field.categories and value < 0):
        return None
    return field.categories[int(value)] if field.categories else value
