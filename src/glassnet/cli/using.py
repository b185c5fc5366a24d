"""The commands that use a trained model: `evaluate`, `predict` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from glassnet.cli.options import Data, Encoding, Json, ModelFile, Sheet
from glassnet.cli.terminal import as_json, note, print_table
from glassnet.cli.waiting import read_data, start_engine
from glassnet.errors import InputError

if TYPE_CHECKING:
    from glassnet.experiment.model import Model


def _open(path: Path) -> "Model":
    from glassnet.experiment.model import Model

    model = Model.open(path)
    start_engine()
    return model


def evaluate(
    model_file: ModelFile, data: Data, sheet: Sheet = None, encoding: Encoding = None, json: Json = False
) -> None:
    """Score a model on its own test rows, on the test part of other data, or else on every row."""
    score = _open(model_file).evaluate(read_data(data, sheet, encoding))
    for text in score.notes:
        note(text)
    if json:
        print(as_json(score.as_dict()))
    else:
        print_table([("Items", "Loss", "Score"), (f"{score.items:,}", f"{score.loss:.4g}", score)], ">>>")


def predict(
    model_file: ModelFile,
    files: Annotated[list[str], Argument(metavar="FILE...", help="Tables, JSON files or pictures.")],
    sheet: Sheet = None,
    encoding: Encoding = None,
    json: Json = False,
    csv: Annotated[bool, Option("--csv", help="Print the result as CSV, for a spreadsheet.")] = False,
) -> None:
    """Give a model's answer for each row or picture."""
    if json and csv:
        raise InputError("--json and --csv are two forms of the same result. Choose one.")
    from glassnet.cli import answers

    model = _open(model_file)
    results = [(file, model.predict(file, sheet=sheet, encoding=encoding)) for file in files]
    for file, predictions in results:
        for text in predictions.notes:
            note(f"{file}: {text}" if len(files) > 1 else text)
    (answers.print_json if json else answers.print_csv if csv else answers.print_text)(results)


def export(
    model_file: ModelFile,
    out: Annotated[Path, Argument(metavar="OUT", help="A name that ends in .onnx, or in .py for NumPy.")],
    pytorch: Annotated[
        bool, Option("--pytorch", help="Make the .py a PyTorch program that trains the same network.")
    ] = False,
) -> None:
    """Write a model in a form that works without Glassnet."""
    suffix = out.suffix.lower()
    if suffix != ".py" and (pytorch or suffix != ".onnx"):
        raise InputError(f"OUT is {str(out)!r}. End it in {'.py' if pytorch else '.onnx or .py'}.")
    from glassnet.experiment.experiment import Experiment
    from glassnet.experiment.model import Model
    from glassnet.experiment.writing import check_writable, write_file
    from glassnet.export.numpy_code import numpy_script
    from glassnet.export.onnx_file import to_onnx
    from glassnet.export.pytorch_code import pytorch_script

    check_writable(out, spare=[model_file])
    if pytorch:
        saved = Experiment.open(model_file)
        content = pytorch_script(saved.model, saved.setup, saved.data, str(model_file)).encode()
    elif suffix == ".py":
        content = numpy_script(Model.open(model_file)).encode()
    else:
        content = to_onnx(Model.open(model_file))
    write_file(out, content)
    note(f"Wrote {out}.")
