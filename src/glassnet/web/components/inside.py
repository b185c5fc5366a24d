"""The components of the Neuron, Maths and Landscape tabs."""

from typing import Any

from nicegui.element import Element

from glassnet.insight.maths.notation import figure
from glassnet.insight.maths.sheet import Line, Sheet
from glassnet.web.widgets import mathml


class Working(Element, component="working.js"):
    """Props: `sheet` (from `typeset`), `verdict` (on the last answer).

    Emits `light` (wires), `unfold` (line), `answer` (text) and `reveal`.
    """


class NeuronSum(Element, component="neuron_sum.js"):
    """Props: `neuron` ([layer, index]), `threshold`. Emits `weight` and, from a slider, `slide` (from, value)."""


class TruthTable(Element, component="truth_table.js"):
    """Prop: `neuron`. Emits `try` (a position in the training part)."""


class DividingLine(Element, component="dividing_line.js"):
    """Prop: `neuron`. Emits `line` (two places, from 0 to 1)."""


class Corrections(Element, component="corrections.js"):
    """Prop: `rows`, each with `epoch`, `item`, `sum`, `output`, `target` and `changes`."""


class LossLandscape(Element, component="landscape.js"):
    """Prop: `ground`. Emits `start` (across, up), from 0 to 1."""


def typeset(sheet: Sheet, asked: Line | None = None) -> dict[str, Any]:
    """A sheet as `Working` shows it. It ends at the line that is `asked` for, whose value stays on the server."""
    lines = sheet.lines[: sheet.lines.index(asked) + 1] if asked else sheet.lines
    return {
        "explanation": sheet.explanation,
        "rules": [mathml(rule) for rule in sheet.rules],
        "lines": [_line(line, line is asked) for line in lines],
        "note": sheet.note,
    }


def _line(line: Line, blank: bool) -> dict[str, Any]:
    value = figure(line.value) if line.decimals is None else f"{line.value:.{line.decimals}f}"
    pieces = [
        {
            "html": mathml(piece.latex),
            "symbol": piece.symbol and mathml(piece.symbol),
            "joint": piece.joint,
            "meaning": piece.meaning,
            "wires": [list(wire) for wire in piece.wires],
            "fold": piece.is_fold,
        }
        for piece in line.working
    ]
    return {
        "label": line.label,
        "symbol": mathml(line.symbol),
        "pieces": pieces,
        "value": None if blank else mathml(value),
    }
