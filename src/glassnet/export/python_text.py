"""Pieces of generated Python: formulas, named activation functions and tables of numbers.

A user's names enter generated code through `repr` alone, and a typed formula through its parsed tree.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import orjson

from glassnet.data.preparation import Array
from glassnet.engine.activations import activation_of
from glassnet.engine.expression import Expression
from glassnet.engine.settings import Layer

SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
BRIEF_ROWS, BRIEF_COLUMNS, BRIEF_LINES = 8, 8, 20  # what a brief script shows of a table and of a list
ALIGNED_COLUMNS = 16  # a wider table is not padded

# A form, how tightly it holds together, and how tightly each of its arguments must.
Form = tuple[str, int, tuple[int, ...]]
OPERATORS: dict[str, Form] = {
    "add": ("{} + {}", SUM, (SUM, PRODUCT)),
    "sub": ("{} - {}", SUM, (SUM, PRODUCT)),
    "mul": ("{} * {}", PRODUCT, (PRODUCT, SIGN)),
    "div": ("{} / {}", PRODUCT, (PRODUCT, SIGN)),
    "neg": ("-{}", SIGN, (POWER,)),
    "pow": ("{} ** {}", POWER, (ATOM, SIGN)),
}

READ_TABLE = """\
def table(text):
    return np.loadtxt(text.strip().splitlines(), np.float32, ndmin=2)"""


def call(form: str) -> Form:
    """The form of a function call."""
    return form, ATOM, (SUM,) * form.count("{}")


@dataclass(frozen=True)
class Dialect:
    """How an array library spells formulas. An operation without a form is `module.name(x)`."""

    module: str
    forms: Mapping[str, Form]
    constant: str  # makes a plain number follow the library's arithmetic, in which 1 / 0 is infinite

    def write(self, expression: Expression, at_least: int = SUM) -> str:
        """In brackets if it holds together less tightly than `at_least`."""
        op, args = expression.op, expression.args
        if op == "number":
            text, tightness = (
                repr(expression.value).removesuffix(".0"),
                SIGN if expression.value < 0 else ATOM,
            )
        elif not args:
            text, tightness = op, ATOM
        else:
            form, tightness, needs = (
                OPERATORS.get(op) or self.forms.get(op) or call(f"{self.module}.{op}({{}})")
            )
            written = list(map(self.write, args, needs))
            if op != "neg" and not expression.uses("x"):
                written[0] = self.constant.format(written[0])
            text = form.format(*written)
        return f"({text})" if tightness < at_least else text


def function_names(layers: Sequence[Layer]) -> list[str]:
    """A name for each layer's activation. Two formulas, or two slopes of PReLU, get different ones."""
    names: dict[Expression | None, str] = {}
    for number, activation in enumerate(map(activation_of, layers), 1):
        taken = activation.name in names.values()
        names.setdefault(activation.expression, f"{activation.name}_{number}" if taken else activation.name)
    return [names[activation_of(layer).expression] for layer in layers]


def table_code(name: str, values: Array, brief: bool, after: str = "") -> str:
    """`name = table(...)`, with every float32 in the fewest digits that bring it back exactly."""
    rows, columns = values.shape
    shown = values[:BRIEF_ROWS, :BRIEF_COLUMNS] if brief else values
    width = 14 if shown.shape[1] <= ALIGNED_COLUMNS else 0
    more = "  ..." if shown.shape[1] < columns else ""
    lines = [" ".join([cell.rjust(width) for cell in _digits(row)]) + more for row in shown]
    if shown.size < values.size:
        lines.append(f"    ... the download has all {rows:,} x {columns:,} numbers")
    return "\n".join([f'{name} = table("""', *lines, f'"""){after}'])


def _digits(row: Array) -> list[str]:
    """orjson finds the fewest digits many times sooner than NumPy does."""
    listed = orjson.dumps(np.ascontiguousarray(row, np.float32), option=orjson.OPT_SERIALIZE_NUMPY)
    return listed.decode()[1:-1].replace("null", "nan").split(",")


def list_code(name: str, entries: Sequence[str], brief: bool) -> str:
    """`name = [...]` from entries that are code already, on one line if they fit."""
    if len(line := f"{name} = [{', '.join(entries)}]") <= 100:
        return line
    lines = [f"    {entry}," for entry in (entries[:BRIEF_LINES] if brief else entries)]
    if len(lines) < len(entries):
        lines.append(f"    ...  # the download has all {len(entries):,}")
    return "\n".join([f"{name} = [", *lines, "]"])


def script(blocks: Iterable[str]) -> str:
    """Blocks of code, two empty lines apart. Empty blocks are left out."""
    return "\n\n\n".join(filter(None, blocks)) + "\n"


def body(heading: str, lines: Iterable[str]) -> str:
    """A heading such as `def f():` with lines indented below it."""
    return "\n    ".join([heading, *lines])
