"""Reads a whole column of numbers at once.

A million numbers have only a few *shapes*, such as "$1,111.11". Each shape is examined once. All cells of
that shape have their digits in the same places, so their values are one matrix product: digits times
powers of ten. That is exact up to 15 digits, and off by about one part in 10^16 beyond.
"""

import re
import unicodedata
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glassnet.data.preparation import Array
from glassnet.data.tables.cells import (
    ALL_ONES,
    CURRENCY,
    LONGEST_NUMBER,
    OTHER_MARK,
    SCORE,
    Mark,
    Shape,
    is_gap,
    shape_of,
)
from glassnet.data.tables.grid import JOINT

LARGEST_NUMBER = 1e100  # its square must still be finite
FULL_WIDTH = re.compile("[！-～]+")
FULL_WIDTH_BYTES = "０".encode()[:2]
OUT_OF = "ǀ"  # a letter that stands for the "/10" of a score, since a unit has no digits


class Numbers:
    """A column's cells, joined by `JOINT`, seen as numbers."""

    def __init__(self, text: str) -> None:
        if FULL_WIDTH_BYTES in text.encode():
            text = FULL_WIDTH.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text, out_of = _mark_scores(text)
        self._bytes = _byte_matrix(text)
        self._shapes: list[tuple[Shape, Array]] = []  # each with the positions of its cells
        self._gaps = np.zeros(len(self._bytes), bool)
        patterns = _group_by_pattern(self._bytes)
        grades = all(
            pattern in ("1", "1-") and set(self._bytes[cells, 0].tobytes()) <= set(b"123456")
            for pattern, cells in patterns
            if shape_of(pattern)
        )
        for pattern, cells in patterns:
            if (shape := shape_of(pattern)) and not (grades and pattern == "1-"):  # the grade 2- is not -2
                self._shapes.append((replace(shape, unit=out_of) if shape.unit == OUT_OF else shape, cells))
            elif is_gap(pattern):
                self._gaps[cells] = True
        ambiguous = [cells[0] for shape, cells in self._shapes if shape.ambiguous]
        self.ambiguous = _decode(self._bytes[min(ambiguous)]) if ambiguous else ""  # the first such cell
        self.decimal = self._evident_decimal()
        self.unit = self._usual_unit()

    def _evident_decimal(self) -> Mark | None:
        votes: Counter[Mark] = Counter()
        for shape, cells in self._shapes:
            mark = max(shape.decimals, key=shape.decimals.__getitem__)
            if len(shape.decimals) == 1:
                votes[mark] += len(cells)
            elif shape.ambiguous:  # in 0.123 the mark cannot be one of thousands
                votes[mark] += int((self._bytes[cells, shape.digits[0]] == ord("0")).sum())
        return votes.most_common(1)[0][0] if votes.total() else None

    def _usual_unit(self) -> str:
        """The commonest unit. A rare suffix is none: "5k" among plain numbers does not mean 5."""
        units: Counter[str] = Counter()
        for shape, cells in self._shapes:
            units[shape.unit] += len(cells)
        bare = units.pop("", 0)
        for unit, count in units.most_common(1):
            if count >= bare or re.fullmatch(CURRENCY, unit):
                return unit
        return ""

    def unit_among(self, words: list[str]) -> str:
        """A unit that some cell has and that is one of these lower-case words."""
        return next((shape.unit for shape, _ in self._shapes if shape.unit.lower() in words), "")

    def without_unit(self) -> Array:
        """The positions of the numbers that are written bare."""
        return np.sort(
            np.concatenate([[], *(cells for shape, cells in self._shapes if not shape.unit)])
        ).astype(int)

    @property
    def has_hundreds(self) -> bool:
        """Whether a cell is like 950. Then 1.200 beside it is hardly a number with three decimals."""
        return any(len(shape.digits) == 3 and not any(shape.decimals.values()) for shape, _ in self._shapes)

    def likely_decimal(self, separator: str = ",") -> Mark:
        """Spreadsheets separate by semicolons where the comma is the decimal mark. Prices have two decimals."""
        mark: Mark = "," if "," in self.ambiguous else "."
        semicolons, money = separator == ";", re.fullmatch(CURRENCY, self.unit)
        if self.ambiguous and (self.has_hundreds or (semicolons and money and mark == ".")):
            return OTHER_MARK[mark]
        return mark if semicolons else "."

    def read(self, decimal: Mark, unit: str) -> tuple[Array, Array]:
        """The values, with NaN for the rest, and the positions of cells that are neither number nor gap.

        `decimal` settles the ambiguous cells. A number counts if it has `unit` or none.
        """
        values = np.full(len(self._bytes), np.nan)
        for shape, cells in self._shapes:
            if shape.unit.lower() in ("", unit.lower()):
                values[cells] = _values(shape, self._bytes[cells], decimal)
        values[np.abs(values) > LARGEST_NUMBER] = np.nan
        return values, np.flatnonzero(np.isnan(values) & ~self._gaps)


def _mark_scores(text: str) -> tuple[str, str]:
    """The cells with `OUT_OF` in place of what the first score is out of, and that as a unit: "/10"."""
    for score in filter(None, map(SCORE.fullmatch, text[:1000].split(JOINT)[:20])):
        marked = (text + JOINT).replace(score["out_of"] + JOINT, OUT_OF + JOINT)
        return marked[:-1], score["out_of"].replace(" ", "")
    return text, ""


def _byte_matrix(text: str) -> Array:
    """cells x bytes, padded with zeros to a multiple of 8. A cell too long for a number is cut short."""
    flat = np.frombuffer((text + JOINT).encode(), np.uint8)
    ends = np.flatnonzero(flat == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    width = min(lengths.max(), LONGEST_NUMBER) // 8 * 8 + 8
    windows = sliding_window_view(np.concatenate([flat, np.zeros(width, np.uint8)]), width)
    masks = np.tri(width + 1, width, -1, np.uint8)  # row n starts with n ones
    matrix: Array = windows[ends - lengths] * masks.take(np.minimum(lengths, width), axis=0)
    return matrix


def _group_by_pattern(matrix: Array) -> list[tuple[str, Array]]:
    """Each pattern with the positions of its cells. Sorting compares eight bytes at a time."""
    words = np.frombuffer(matrix.tobytes().translate(ALL_ONES), np.uint64).reshape(len(matrix), -1)
    order = np.lexsort(words.T)
    changes = np.any([np.diff(word[order]) != 0 for word in words.T], axis=0)
    return [(_decode(words[cells[0]]), cells) for cells in np.split(order, np.flatnonzero(changes) + 1)]


def _decode(row: Array) -> str:
    return row.tobytes().rstrip(b"\0").decode(errors="replace")


def _values(shape: Shape, cells: Array, decimal: Mark) -> Array:
    """cells x bytes -> sign * digits * 10^(exponent - decimals)."""

    def whole_number(places: list[int]) -> Array:
        powers = 10.0 ** np.arange(len(places))[::-1]
        product: Array = np.einsum("ij,j", cells[:, places] - ord("0"), powers)
        return product

    digits: Array = shape.sign * whole_number(shape.digits)
    decimals = shape.decimals[decimal if decimal in shape.decimals else OTHER_MARK[decimal]]
    if not shape.exponent:
        return digits / float(10**decimals)
    power = np.clip(shape.exponent_sign * whole_number(shape.exponent) - decimals, -308, 200)
    values: Array = np.where(power < 0, digits / 10.0 ** np.maximum(-power, 0), digits * 10.0**power)
    return values
