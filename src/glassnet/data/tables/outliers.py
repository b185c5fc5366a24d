"""Numbers that lie far from the rest of their column: often a slip, another unit, or a mark such as -999."""

import numpy as np

from glassnet.data.preparation import Array
from glassnet.data.tables.columns import Column, like_more

FEWEST_VALUES = 20
FAR = 3  # times the span of the other values


def outlier_note(column: Column, row_numbers: Array) -> str:
    """Names the first such number, if there is one. They stay in the data, since they may be true."""
    known = np.sort(column.values[~np.isnan(column.values)])
    if len(known) < FEWEST_VALUES:
        return ""
    low, high = -_last_usual(-known[::-1]), _last_usual(known)
    if not len(far := np.flatnonzero((column.values < low) | (column.values > high))):
        return ""
    return (
        f"{column.name}: {column.values[far[0]]:g} in row {row_numbers[far[0]]}{like_more(len(far))} "
        f"lies far from the other values, {low:g} to {high:g}. If it is a slip or marks a gap, correct or empty it."
    )


def _last_usual(ordered: Array) -> float:
    """The value before the first wide jump in the top fifth, or else the largest."""
    fifth = len(ordered) // 5
    start, top = ordered[fifth], ordered[-fifth - 1 :]
    jumps = np.flatnonzero(np.diff(top) > FAR * (top[:-1] - start))
    return float(top[jumps[0]] if len(jumps) and top[0] > start else top[-1])
