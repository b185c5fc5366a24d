"""Reading a dataset as JSON, in the format of the Neural Network Learning Software's manual."""

import json
from collections.abc import Callable
from pathlib import PurePath
from typing import Any

import numpy as np
from pydantic import ValidationError

from glassnet.data import limits
from glassnet.data.dataset import PART_NAMES, About
from glassnet.data.fitting import as_shades, check_features
from glassnet.data.items import ItemSet
from glassnet.data.layout import (
    check_finite,
    describe,
    guess_task,
    label_values_of,
    named_fields,
    one_hot_rows,
)
from glassnet.data.manual_presets import adapt_preset, read_preset
from glassnet.data.manual_schema import KEYS, FileKeys
from glassnet.data.options import DataOptions, Preset
from glassnet.data.preparation import Array, Field, Kind, Preparation
from glassnet.data.wording import counted
from glassnet.errors import InputError, errors_in
from glassnet.records import complaint

SPELLINGS = {key.lower(): key for key in KEYS}
WORD_KEYS = {"problemType", "part", "scaling"}  # their values, too, come in any letter case
ONE_OF = {"items": "item", "layers": "layer", "morePresets": "further preset"}


def read_json(name: str, content: bytes | str, kept: ItemSet | None = None) -> ItemSet:
    """The items in a JSON file or typed text. An error names the file, the item and the field.

    If the text lists no items, those of `kept` stand in.
    """
    limits.JSON_BYTES.check(name, len(content))
    with errors_in(name):
        keys, notes = _parse(content)
        return _item_set(PurePath(name).stem if name.lower().endswith(".json") else name, keys, notes, kept)


def read_json_rows(name: str, content: bytes) -> Any:
    """Inputs to predict: a dataset's items, whose labels may be left out, or a plain list of rows."""
    limits.check_content(name, content)
    limits.JSON_BYTES.check(name, len(content))
    with errors_in(name):
        if isinstance(document := _decode(content), list):
            return document
        return _rows("data", [item.data for item in _parse(content, labelled=False)[0].items], 0)


