"""The sheet of the optimizer's update: its own formula, with the numbers from before and after a real step."""

import math

from glassnet.engine.optimizers import ADAM_BETA2, EPSILON, OPTIMIZERS
from glassnet.engine.session import MEMORY_NAMES, Arrays
from glassnet.insight.maths.backward import listed_weights
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.notation import factor, fill, partial, weight_symbol
from glassnet.insight.maths.sheet import Focus, Line, Piece, Sheet
from glassnet.insight.weights import Weight

ARROW = r"\leftarrow"


def update(moment: Moment, layer: int, focus: Focus) -> Sheet:
    settings, optimizer = moment.settings, OPTIMIZERS[moment.settings.optimizer]
    rules = optimizer.latex.split(r", \quad ")
    explanation = f"{optimizer.title}: {optimizer.summary} Here g is the gradient and η the learning rate."
    explanation += " The other letters are what it remembers, and its constants." * bool(optimizer.memories)
    if (after := moment.after_update) is None:
        return Sheet(
            explanation, tuple(rules), (), "This update overflows. Lower the learning rate, or reset."
        )
    weights, count = listed_weights(moment, layer, focus)
    lines = [line for weight in weights for line in _lines(moment, weight, rules, after)]
    if settings.l1 or settings.l2:
        l1 = r" + \lambda_1 \mathrm{sign}(w)" if settings.l1 else ""
        l2 = r" + \lambda_2 w" if settings.l2 else ""
        rules.insert(0, f"g = {partial('L', 'w')}{l1}{l2}")
    batch = min(settings.batch_size or len(moment.data.train), len(moment.data.train))
    note = f"This is the update for this item alone. Training takes the mean gradient of {batch:,} items."
    return Sheet(explanation, tuple(rules), tuple(lines), note if batch > 1 else "", count)


def _lines(moment: Moment, weight: Weight, rules: list[str], after: Arrays) -> list[Line]:
    settings, symbol, at = moment.settings, weight_symbol(weight), weight.position(moment.net)
    known = {name: float(moment.state[name][at]) for name in MEMORY_NAMES if name in moment.state}
    known |= {
        "w": weight.read(moment.net),
        "g": moment.gradient_of(weight),
        "t": _update_number(moment.state),
    }
    known |= {"eta": settings.learning_rate, "mu": settings.momentum, "epsilon": EPSILON}
    lines: list[Line] = []

    def add(name: str, pieces: list[Piece], value: float) -> None:
        """Later formulas use the new value."""
        shown = rf"\text{{new }} {symbol}" if name == "w" else rf"{name}\left({symbol}\right)"
        lines.append(Line(shown, tuple(pieces), value, "" if lines else moment.name_of(weight)))
        known[name] = value

    if (settings.l1 or settings.l2) and not weight.is_bias:
        g, w = known["g"], known["w"]
        sign = (w > 0) - (w < 0)
        pulls = [
            Piece(fill("l w", l=size, w=pull))
            for size, pull in ((settings.l1, sign), (settings.l2, w))
            if size
        ]
        add("g", [Piece(factor(g)), *pulls], g + settings.l1 * sign + settings.l2 * w)
    for rule in rules:
        name, formula = (side.strip() for side in rule.split(ARROW))
        piece = Piece(fill(formula, **known), meaning=moment.name_of(weight), wires=(weight,))
        add(name, [piece], float(after["parameters" if name == "w" else name][at]))
    return lines


def _update_number(state: Arrays) -> int:
    """Adam's t. The engine keeps β₂ᵗ, which starts anew with the optimizer and ends up as 0."""
    power = float(state["beta2_power"][0])
    return 1 + (round(math.log(power, ADAM_BETA2)) if power else int(state["steps"][0]))
