"""What a cell's text means: a number, a gap, a date or the name of a category."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np

Mark = Literal[".", ","]
OTHER_MARK: dict[Mark, Mark] = {".": ",", ",": "."}

GAPS = {"", "?", "na", "n/a", "n.a.", "nan", "null", "\\n", "<na>", "#n/a", "-", "--", "–", "—", ".", "..."}
GAPS |= {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NUMBER_GAPS = GAPS | {"none", "nil", "missing", "unknown", "n.d.", "nd", "..", "tbd"}  # could name a category
YES = {"yes", "y", "true", "1", "ja", "wahr", "oui", "vrai", "sí", "verdadero"}
TICKS = YES | {"x", "✓", "✔", "✅", "☑"}
NO = {"no", "n", "false", "0", "nein", "falsch", "non", "faux", "falso"}

CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺₪฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|kr\.?|Rs\.?)"
NUMBER = re.compile(
    rf"""'?(?P<open>\()?(?P<sign>[-+−–]?)\ ?(?P<before>{CURRENCY}?)\ ?(?P<inner>[-−(]?)
    (?P<digits>(?:\d(?:[\d.,'’]|\ (?=\d))*|[.,]\d+)(?:[eE][-+]?\d{{1,3}})?)
    \ ?(?P<after>{CURRENCY}|[%‰℃℉"″]|°[CF]?|[^\W\d_]{{1,8}}(?:/[^\W\d_]{{1,4}})?[²³]?|)(?P<close>[-)]?)""",
    re.VERBOSE,
)
# Digits with each decimal mark. The thousands mark may also group in the Indian way: 12,34,567.
DIGITS: dict[Mark, re.Pattern[str]] = {
    mark: re.compile(rf"(?:\d*|\d{{1,3}}(?P<group>[{other}'’ ])(?:\d\d\d?(?P=group))*\d\d\d)(?:[{mark}]\d*)?")
    for mark, other in OTHER_MARK.items()
}
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
TIME = r"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|[a-z]{2,3}t|utc))?(?: ?[-+]\d\d?(?::?\d\d)?)?"
DATE = re.compile(
    rf"""(?:[a-z]{{3,9}},?\ )?(?:\d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?
    | \d{{4}}[-/]\d\d | \d\d?/\d{{4}} | \d{{4}}年\d\d?月\d\d?日
    | (?:\d\d?(?:st|nd|rd|th|\.)?[-\ ])?{MONTH}[-\ ](?:\d\d?(?:st|nd|rd|th)?,?\ )?\d{{2,4}}
    | \d\d?[-\ ]{MONTH})
    (?:,?[\ t]{TIME.replace(" ", "[ ]")})? | {TIME.replace(" ", "[ ]")}""",
    re.VERBOSE | re.IGNORECASE,
)
SCORE = re.compile(r"\d+(?:[.,]\d+)?(?P<out_of> ?/ ?\d+)")  # 7 / 10
ALL_ONES = bytes.maketrans(b"0123456789", b"1111111111")
LONGEST_NUMBER = 60  # bytes


@dataclass(frozen=True)
class Shape:
    """How to read the numbers that are written alike. Places count the bytes of a cell in UTF-8."""

    sign: float
    unit: str
    digits: list[int]  # the places of the digits before any exponent
    decimals: dict[Mark, int]  # for each mark that could be the decimal one, how many digits follow it
    exponent: list[int]  # the places of its digits
    exponent_sign: int

    @property
    def ambiguous(self) -> bool:
        """Like 1.234, which has a different value under each decimal mark."""
        return len(set(self.decimals.values())) == 2


@lru_cache(maxsize=4096)
def shape_of(pattern: str) -> Shape | None:
    """`pattern` is a cell with 1 for each digit. None if that is no number."""
    match = NUMBER.fullmatch(pattern) if len(pattern.encode()) <= LONGEST_NUMBER else None
    if match is None:
        return None
    opened = match["open"] or match["inner"] == "("
    if bool(opened) != (match["close"] == ")") or (match["before"] and match["after"]):
        return None
    mantissa, _, exponent = match["digits"].lower().partition("e")
    decimals = {
        mark: len(mantissa.partition(mark)[2]) for mark, form in DIGITS.items() if form.fullmatch(mantissa)
    }
    places = [place for place, byte in enumerate(pattern.encode()) if byte == ord("1")]
    if not decimals or len(places) != sum(map(str.isdigit, match["digits"])):
        return None
    negative = match["close"] or match["inner"] or match["sign"] not in ("", "+")
    return Shape(
        sign=-1.0 if negative else 1.0,
        unit=match["before"] or match["after"],
        digits=places[: mantissa.count("1")],
        decimals=decimals,
        exponent=places[mantissa.count("1") :],
        exponent_sign=-1 if "-" in exponent else 1,
    )


def is_number(cell: str) -> bool:
    return shape_of(cell.encode().translate(ALL_ONES).decode()) is not None


def is_date(cell: str) -> bool:
    return DATE.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    """Whether the cell stands for a missing number."""
    return cell.lower() in NUMBER_GAPS


def gaps_among(cells: Collection[str]) -> set[str]:
    """The marks for a gap in a column of categories. "-" beside "+" is none, nor "NA" beside "EU" and "AS"."""
    named = [cell for cell in cells if cell.lower() not in GAPS]
    codes = len(named) > 1 and all(len(cell) == 2 and cell.isupper() and cell.isalpha() for cell in named)
    return GAPS - {"-" if "+" in cells else None, "na" if codes else None}


def text_of(value: object) -> str:
    """A value from Python or a spreadsheet as a cell, written so that it can be read in one way only."""
    if isinstance(value, float | np.floating):
        text = str(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    return "" if value is None else str(value)


def category_keys(cells: Iterable[str]) -> dict[str, str]:
    """Each cell's `category_key`. If most are ways to say yes or no, "TRUE" is also the same as "Y"."""
    keys = {cell: category_key(cell) for cell in cells}
    distinct = set(keys.values())
    others = distinct - YES - NO
    if 2 * len(others) < len(distinct) and not any(re.search(r"\d", key) for key in others):
        return {cell: "yes" if key in YES else "no" if key in NO else key for cell, key in keys.items()}
    return keys


def without_zeros(names: Collection[str]) -> dict[str, str]:
    """What a spreadsheet makes of names with leading zeros, such as "1067" for "01067", unless that is taken."""
    shortened = {name.lstrip("0"): name for name in names if name.isdigit()}
    return {short: name for short, name in shortened.items() if short and short not in names}


def category_key(cell: str) -> str:
    """What the spellings of one category share: "Red", "red." and "RED", or "1" and "1.0"."""
    key = unicodedata.normalize("NFKC", cell).casefold()
    return re.sub(r"(?<=\d)[.,]00?$|(?<=\w\w)\.$", "", key)
