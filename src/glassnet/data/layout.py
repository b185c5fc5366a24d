"""Checking plain arrays of items, and working out from them what kind of problem they pose."""

from collections.abc import Sequence, Sized

import numpy as np
from numpy.typing import ArrayLike

from glassnet.data.preparation import Array, Field, Kind, Preparation, Task
from glassnet.data.wording import counted
from glassnet.errors import InputError

LARGEST_NUMBER = float(np.finfo(np.float32).max)
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def as_rows(name: str, values: ArrayLike) -> Array:
    """A float copy of `values`, which must be equally long rows of finite numbers."""
    if isinstance(values, list | tuple):
        lengths = [len(row) if isinstance(row, Sized) else 1 for row in values]
        for number, length in enumerate(lengths, 1):
            if length != lengths[0]:
                raise InputError(
                    f"Row {number} of {name} has {counted(length, 'value')}, but row 1 has {lengths[0]}. "
                    "Make all rows equally long."
                )
    try:
        single = isinstance(values, np.ndarray) and values.dtype == np.float32
        rows = np.array(values, np.float32 if single else np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{name} must be equally long rows of numbers ({error}).") from None
    if rows.ndim != 2 or rows.size == 0:
        raise InputError(
            f"{name} has the shape {rows.shape}. Give a 2-D array with one row per item; "
            "array.reshape(-1, 1) makes a single column."
        )
    check_finite(name, rows)
    return rows


def check_finite(name: str, rows: Array, row_word: str = "Row") -> None:
    """Refuse NaN, infinity and numbers beyond float32."""
    if rows.size and not -LARGEST_NUMBER <= rows.min() <= rows.max() <= LARGEST_NUMBER:
        row, column = np.argwhere(~(np.abs(rows) <= LARGEST_NUMBER))[0]
        raise InputError(
            f"{row_word} {row + 1} of {name} holds {rows[row, column]} as value {column + 1}. "
            "Use a finite number below 3e38 in size."
        )


def numbered(letter: str, count: int) -> list[str]:
    """x₁, x₂, ..."""
    return [letter + str(number).translate(SUBSCRIPTS) for number in range(1, count + 1)]


def input_names(count: int, matrix: tuple[int, int] | None) -> list[str]:
    """What inputs are called until somebody names them."""
    if matrix:
        return [f"row {row + 1}, column {column + 1}" for row, column in np.ndindex(matrix)]
    return numbered("x", count)


def named_fields(names: Sequence[str]) -> tuple[Field, ...]:
    """Fields that have yet to be fitted."""
    return tuple(Field(name=name) for name in names)


def guess_task(targets: Array) -> Task:
    """One-hot rows, or a single target with two values, are classes. Anything else is a quantity."""
    if targets.shape[1] == 1:
        return "classification" if len(np.unique(targets)) == 2 else "regression"
    return "classification" if one_hot_rows(targets).all() else "regression"


def one_hot_rows(targets: Array) -> Array:
    """For each row, whether it is a single 1 among zeros."""
    return np.asarray(np.isin(targets, (0, 1)).all(axis=1) & (targets.sum(axis=1) == 1))


def label_values_of(targets: Array) -> tuple[float, float]:
    """The low and the high label of a single output, even if only one of them occurs."""
    low, high = (float(targets.min()), float(targets.max())) if targets.size else (0.0, 1.0)
    if low < high:
        return low, high
    return (low, 1.0) if low <= 0 else (0.0, high)


def describe(
    n_inputs: int,
    targets: Array,
    task: Task,
    class_names: Sequence[str] = (),
    matrix: tuple[int, int] | None = None,
    kind: Kind = "numbers",
) -> Preparation:
    """The layout of some items: a preparation that names their inputs and outputs and changes nothing."""
    n_outputs = targets.shape[1]
    outputs = ["y"] if n_outputs == 1 else numbered("y", n_outputs)
    label_values = (0.0, 1.0)
    if task == "classification" and n_outputs == 1:
        label_values = label_values_of(targets)
        class_names = class_names or [f"{value:g}" for value in label_values]
    elif task == "classification":
        outputs = list(class_names) or [str(position) for position in range(n_outputs)]
        class_names = outputs
    return Preparation(
        kind=kind,
        task=task,
        fields=named_fields(input_names(n_inputs, matrix)),
        targets=named_fields(outputs),
        class_names=tuple(class_names),
        label_values=label_values,
        matrix=matrix,
    )
