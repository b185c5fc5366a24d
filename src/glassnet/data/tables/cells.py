"""What a cell's text means: a number, a gap, a date or the name of a category.

A column of a million numbers has only a few *shapes*, such as "$9,999.99". Each shape is examined once,
and then tells how to read every cell that has it.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from math import nan
from typing import Literal

import numpy as np

from glassnet.data.preparation import Array
from glassnet.data.tables.grid import JOINT

Mark = Literal[".", ","]
OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}

GAPS = {"", "?", "na", "n/a", "n.a.", "nan", "null", "\\n", "<na>", "#n/a", "-", "--", "–", "—", ".", "..."}
GAPS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NUMBER_GAPS = GAPS | {"none", "nil", "missing", "unknown", "n.d.", "nd", "..", "tbd"}  # could name a category

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|Rs\.?)"
NUMBER = re.compile(
    rf"""'?(?P<open>\()?(?P<sign>[-+−–]?)\ ?(?P<before>{CURRENCY}?)\ ?(?P<inner>[-−(]?)
    (?P<digits>(?:\d(?:[\d.,'’]|\ (?=\d))*|[.,]\d+)(?:[eE][-+]?\d+)?)
    \ ?(?P<after>{CURRENCY}|[%‰℃℉]|°[CF]?|[^\W\d_]{{1,8}}(?:/[^\W\d_]{{1,4}})?[²³]?|)(?P<close>[-)]?)""",
    re.VERBOSE,
)
# Digits with each decimal mark. The thousands mark may also group in the Indian way: 12,34,567.
DIGITS: dict[Mark, re.Pattern[str]] = {
    mark: re.compile(
        rf"(?:\d*|\d{{1,3}}(?P<group>[{other}'’ ])(?:\d\d\d?(?P=group))*\d\d\d)(?:[{mark}]\d*)?(?:[eE].+)?"
    )
    for mark, other in OTHER_MARK.items()
}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[-+]\d\d:?\d\d))?"
DATE = re.compile(
    rf"""(?:[a-z]{{3,9}},?\ )?(?:\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?
    | \d{{4}}[-/]\d\d | \d\d?/\d{{4}} | \d{{4}}年\d\d?月\d\d?日
    | (?:\d\d?(?:st|nd|rd|th|\.)?[-\ ])?{MONTH}[-\ ](?:\d\d?(?:st|nd|rd|th)?,?\ )?\d{{2,4}}
    | \d\d?[-\ ]{MONTH})
    (?:,?[\ t]{TIME.replace(" ", "[ ]")})? | {TIME.replace(" ", "[ ]")}""",
    re.VERBOSE | re.IGNORECASE,
)
ALL_NINES = bytes.maketrans(b"012345678", b"999999999")
FULL_WIDTH = re.compile("[！-～]+")
LONGEST_NUMBER = 60  # characters
LARGEST_NUMBER = 1e100  # its square must still be finite
AFTER_ZERO = re.compile(r"\0[^\d\0]{0,5}0([.,])\d")  # in 0.123 the mark cannot be one of thousands


@dataclass(frozen=True)
class Shape:
    """How to read the numbers that are written alike."""

    digits: slice
    sign: float
    unit: str
    groups: dict[Mark, str]  # the thousands mark that goes with each possible decimal mark
    ambiguous: bool  # like 1.234, which has a different value under each


@lru_cache(maxsize=4096)
def shape_of(text: str) -> Shape | None:
    """None if `text` is no number."""
    match = NUMBER.fullmatch(text) if len(text) <= LONGEST_NUMBER else None
    if match is None:
        return None
    opened = match["open"] or match["inner"] == "("
    if bool(opened) != (match["close"] == ")") or (match["before"] and match["after"]):
        return None
    readings = {mark: pattern.fullmatch(match["digits"]) for mark, pattern in DIGITS.items()}
    groups = {mark: reading["group"] or "" for mark, reading in readings.items() if reading}
    if not groups:
        return None
    negative = match["close"] or match["inner"] or match["sign"] not in ("", "+")
    return Shape(
        digits=slice(*match.span("digits")),
        sign=-1.0 if negative else 1.0,
        unit=match["before"] or match["after"],
        groups=groups,
        ambiguous=len(set(groups.values())) == 2,
    )


def is_number(cell: str) -> bool:
    return shape_of(cell) is not None


def is_date(cell: str) -> bool:
    return DATE.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return cell.lower() in NUMBER_GAPS


def text_of(value: object) -> str:
    """A value from Python or a spreadsheet as a cell, written so that it can be read in one way only."""
    if isinstance(value, float | np.floating):
        text = str(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    return "" if value is None else str(value)


def category_key(cell: str) -> str:
    """What the spellings of one category share: "Red", "red." and "RED", or "1" and "1.0"."""
    key = unicodedata.normalize("NFKC", cell).casefold()
    return re.sub(r"(?<=\d)[.,]00?$|(?<=\w\w)\.$", "", key)


class Numbers:
    """A column's cells, seen as numbers."""

    def __init__(self, cells: list[str]) -> None:
        text = JOINT.join(cells)
        if not text.isascii():
            text = FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
            cells = text.split(JOINT)
        self.cells = cells
        self._patterns = text.encode().translate(ALL_NINES).decode().split(JOINT) if cells else []
        self._counts = Counter(self._patterns)
        self._gaps = {pattern for pattern in self._counts if is_gap(pattern)}
        self._shapes = {pattern: shape for pattern in self._counts if (shape := shape_of(pattern))}
        self.ambiguous = any(shape.ambiguous for shape in self._shapes.values())
        self.decimal = self._evident_decimal(text)
        self.unit = self._usual_unit()

    def _evident_decimal(self, text: str) -> Mark | None:
        votes: Counter[Mark] = Counter()
        for pattern, shape in self._shapes.items():
            if len(shape.groups) == 1:
                votes[next(iter(shape.groups))] += self._counts[pattern]
        if votes:
            return votes.most_common(1)[0][0]
        if self.ambiguous and (match := AFTER_ZERO.search(JOINT + text)):
            return "." if match[1] == "." else ","
        return None

    def _usual_unit(self) -> str:
        """The commonest unit. A rare suffix is none: "5k" among plain numbers does not mean 5."""
        units: Counter[str] = Counter()
        for pattern, shape in self._shapes.items():
            units[shape.unit] += self._counts[pattern]
        bare = units.pop("", 0)
        for unit, count in units.most_common(1):
            if count >= bare or re.fullmatch(CURRENCY, unit):
                return unit
        return ""

    def ambiguous_example(self) -> str:
        """The first cell that depends on the decimal mark."""
        pattern = next(pattern for pattern, shape in self._shapes.items() if shape.ambiguous)
        return self.cells[self._patterns.index(pattern)]

    def read(self, decimal: Mark, unit: str) -> tuple[Array, Array]:
        """The values, with NaN for the rest, and the positions of cells that are neither number nor gap.

        `decimal` settles the ambiguous cells. A number counts if it has `unit` or none.
        """
        shapes = {p: shape for p, shape in self._shapes.items() if shape.unit.lower() in ("", unit.lower())}
        recipes = {pattern: _recipe(shape, decimal) for pattern, shape in shapes.items()}
        plain = len(recipes) == len(self._counts) and all(map(_python_reads, recipes))
        if plain and not any(group for _, group, _ in recipes.values()):
            values = np.fromiter(map(float, self.cells), np.float64, len(self.cells))
        else:
            values = np.array(
                [
                    how[2] * float(cell[how[0]].replace(how[1], "").replace(",", ".")) if how else nan
                    for cell, how in zip(self.cells, map(recipes.get, self._patterns), strict=True)
                ]
            )
        values[np.abs(values) > LARGEST_NUMBER] = nan
        unread = np.flatnonzero(np.isnan(values)).tolist()
        return values, np.array([i for i in unread if self._patterns[i] not in self._gaps], np.intp)


def _recipe(shape: Shape, decimal: Mark) -> tuple[slice, str, float]:
    """Where the digits are, the thousands mark to remove, and the sign."""
    group = shape.groups[decimal] if decimal in shape.groups else next(iter(shape.groups.values()))
    return shape.digits, group, shape.sign


def _python_reads(pattern: str) -> bool:
    return re.fullmatch(r"[-+]?[9.]+([eE][-+]?9+)?", pattern) is not None
