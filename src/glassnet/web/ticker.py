"""The one clock that gives every playing run's viewer its turn to make a frame."""

import asyncio
import time

from glassnet.service.live.workbench import Workbench

GROUP = 8  # viewers to each pass of the event loop, so that clicks and arrivals get theirs in between
CROWD = 20  # viewers, beyond which handing a short slice to another thread costs more than the slice


class Ticker:
    """When there is more to do than time, frames come less often, and nothing else has to wait."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Workbench, asyncio.Future[None]]] = []
        self._period = 0.0
        self.strain = 0.0  # the share of recent ticks that had no time to spare
        self._task: asyncio.Task[None] | None = None

    def turn(self, bench: Workbench, frames_per_second: float) -> asyncio.Future[None]:
        turn: asyncio.Future[None] = asyncio.Future()
        self._waiting.append((bench, turn))
        self._period = 1 / frames_per_second
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._tick())
        return turn

    async def _tick(self) -> None:
        due = time.monotonic()
        while self._waiting:
            due = max(due + self._period, time.monotonic() - self._period)
            self.strain += ((due < time.monotonic()) - self.strain) / 40
            await asyncio.sleep(due - time.monotonic())
            waiting, self._waiting = self._waiting, []
            for first in range(0, len(waiting), GROUP):
                for bench, turn in waiting[first : first + GROUP]:
                    if len(waiting) > CROWD:
                        bench.train_if_brief()
                    if not turn.cancelled():
                        turn.set_result(None)
                await asyncio.sleep(0)
