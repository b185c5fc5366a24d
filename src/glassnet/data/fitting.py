"""What every source does to become a dataset: split the rows, fit on the training rows, build the parts."""

from collections.abc import Sequence

import numpy as np

from glassnet.data.dataset import Part
from glassnet.data.features import features_of
from glassnet.data.options import Scaling
from glassnet.data.preparation import BLANK, Array, Field, Preparation
from glassnet.data.wording import counted
from glassnet.errors import InputError, require_choice

FEWEST_TO_SPLIT = 10  # items


def split_rows(count: int, train_share: float, seed: int, classes: Array | None = None) -> dict[str, Array]:
    """Deal row numbers into parts: `train_share` to training, the rest evenly to validation and test.

    Each part gets its share of each of the `classes` (one integer per row), and every class trains.
    A larger share only adds training rows. Empty parts are left out, and rows keep their order.
    """
    shuffled = np.random.default_rng([seed, 1]).permutation(count)
    n_classes = 1
    if classes is not None:
        # Line the rows up so that any stretch of the line holds the classes in proportion.
        grouped = shuffled[np.argsort(classes[shuffled], kind="stable")]
        sizes = np.unique(classes, return_counts=True)[1]
        rank = np.arange(count) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        place = np.where(rank == 0, 0, (rank + 0.5) / np.repeat(sizes, sizes))
        shuffled, n_classes = grouped[np.argsort(place, kind="stable")], len(sizes)
    n_train = max(round(count * train_share), n_classes)
    train, validation, test = np.split(shuffled, [n_train, (n_train + count + 1) // 2])
    parts = {"train": train, "validation": validation, "test": test}
    return {name: np.sort(rows) for name, rows in parts.items() if len(rows)}


def item_range(rows: Array, items: tuple[int, int] | None) -> Array:
    """The training rows from the range's start up to, but not including, its end."""
    if items is None:
        return rows
    start, end = items
    if start >= end:
        raise InputError(f"items is {start}:{end}, which is empty. The end must be larger than the start.")
    if start < 0 or end > len(rows):
        raise InputError(
            f"items is {start}:{end}, but the data has {counted(len(rows), 'training item')}. "
            f"Choose a range within 0:{len(rows)}."
        )
    return rows[start:end]


def take(array: Array, rows: Array) -> Array:
    """Some rows of an array. A run of neighbours is a view and costs no memory."""
    if len(rows) and (np.diff(rows) == 1).all():
        return array[rows[0] : rows[-1] + 1]
    chosen: Array = array[rows]
    return chosen


def fit_fields(
    fields: Sequence[Field], raw: Array, scaling: Scaling = "none", shifts: Sequence[float] = ()
) -> tuple[tuple[Field, ...], list[str]]:
    """Fit each field to its column of the training rows `raw`, where NaN is a gap. Also returns notes.

    A gap is filled with the median, or with the commonest category. Typed shifts start at zero.
    """
    numbers = [field.name for field in fields if not field.categories]
    if scaling == "shifts" and len(shifts) not in (0, len(numbers)):
        raise InputError(
            f"shifts has {counted(len(shifts), 'value')}, but the data has {counted(len(numbers), 'number input')} "
            f"({', '.join(numbers[:8])}). Give one for each."
        )
    typed = iter(shifts)
    fitted, notes = [], []
    for field, column in zip(fields, raw.T, strict=True):
        values = np.asarray(column[~np.isnan(column)], np.float64)
        if len(raw) > 1 and (len(values) == 0 or values.min() == values.max()):
            notes.append(f"{field.name} is the same in every training item, so nothing is learnt from it.")
        if len(values) == 0:
            values = np.zeros(1)
        if field.categories:
            commonest = np.bincount(values[values >= 0].astype(np.intp), minlength=1).argmax()
            fill = field.categories.index(BLANK) if BLANK in field.categories else commonest
            fitted.append(field.but(fill=float(fill), low=0, high=len(field.categories) - 1))
        else:
            fitted.append(_fit_number(field, values, scaling, next(typed, 0.0)))
    return tuple(fitted), notes


def _fit_number(field: Field, values: Array, scaling: Scaling, typed_shift: float) -> Field:
    low, high, mean = values.min(), values.max(), values.mean()
    shift = {"none": 0.0, "mean": mean, "standardise": mean, "shifts": typed_shift}[scaling]
    scale = (values.std() or 1.0) if scaling == "standardise" and low < high else 1.0
    return field.but(fill=np.median(values), shift=shift, scale=scale, low=low, high=high)


def check_features(features: Sequence[str], n_inputs: int) -> None:
    """Refuse a feature that cannot be computed from so many inputs."""
    if features and n_inputs > 2:
        raise InputError(f"Features need one or two inputs, and this data has {n_inputs}. Leave them out.")
    for key in features:
        require_choice("feature", key, features_of(n_inputs))


def classes_of_labels(source: str, preparation: Preparation, labels: Array) -> Array:
    """The numbers that stand for a single output's two classes -> 0 and 1. NaN stays.

    They are the model's own two label values, or else 0 and 1, or -1 and +1.
    """
    known = labels[~np.isnan(labels)]
    for low, high in (preparation.label_values, (0, 1), (-1, 1)):
        if np.isin(known.astype(np.float32), np.array([low, high], np.float32)).all():
            return np.asarray(np.round((labels - low) / (high - low)))
    found = ", ".join(f"{value:g}" for value in np.unique(known)[:5])
    low, high = preparation.label_values
    raise InputError(
        f"{source} has the labels {found}, but the model tells two classes apart. Use {low:g} and {high:g}."
    )


def as_shades(preparation: Preparation, raw: Array) -> tuple[Array, list[str]]:
    """An image's pixels from 0 to 1, if they came from 0 to 255. Also returns a note."""
    if preparation.kind == "image" and (raw > 2).any():
        return raw / 255, [f"The pixels reach {np.nanmax(raw):g}, so they were divided by 255."]
    return raw, []


def build_part(preparation: Preparation, raw: Array, targets: Array, rows: Array) -> Part:
    """A read-only part from its own raw rows, its encoded targets and its row numbers."""
    inputs = preparation.encode(raw)
    raw = inputs if preparation.used_as_given else raw
    arrays = raw, inputs, np.ascontiguousarray(targets, np.float32), rows
    for array in arrays:
        array.flags.writeable = False
    return Part(*arrays)
