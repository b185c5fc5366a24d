"""Decides what to learn from a table: the target, the task and the inputs."""

import re
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from glassnet.data.options import ColumnKind, DataOptions
from glassnet.data.preparation import Array, Task
from glassnet.data.tables.columns import DATES, FEW_VALUES, Column, listed, name_words
from glassnet.data.tables.outliers import outlier_note
from glassnet.data.tables.reading import Reading
from glassnet.data.wording import counted

MAX_CLASSES = 200
CLASS_NAME = re.compile(r"(.* )?(class|label|category|type|group|cluster|digit|species)( id| code)?")


@dataclass(frozen=True, eq=False)
class Plan:
    """The guesses and choices together. With `problems` it can be shown, but not trained on."""

    columns: dict[str, Column]  # all of them, in the file's order
    target: Column
    task: Task
    notes: list[str]
    problems: list[str]

    @property
    def inputs(self) -> list[Column]:
        return [c for c in self.columns.values() if c.kind != "ignore" and c is not self.target]


def find_name(wanted: str, names: list[str]) -> str | None:
    """The name that `wanted` stands for: the same, or else the same but for letter case and spacing."""
    if wanted in names:
        return wanted
    letters = name_words(wanted).replace(" ", "")
    alike = [name for name in names if name.casefold() == wanted.casefold()]
    alike = alike or [name for name in names if name_words(name).replace(" ", "") == letters]
    return alike[0] if len(alike) == 1 else None


def make_plan(reading: Reading, options: DataOptions) -> Plan:
    """Guess whatever `options` leave open."""
    notes = list(reading.layout.notes)
    problems = [reading.layout.problem] if reading.layout.problem else []
    if len(reading) < 2:
        problems.append(
            f"found {counted(len(reading), 'row')} of data, and training needs at least 2. Add more rows."
        )

    def known(wanted: str) -> str | None:
        if (name := find_name(wanted, reading.names)) is None:
            problems.append(f"no column is called {wanted!r}. Choose one of: {listed(reading.names, 30)}.")
        return name

    kinds = {known(name): kind for name, kind in options.columns.items()}
    columns = {name: reading.column(name, kinds.get(name)) for name in reading.names}
    name = known(options.target) if options.target is not None else None
    if name is None:
        name = _last_usable(columns, notes)
    task = options.task or _guess_task(reading, columns[name], name in kinds, notes)
    times = columns[name].reason == DATES and options.task is None and task == "classification"
    target = columns[name] = _read_target(reading, name, task, kinds.get(name))
    if times and len(target.categories) > FEW_VALUES:
        problems.append(f"the target {name} {DATES}. Write them as plain numbers, such as minutes or days.")
    plan = Plan(columns, target, task, notes, problems)
    if not plan.inputs:  # in "x, y" with x = 1, 2, 3, the x is meant
        for column in list(columns.values()):
            if column.reason in ("numbers the rows", "holds one value only") and not column.categories:
                columns[column.name] = reading.column(column.name, "number")
    notes += _column_notes(plan)
    numbers = (column for column in columns.values() if column.kind == "number")
    notes += islice(filter(None, (outlier_note(column, reading.row_numbers) for column in numbers)), 5)
    notes += left_out_notes(name, reading.row_numbers[np.isnan(target.values)])
    problems += _problems(plan)
    return plan


def _last_usable(columns: dict[str, Column], notes: list[str]) -> str:
    last = list(columns)[-1]
    usable = [name for name, column in columns.items() if column.kind != "ignore"]
    if len(usable) < 2 or usable[-1] == last or columns[last].reason == "holds one value only":
        name, which = last, "last"
    else:
        name, which = usable[-1], "last usable"
    sparse = 2 * columns[name].gaps > len(columns[name].values)
    doubt = " It is mostly empty: choose the target if another column is meant." if sparse else ""
    notes.append(f"No target was named, so the {which} column, {name}, is predicted.{doubt}")
    return name


