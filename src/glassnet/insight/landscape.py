"""The loss over one or two weights while all the others hold still, and a ball rolling down it."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Array
from glassnet.engine.network import Network
from glassnet.engine.settings import Layer, Settings
from glassnet.experiment.setup import Setup
from glassnet.experiment.trainer import Trainer
from glassnet.insight.fields import Range
from glassnet.insight.weights import Weight

BUDGET = 5e9  # multiplications for one picture or one roll
MOST_ITEMS, FEWEST_ITEMS = 500, 8
LINE_POINTS, GRID_POINTS = 241, 49 * 49
FEWEST_POINTS = 13 * 13
MOST_STEPS, FEWEST_STEPS = 2000, 20
AT_REST, CALM_STEPS = 1e-5, 10  # the ball rests once it moves less than this, so many steps in a row
USUAL_REACH = 4.0
# sin(w x + b) fits the wave data at w = 1. Every other frequency that half fits it is a valley of its own.
VALLEYS = Setup(
    layers=(Layer(1, "sin"),), settings=Settings(optimizer="sgd", learning_rate=0.03, batch_size=0)
)


@dataclass(frozen=True, eq=False)
class Roll:
    """`path` is steps x weights. It `ended` at rest, moving or diverged."""

    path: Array
    loss: float
    ended: str


class Landscape:
    """Works on a copy of the network, and on an even sample of the training items if they are many."""

    def __init__(self, net: Network, data: Dataset, settings: Settings, weights: tuple[Weight, ...]) -> None:
        self.net, self.weights = net.copy(), weights
        self.settings = replace(
            settings, batch_size=0, shuffle=False, l1=0, l2=0, min_error=0, shift=0, rotation=0
        )
        self.here = [weight.read(net) for weight in weights]
        affordable = BUDGET / net.n_parameters / (2 * FEWEST_POINTS)
        count = min(len(data.train), int(np.clip(affordable, FEWEST_ITEMS, MOST_ITEMS)))
        rows = np.linspace(0, len(data.train) - 1, count).round().astype(int)
        self.inputs, self.targets = data.train.inputs[rows], data.train.targets[rows]
        self._passes = BUDGET / net.n_parameters / count

    @property
    def is_whole(self) -> bool:
        """Whether the network has no other weights."""
        return self.net.n_parameters == len(self.weights)

    @property
    def fingerprint(self) -> int:
        """Changes with the other weights and the loss, but not with the chosen weights."""
        self._move_to([0.0] * len(self.weights))
        return hash((self.net.padded.tobytes(), self.settings.loss))

    def loss_at(self, point: tuple[float, ...] | list[float]) -> float:
        self._move_to(point)
        return self.net.score(self.inputs, self.targets, self.settings.loss)[0]

    def heights(self, ranges: tuple[Range, ...]) -> Array:
        """The loss along the first weight, or rows of that from the second weight's top value down."""
        points = max(FEWEST_POINTS, int(self._passes))
        size = min(points, LINE_POINTS) if len(ranges) == 1 else math.isqrt(min(points, GRID_POINTS))
        across = np.linspace(*ranges[0], size).tolist()
        if len(ranges) == 1:
            return np.array([self.loss_at([x]) for x in across])
        downwards = np.linspace(*ranges[1], size)[::-1].tolist()
        return np.array([self.loss_at([x, y]) for y, x in itertools.product(downwards, across)]).reshape(
            size, size
        )

    def roll(self, start: list[float]) -> Roll:
        """Train the chosen weights alone: the optimizer takes its step, and the others are put back."""
        self._move_to(start)
        moving = self.net.copy()
        trainer = Trainer(moving, Dataset(self.inputs, self.targets), self.settings)
        path, calm, ended = [start], 0, "moving"
        for _ in range(int(np.clip(self._passes / 3, FEWEST_STEPS, MOST_STEPS))):
            trainer.run(epochs=1)
            point = [weight.read(moving) for weight in self.weights]
            if trainer.stopped == "diverged":
                ended = "diverged"
                break
            calm = calm + 1 if math.dist(point, path[-1]) < AT_REST else 0
            path.append(point)
            if calm == CALM_STEPS:
                ended = "at rest"
                break
            self._move_to(point)
            moving.padded[:] = self.net.padded
        return Roll(np.array(path), self.loss_at(path[-1]), ended)

    def _move_to(self, point: tuple[float, ...] | list[float]) -> None:
        for weight, value in zip(self.weights, point, strict=True):
            weight.write(self.net, value)


def ranges_around(points: Array, reach: float | None = None) -> tuple[Range, ...]:
    """A square that holds all the points (n x weights) with room to spare, or reaches so far each way."""
    low, high = points.min(axis=0).astype(np.float64), points.max(axis=0).astype(np.float64)
    span = float((high - low).max())
    reach = max(reach or (max(1.0, 1.5 * span) if span else USUAL_REACH), 0.001 * float(np.abs(points).max()))
    return tuple((middle - reach, middle + reach) for middle in ((low + high) / 2).tolist())


def shades(heights: Array) -> Array:
    """From 0 at the lowest to 1 at the highest, half by logarithm and half by rank, to bring out every valley."""
    finite = heights[np.isfinite(heights)]
    if not len(finite) or np.ptp(finite) <= 1e-6 * finite.max():
        return np.ones(heights.shape)
    above = np.nan_to_num((heights - finite.min()) / np.ptp(finite), nan=1, posinf=1)
    coarse = above.round(4)  # so that rounding noise on a plateau is not ranked
    rank = np.searchsorted(np.sort(coarse, axis=None), coarse) / coarse.size
    return np.asarray((np.log1p(30 * above) / np.log1p(30) + rank) / 2)
