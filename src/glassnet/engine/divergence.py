"""Naming the likely cause when training has run off to infinity."""

import numpy as np

from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.kernels.matrix import Floats
from glassnet.engine.network import Network
from glassnet.engine.settings import Settings
from glassnet.engine.trace import trace

UNSCALED = 50  # values beyond this size make gradients thousands of times larger than usual
SAMPLE = 1024


def likely_cause(net: Network, inputs: Floats, targets: Floats, settings: Settings) -> str:
    """One sentence for the cause and one for the cure. `net` holds the last finite weights."""
    rate, spacing = settings.learning_rate, -(-len(inputs) // SAMPLE)
    if not np.isfinite(net.get_parameters()).all():
        return "A weight is not a finite number. Correct it, or reset the network."
    if rate * settings.l2 >= 2:
        return (
            f"The L2 penalty is too strong: rate × penalty is {rate * settings.l2:g}, and from 2 up every "
            "step flips the weights and makes them larger. Lower the penalty or the learning rate."
        )
    formulas = [layer.activation for layer in net.layers if layer.activation not in ACTIVATIONS]
    if formulas and (broken := _broken_formula(net, inputs[::spacing], targets[::spacing], settings)):
        return broken
    for name, values in (("inputs", inputs), ("targets", targets)):
        if (size := max(values.max(), -values.min())) > UNSCALED:
            return (
                f"The {name} are not scaled: they reach {size:g}, which makes the steps far too large. "
                f"Standardise them, or lower the learning rate from {rate:g}."
            )
    doubt = f" If that does not help, check that {formulas[0]!r} is finite for every x." if formulas else ""
    return (
        f"The learning rate {rate:g} is too high: each step overshot further than the last. "
        f"Try {rate / 10:g}.{doubt}"
    )


def _broken_formula(net: Network, inputs: Floats, targets: Floats, settings: Settings) -> str | None:
    for layer, seen in zip(net.layers, trace(net, inputs, targets, settings).layers, strict=True):
        broken = (abs(seen.sums) < UNSCALED) & ~(np.isfinite(seen.activations) & np.isfinite(seen.slopes))
        if layer.activation not in ACTIVATIONS and broken.any():
            return (
                f"The formula {layer.activation!r} or its slope is not finite "
                f"at x = {seen.sums[broken][0]:.3g}. Use a formula that gives a number for every x."
            )
    return None
