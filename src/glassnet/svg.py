"""Small SVG pictures of a network and of loss curves, for notebooks. Plain arrays in, text out."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

NEGATIVE, POSITIVE, INK, LINE = "#e07b12", "#2468c8", "#1d2227", "#dddbd3"
CURVES = {"train": INK, "validation": "#0b6e62", "test": "#cc5f9f"}
MOST_NEURONS = 10  # drawn per layer
ACROSS, DOWN = 120, 26  # between layers, and between neurons
LEFT, TOP, WIDTH, HEIGHT = 60, 30, 420, 170  # of the curves' plot


def network_svg(weights: Sequence[NDArray[Any]], activations: Sequence[str]) -> str:
    """A wire's width is its weight's size, and its colour the sign. A wide layer shows its first neurons."""
    sizes = [len(weights[0]), *(layer.shape[1] for layer in weights)]
    rows = min(max(sizes), MOST_NEURONS)
    columns = [
        [(ACROSS * (column + 0.5), 58 + DOWN * (row + (rows - shown) / 2)) for row in range(shown)]
        for column, shown in enumerate(min(size, rows) for size in sizes)
    ]
    shapes = [
        wire
        for layer, *ends in zip(weights, columns, columns[1:], strict=False)
        for wire in _wires(layer, *ends)
    ]
    for size, name, places in zip(sizes, ["inputs", *activations], columns, strict=True):
        shapes += [f'<circle cx="{x}" cy="{y}" r="8" fill="white" stroke="{INK}"/>' for x, y in places]
        x, y = places[-1]
        shapes += [_text(x, 18, f"{size:,}"), _text(x, 34, name if len(name) <= 18 else name[:17] + "…")]
        if size > rows:
            shapes.append(_text(x, y + DOWN, f"and {size - rows:,} more"))
    label = f"A network of {', '.join(map(str, sizes))} neurons"
    return _picture(ACROSS * len(sizes), 70 + DOWN * rows, label, shapes)


def _wires(
    weights: NDArray[Any], starts: list[tuple[float, float]], ends: list[tuple[float, float]]
) -> Iterator[str]:
    shown = np.nan_to_num(weights[: len(starts), : len(ends)])
    largest = float(np.abs(shown).max()) or 1.0
    for (start, end), weight in np.ndenumerate(shown):
        colour, width = NEGATIVE if weight < 0 else POSITIVE, 0.2 + 3 * (abs(weight) / largest)
        path = "M{} {}L{} {}".format(*starts[start], *ends[end])
        yield f'<path d="{path}" stroke="{colour}" stroke-width="{width:.2f}" opacity="0.75"/>'


def curves_svg(series: Mapping[str, NDArray[Any]]) -> str:
    """Each part's loss over the epochs, from `History.series`."""
    epochs = series["epoch"]
    losses = {part: loss for part in CURVES if np.isfinite(loss := series[f"{part}_loss"]).any()}
    if not losses:
        return _picture(240, 40, "No curves", [_text(120, 25, "No epoch has been trained yet.")])
    x_ticks = _ticks(max(int(epochs[-1]), 5))
    y_ticks = _ticks(max(loss[np.isfinite(loss)].max() for loss in losses.values()) or 1.0)
    bottom = TOP + HEIGHT
    shapes = [_text(LEFT + WIDTH / 2, bottom + 36, "Epoch"), _text(LEFT - 8, 16, "Loss", "end")]
    shapes += [_text(LEFT + WIDTH * tick / x_ticks[-1], bottom + 18, f"{tick:,.0f}") for tick in x_ticks]
    for tick in y_ticks:
        y = bottom - HEIGHT * tick / y_ticks[-1]
        shapes += [
            f'<path d="M{LEFT} {y:.1f}h{WIDTH}" stroke="{LINE}"/>',
            _text(LEFT - 8, y + 4, f"{tick:g}", "end"),
        ]
    for position, (part, loss) in enumerate(losses.items()):
        places = np.column_stack([LEFT + WIDTH * epochs / x_ticks[-1], bottom - HEIGHT * loss / y_ticks[-1]])
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in places[np.isfinite(loss)])
        pen, x = (
            f'fill="none" stroke="{CURVES[part]}" stroke-width="2" stroke-linecap="round"',
            LEFT + 100 * position,
        )
        shapes += [f'<path d="M{points}h0" {pen}/>', f'<path d="M{x + 20} 12h16" {pen}/>']
        shapes.append(_text(x + 42, 16, part, "start"))
    return _picture(LEFT + WIDTH + 30, bottom + 46, "Each part's loss over the epochs", shapes)


def _ticks(largest: float) -> NDArray[Any]:
    """Round numbers from 0 to `largest` or just past it, in five steps at most."""
    unit = 10 ** np.floor(np.log10(largest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if 5 * unit * factor >= largest)
    return np.asarray(step * np.arange(np.ceil(largest / step) + 1))


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}">{escape(" ".join(text.split()))}</text>'


def _picture(width: int, height: int, label: str, shapes: list[str]) -> str:
    """On white, so that it can be read in a dark notebook too."""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'aria-label="{escape(label)}" font-family="sans-serif" font-size="12" fill="{INK}">'
        f'<rect width="100%" height="100%" rx="8" fill="white"/>{"".join(shapes)}</svg>'
    )
