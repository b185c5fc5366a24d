"""What a feed is, and how much detail it may send."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from glassnet.service.live.view import View
from glassnet.service.live.workbench import Workbench

Ask = dict[str, Any]


@dataclass(frozen=True)
class Detail:
    frames_per_second: float
    map_size: int
    thumbnail_size: int
    curve_points: int
    patience: float  # multiplies every feed's period


STILL = Detail(50, 96, 24, 600, 0)
FINE = Detail(50, 48, 14, 600, 1)
MEDIUM = Detail(25, 32, 10, 150, 2)
COARSE = Detail(20, 20, 8, 60, 10)


def detail_for(viewers: int, playing: bool) -> Detail:
    """Less as the class grows, and everything on pause."""
    return STILL if not playing else FINE if viewers <= 8 else MEDIUM if viewers <= 40 else COARSE


@dataclass(frozen=True)
class Look:
    """One frame's look at a workbench. Feeds read `view`, never the experiment, which may be mid-edit."""

    bench: Workbench
    view: View
    detail: Detail

    @property
    def work(self) -> int:
        """About how many multiplications a pass over the data takes."""
        return self.view.network.n_parameters * max(5000, sum(map(len, self.view.data.parts.values())))

    def grid_size(self, wanted: int) -> int:
        """The side of a grid that this network can afford."""
        budget = 3e8 if self.detail is STILL else 2e7
        return max(8, min(wanted, math.isqrt(int(budget / self.view.network.n_parameters))))


@dataclass(frozen=True)
class Feed:
    """Every feed is sent after an edit. A `live` one is also sent as training moves, at most once per `period`."""

    make: Callable[[Look, Ask], Any]
    live: bool
    period: float


FEEDS: dict[str, Feed] = {}


def feed(
    name: str, *, live: bool = True, period: float = 0.0
) -> Callable[[Callable[[Look, Ask], Any]], Feed]:
    """Register the function below. It returns JSON values, and arrays of int8, uint8, uint16 or float32."""

    def register(make: Callable[[Look, Ask], Any]) -> Feed:
        FEEDS[name] = Feed(make, live, period)
        return FEEDS[name]

    return register


def finite(value: Any) -> float | None:
    """JSON has no NaN or infinity."""
    return float(value) if value is not None and math.isfinite(value) else None
