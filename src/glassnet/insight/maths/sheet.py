"""A sheet of working: lines of the form symbol = pieces = value, folded and paged so that any network fits."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassnet.data.preparation import Array
from glassnet.insight.maths.notation import factor
from glassnet.insight.weights import Weight

PAGE = 10  # neurons or weights on a sheet
MOST_IN_ORDER = 100  # more than these are listed by size
SHORT_SUM, FOLDED_TERMS, UNFOLDED_TERMS = 10, 4, 200
CLOSE_ENOUGH = 0.005  # three significant digits
ROUNDING = 1.5e-6  # what six decimals can lose in a difference such as 1 - 0.999955


@dataclass(frozen=True)
class Piece:
    """A term or a factor. Selecting it lights its `wires` and shows its `meaning`."""

    latex: str
    joint: str = "+"  # the sign between it and the piece before
    symbol: str = ""  # stands below the number
    meaning: str = ""
    wires: tuple[Weight, ...] = ()
    is_fold: bool = False


@dataclass(frozen=True)
class Line:
    """`label` is plain text, and the one place for a user's names. A line without `working` is a given."""

    symbol: str
    working: tuple[Piece, ...]
    value: float
    label: str = ""
    decimals: int | None = None  # where the usual figure is too short

    def verdict(self, answer: float) -> str:
        """What is wrong with a student's answer, or nothing."""
        if math.isclose(answer, self.value, rel_tol=CLOSE_ENOUGH, abs_tol=ROUNDING):
            return ""
        if math.isclose(-answer, self.value, rel_tol=CLOSE_ENOUGH):
            return "The size is right, but not the sign."
        if math.isclose(answer, self.value, rel_tol=0.1):
            return "Close. Give three significant digits, and round only at the end."
        return "Not yet. Work through the numbers on this line again."


@dataclass(frozen=True)
class Sheet:
    explanation: str
    rules: tuple[str, ...]  # the formulas in letters
    lines: tuple[Line, ...]
    note: str = ""
    entries: int = 0  # how many neurons or weights its pages list in all


@dataclass(frozen=True)
class Focus:
    """What the reader has chosen to look at."""

    weight: Weight
    page: int = 0
    unfolded: str = ""  # the symbol of the line whose sum is written out further

    def listed(self, sizes: Array, first: int | None = None) -> list[int]:
        """The entries on this page. If there are several pages, entry `first` leads."""
        many = len(sizes) > MOST_IN_ORDER
        order = np.argsort(-np.abs(sizes), kind="stable") if many else np.arange(len(sizes))
        if first is not None and len(sizes) > PAGE:
            order = np.concatenate([[first], order[order != first]])
        start = PAGE * min(self.page, (len(sizes) - 1) // PAGE)
        return list(order[start : start + PAGE].tolist())

    def neurons(self, layer: int, sizes: Array) -> list[int]:
        return self.listed(sizes, self.weight.neuron if self.weight.layer == layer else None)

    def terms(self, symbol: str, values: Array, piece: Callable[[int], Piece]) -> list[Piece]:
        """The pieces of a sum. Of a long one, the largest terms are written out and the rest are added up."""
        room = UNFOLDED_TERMS if symbol == self.unfolded else FOLDED_TERMS
        if len(values) <= SHORT_SUM:
            return [piece(index) for index in range(len(values))]
        by_size = np.argsort(-np.abs(values), kind="stable")
        room = max(1, min(room, int(np.count_nonzero(values))))
        pieces, rest = [piece(index) for index in sorted(by_size[:room].tolist())], values[by_size[room:]]
        return [*pieces, fold(rest.sum(dtype=np.float64), len(rest))] if len(rest) else pieces


def fold(total: float, count: int) -> Piece:
    """Many terms as one."""
    return Piece(factor(total), symbol=rf"\text{{{amount(count)} more}}", is_fold=True)


def amount(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"{count:.2e}"
