"""The frame socket: everything live, as binary frames, sent only to a browser that has credit for them.

The browser sends JSON: `{"watch": {id: {"feed": name, ...options}}}` for what it wants, and `{"ack": n}` once it has
painted n frames. A frame is a 32-bit length, that much JSON `{id: data}`, then the arrays that the JSON points at.
"""

import asyncio
import struct
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import orjson
from fastapi import WebSocket, WebSocketDisconnect

from glassnet.service.live.benches import Benches
from glassnet.service.live.workbench import Workbench
from glassnet.service.refusals import NotFound
from glassnet.web.feeds import FEEDS
from glassnet.web.feeds.registry import Detail, Feed, Look, detail_for
from glassnet.web.guards import token_of
from glassnet.web.ticker import Ticker

WINDOW = 10  # frames that may be under way
MOST_WATCHES = 40
RELIEF = 3  # under strain, thumbnails, curves and scores wait so many periods more, before the map has to
GONE = 4404  # the closing code that makes a page reload
LIGHT_WORK = 20_000_000  # weights x items, up to which a frame is made on the event loop


def encode(frame: dict[str, Any]) -> bytes:
    """NaN and infinity become null, except inside arrays."""
    body = bytearray()

    def point_at(array: Any) -> object:
        if isinstance(array, np.generic):
            return array.item()
        pointer = [array.dtype.char, len(body), array.size]
        body.extend(array.tobytes() + bytes(-array.nbytes % 4))
        return {"$array": pointer}

    text = orjson.dumps(frame, default=point_at)
    text += b" " * (-len(text) % 4)
    return struct.pack("<I", len(text)) + text + body


@dataclass
class Watch:
    feed: Feed
    ask: dict[str, Any]
    view: object = None  # the view, version and time that it was last answered for
    version: int = -1
    at: float = 0.0


class Viewer:
    """One browser watching one workbench."""

    everyone: ClassVar[set["Viewer"]] = set()
    ticker = Ticker()

    def __init__(self, socket: WebSocket, bench: Workbench) -> None:
        self.socket, self.bench = socket, bench
        self.watches: dict[str, Watch] = {}
        self.credit = WINDOW
        self.news = asyncio.Event()

    async def listen(self) -> None:
        while True:
            message = orjson.loads(await self.socket.receive_text())
            self.credit = min(WINDOW, self.credit + int(message.get("ack", 0)))
            if "watch" in message:
                asks = list(message["watch"].items())[:MOST_WATCHES]
                kept = {
                    id: watch for id, watch in self.watches.items() if watch.ask == message["watch"].get(id)
                }
                self.watches = {id: kept.get(id) or Watch(FEEDS[ask["feed"]], ask) for id, ask in asks}
            self.bench.seen = time.monotonic()
            self.news.set()

    async def stream(self) -> None:
        """While it plays, frames come at a steady rate. Otherwise this sleeps until there is news."""
        bench = self.bench
        while not bench.closed:
            self.news.clear()
            detail = detail_for(len(self.everyone), bench.playing)
            if self.credit and (frame := await self._frame(detail)):
                self.credit -= 1
                await self.socket.send_bytes(frame)
            if bench.playing and self.credit:
                await self.ticker.turn(bench, detail.frames_per_second)
            else:
                await self.news.wait()
        await self.socket.close(GONE)

    async def _frame(self, detail: Detail) -> bytes | None:
        view, version, now = self.bench.view, self.bench.version, time.monotonic()
        stale, patience = {}, detail.patience * (1 + RELIEF * self.ticker.strain)
        for id, watch in self.watches.items():
            pause = watch.feed.period * patience
            if watch.view is not view or (
                watch.feed.live and watch.version != version and now - watch.at >= pause
            ):
                watch.view, watch.version, watch.at = view, version, now
                stale[id] = watch
        if not stale:
            return None
        look = Look(self.bench, view, detail)
        if view.once("work", lambda: look.work) < LIGHT_WORK:
            return _answer(look, stale)
        return await asyncio.to_thread(_answer, look, stale)


def _answer(look: Look, watches: dict[str, Watch]) -> bytes:
    with np.errstate(all="ignore"):  # a network on its way to diverging is drawn like any other
        return encode({id: watch.feed.make(look, watch.ask) for id, watch in watches.items()})


async def serve_frames(socket: WebSocket, benches: Benches, id: str) -> None:
    await socket.accept()
    try:
        viewer = Viewer(socket, benches.get(token_of(socket), id))
    except NotFound:
        await socket.close(GONE)
        return
    loop = asyncio.get_running_loop()

    def wake() -> None:
        loop.call_soon_threadsafe(viewer.news.set)

    viewer.bench.listeners.add(wake)
    Viewer.everyone.add(viewer)
    tasks = [asyncio.create_task(viewer.listen()), asyncio.create_task(viewer.stream())]
    try:
        for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
            with suppress(WebSocketDisconnect):
                task.result()
    finally:
        for task in tasks:
            task.cancel()
        viewer.bench.listeners.discard(wake)
        viewer.bench.seen = time.monotonic()
        Viewer.everyone.discard(viewer)
