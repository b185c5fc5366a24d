"""The three forms in which `glassnet predict` prints. Each goes a block at a time, for long files."""

import sys
from collections.abc import Iterator

from glassnet.cli.terminal import as_json, printable
from glassnet.data.tables import write_csv
from glassnet.experiment.predictions import Predictions

Results = list[tuple[str, Predictions]]  # each file's name and its predictions
BLOCK = 5000


def _blocks(results: Results) -> Iterator[tuple[str, range, Predictions]]:
    """A file's name, some item numbers from 1, and their predictions."""
    for file, predictions in results:
        for start in range(0, len(predictions), BLOCK):
            block = predictions[start : start + BLOCK]
            yield printable(file), range(start + 1, start + 1 + len(block)), block


def print_json(results: Results) -> None:
    opening = "["
    for _, _, block in _blocks(results):
        pairs = zip(block.labels, block.outputs.tolist(), strict=True)
        rows = [{"label": label, "outputs": outputs} for label, outputs in pairs]
        print(opening, as_json(rows)[1:-1], sep="", end="")
        opening = ","
    print("]")


def print_csv(results: Results) -> None:
    """In UTF-8 on every system, with the mark by which spreadsheets know that."""
    first = results[0][1]
    labels = {name: _cell(name) + "," for name in first.class_names}
    no_label = "," if labels else ""
    header = ["file", "item", *(["prediction"] if labels else []), *first.output_names]
    sys.stdout.buffer.write(f"{','.join(map(_cell, header))}\r\n".encode("utf-8-sig"))
    for file, numbers, block in _blocks(results):
        start = _cell(file)
        outputs = as_json(block.outputs.tolist())[2:-2].split("],[")  # far quicker than the csv module
        lines = (
            f"{start},{number},{no_label if label is None else labels[label]}{values}\r\n"
            for number, label, values in zip(numbers, block.labels, outputs, strict=True)
        )
        sys.stdout.buffer.write("".join(lines).encode(errors="replace"))


def _cell(text: str) -> str:
    return write_csv([printable(text)], []).removesuffix("\r\n")


def print_text(results: Results) -> None:
    """A line for each item: where it is from, and its class with that output, or its values."""
    classes = {name: printable(name) for name in results[0][1].class_names}
    names = classes | {None: "No answer"}
    label_width = max(map(len, classes.values()), default=0)
    file_width = max(len(printable(file)) for file, _ in results)
    longest = max(len(predictions) for _, predictions in results)
    for file, numbers, block in _blocks(results):
        if classes:
            pairs = zip(block.labels, block.outputs.max(axis=1).tolist(), strict=True)
            answers = [f"{names[label]:{label_width}}  (output {top:.3f})" for label, top in pairs]
        else:
            answers = ["  ".join(f"{value:.7g}" for value in row) for row in block.outputs.tolist()]
        start = f"{file:{file_width}}  " if len(results) > 1 or longest == 1 else ""
        width = len(str(longest))
        places = [f"{start}{number:{width}}  " for number in numbers] if longest > 1 else [start]
        print("\n".join(place + answer for place, answer in zip(places, answers, strict=True)))
