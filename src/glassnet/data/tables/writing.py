"""Writing CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

PLAIN_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?%?")
FORMULA_SIGN = re.compile("[-=+@＝＋－＠]")
FORMULA_START = re.compile(rf'(^|[;\t\r\n])(?=[\s"]{{0,1000}}{FORMULA_SIGN.pattern})')


def write_csv(header: Sequence[object], rows: Iterable[Sequence[object]], separator: str = ",") -> str:
    """CSV in which no text can run as a formula when a spreadsheet opens it. Numbers stay numbers."""
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(
        [_harmless(cell) for cell in row] for row in chain([header], rows)
    )
    return output.getvalue()


def _harmless(cell: object) -> str:
    text = "" if cell is None else str(cell)
    if not FORMULA_SIGN.search(text) or PLAIN_NUMBER.fullmatch(text) or isinstance(cell, float):
        return text
    # Where a spreadsheet expects semicolons or tabs, it starts a new cell at each, quoted or not.
    return FORMULA_START.sub(lambda start: start[0] + "'", text)
