"""The arguments and options that several commands share, and how their text is read."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from glassnet.errors import InputError, require_choice

DATA_HELP = "A bundled name, a JSON, CSV or spreadsheet file, or a folder of IDX files."


def _in(panel: str, metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel=panel, show_default=False)


Data = Annotated[str, Argument(metavar="DATA", help=DATA_HELP)]
ModelFile = Annotated[Path, Argument(metavar="MODEL", help="A file from `train --out` or from the Lab.")]
Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]

Target = Annotated[str | None, _in("Data", "COLUMN", "The column to predict. By default the last.")]
Task = Annotated[str | None, _in("Data", "KIND", "classification or regression.")]
Validation = Annotated[str | None, _in("Data", "DATA", "Other data of the same shape to validate on.")]
Items = Annotated[str | None, _in("Data", "START:END", "Train on this range only, such as 0:5000.")]
Decimal = Annotated[str | None, _in("Data", "MARK", "A table's decimal mark: a point or a comma.")]
Columns = Annotated[
    list[str] | None,
    _in("Data", "NAME=KIND", "Read a column as number or category, or ignore it. Repeat it."),
]
Scaling = Annotated[str | None, _in("Data", "KIND", "Of number inputs: none, mean or standardise.")]
Sheet = Annotated[str | None, _in("Data", "NAME", "A workbook's sheet. By default the fullest.")]
Encoding = Annotated[str | None, _in("Data", "NAME", "Of a table that is not Unicode, such as cp1251.")]

Preset = Annotated[
    str | None, _in("Network", "NAME", "A preset of the dataset, by name or number. By default 1.")
]
Hidden = Annotated[str | None, _in("Network", "SIZES", "Neurons per hidden layer, such as 8,8, or none.")]
Activation = Annotated[
    str | None, _in("Network", "NAME", "linear, sigmoid, tanh, relu, prelu, sin, softmax, or a formula in x.")
]
OutputActivation = Annotated[str | None, _in("Network", "NAME", "The same, or step for a single neuron.")]

Optimizer = Annotated[str | None, _in("Training", "NAME", "sgd, sgdm, nesterov, rmsprop or adam.")]
Loss = Annotated[str | None, _in("Training", "NAME", "mse, half-sse, sce or bce.")]
LearningRate = Annotated[float | None, _in("Training", "RATE", "How far each step moves the weights.")]
Momentum = Annotated[float | None, _in("Training", "SHARE", "From 0 to 1, for sgdm, nesterov and rmsprop.")]
BatchSize = Annotated[int | None, _in("Training", "N", "Items per step; 0 for all of them.")]
Penalty = Annotated[float | None, _in("Training", "RATE", "A penalty on the size of the weights.")]
Epochs = Annotated[int | None, _in("Training", "N", "Passes over the data; with --resume, further ones.")]
MinError = Annotated[float | None, _in("Training", "LOSS", "Stop once an epoch's loss is below this.")]
Seed = Annotated[int | None, _in("Training", "N", "Seeds the weights, the shuffling and the data's split.")]


def hidden_sizes(text: str) -> list[int]:
    """Read "8,8". No hidden layer is "none", "0" or nothing."""
    if text.strip().lower() in ("", "0", "none"):
        return []
    if not re.fullmatch(r"\s*\d{1,9}(\s*,\s*\d{1,9})*[\s,]*", text):
        raise InputError(f"--hidden is {text[:40]!r}. Give each layer's neurons, such as 8,8, or none.")
    return [int(size) for size in re.findall(r"\d+", text)]


def item_range(text: str) -> tuple[int, int]:
    """Read "0:5000" or ":5000"."""
    if not (found := re.fullmatch(r"\s*(\d{0,12})\s*:\s*(\d{1,12})\s*", text)):
        raise InputError(f"--items is {text[:40]!r}. Give the start and the end, such as 0:5000.")
    return int(found[1] or 0), int(found[2])


def column_kinds(texts: list[str]) -> dict[str, str]:
    """Read "zip=category". A column's name may itself hold an equals sign."""
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError(f"--column is {wrong[0][:40]!r}. Add =number, =category or =ignore to the name.")
    return {name.strip(): kind.strip() for name, _, kind in (text.rpartition("=") for text in texts)}


def given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def reading(task: Task, items: Items, columns: Columns, **others: Any) -> dict[str, Any]:
    """The options for `load` that were given."""
    if task is not None:
        require_choice("task", task, ("classification", "regression"))
    span = None if items is None else item_range(items)
    return given(task=task, items=span, columns=column_kinds(columns) if columns else None, **others)
