"""One neuron of a network: what comes into it, and the line along which its sum is zero."""

from dataclasses import dataclass

import numpy as np

from glassnet.data.preparation import Array
from glassnet.engine.network import Network
from glassnet.insight.fields import Window

HANDLE_GAP = 0.3  # from the middle of the line to each end handle, as a share of the window


@dataclass(frozen=True)
class Response:
    """A neuron on some items: `inputs` is items x its inputs, and the others hold one value per item."""

    inputs: Array
    sums: Array
    outputs: Array


def respond(net: Network, layer: int, neuron: int, inputs: Array) -> Response:
    """`inputs` are the network's."""
    values = [inputs, *net.activations(inputs)]
    sums = values[layer] @ net.weights[layer][:, neuron] + bias_of(net, layer, neuron)
    return Response(values[layer], sums, values[layer + 1][:, neuron])


def bias_of(net: Network, layer: int, neuron: int) -> float:
    return float(net.biases[layer][neuron]) if net.layers[layer].bias else 0.0


def window_around(points: Array) -> Window:
    """With room for a line to pass outside all the points."""
    low, high = np.nan_to_num([points.min(axis=0), points.max(axis=0)], posinf=0, neginf=0).astype(np.float64)
    margin = np.where(high - low > 1e-6 * (1 + abs(high)), 0.3 * (high - low), 1 + abs(high))
    across, up = zip((low - margin).tolist(), (high + margin).tolist(), strict=True)
    return Window(across, up)


def dividing_line(window: Window, weights: Array, bias: float) -> Array | None:
    """Two places (2 x 2) on the line w · x + b = 0, near the window's middle. None if there is no line.

    Going from the first to the second, the sum is positive on the left.
    """
    low, high = np.array([window.across, window.up]).T
    rise = weights * (high - low)  # how the sum grows across the window, and up it
    if not 0 < (steepness := np.hypot(*rise)) < np.inf:
        return None
    at_middle, uphill = weights @ (low + high) / 2 + bias, rise / steepness
    nearest, along = 0.5 - at_middle / steepness * uphill, np.array([uphill[1], -uphill[0]])
    return np.array([nearest - HANDLE_GAP * along, nearest + HANDLE_GAP * along])


def weights_through(window: Window, places: Array, old_weights: Array) -> list[float] | None:
    """The reverse: two weights and a bias, to four digits. The weights keep their joint size."""
    low, high = np.array([window.across, window.up]).T
    start, end = low + places * (high - low)
    uphill = np.array([start[1] - end[1], end[0] - start[0]])
    if not uphill.any():
        return None
    weights = uphill * (np.hypot(*old_weights) or 1.0) / np.hypot(*uphill)
    return [float(f"{round(value, 9):.4g}") for value in (*weights, -weights @ start)]
