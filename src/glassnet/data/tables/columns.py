"""Reads one column, and guesses whether it holds numbers, categories or nothing to learn from."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from glassnet.data.options import ColumnKind
from glassnet.data.preparation import BLANK, Array
from glassnet.data.tables.cells import (
    SCORE,
    TICKS,
    Mark,
    category_key,
    category_keys,
    gaps_among,
    is_date,
    is_gap,
    is_number,
)
from glassnet.data.tables.grid import JOINT
from glassnet.data.tables.numbers import Numbers

SAMPLE_CELLS = 400
NUMBER_SHARE = 0.8  # of the filled cells; the others are then taken for slips
FEW_VALUES = 12
MANY_CATEGORIES = 1000
DATES = "holds dates or times"
IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|uid|uuid|code|zip|zipcode|postcode|phone|isbn|sku)|id .*|unnamed( \d+)?|#"
)
DATE_NAME = re.compile(
    r"(.* )?(date|datum|fecha|datetime|timestamp|dob|born|birthday)( .*)?|.* (on|at)|day|created|updated"
)
DATE_RANGES = ((10_000, 73_050), (1900_01_01, 2099_12_31), (1e8, 1e19))  # days, digits, seconds or less
REMARK_NAME = re.compile(
    r"((any|other|further|additional|teacher) )*(comments?|notes|remarks?|bemerkung(en)?)"
)
MEASURE_NAME = re.compile(r"[txyz] ?\d*|(.* )?(time|age|size|(hour|day|week|month|year)s?)( .*)?")
COUNTER_NAME = re.compile(r"(.* )?(no|nr|number|num|index|idx|key|row|rownames|serial)|n|i|column \d+")


@dataclass(frozen=True, eq=False)
class Column:
    """A column as numbers, or as positions in `categories`. NaN is a gap."""

    name: str
    kind: ColumnKind
    values: Array
    reason: str = ""  # why it is set aside
    categories: tuple[str, ...] = ()
    unit: str = ""
    decimal: Mark = "."
    notes: tuple[str, ...] = ()
    slips: int = 0  # cells that should be numbers and are not
    first_slip: str = ""

    @property
    def gaps(self) -> int:
        return int(np.isnan(self.values).sum())


@dataclass(frozen=True, eq=False)
class ColumnCells:
    """A column as text."""

    name: str
    joined: str  # with `JOINT` between the cells
    row_numbers: Array

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def cells(self) -> list[str]:
        return self.joined.split(JOINT) if len(self) else []

    def sample(self) -> list[str]:
        """Filled cells from all over the column."""
        if len(self) > SAMPLE_CELLS:
            step = len(self.joined) // 20 + 1
            length = step * SAMPLE_CELLS // len(self)
            stretches = (self.joined[start : start + length] for start in range(0, len(self.joined), step))
            found = [cell for text in stretches for cell in text.split(JOINT)[1:-1] if not is_gap(cell)]
            if len(found) >= SAMPLE_CELLS // 10:
                return found
        return [cell for cell in self.cells if not is_gap(cell)][:SAMPLE_CELLS]

    def as_numbers(self, numbers: Numbers, decimal: Mark, unit: str) -> Column:
        values, slips = numbers.read(decimal, unit)
        column = Column(self.name, "number", values[: len(self)], unit=unit, decimal=decimal)
        if not len(slips):
            return column
        first = f"{self.cells[slips[0]][:40]!r} in row {self.row_numbers[slips[0]]}"
        expected = f"number in {unit}" if unit else "number"
        note = f"{self.name}: {first}{like_more(len(slips))} is no {expected}, and counts as a gap."
        return replace(column, notes=(note,), slips=len(slips), first_slip=first)

    def as_categories(self, keep: tuple[str, ...] = ()) -> Column:
        """Spellings that differ only in letter case are one category, named by the commonest.

        The names in `keep` are categories even if they look like marks for a gap. With `BLANK` among
        them, the gaps are a category of that name.
        """
        cells = [BLANK if is_gap(cell) else cell for cell in self.cells] if BLANK in keep else self.cells
        counts = Counter(cells)
        gaps = gaps_among(counts)
        spellings: dict[str, list[str]] = {}
        filled = (cell for cell, _ in counts.most_common() if cell.lower() not in gaps or cell in keep)
        for cell, key in category_keys(filled).items():
            spellings.setdefault(key, []).append(cell)
        groups = [spellings[key] for key in sorted(spellings, key=_natural_order)]
        codes = dict.fromkeys(counts, np.nan) | {cell: i for i, group in enumerate(groups) for cell in group}
        values = np.fromiter(map(codes.__getitem__, cells), np.float64, len(cells))
        merged = [f"{other!r} as {group[0]!r}" for group in groups for other in group[1:]]
        notes = (f"{self.name}: read {listed(merged)}.",) if merged else ()
        return Column(self.name, "category", values, categories=tuple(g[0] for g in groups), notes=notes)

    def set_aside(self, reason: str) -> Column:
        return Column(self.name, "ignore", np.where(list(map(is_gap, self.cells)), np.nan, 0), reason)


def listed(names: list[str], most: int = 5) -> str:
    """The first few of a list, for a message."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def like_more(count: int) -> str:
    """What follows the first of so many cells in a message."""
    return f", like {count - 1:,} more," if count > 1 else ""


