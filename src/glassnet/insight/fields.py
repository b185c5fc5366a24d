"""The network's values over a grid of inputs, as small integer levels for maps and thumbnails."""

from dataclasses import dataclass

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Array, Preparation

Range = tuple[float, float]


def levels(values: Array) -> Array:
    """Values from -1 to 1 -> int8 from -127 to 127. Anything beyond is clipped.

    NaN becomes -1: too pale to see.
    """
    scaled: Array = np.multiply(values, 127, dtype=np.float32, order="C")
    if not np.abs(scaled).max(initial=0) <= 127:
        scaled = np.where(np.isnan(scaled), -1, scaled.clip(-127, 127))
    return scaled.astype(np.int8)


def fitted_levels(values: Array, floor: float = 1.0) -> Array:
    """Levels of each row, shrunk if its largest value exceeds `floor`."""
    return levels(values / np.fmax.reduce(np.abs(values), axis=-1, keepdims=True, initial=floor))


def plane_inputs(preparation: Preparation) -> int:
    """1 or 2 if the data can be drawn as a curve or a map, else 0."""
    count = len(preparation.fields)
    return count if preparation.kind == "numbers" and count <= 2 else 0


def answer_levels(preparation: Preparation, outputs: Array) -> Array:
    """Outputs or targets (items x outputs) -> levels (fields x items): one field per class, or one in all."""
    if preparation.task == "classification" and outputs.shape[1] > 1:
        return levels(outputs.T)
    low, high = answer_range(preparation)
    first = outputs[:, :1].T
    return levels(first if (low, high) == (-1, 1) else (first - (low + high) / 2) * (2 / (high - low)))


def answer_range(preparation: Preparation) -> Range:
    """What the two ends of the colour scale stand for."""
    if preparation.task == "classification":
        return preparation.label_values
    low, high = preparation.targets[0].low, preparation.targets[0].high
    reach = max(abs(low), abs(high)) or 1.0
    return (-reach, reach) if low * high < 0 or low == high else (low, high)


@dataclass(frozen=True)
class Window:
    """The part of the plane that is shown. With one input, `up` is the range of the answer."""

    across: Range
    up: Range

    @classmethod
    def around(cls, data: Dataset, wide: bool = False) -> "Window":
        """The source's own range, or that of the training items. A `wide` window takes in every part."""
        parts = list(data.parts.values()) if wide else [data.train]
        points = np.concatenate([plane_points(data.preparation, part.raw, part.targets) for part in parts])
        across, up = (_padded(float(column.min()), float(column.max())) for column in points.T)
        extent = None if wide else data.source.extent
        if len(data.preparation.fields) == 1:
            low, high = float(points[:, 1].min()), float(points[:, 1].max())
            steady = (up[0] if low < -1.5 else -1.5, up[1] if high > 1.5 else 1.5)  # painting never moves it
            return cls(extent or across, steady if extent else up)
        return cls(extent or across, extent or up)

    def places(self, points: Array) -> Array:
        """Points (n x 2) -> where they lie in the window, from 0 to 1."""
        low, high = np.array([self.across, self.up]).T
        places: Array = ((points - low) / (high - low)).astype(np.float32)
        return places

    def point(self, across: float, up: float) -> list[float]:
        """The reverse, rounded to what a pointer can mean."""
        pairs = zip((self.across, self.up), (across, up), strict=True)
        return [
            round(low + share * (high - low), 2 - int(np.log10(high - low) // 1))
            for (low, high), share in pairs
        ]

    def grid(self, size: int, n_inputs: int) -> Array:
        """Raw rows: `size` along the one input, or size x size over two, from the top left."""
        across = np.linspace(*self.across, size)
        if n_inputs == 1:
            return across[:, None]
        return np.stack(np.meshgrid(across, np.linspace(*self.up, size)[::-1]), axis=-1).reshape(-1, 2)


def plane_points(preparation: Preparation, raw: Array, targets: Array) -> Array:
    """Items as points (n x 2): their two inputs, or their one input and first target."""
    return raw if len(preparation.fields) == 2 else np.column_stack([raw, targets[:, 0]])


def ticks(low: float, high: float) -> list[tuple[float, float]]:
    """Round values within a range, each after its place from 0 to 1."""
    unit = 10 ** np.floor(np.log10((high - low) / 7))
    step = next(unit * factor for factor in (1, 2, 5, 10) if (high - low) / (unit * factor) <= 7)
    values = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step
    return [((value - low) / (high - low), value + 0.0) for value in values.tolist()]


def _padded(low: float, high: float) -> Range:
    margin = 0.2 * (high - low) or 1.0
    return low - margin, high + margin


def flattened(activations: Array, framed: slice) -> Array:
    """A layer's activations (items x neurons) as points (items x 2). The `framed` items lie from 0 to 1.

    Two neurons are the two axes, and one is a line. More are seen along the two directions in which they vary most.
    """
    values = np.nan_to_num(activations).astype(np.float64)  # float32's largest can be squared, float64's not
    if values.shape[1] > 2:
        values = values[:, :64] - values[framed, :64].mean(axis=0)
        directions = np.linalg.eigh(values[framed].T @ values[framed]).eigenvectors[:, :-3:-1]
        signs = np.where(directions.sum(axis=0) < 0, -1, 1)  # so the picture never flips
        values = values @ (directions * signs)
    elif values.shape[1] == 1:
        values = np.column_stack([values, np.zeros(len(values))])
    low, high = values[framed].min(axis=0), values[framed].max(axis=0)
    places: Array = 0.5 + 0.8 * (values - (low + high) / 2) / np.maximum(high - low, 1e-9)
    return places.clip(-100, 100).astype(np.float32)
