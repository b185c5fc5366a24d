"""Tells the totals, averages and footnotes in and below a table from its items.

A label alone proves nothing, since Max may be a pupil and Total a cereal. The numbers must agree with it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from glassnet.data.preparation import Array
from glassnet.data.tables.cells import is_number
from glassnet.data.tables.grid import JOINT, Grid, count_filled
from glassnet.data.tables.numbers import Numbers

MAX_FOOTER_ROWS = 20
SAMPLE_ROWS = 200
SAMPLE_COLUMNS = 12
WIDE_SPREAD = 20
LABEL_COLUMNS, LABEL_ROWS = 3, 20_000  # where the label of a subtotal is looked for
SUMMARY, FOOTNOTE, NAMESAKE = "a summary", "a footnote", "an item named like a summary"


@dataclass(frozen=True)
class Statistic:
    words: str  # a pattern for what people call it
    results: Callable[[Array], tuple[float, ...]]  # what it may come to for a column
    share: float = 1  # a row is this statistic if all its numbers agree, or more than this share

    @property
    def rare(self) -> bool:
        """Whether an item's own numbers hardly ever come to this."""
        return self.share < 1

    def is_label(self, text: str) -> bool:
        return bool(re.fullmatch(rf"(?i)(?:{self.words})\.?( (score|mark|grade|value))?( \(.*\))?:?", text))

    def is_in(self, text: str) -> bool:
        """As in "Class average" or "Total sales"."""
        return self.is_label(text) or (self.rare and bool(re.search(rf"(?i)\b(?:{self.words})\b", text)))


SUM = Statistic(
    r"((grand|sub) ?)?(totals?|totale|totaal|sum|summe|somme|suma|(ins)?gesamt|итого|合计|合計)",
    lambda v: (v.sum(),) if np.count_nonzero(v) > 1 else (),
    share=0,  # a row of totals may average what cannot be added, such as prices
)
SUM_OR_MEAN = Statistic("", lambda v: (v.sum(), v.mean()))
BARE_SUM = Statistic("", lambda v: (v.sum(),) if np.count_nonzero(v) > 2 else ())
STATISTICS = (
    SUM,
    Statistic(
        r"averages?|avg|mean|(\w*durch|noten|klassen)?schnitt|mittelwert|moyenne|media|promedio|ø",
        lambda v: (v.mean(),),
        share=0.5,
    ),
    Statistic(r"m[eé]diane?", lambda v: (np.median(v),)),
    Statistic(r"min(imum)?|lowest", lambda v: (v.min(),)),
    Statistic(r"max(imum)?|highest", lambda v: (v.max(),)),
    Statistic(r"count|anzahl", lambda v: (len(v),)),
    Statistic(r"variance", lambda v: (v.var(), v.var(ddof=1))),
    Statistic(r"sd|std|st(d|andard)?\.? ?dev(iation)?", lambda v: (v.std(), v.std(ddof=1))),
)


def find_subtotals(grid: Grid, rows: Array) -> Iterator[int]:
    """Rows that say "Subtotal", "North Total" right below "North", or "Total" below each group that they add up."""
    for column in range(min(grid.width, LABEL_COLUMNS)):
        text = grid.joined(column, 0, len(grid)).lower()
        counts = Counter(text.split(JOINT, LABEL_ROWS)[:LABEL_ROWS])
        repeated = [label for label, count in counts.items() if count > 1 and label[:1].isalpha()]
        statistics = {label: s for s in STATISTICS if s.rare for label in repeated if s.is_label(label)}
        if "otal" not in text and not statistics:
            continue
        cells, labels = text.split(JOINT), ("subtotal", "sub-total", "sub total")
        yield from (
            i for i in rows[1:].tolist() if cells[i].rstrip(":") in (*labels, f"{cells[i - 1]} total")
        )
        items = np.array([i for i in rows.tolist() if cells[i] not in statistics])
        for label, statistic in statistics.items():
            ends = [i for i in rows.tolist() if cells[i] == label]
            if _close_their_groups(grid, items, ends, statistic):
                yield from ends


def _close_their_groups(grid: Grid, items: Array, ends: list[int], statistic: Statistic) -> bool:
    """Whether in some column each of the rows `ends` is that statistic of the items since the one before."""
    groups = np.split(items, np.searchsorted(items, ends))
    closed = [(group, end) for group, end in zip(groups, ends, strict=False) if len(group) > 1][:SAMPLE_ROWS]
    if len(closed) < 2:
        return False
    numbered = [i for i, cell in enumerate(grid.row(ends[0])) if is_number(cell)][:SAMPLE_COLUMNS]
    for values in (_column(grid, i) for i in numbered):
        pairs = [(_known(values[group]), values[end]) for group, end in closed]
        if all(_comes_to(statistic, *pair) for pair in pairs) and any(_telling(*pair) for pair in pairs):
            return True
    return False


def find_footer(grid: Grid, rows: Array) -> dict[int, str]:
    """Of the last `rows`, those that are a `SUMMARY`, a `FOOTNOTE` or a `NAMESAKE`."""
    footer = _Footer(grid, rows)
    found: dict[int, str] = {}
    for position in footer.last:
        if kind := footer.summary_kind(position, [other for other in found if found[other] == SUMMARY]):
            found[position] = kind
    for position in reversed(footer.last):
        if footer.is_footnote(position):
            found[position] = FOOTNOTE
        elif found.get(position) != SUMMARY:
            break
    return found