@lru_cache(maxsize=4096)
def name_words(name: str) -> str:
    """What the spellings of a column's name share: "BodyMass", "body_mass" and "Body mass"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", category_key(spaced))) or name


def _natural_order(key: str) -> tuple[float, str]:
    """2 comes before 10."""
    return (float(key) if re.fullmatch(r"-?\d+(\.\d+)?", key) else np.inf), key


def guess_column(text: ColumnCells, read_numbers: Callable[[ColumnCells], Column]) -> Column:
    """The column as the kind that its cells suggest."""
    sample = text.sample()
    if not sample:
        return text.set_aside("is empty")
    if sum(map(is_date, sample)) >= NUMBER_SHARE * len(sample):
        return text.set_aside(DATES)
    if _only_ticks(sample) and "" in text.cells and _only_ticks(set(text.cells) - {""}):
        column = text.as_categories(keep=(BLANK,))
        note = f"{text.name} has ticks and blanks only, so a blank counts as an answer, {BLANK}."
        return replace(column, notes=(note, *column.notes))
    if REMARK_NAME.fullmatch(name_words(text.name)) and not any(map(is_number, sample)):
        return text.set_aside("holds remarks")
    if 2 * sum(is_number(cell) or bool(SCORE.fullmatch(cell)) for cell in sample) <= len(sample):
        return _guess_text(text, "holds free text or identifiers")
    column = read_numbers(text)
    known = column.values[~np.isnan(column.values)]
    if column.slips and _is_text(column, known):
        return _guess_text(text, f"mixes numbers with text or other units, such as {column.first_slip}")
    if known.min() == known.max() and len(text) > 1:
        return replace(column, kind="ignore", reason="holds one value only")
    if DATE_NAME.fullmatch(name_words(text.name)) and not column.unit and _may_be_dates(known):
        return replace(column, kind="ignore", reason=DATES)
    if column.unit or (known != np.round(known)).any():
        return column
    return _guess_whole_numbers(text, column, known, sample)


def _only_ticks(cells: Iterable[str]) -> bool:
    return all(category_key(cell) in TICKS for cell in cells)


def _may_be_dates(known: Array) -> bool:
    """Like a spreadsheet's 45123, or 20240131, or a clock's 1700000000."""
    return any(low <= known.min() and known.max() <= high for low, high in DATE_RANGES)


def _is_text(column: Column, known: Array) -> bool:
    """Whether the cells that are no numbers are too many for slips, as in 2, 3, 4 and "more"."""
    if column.slips == 1:
        return len(known) < 2
    share = len(known) / (len(known) + column.slips)
    return share < NUMBER_SHARE or (share < 0.95 and len(np.unique(known)) <= FEW_VALUES)


def _guess_text(text: ColumnCells, reason: str) -> Column:
    if len(set(text.cells)) > 5 * MANY_CATEGORIES:
        return text.set_aside(reason)
    column = text.as_categories()
    distinct, filled = len(column.categories), len(text) - column.gaps
    if distinct == 1 and len(text) > 1:
        return replace(column, kind="ignore", reason="holds one value only")
    if distinct > min(max(filled // 2, FEW_VALUES), MANY_CATEGORIES) or distinct == filled > 3:
        return replace(column, kind="ignore", reason=reason)
    return column


def _counts_rows(name: str, distinct: Array) -> bool:
    """1, 2, 3 and so on, in any order. Under a name such as "No." a few may be missing."""
    span = np.ptp(distinct) + 1
    if COUNTER_NAME.fullmatch(name):
        return bool(len(distinct) > 3 and span <= 1.2 * len(distinct))
    return bool(span == len(distinct) >= 20 and distinct.min() in (0, 1) and not MEASURE_NAME.fullmatch(name))


def _guess_whole_numbers(text: ColumnCells, column: Column, known: Array, sample: list[str]) -> Column:
    """Whole numbers may measure something, or only name the row."""
    name = name_words(text.name)
    padded = len(set(map(len, sample))) == 1 and any(re.fullmatch(r"0\d{3,}", cell) for cell in sample)
    if padded or IDENTIFIER_NAME.fullmatch(name):
        return _guess_text(text, "holds identifiers")
    if len(np.unique(known)) < len(text):
        return column
    if _counts_rows(name, known):
        return replace(column, kind="ignore", reason="numbers the rows")
    if known.min() >= 1e8 and len(known) >= 10 and len(set(map(len, sample))) == 1 and sample[0].isdigit():
        return replace(column, kind="ignore", reason="holds identifiers")
    return column