def _parse(content: bytes | str, labelled: bool = True) -> tuple[FileKeys, list[str]]:
    unknown: dict[str, None] = {}

    def respell(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """One object, with its keys spelled our way. A null stands for a key left out."""
        tidy = {}
        for typed, value in pairs:
            key = SPELLINGS.get(typed.lower().replace("_", "").strip())
            if key is None:
                unknown[typed[:40]] = None
            elif key in tidy:
                raise InputError(f"{key} is given twice in one object. Keep one.")
            elif value is not None and (key, value) != ("matrix", []):
                tidy[key] = value.strip().lower() if key in WORD_KEYS and isinstance(value, str) else value
        return tidy if labelled else tidy | {"labels": []}

    if isinstance(document := _decode(content, respell), list):
        raise InputError('it holds a list. Write {"items": [...]} around the items, or save a table as CSV.')
    try:
        keys = FileKeys.model_validate(document)
    except ValidationError as report:
        raise InputError(complaint(report, ONE_OF, json.dumps)) from None
    ignored = ", ".join(map(repr, list(unknown)[:10]))
    return keys, [f"Unknown keys were ignored: {ignored}."] if unknown else []


def _decode(content: bytes | str, make_object: Callable[[Any], Any] | None = None) -> Any:
    try:
        return json.loads(content, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        near = " ".join(error.doc[max(error.pos - 15, 0) : error.pos + 15].split())
        raise InputError(
            f"not valid JSON at line {error.lineno}, column {error.colno}, near {near!r}. {error.msg}. "
            "JSON takes straight quotes, no comments, and no comma before a closing bracket."
        ) from None
    except InputError:
        raise
    except UnicodeError:
        raise InputError("this is not UTF-8 text. Choose a JSON file, saved as UTF-8.") from None
    except (RecursionError, ValueError):
        raise InputError("it is nested too deeply or holds an endless number. Check the file.") from None


def _item_set(name: str, keys: FileKeys, notes: list[str], kept: ItemSet | None) -> ItemSet:
    cells = keys.matrix[0] * keys.matrix[1] if keys.matrix else 0
    if kept and not keys.items:
        raw, targets, parts = kept.raw, kept.targets, kept.parts
    else:
        raw = _rows("data", [item.data for item in keys.items], cells or len(keys.input_description))
        targets = _rows("labels", [item.labels for item in keys.items], len(keys.output_description))
        parts = np.array([PART_NAMES.index(item.part) for item in keys.items], np.uint8)
    if cells and cells != raw.shape[1]:
        raise InputError(
            f"matrix has {counted(cells, 'cell')}, but each item has {counted(raw.shape[1], 'input')}. Make them equal."
        )
    layout = _layout(keys, raw.shape[1], targets)
    raw, scaled = as_shades(layout, raw)
    notes += scaled
    if keys.problem_type is None:
        notes.append(f"problemType is not given. The labels suggest {layout.task}.")
    if keys.extent and keys.extent[0] >= keys.extent[1]:
        raise InputError(f"extent is {list(keys.extent)}. Give the low end, then a higher one.")
    check_features(keys.features, raw.shape[1])
    about = About(
        name=name,
        description=keys.description,
        credit=keys.credit,
        presets=_presets(keys, layout, notes),
        validation_only=keys.is_validationset,
    )
    shifts = _one_each("shifts", keys.shifts, raw.shape[1], "inputs")
    options = DataOptions(features=tuple(keys.features), scaling=keys.scaling, shifts=tuple(shifts))
    return ItemSet(about, layout, raw, targets, parts, keys.extent, options, tuple(notes))


def _rows(key: str, rows: list[list[float]], declared: int) -> Array:
    """The `data` or `labels` of all items. A set that has none yet is as wide as it declares."""
    width = len(rows[0]) if rows else declared
    if width == 0:
        raise InputError(f"item 1, {key} is {'empty' if rows else 'missing'}. Add at least one number.")
    limits.check_shape("items", len(rows), width)
    if len({len(row) for row in rows}) > 1:
        usual = int(np.bincount([len(row) for row in rows]).argmax())
        number = next(number for number, row in enumerate(rows, 1) if len(row) != usual)
        raise InputError(
            f"item {number}, {key} has {counted(len(rows[number - 1]), 'value')}, but other items have {usual}. "
            "Make them equally long."
        )
    array = np.array(rows, np.float64).reshape(len(rows), width)
    check_finite(key, array, row_word="Item")
    return array


def _layout(keys: FileKeys, n_inputs: int, targets: Array) -> Preparation:
    task = keys.problem_type or guess_task(targets)
    kind: Kind = "numbers" if not keys.matrix else "image" if keys.is_image else "grid"
    n_outputs, names = targets.shape[1], [name.strip() for name in keys.output_description]
    if task == "regression":
        layout = describe(n_inputs, targets, task, (), keys.matrix, kind)
        named = named_fields(_one_each("outputDescription", names, n_outputs, "labels"))
        layout = layout.but(targets=named or layout.targets)
    elif n_outputs == 1:
        values = _label_values(keys, targets)
        if len(names) != 2 and _one_each("outputDescription", names, 1, "label"):
            names = [keys.other_class or f"not {names[0]}", names[0]]
        layout = describe(n_inputs, np.array(values)[:, None], task, names, keys.matrix, kind)
    else:
        _check_one_hot(targets)
        names = _one_each("outputDescription", names, n_outputs, "labels")
        layout = describe(n_inputs, targets, task, names, keys.matrix, kind)
    if len(set(names)) < len(names):
        raise InputError("outputDescription holds a name twice. Give each output its own.")
    inputs = _one_each("inputDescription", keys.input_description, n_inputs, "inputs")
    units = _one_each("inputUnits", keys.input_units, n_inputs, "inputs") or [""] * n_inputs
    inputs = inputs or [field.name for field in layout.fields]
    fields = tuple(Field(name=name, unit=unit) for name, unit in zip(inputs, units, strict=True))
    return layout.but(fields=fields, step_size=keys.step_size or None)


def _one_each(key: str, entries: list[Any], count: int, what: str) -> list[Any]:
    if len(entries) not in (0, count):
        raise InputError(
            f"{key} has {len(entries)} entries, but each item has {count} {what}. Give one each."
        )
    return entries


def _label_values(keys: FileKeys, targets: Array) -> tuple[float, float]:
    low, high = keys.label_values or label_values_of(targets)
    if low >= high:
        raise InputError(f"labelValues is [{low:g}, {high:g}]. Give the low value, then a higher one.")
    others = np.flatnonzero(~np.isin(targets[:, 0], (low, high)))
    if len(others):
        raise InputError(
            f"item {others[0] + 1}, labels is [{targets[others[0], 0]:g}], but a single label tells only two "
            f'classes apart, {low:g} and {high:g}. Use one-hot labels, or the problemType "regression".'
        )
    return low, high


def _check_one_hot(targets: Array) -> None:
    wrong = np.flatnonzero(~one_hot_rows(targets))
    if len(wrong):
        found = ", ".join(f"{value:g}" for value in targets[wrong[0], :30])
        raise InputError(
            f"item {wrong[0] + 1}, labels is [{found}]. Write 1 for the item's class and 0 for the others, "
            'or use the problemType "regression".'
        )


def _presets(keys: FileKeys, layout: Preparation, notes: list[str]) -> tuple[Preset, ...]:
    presets = []
    for preset_keys in (keys, *keys.more_presets):
        preset = read_preset(preset_keys, len(layout.fields), len(layout.targets))
        if preset and keys.format is None:
            preset, changes = adapt_preset(preset, len(layout.targets))
            notes += changes
        if preset:
            presets.append(preset)
    return tuple(presets)