def _guess_task(reading: Reading, column: Column, kind_is_chosen: bool, notes: list[str]) -> Task:
    if column.kind == "ignore":
        numbers = reading.column(column.name, "number")
        return "regression" if 2 * numbers.slips < len(reading) - numbers.gaps else "classification"
    if column.kind == "category":
        return "classification"
    known = column.values[~np.isnan(column.values)]
    distinct = np.unique(known)
    if kind_is_chosen or column.unit or (distinct != np.round(distinct)).any():
        return "regression"
    named = CLASS_NAME.fullmatch(name_words(column.name)) and len(distinct) <= MAX_CLASSES
    few = len(distinct) <= FEW_VALUES - 2 and np.ptp(distinct) < 2 * len(distinct)
    repeated = len(known) >= 3 * len(distinct)
    classes = len(distinct) == 2 < len(known) or (repeated and (few or named))
    task, other = ("classification", "regression") if classes else ("regression", "classification")
    if classes or repeated:
        notes.append(
            f"{column.name} holds {len(distinct):,} different whole numbers, so the task is {task}. "
            f"Set the task to {other} if that is meant."
        )
    return "classification" if classes else "regression"


def _read_target(reading: Reading, name: str, task: Task, kind: ColumnKind | None) -> Column:
    if task == "regression":
        return reading.column(name, "number")
    guess = reading.column(name)
    if guess.kind != "number" or kind == "category":
        return reading.column(name, "category")
    known = ~np.isnan(guess.values)
    distinct, codes = np.unique(guess.values[known], return_inverse=True)
    values = guess.values.copy()
    values[known] = codes
    names = tuple(str(value).removesuffix(".0") for value in distinct.tolist())
    return replace(guess, kind="category", values=values, categories=names)


def _column_notes(plan: Plan) -> list[str]:
    notes: list[str] = []
    aside: dict[str, list[str]] = {}
    for column in plan.columns.values():
        if column.kind == "ignore":
            aside.setdefault(column.reason, []).append(column.name)
        else:
            notes.extend(column.notes)
    for reason, names in aside.items():
        notes.append(f"Set aside {listed(names, 12)}, {'each of ' * (len(names) > 1)}which {reason}.")
    if categories := [column.name for column in plan.inputs if column.kind == "category"]:
        notes.append(f"Read as categories, with one input for each value: {listed(categories, 12)}.")
    if units := [f"{c.name} ({c.unit})" for c in plan.columns.values() if c.unit and c.kind == "number"]:
        notes.append(f"Read as numbers in the unit they are written in: {listed(units, 12)}.")
    return notes


def left_out_notes(target: str, row_numbers: Array) -> list[str]:
    """Names the rows without a target, if there are any."""
    rows = listed([str(number) for number in row_numbers])
    return [f"Left out the rows that have no {target} ({len(row_numbers):,}): {rows}."] if rows else []


def _problems(plan: Plan) -> list[str]:
    target, problems = plan.target, []
    for column in [*plan.inputs, target]:
        if column.slips > len(column.values) - column.gaps:
            fix = "Set the task to classification" if column is target else "Read it as a category"
            problems.append(f"{column.name} should hold numbers, but has {column.first_slip}. {fix}.")
    known = target.values[~np.isnan(target.values)]
    if len(known) == 0 or known.min() == known.max():
        problems.append(f"the target {target.name} has fewer than two different values. Choose another.")
    elif len(target.categories) > MAX_CLASSES or len(target.categories) > max(0.75 * len(known), FEW_VALUES):
        problems.append(
            f"the target {target.name} has {len(target.categories):,} different values in {len(known):,} "
            f"rows, too many for classes (at most {MAX_CLASSES}, with several rows each). "
            "Choose another target, or regression."
        )
    if len(plan.columns) == 1:
        problems.insert(
            0, "found one column only. Separate the inputs and target by commas, semicolons or tabs."
        )
    elif not plan.inputs:
        aside = [f"{c.name} {c.reason}" for c in plan.columns.values() if c is not target]
        problems.append(f"no input is left, since {listed(aside)}. Add a column, or choose a column's kind.")
    return problems
