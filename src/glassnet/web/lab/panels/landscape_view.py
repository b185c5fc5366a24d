"""A measured landscape as the Landscape tab shows it: the picture's data, and the words beside it."""

from typing import Any

import numpy as np

from glassnet.data.preparation import Array
from glassnet.insight.fields import Range, ticks
from glassnet.insight.landscape import Landscape, Roll, shades
from glassnet.service.live.view import View
from glassnet.web.feeds.registry import finite
from glassnet.web.widgets import text

DRAWN_STEPS = 400
ENDINGS = {
    "at rest": "came to rest after {steps:,} steps at",
    "moving": "was still moving after {steps:,} steps, at",
    "diverged": "flew off after {steps:,} steps (try a lower learning rate), last seen at",
}


def ground(heights: Array, ranges: tuple[Range, ...], names: list[str]) -> dict[str, Any]:
    """The picture: shades over two weights, or heights from 0 to 1 along one."""
    known = np.isfinite(heights)
    measured = heights[known] if known.any() else np.zeros(1)
    axes = [{"name": name, "ticks": ticks(*span)} for name, span in zip(names, ranges, strict=True)]
    if heights.ndim == 1:
        margin = 0.08 * (np.ptp(measured) if np.ptp(measured) > 1e-9 else 1.0)
        low, high = float(measured.min() - margin), float(measured.max() + margin)
        axes.append({"name": "Loss", "ticks": ticks(low, high)})
        scaled = np.nan_to_num((heights - low) / (high - low), nan=1, posinf=1)
    else:
        scaled = shades(heights)
    return {
        "size": len(heights) if heights.ndim == 2 else 0,
        "heights": scaled.round(3).ravel().tolist(),
        "ranges": ranges,
        "axes": axes,
        "lowest": finite(measured.min()) if known.any() else None,
        "highest": finite(measured.max()) if known.any() else None,
    }


def thinned(path: Array) -> list[list[float]]:
    """The early steps are the long ones, so it is the late ones that are left out."""
    kept = np.unique(np.geomspace(1, len(path), DRAWN_STEPS).round().astype(int)) - 1
    return list(path[kept].tolist())


def caption(view: View, land: Landscape, epoch: int) -> str:
    total, others = len(view.data.train), land.net.n_parameters - len(land.weights)
    items = f"all {total:,}" if len(land.inputs) == total else f"{len(land.inputs):,} of the {total:,}"
    loss = land.loss_at(land.here)
    value = f"{loss:.4g}" if np.isfinite(loss) else "not a finite number"
    words = f"The loss on {items} training items is {value} at {_point(land.here)}."
    words += " Penalties are left out." * bool(view.setup.settings.l1 or view.setup.settings.l2)
    if land.is_whole:
        return f"{words} The network has no other weights, so this is the whole landscape. Click to start elsewhere."
    return (
        f"{words} All other weights ({others:,}) are held still, as they were at epoch {epoch:,}. "
        "Training moves those too, so its path crossed different ground. Click to start elsewhere."
    )


def tell_rolls(rolls: list[Roll]) -> None:
    for roll in reversed(rolls):
        ending = ENDINGS[roll.ended].format(steps=len(roll.path) - 1)
        text(
            f"From {_point(roll.path[0])} it {ending} {_point(roll.path[-1])}, with loss {roll.loss:.3g}.",
            "number",
        )


def _point(values: Array | list[float]) -> str:
    numbers = ", ".join(f"{round(value, 3) + 0.0:.3g}" for value in values)
    return f"({numbers})" if len(values) > 1 else numbers
