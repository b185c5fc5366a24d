"""Whatever a person hands a model from Python, as raw rows: lists, dicts, an array or a pandas frame."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from glassnet.data.fitting import as_shades
from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables import raw_rows
from glassnet.errors import InputError


def given_rows(preparation: Preparation, given: Any) -> tuple[Array, list[str]]:
    """Raw rows and notes, from many rows or from a single one."""
    rows, width = _as_rows(preparation, given), len(preparation.fields)
    numbers = isinstance(rows, np.ndarray) and rows.dtype.kind in "fiu" and rows.shape[1:] == (width,)
    if numbers and preparation.kind != "table" and len(rows) and np.isfinite(rows).all():
        return as_shades(preparation, rows)
    raw, notes = raw_rows(preparation, rows)
    raw, scaled = as_shades(preparation, raw)
    return raw, notes + scaled


def _as_rows(preparation: Preparation, given: Any) -> Any:
    width = len(preparation.fields)
    if hasattr(given, "to_dict"):  # from pandas: a frame of rows, or a series that is one row
        given = given.to_dict("records") if given.ndim == 2 else given.to_dict()
    if np.isscalar(given) or isinstance(given, Mapping):
        return [given]
    if isinstance(given, np.ndarray) and given.shape[-2:] == preparation.matrix:
        return given.reshape(-1, width)
    if not (isinstance(given, Sequence) or np.ndim(given)):
        raise InputError(f"The input is {given!r:.40}. Give a path, or rows as lists, dicts or an array.")
    one_row = width > 1 and len(given) and (given[0] is None or np.isscalar(given[0]))
    return [given] if one_row else given
