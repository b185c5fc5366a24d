"""A limit on how often something may be tried."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable

from glassnet.service.refusals import TooOften


class Throttle:
    """At most `attempts` for each key in a window of `seconds`, which opens at the key's first attempt."""

    def __init__(self, attempts: int, seconds: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._attempts, self._seconds, self._clock = attempts, seconds, clock
        self._windows: OrderedDict[Hashable, tuple[float, int]] = OrderedDict()  # (end, count), oldest first
        self._lock = threading.Lock()

    def attempt(self, key: Hashable) -> None:
        """Count one attempt, or refuse it. A refused attempt does not lengthen the wait."""
        with self._lock:
            now = self._clock()
            while self._windows and next(iter(self._windows.values()))[0] <= now:
                self._windows.popitem(last=False)
            end, count = self._windows.get(key, (now + self._seconds, 0))
            if count >= self._attempts:
                raise TooOften(f"Too many attempts. Wait {math.ceil(end - now)} seconds and try again.")
            self._windows[key] = (end, count + 1)

    def forgive(self, key: Hashable) -> None:
        with self._lock:
            self._windows.pop(key, None)
