"""A simulated student: the same requests, events and frames as a browser in the Lab, with nothing drawn."""

import asyncio
import io
import json
import re
import struct
import time
from collections.abc import Callable
from typing import Any

import aiohttp

# What the Lab's components watch when it opens. The ids are the names.
WATCHES: dict[str, dict[str, Any]] = {
    name: {"feed": name}
    for name in ("clock", "shape", "wires", "pictures", "lights", "status", "scores", "timeline")
} | {"curves": {"feed": "curves", "measure": "loss", "log": False}}
ON_A_PLANE = {
    "points": {"feed": "points", "wide": False, "held_out": False},
    "map": {"feed": "map", "wide": False},
}
BY_HAND = {"answer": {"feed": "answer"}}


class Student:
    def __init__(self, url: str, fragment: str) -> None:
        self.url, self.fragment = url, fragment
        # As in a browser, a socket never takes over a connection that fetched a file.
        shared: dict[str, Any] = {"cookie_jar": aiohttp.CookieJar(unsafe=True), "headers": {"Origin": url}}
        self.session, self._sockets = (aiohttp.ClientSession(url, **shared) for _ in range(2))
        self.elements: dict[str, dict[str, Any]] = {}
        self.frames = self.received_bytes = self.edits_seen = 0
        self.epoch = 0
        self.last_frame = self.longest_gap = 0.0  # in seconds
        self.header = b"{}"  # of the latest frame with scores
        self.stalled = False  # a stalled tab paints nothing, so it acknowledges nothing
        self._next_message = 0
        self._news = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []

    async def open_page(self, address: str, assets: list[str] | None = None) -> None:
        """Load a page and its files, and open its socket."""
        page = await (await self.session.get(address)).text()
        for path in assets or []:
            await (await self.session.get(path, auto_decompress=False)).read()
        self.elements = json.loads(re.findall(r"String\.raw`(.*?)`", page)[0])
        self._client = re.findall(r"client_id['\"]: ['\"]([\w-]+)", page)[0]
        self._next_message = 0
        await self.connect_page()

    async def arrive(self, assets: list[str] | None = None, address: str = "/") -> float:
        """Open the Lab, with both sockets. Returns the seconds until the first frame."""
        began = time.perf_counter()
        await self.open_page(address, assets)
        await self.send(
            self.find(remembered=True),
            "arrive",
            {"bench": None, "duplicate": False, "fragment": self.fragment, "known": False},
        )
        await self.until(lambda: self.elements[self.find(remembered=True)]["props"].get("bench"))
        await self.connect_frames()
        await self.until(lambda: self.frames)
        return time.perf_counter() - began

    async def connect_page(self) -> None:
        query = {
            "client_id": self._client,
            "tab_id": self._client,
            "document_id": self._client,
            "implicit_handshake": "true",
        }
        query |= {"next_message_id": str(self._next_message), "EIO": "4", "transport": "websocket"}
        self._page = await self._sockets.ws_connect("/_nicegui_ws/socket.io/", params=query)
        await self._page.receive()
        await self._page.send_str("40")
        assert (await self._page.receive_str()).startswith(("40", "42")), "The page's socket was refused"
        self._tasks.append(asyncio.create_task(self._follow_page()))

    async def connect_frames(self) -> None:
        bench = self.elements[self.find(remembered=True)]["props"]["bench"]
        self._socket = await self._sockets.ws_connect(f"/frames/{bench}")
        await self._socket.send_json(
            {"watch": WATCHES | (BY_HAND if "mnist" in self.fragment else ON_A_PLANE)}
        )
        self._tasks.append(asyncio.create_task(self._follow_frames()))

    async def _follow_page(self) -> None:
        async for message in self._page:
            self.received_bytes += len(message.data)
            if message.data == "2":
                await self._page.send_str("3")
            elif message.data.startswith("42"):
                kind, content = json.loads(message.data[2:])
                self._next_message = content.pop("_id") + 1
                if kind == "update":
                    self.elements = {
                        id: element for id, element in (self.elements | content).items() if element
                    }
                await self._emit("ack", {"next_message_id": self._next_message})
                self._news.set()

    async def _follow_frames(self) -> None:
        count = 0
        async for message in self._socket:
            header = message.data[4 : 4 + struct.unpack_from("<I", message.data)[0]]
            self.frames, count, now = self.frames + 1, count + 1, time.perf_counter()
            self.last_frame, self.longest_gap = now, max(self.longest_gap, now - self.last_frame)
            self.received_bytes += len(message.data)
            self.edits_seen += b'"shape"' in header
            if b'"scores"' in header:
                self.header, self.epoch = header, json.loads(header).get("clock", {}).get("epoch", self.epoch)
                self._news.set()
            if count % 5 == 0 and not self.stalled:
                await self._socket.send_str('{"ack":5}')

    async def until(self, condition: Callable[[], object], seconds: float = 60) -> None:
        async with asyncio.timeout(seconds):
            while not condition():
                self._news.clear()
                await self._news.wait()

    def find(self, text: str | None = None, **props: Any) -> str:
        """The id of the first element with this text and these props."""
        return next(
            id
            for id, element in self.elements.items()
            if element.get("text") == text and props.items() <= element.get("props", {}).items()
        )

    async def _emit(self, kind: str, content: dict[str, Any]) -> None:
        await self._page.send_str("42" + json.dumps([kind, content | {"client_id": self._client}]))

    async def send(self, id: str, event: str, *args: Any) -> None:
        listener = next(
            known["listener_id"] for known in self.elements[id]["events"] if known["type"] == event
        )
        await self._emit(
            "event", {"id": int(id), "listener_id": listener, "args": list(map(json.dumps, args))}
        )

    async def press(self, text: str) -> None:
        await self.send(self.find(text), "click")

    def shows(self, text: str) -> bool:
        return any(text in element.get("text", "") for element in self.elements.values())

    async def fill_in(self, label: str, value: str) -> None:
        await self.send(self.find(label=label), "commit", value)

    async def bring_table(self, content: bytes) -> None:
        """Import a file on the Data page, store it, and go on to the Lab with it."""
        await self.open_page("/data")
        address = self.elements[self.find(label="Import a file")]["props"]["address"]
        form = aiohttp.FormData()
        form.add_field("file", io.BytesIO(content), filename="table.csv")
        answer = await self.session.post(address, data=form)
        assert answer.ok, await answer.text()
        await self.until(lambda: self.shows("Save and train"))
        leaving = self.find(destination="")
        await self.press("Save and train")
        await self.until(lambda: self.elements[leaving]["props"]["destination"], 180)
        await self._page.close()
        await self.arrive(address=self.elements[leaving]["props"]["destination"])

    async def set_rate(self, rate: str) -> float:
        """Returns the seconds until both the control and the drawings have the new value."""
        control, edits, began = self.find(label="Learning rate"), self.edits_seen, time.perf_counter()
        await self.send(control, "commit", rate)
        await self.until(lambda: self.elements[control]["props"]["value"] == rate and self.edits_seen > edits)
        return time.perf_counter() - began

    @property
    def test_accuracy(self) -> float:
        score = json.loads(self.header)["scores"]["rows"][-1]["score"]
        return float(score.removesuffix("%")) / 100 if score.endswith("%") else 0.0

    async def disconnect(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(self._page.close(), self._socket.close())

    async def leave(self) -> None:
        await self.disconnect()
        await asyncio.gather(self.session.close(), self._sockets.close())