class _Footer:
    """The last rows of a table, and what stands above them."""

    def __init__(self, grid: Grid, rows: Array) -> None:
        self.grid, self.rows = grid, rows
        self.last: list[int] = rows[1:][-MAX_FOOTER_ROWS:].tolist()
        sample = rows[-SAMPLE_ROWS:].tolist()
        cells = list(grid.rows(sample[0], sample[-1] + 1)) if sample else []
        self.cells = {position: cells[position - sample[0]] for position in sample}
        self.usual = max((count_filled(row) for row in self.cells.values()), default=0)
        self.column = cache(partial(_column, grid))

    def summary_kind(self, position: int, summaries: list[int]) -> str:
        """What a row is, given the `summaries` above it. Nothing for a plain item."""
        label, statistic = self._label(position)[1], self._statistic(position)
        if self._repeats(position) > 1 or not any(map(is_number, self.cells[position])):
            return ""  # a category, perhaps "average"
        at_bottom = summaries or not any(self._is_plain(other) for other in self.last if other > position)
        if not (at_bottom or (statistic and statistic.rare)):
            return ""
        items = np.setdiff1d(self.rows[self.rows < position], summaries, assume_unique=True)
        if not statistic:
            return SUMMARY if is_number(label) and self._is_unlabelled_summary(position, items) else ""
        numbers = self._numbers(position, items)
        if not at_bottom and not any(_telling(k, v) and _comes_to(statistic, k, v) for v, k in numbers):
            return ""
        if not statistic.is_label(label):
            return SUMMARY if _all(self._checks(position, items, statistic)) else ""
        checks = list(self._checks(position, items, statistic))
        agrees = _all(iter(checks)) or sum(checks) > statistic.share * len(checks)
        if (
            statistic is SUM and not agrees and len(items) > 1
        ):  # one that is out of date still exceeds the items
            agrees = all(value > known.max() for value, known in self._numbers(position, items))
        if agrees or position - 1 in summaries or label.endswith(":"):
            return SUMMARY
        return NAMESAKE if at_bottom else ""

    def is_footnote(self, position: int) -> bool:
        row = self.cells[position]
        alone = count_filled(row) == 1 or self._label(position)[1].endswith(":")
        wordy = not any(map(is_number, row[: self.usual]))
        return self.usual > 1 and alone and wordy and not self._repeats(position)

    def _label(self, position: int) -> tuple[int, str]:
        """The row's first word with its column, or else its first number."""
        filled = [(i, cell) for i, cell in enumerate(self.cells[position]) if cell]
        return next(((i, cell) for i, cell in filled if not is_number(cell)), filled[0])

    def _repeats(self, position: int) -> int:
        """How many other rows have the same word for a label."""
        lead, label = self._label(position)
        others = (row for other, row in self.cells.items() if other != position)
        return 0 if is_number(label) else sum(row[lead : lead + 1] == [label] for row in others)

    def _statistic(self, position: int) -> Statistic | None:
        label = self._label(position)[1]
        return next((statistic for statistic in STATISTICS if statistic.is_in(label)), None)

    def _is_plain(self, position: int) -> bool:
        """Whether the row looks like any item: no statistic, and no cell left empty."""
        row = self.cells[position]
        return count_filled(row) >= self.usual and not self._statistic(position)

    def _is_unlabelled_summary(self, position: int, items: Array) -> bool:
        """Bare sums, or averages in a row that lacks the name that the items have."""
        row = self.cells[position]
        if len(items) < 4 or count_filled(row) < 2:
            return False
        nameless = not is_number(self._label(int(items[-1]))[1])
        return _all(self._checks(position, items, SUM_OR_MEAN if nameless else BARE_SUM))

    def _checks(self, position: int, items: Array, statistic: Statistic) -> Iterator[bool]:
        """For each of the row's numbers, whether it is that statistic of its column."""
        for value, known in self._numbers(position, items):
            yield _comes_to(statistic, known, value)

    def _numbers(self, position: int, items: Array) -> Iterator[tuple[float, Array]]:
        """Each of the row's numbers, with those of the `items` in its column."""
        for i in [i for i, cell in enumerate(self.cells[position]) if is_number(cell)][:SAMPLE_COLUMNS]:
            values = self.column(i)
            known = _known(values[items])
            if len(known) > 1 and not np.isnan(values[position]):
                yield values[position], known


def _column(grid: Grid, position: int) -> Array:
    numbers = Numbers(grid.joined(position, 0, len(grid)))
    return numbers.read(numbers.decimal or numbers.likely_decimal(), numbers.unit)[0]


def _known(values: Array) -> Array:
    return values[~np.isnan(values)]


def _comes_to(statistic: Statistic, known: Array, shown: float) -> bool:
    return len(known) > 0 and any(_rounds_to(result, shown) for result in statistic.results(known))


def _telling(known: Array, shown: float) -> bool:
    """Whether agreement would be no accident. Among ratings of 1 to 5, many an item is the rounded mean."""
    return bool(shown % 1 or np.ptp(known) >= WIDE_SPREAD or shown > 1.5 * known.max() + 1)


def _all(checks: Iterator[bool]) -> bool:
    """Whether there is a check, and all pass."""
    return next(checks, False) and all(checks)


def _rounds_to(exact: float, shown: float) -> bool:
    decimals = len(np.format_float_positional(shown, 6).partition(".")[2].rstrip("0"))
    return bool(abs(exact - shown) <= 0.501 * 10.0**-decimals + 1e-9 * abs(exact))
