"""Writing to the terminal: results on standard output, notes and progress on standard error."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

# Control codes, line breaks, marks that reverse the direction of text, and bytes of a file name that are no text
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

Report = Callable[[float | None, str], None]  # the share done, if it is known, and what is going on


def printable(text: object) -> str:
    """One line that a terminal shows and does not obey."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def note(text: object) -> None:
    print(printable(text), file=sys.stderr)


def as_json(value: Any) -> str:
    """Strict JSON: a number that is not finite becomes null."""
    from pydantic_core import to_json

    return to_json(value, inf_nan_mode="null", ensure_ascii=True).decode()


def print_table(rows: Sequence[Sequence[object]], align: str) -> None:
    """Rows in columns. `align` has a < or a > for each column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (f"{cell:{side}{width}}" for cell, side, width in zip(row, align, widths, strict=True))
        print("  ".join(padded).rstrip())


@contextmanager
def progress_bar(text: str) -> Iterator[Report]:
    """A bar that is gone when the work is done. Only a terminal gets it."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = BarColumn(24), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(printable(text), total=None)

        def report(share: float | None, text: str) -> None:
            total = None if share is None else 1
            progress.update(task, total=total, completed=share, description=printable(text))

        yield report
