"""Writing CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

Cell = str | float | None
SIGNS = "-=+@＝＋－＠"
NUMBER = r"[-+]?[$€£¥]?[.,]?\d[\d.,'’ ]*+(?:[eE][-+]?\d+)?[%$€£¥]?"  # as any country writes it
HARMLESS = re.compile(f"{NUMBER}|[^{SIGNS}]*+")
FORMULA_START = re.compile(rf'(^|[;\t\r\n])(?=[\s"]{{0,1000}}[{SIGNS}])')


def write_csv(header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str = ",") -> str:
    """CSV in which no text can run as a formula when a spreadsheet opens it. Numbers stay numbers."""
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(
        [_as_text(cell) if isinstance(cell, str) and not HARMLESS.fullmatch(cell) else cell for cell in row]
        for row in chain([header], rows)
    )
    return output.getvalue()


def _as_text(cell: str) -> str:
    """Where a spreadsheet expects semicolons or tabs, it starts a new cell at each, quoted or not."""
    return FORMULA_START.sub(lambda start: start[0] + "'", cell)
