"""Reads new rows as a model's training rows were read: the same columns, units and categories."""

from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Part
from glassnet.data.fitting import as_shades, build_part, classes_of_labels
from glassnet.data.preparation import Array, Field, Preparation
from glassnet.data.tables.cells import OTHER_MARK, Mark, category_keys, is_number, without_zeros
from glassnet.data.tables.columns import Column, ColumnCells, listed
from glassnet.data.tables.grid import JOINT
from glassnet.data.tables.numbers import Numbers
from glassnet.data.tables.plan import find_name, left_out_notes
from glassnet.data.tables.reading import Reading
from glassnet.data.tables.training import check_magnitudes, encode_target, gap_notes
from glassnet.data.wording import counted, miscount
from glassnet.errors import InputError


def match_columns(source: str, reading: Reading, preparation: Preparation) -> dict[str, str]:
    """For each column that the model knows, its name in the new table. All inputs are among them."""
    if reading.layout.problem:
        raise InputError(f"{source}: {reading.layout.problem}")
    if not len(reading):
        raise InputError(f"{source} has no rows below its header. Add one for each item.")
    inputs = [field.name for field in preparation.fields]
    everything = list(preparation.columns or [*inputs, *(field.name for field in preparation.targets)])
    if reading.layout.header:
        found = {name: match for name in everything if (match := find_name(name, reading.names))}
        if not (missing := [name for name in inputs if name not in found]):
            return found
        if preparation.columns and not all(name.startswith("column ") for name in inputs):
            raise InputError(
                f"{source} lacks the column{'s' * (len(missing) > 1)} {listed(missing, 12)}. "
                f"It has {listed(reading.names, 12)}. Add or rename what is missing."
            )
    without_target = [name for name in everything if name != preparation.target_column]
    with_target = [name for name in everything if name in inputs or name == preparation.target_column]
    for names in (inputs, everything, without_target, with_target, [*inputs, ""]):
        if len(names) == len(reading.names) and (names[-1] or not preparation.columns):
            return dict(zip(names, reading.names, strict=True))
    raise wrong_length(source, reading.row_numbers[0], len(reading.names), preparation)


def wrong_length(source: str, row: int, found: int, preparation: Preparation) -> InputError:
    names, matrix = [field.name for field in preparation.fields], preparation.matrix
    wanted = f" the {matrix[0]}×{matrix[1]} cells, line by line" if matrix else f": {listed(names, 12)}"
    return InputError(f"{source}: row {row} has {miscount(found, len(names))}. Give{wanted}.")


def read_inputs(source: str, reading: Reading, preparation: Preparation) -> tuple[Array, list[str]]:
    """Raw rows and notes."""
    names = match_columns(source, reading, preparation)
    notes = list(reading.layout.notes)
    if any(find_name(field.name, [names[field.name]]) is None for field in preparation.fields):
        notes.append(f"Took the columns by position, as {listed(list(filter(None, names)), 12)}.")
    raw = np.empty((len(reading), len(preparation.fields)), order="F")
    for i, field in enumerate(preparation.fields):
        raw[:, i] = read_field(source, field, reading.text(names[field.name]), notes)
    check_magnitudes(source, preparation.fields, raw)
    raw, scaled = as_shades(preparation, raw)
    return raw, notes + scaled


def read_field(source: str, field: Field, text: ColumnCells, notes: list[str], typed: bool = False) -> Array:
    """One field's raw values. A slip in a file is a gap, as in training; a `typed` one is refused."""
    if field.categories:
        values, unseen = _positions(text, field.categories)
        if unseen:
            notes.append(
                f"{field.name}: {listed(unseen)} was not learnt, and counts as none of its categories."
            )
    else:
        column = _numbers(field, text)
        values = column.values
        if column.slips > (0 if typed else len(values) - column.gaps):
            unit = f" in {field.unit}" if field.unit else ""
            raise InputError(f"{source}: {field.name} has {column.first_slip}. Write a number{unit} there.")
        notes.extend(column.notes)
    notes.extend(gap_notes(field, values))
    return values


def range_notes(preparation: Preparation, raw: Array) -> list[str]:
    """Warns of values far from any seen in training. Often they are in another unit."""
    notes = []
    for field, values in zip(preparation.fields, raw.T, strict=True):
        reach = field.high - field.low
        far = values[(values < field.low - reach) | (values > field.high + reach)]
        if len(far) and not field.categories and preparation.kind == "table":
            notes.append(
                f"{field.name}: {far[0]:g} is far outside {field.low:g} to {field.high:g}, as trained."
            )
    return notes


