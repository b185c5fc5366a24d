"""The commands that use a trained model: `evaluate`, `predict` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from glassnet.cli.options import Data, Json, ModelFile, read_data, start_engine
from glassnet.cli.terminal import as_json, note, print_table
from glassnet.errors import InputError

if TYPE_CHECKING:
    from glassnet.experiment.model import Model


def _open(path: Path) -> "Model":
    from glassnet.experiment.model import Model

    model = Model.open(path)
    start_engine()
    return model


def evaluate(model_file: ModelFile, data: Data, json: Json = False) -> None:
    """Score a model on its own test rows, on the test part of other data, or else on every row."""
    model = _open(model_file)
    part, notes = model.items_to_score(read_data(data))
    for text in notes:
        note(text)
    score = model.score(part)
    if json:
        print(as_json(score.as_dict()))
    else:
        print_table([("Items", "Loss", "Score"), (f"{score.items:,}", f"{score.loss:.4g}", score)], ">>>")


def predict(
    model_file: ModelFile,
    files: Annotated[list[str], Argument(metavar="FILE...", help="Tables, JSON files or pictures.")],
    json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Print the result as CSV, for a spreadsheet.")] = False,
) -> None:
    """Give a model's answer for each row or picture."""
    if json and csv:
        raise InputError("--json and --csv are two forms of the same result. Choose one.")
    from glassnet.cli import answers

    model = _open(model_file)
    results = [(file, model.predict(file)) for file in files]
    for file, predictions in results:
        for text in predictions.notes:
            note(f"{file}: {text}" if len(files) > 1 else text)
    (answers.print_json if json else answers.print_csv if csv else answers.print_text)(results)
