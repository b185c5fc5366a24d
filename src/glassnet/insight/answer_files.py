"""Items to predict from a second file or from pictures, and the answers as CSV."""

from collections.abc import Iterator, Mapping

import numpy as np

from glassnet.data.dataset import Source
from glassnet.data.fitting import build_part
from glassnet.data.pictures import read_picture
from glassnet.data.preparation import Array
from glassnet.data.tables import Table, raw_rows, write_csv
from glassnet.data.tables.plan import find_name
from glassnet.data.tables.reading import Reading
from glassnet.errors import InputError
from glassnet.experiment.model import Model
from glassnet.insight.answers import Answers, Questions


def questions_in(model: Model, source: Source) -> Questions:
    """The items of other data. A table's rows all get an answer, and are scored if each has a target."""
    preparation = model.preparation
    if not isinstance(source, Table):
        part, notes = source.items_for(preparation)
        return Questions(part, tuple(notes))
    table, why_unscored = source.reading(source.options_for(preparation)), []
    if find_name(preparation.target_column, table.names) is not None:
        try:
            part, notes = source.items_for(preparation)
            if len(part) == len(table):
                return Questions(part, tuple(notes), table=table)
            why_unscored.append(f"There is no score, since some rows have no {preparation.target_column}.")
        except InputError as refusal:
            why_unscored.append(f"There is no score. {refusal}")
    raw, notes = raw_rows(preparation, source)
    return _unlabelled(model, raw, notes + why_unscored, table=table)


def questions_in_pictures(model: Model, files: Mapping[str, bytes]) -> Questions:
    """One item for each picture that is not blank."""
    pixels, notes = {}, []
    for name, content in files.items():
        digit = model.prepare_picture(read_picture(name, content), name)
        if digit.blank:
            notes.append(f"{name} is blank: nothing stands out from its background.")
        else:
            pixels[name] = digit.pixels
    if not pixels:
        raise InputError(f"{notes[0]} Use a darker pen.")
    return _unlabelled(model, np.stack(list(pixels.values())), notes, names=tuple(pixels))


def _unlabelled(
    model: Model, raw: Array, notes: list[str], names: tuple[str, ...] = (), table: Reading | None = None
) -> Questions:
    part = build_part(model.preparation, raw, np.empty((len(raw), 0)), np.arange(len(raw)))
    return Questions(part, tuple(notes), names, table)


def answers_csv(answers: Answers) -> str:
    """A row for each item: what was given, the prediction, and for classes every output."""
    columns = dict(_given(answers))
    for name, values in _found(answers):
        while name in columns:  # the file may be an earlier download
            name += " (new)"
        columns[name] = values
    return write_csv(list(columns), zip(*columns.values(), strict=True))


def _given(answers: Answers) -> Iterator[tuple[str, list[str]]]:
    """A table keeps its own cells, those of columns that were set aside too. Pixels are left out."""
    questions, preparation = answers.questions, answers.preparation
    part = questions.part
    if questions.table is not None:
        rows = part.rows.tolist()
        for name in questions.table.names:
            cells = questions.table.text(name).cells
            yield name, [cells[row] for row in rows]
        return
    yield "item", [questions.name_of(item) for item in range(len(part))]
    for position, field in enumerate(() if preparation.matrix else preparation.fields):
        values = part.raw[:, position]
        if field.categories:
            yield field.name, [field.categories[int(code)] if code >= 0 else "" for code in values]
        else:
            yield field.name, _numbers(values)
    if questions.labelled:
        yield from _answer_columns("actual", answers, answers.actual)


def _found(answers: Answers) -> Iterator[tuple[str, list[str]]]:
    yield from _answer_columns("predicted", answers, answers.predicted)
    names = answers.preparation.class_names
    if names:
        for name, outputs in zip(names[-answers.outputs.shape[1] :], answers.outputs.T, strict=True):
            yield f"output for {name}", _numbers(outputs)


def _answer_columns(word: str, answers: Answers, values: Array) -> Iterator[tuple[str, list[str]]]:
    preparation = answers.preparation
    if preparation.class_names:
        names = [preparation.class_names[position] if position >= 0 else "" for position in values]
        yield f"{word} {preparation.target_column or 'class'}", names
    else:
        for target, column in zip(preparation.targets, values.T, strict=True):
            yield f"{word} {target.name}", _numbers(column)


def _numbers(values: Array) -> list[str]:
    return [f"{value:.7g}".replace("nan", "") for value in values.tolist()]