def read_items(source: str, reading: Reading, preparation: Preparation) -> tuple[Part, list[str]]:
    """The rows that have a target, ready to be scored, and notes."""
    raw, notes = read_inputs(source, reading, preparation)
    notes += range_notes(preparation, raw)
    answers = [reading.text(name) for name in _target_columns(source, reading, preparation)]
    one_class_column = len(answers) == 1 and preparation.class_names
    if one_class_column:
        values = _classes(source, answers[0], preparation)[:, None]
    elif len(answers) == len(preparation.targets):
        pairs = zip(preparation.targets, answers, strict=True)
        values = np.column_stack([read_field(source, field, text, []) for field, text in pairs])
    else:
        raise InputError(
            f"{source} has {counted(len(answers), 'target column')}. Give {len(preparation.targets)}."
        )
    unanswered = np.isnan(values).any(axis=1)
    if unanswered.all():
        raise InputError(f"{source} has no value in {answers[0].name}. Fill in the right answers.")
    notes += left_out_notes(listed([text.name for text in answers]), reading.row_numbers[unanswered])
    rows = np.flatnonzero(~unanswered)
    encoded = one_class_column or preparation.columns
    targets = encode_target(preparation, values[rows, 0]) if encoded else values[rows]
    return build_part(preparation, raw[rows], targets, rows), notes


def _target_columns(source: str, reading: Reading, preparation: Preparation) -> list[str]:
    """The target's column. For a model that did not train on a table, all that are no inputs."""
    names = match_columns(source, reading, preparation)
    if not preparation.columns:
        inputs = {names[field.name] for field in preparation.fields}
        return [name for name in reading.names if name not in inputs]
    if preparation.target_column not in names:
        raise InputError(f"{source} lacks the target column {preparation.target_column}. Add it.")
    return [names[preparation.target_column]]


def _positions(text: ColumnCells, categories: tuple[str, ...]) -> tuple[Array, list[str]]:
    """Each cell's position among `categories` or -1, and the values that are not among them."""
    column = text.as_categories(keep=categories)
    keys = category_keys([*categories, *column.categories])
    known = {keys[category]: i for i, category in enumerate(categories)}
    known |= {short: known[key] for short, key in without_zeros(known).items()}
    positions = [known.get(keys[category], -1) for category in column.categories]
    unseen = [repr(name[:40]) for name, i in zip(column.categories, positions, strict=True) if i < 0]
    return np.array([*positions, np.nan])[np.nan_to_num(column.values, nan=-1).astype(np.intp)], unseen


def _numbers(field: Field, text: ColumnCells) -> Column:
    numbers = Numbers(text.joined)
    decimal = numbers.decimal or _likely_decimal(field, numbers)
    if numbers.unit == "%" and not field.unit and max(-field.low, field.high) <= 1:
        column = text.as_numbers(numbers, decimal, "%")  # a workbook holds 12% as 0.12
        values = np.where(["%" in cell for cell in text.cells], column.values / 100, column.values)
        return replace(column, values=values, notes=(*column.notes, f"{field.name}: read 100% as 1."))
    spare = "" if numbers.unit.startswith("/") else numbers.unit  # 1/2 is not 1
    column = text.as_numbers(numbers, decimal, field.unit or spare)
    notes = list(column.notes)
    if field.unit == "%" and not numbers.unit and _are_shares(field, column.values):
        notes.append(f"{field.name}: the values lie below 1, so they were read as shares: 0.25 is 25%.")
        column = replace(column, values=100 * column.values)
    if spare and not field.unit:
        notes.append(f"{field.name}: ignored the unit {numbers.unit}, as the training rows had none.")
    if numbers.ambiguous and numbers.decimal is None and decimal not in numbers.ambiguous:
        notes.append(f"{field.name}: read the mark in {numbers.ambiguous!r} as one of thousands.")
    elif numbers.decimal is None and decimal != field.decimal:
        notes.append(f"{field.name}: read the mark in {numbers.ambiguous!r} as a decimal mark.")
    return replace(column, notes=tuple(notes))


def _are_shares(field: Field, values: Array) -> bool:
    """Whether several values all look like a workbook's form of the percentages that were trained on."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    largest = min(1, 2 * max(-field.low, field.high) / 100)
    return len(sizes) > 1 and abs(field.fill) > 1 and bool((sizes <= largest).all())


def _likely_decimal(field: Field, numbers: Numbers) -> Mark:
    """For cells like 3.750, the mark that puts more of them in the trained range, or else the training file's."""

    def in_range(mark: Mark) -> int:
        values = numbers.read(mark, field.unit or numbers.unit)[0]
        return int(((field.low <= values) & (values <= field.high)).sum())

    return max(field.decimal, OTHER_MARK[field.decimal], key=in_range) if numbers.ambiguous else field.decimal


def _classes(source: str, text: ColumnCells, preparation: Preparation) -> Array:
    names = preparation.class_names
    positions, unseen = _positions(text, names)
    if unseen and len(names) == 2 and not preparation.columns and all(map(is_number, text.sample())):
        return classes_of_labels(source, preparation, _numbers(preparation.targets[0], text).values)
    if unseen and all(map(is_number, names)):  # "1,5" and "1.50" name the class 1.5
        values = _numbers(preparation.targets[0], text).values
        for position, value in enumerate(Numbers(JOINT.join(names)).read(".", "")[0]):
            positions[values == value] = position
    if (positions < 0).any():
        row = int((positions < 0).argmax())
        raise InputError(
            f"{source}: row {text.row_numbers[row]} has the class {text.cells[row][:40]!r}, "
            f"which the model does not know. Use one of: {listed(list(names), 12)}."
        )
    return positions
