"""Checking a gradient without calculus: nudge the weight both ways, and see how the loss changes."""

import math

from glassnet.insight.maths.float64 import nudged_loss
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.notation import figure, partial, weight_symbol
from glassnet.insight.maths.sheet import Line, Piece, Sheet
from glassnet.insight.weights import Weight

NUDGE = 0.00001
DECIMALS = 15
AGREEMENT = 0.001


def nudging(moment: Moment, weight: Weight) -> Sheet:
    below, here, above = (nudged_loss(moment, weight, nudge) for nudge in (-NUDGE, 0, NUDGE))
    slope, gradient = (above - below) / (2 * NUDGE), moment.gradient_of(weight)
    rise = rf"\frac{{{above - below:.{DECIMALS}f}}}{{{2 * NUDGE:.5f}}}"
    symbol = weight_symbol(weight)
    lines = (
        Line(f"L({symbol} + h)", (), above, "nudged up", DECIMALS),
        Line(f"L({symbol} - h)", (), below, "nudged down", DECIMALS),
        Line(r"\text{slope}", (Piece(rise),), slope, "by nudging"),
        Line(partial("L", symbol), (), gradient, "by the chain rule"),
    )
    noise = 1e-10 * max(1.0, here)  # what float64's rounding comes to, divided by the nudge
    if not math.isfinite(slope - gradient):
        note = "The numbers overflow here. Reset, or make the weights smaller."
    elif moment.net.is_perceptron:
        note = "A step is flat, so a small nudge shows no slope. That is why it needs a rule of its own."
    elif math.isclose(slope, gradient, rel_tol=AGREEMENT, abs_tol=noise):
        note = (
            "The two agree."
            if abs(slope) > noise
            else "The two agree: this weight has next to no effect here."
        )
    elif not math.isclose(above - here, here - below, rel_tol=0.1, abs_tol=noise * NUDGE):
        note = "They differ: the loss has a corner here, as ReLU has at 0, so each side has its own slope."
    else:
        note = "They differ: training keeps about 7 digits (float32), and here rounding has used them up."
    rule = rf"\text{{slope}} = \frac{{L(w + h) - L(w - h)}}{{2 h}}, \quad h = {figure(NUDGE).rstrip('0')}"
    return Sheet("Move the weight a little each way, and measure the loss in float64.", (rule,), lines, note)
