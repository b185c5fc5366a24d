"""How background work leaves room for the pages."""

import os
import sys

THREADS = max(1, min(8, (os.cpu_count() or 2) - 1))  # one core is the event loop's


def lower_priority(by: int) -> None:
    """Of the calling thread. Only Linux can: elsewhere this would lower the whole process."""
    if sys.platform == "linux":
        os.nice(by)
