"""Turns a plan into training, validation and test parts. All is fitted on the training rows alone."""

import numpy as np

from glassnet.data.dataset import Part
from glassnet.data.fitting import FEWEST_TO_SPLIT, build_part, fit_fields, item_range, split_rows
from glassnet.data.limits import VALUES
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Array, Field, Preparation
from glassnet.data.tables.columns import Column, listed
from glassnet.data.tables.plan import Plan
from glassnet.data.wording import counted
from glassnet.errors import InputError

TRAIN_SHARE = 0.7
LARGEST_INPUT = 1e30
MAX_CATEGORIES = 50  # inputs for one column


def default_share(rows: int) -> float:
    return TRAIN_SHARE if rows >= FEWEST_TO_SPLIT else 1.0


def prepare(name: str, plan: Plan, options: DataOptions) -> tuple[Preparation, dict[str, Part], list[str]]:
    """The preparation, the parts and notes."""
    notes: list[str] = []
    parts = _split(plan, options, notes)
    train = parts["train"]
    raw = np.empty((len(plan.target.values), len(plan.inputs)), order="F")
    fields = []
    for i, column in enumerate(plan.inputs):
        categories, raw[:, i] = _keep_trained(column, train, notes)
        fields.append(
            Field(name=column.name, categories=categories, unit=column.unit, decimal=column.decimal)
        )
    VALUES.check(f"{name}, once encoded,", len(raw) * sum(len(f.categories) or 1 for f in fields))
    fitted, fit_notes = fit_fields(
        fields, _take(raw, train), options.scaling or "standardise", options.shifts
    )
    check_magnitudes(name, fitted, raw)
    for field, column in zip(fitted, plan.inputs, strict=True):
        notes += gap_notes(field, column.values[~np.isnan(plan.target.values)])
    preparation = Preparation(
        kind="table",
        task=plan.task,
        fields=fitted,
        targets=_target_fields(plan.target, train),
        class_names=plan.target.categories,
        columns=tuple(plan.columns),
        target_column=plan.target.name,
    )
    if plan.task == "regression":
        check_magnitudes(name, preparation.targets, plan.target.values[:, None])
    built = {
        part: build_part(
            preparation, _take(raw, rows), encode_target(preparation, plan.target.values[rows]), rows
        )
        for part, rows in parts.items()
    }
    return preparation, built, notes + fit_notes


def encode_target(preparation: Preparation, values: Array) -> Array:
    """Class positions, or values in the user's units -> what the network should answer."""
    if preparation.task == "classification":
        return preparation.targets_of(values.astype(np.intp))
    return preparation.targets[0].encode(values)


def check_magnitudes(source: str, fields: tuple[Field, ...], raw: Array) -> None:
    """Refuse a value that the network's 32-bit numbers cannot hold."""
    for field, values in zip(fields, raw.T, strict=True):
        if len(huge := values[np.abs(values - field.shift) > LARGEST_INPUT * field.scale]):
            raise InputError(f"{source}: {field.name} has {huge[0]:g}, which is too large. Check its unit.")


def gap_notes(field: Field, values: Array) -> list[str]:
    """Says what stands in for the gaps, if there are any."""
    if not (gaps := int(np.isnan(values).sum())):
        return []
    fill = (
        f"commonest value, {field.categories[int(field.fill)]!r}"
        if field.categories
        else f"median, {field.fill:g}"
    )
    return [f"{field.name}: filled {counted(gaps, 'gap')} with the training rows' {fill}."]


def _take(raw: Array, rows: Array) -> Array:
    """Some rows, with each column still in one piece: fitting and encoding go column by column."""
    return raw.T.take(rows, axis=1).T


def _split(plan: Plan, options: DataOptions, notes: list[str]) -> dict[str, Array]:
    target = plan.target
    usable = np.flatnonzero(~np.isnan(target.values))
    values = target.values[usable]
    if plan.task == "classification":
        strata = values.astype(np.intp)
        if rare := [repr(target.categories[i]) for i in np.flatnonzero(np.bincount(strata) == 1)]:
            notes.append(f"{target.name}: only one row has {listed(rare)}. Check the spelling.")
    else:  # low, middle and high values go to every part
        bands = min(len(values) // 20, 10)
        strata = np.searchsorted(np.quantile(values, np.linspace(0, 1, bands + 1)[1:-1]), values)
    parts = split_rows(len(usable), options.train_share or default_share(len(usable)), options.seed, strata)
    if len(parts) == 1:
        notes.append("Every row trains, so no score tells how the model does on new rows.")
    parts["train"] = item_range(parts["train"], options.items)
    return {name: usable[rows] for name, rows in parts.items()}


def _keep_trained(column: Column, train: Array, notes: list[str]) -> tuple[tuple[str, ...], Array]:
    """The commonest categories of the training rows, and the values with -1 for every other."""
    if not column.categories:
        return (), column.values
    known = ~np.isnan(column.values)
    codes = np.where(known, column.values, 0).astype(np.intp)
    counts = np.bincount(codes[train], known[train], len(column.categories))
    kept = np.sort(np.argsort(-counts, kind="stable")[: np.clip(np.count_nonzero(counts), 1, MAX_CATEGORIES)])
    new_codes = np.full(len(counts), -1)
    new_codes[kept] = np.arange(len(kept))
    if others := [repr(column.categories[i]) for i in np.flatnonzero(new_codes < 0)]:
        notes.append(f"{column.name}: no input stands for {listed(others)}, rare or absent in training.")
    return tuple(column.categories[i] for i in kept), np.where(known, new_codes[codes], np.nan)


def _target_fields(target: Column, train: Array) -> tuple[Field, ...]:
    if len(target.categories) > 2:
        return tuple(Field(name=name, decimal=target.decimal) for name in target.categories)
    field = Field(name=target.name, unit=target.unit, decimal=target.decimal)
    if target.categories:
        return (field,)
    return fit_fields([field], target.values[train, None], "standardise")[0]
