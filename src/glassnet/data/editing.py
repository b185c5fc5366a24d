"""Changes to a source as a whole: its description, its attributes and its classes. Each returns a new source."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.data import limits
from glassnet.data.dataset import Dataset, Source
from glassnet.data.items import ItemSet
from glassnet.data.layout import input_names
from glassnet.data.manual import read_json
from glassnet.data.manual_schema import FORMAT
from glassnet.data.manual_writing import heading
from glassnet.data.options import DataOptions
from glassnet.data.tables import Table
from glassnet.errors import InputError

Editable = ItemSet | Table


def editable(source: Source, options: DataOptions | None = None) -> Editable:
    """A copy that starts from `options`. Generated points become a fixed list of items."""
    if isinstance(source, Table):
        return source.but(choices=options or source.origin.choices)
    return source.freeze(options or source.default_options)


def described(source: Editable, **changes: Any) -> Editable:
    """With some fields of its `About` changed."""
    about = source.about.but(**changes)
    return source.but(about=about) if isinstance(source, Table) else replace(source, about=about)


def viewable(source: Source) -> Dataset:
    """A source's items as a dataset to look at, even if it is a validation set."""
    if source.about.validation_only:
        source = described(editable(source), validation_only=False)
    return source.dataset(source.default_options)


def empty_items(name: str, inputs: int | tuple[int, int], classes: Sequence[str], image: bool) -> ItemSet:
    """A set with no items yet. `inputs` is a count, or a grid's rows and columns. No classes means regression."""
    count = inputs if isinstance(inputs, int) else inputs[0] * inputs[1]
    limits.COLUMNS.check(name, count)
    if isinstance(inputs, int) and inputs < 1:
        raise InputError(f"There are {inputs} inputs. Give at least 1.")
    keys = {
        "format": FORMAT,
        "problemType": "classification" if classes else "regression",
        "outputDescription": classes or ["y"],
        "items": [],
    }
    shape = {"inputDescription": input_names(count, None)} if isinstance(inputs, int) else {"matrix": inputs}
    return read_json(name, json.dumps(keys | shape | {"isImage": image}))


def with_keys(items: ItemSet, **keys: Any) -> ItemSet:
    """With some keys of its JSON form changed, and checked as in a file. None removes a key."""
    return read_json(items.about.name, json.dumps(heading(items) | keys | {"items": []}), kept=items)


def with_class_names(items: ItemSet, names: Sequence[str]) -> ItemSet:
    """Items keep their class if its name is still listed. A new name in an old one's place renames it."""
    check_class_names(names)
    old, classes = items.layout.class_names, items.layout.classify(items.targets)
    positions = []
    for position, name in enumerate(old):
        renamed = position < len(names) and names[position] not in old
        positions.append(names.index(name) if name in names else position if renamed else -1)
        if positions[-1] < 0 and (count := np.count_nonzero(classes == position)):
            raise InputError(
                f"The class {name!r} still has {count:,} of the items. Change or remove them first."
            )
    if positions == list(range(len(names))):
        return with_keys(items, outputDescription=names)
    return items.with_classes(tuple(names), np.array(positions)[classes])


def check_class_names(names: Sequence[str]) -> None:
    limits.CLASSES.check("The list", len(names))
    if len(names) < 2:
        raise InputError("There are fewer than two classes. Write each class's name on a line of its own.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"The class {twice[0]!r} is listed twice. Keep one.")
