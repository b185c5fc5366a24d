"""One visitor's page: who they are, how their actions run, and how the elements keep up with the state."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from nicegui import background_tasks, context
from nicegui.element import Element

from glassnet.errors import InputError
from glassnet.service.live.benches import Benches
from glassnet.service.services import Services
from glassnet.web.guards import token_of

T = TypeVar("T")


@dataclass(frozen=True)
class Site:
    """What all visitors share."""

    services: Services
    benches: Benches


@dataclass
class Watcher:
    read: Callable[[], Any]
    apply: Callable[[Any], object]
    owner: Element
    last: Any


class Page:
    """Elements say what they depend on with `watch` or `section`. Every action ends in a `refresh`."""

    def __init__(self, site: Site) -> None:
        self.site, self.services, self.client = site, site.services, context.client
        self.token = token_of(self.client.request)
        self.user: str | None = self.client.request.state.user  # None for a guest
        self.has_unsaved: Callable[[], bool] = lambda: False  # whether a reload would lose work
        self._watchers: list[Watcher] = []
        self._turn = asyncio.Lock()
        self.client.storage["page"] = self
        self.client.on_exception(lambda: self.tell("That failed on the server. Its log says why.", "bad"))

    @classmethod
    def current(cls) -> Self:
        page: Self = context.client.storage["page"]
        return page

    def end(self) -> None:
        """From now on it shows nothing, hands out nothing and takes no more events. Then it reloads."""
        self.client.storage.clear()
        self.client.content.clear()
        self.client.run_javascript("glassnet.leave()")

    # Keeping up

    def watch(self, read: Callable[[], T], apply: Callable[[T], object], owner: Element) -> None:
        """Call `apply` with the value now, and again whenever it has changed, as long as `owner` lives."""
        watcher = Watcher(read, apply, owner, read())
        self._watchers.append(watcher)  # before any that `apply` adds, so that it can retire them first
        apply(watcher.last)

    def bind(self, element: Element, read: Callable[[], dict[str, Any]]) -> None:
        """Keep some props of an element current."""
        self.watch(read, element.props.update, element)

    def derive(
        self, key: Callable[[], object], work: Callable[[], T], apply: Callable[[T], object], owner: Element
    ) -> None:
        """Like `watch`, for a value that takes time: `work` runs off the event loop whenever `key` has changed."""
        stale = busy = False

        async def catch_up() -> None:
            nonlocal stale, busy
            try:
                while stale and not owner.is_deleted:
                    stale = False
                    async with self._turn:
                        value = await asyncio.to_thread(work)
                    if not owner.is_deleted:
                        apply(value)
                        self.refresh()
            finally:
                busy = False

        def changed(_key: object) -> None:
            nonlocal stale, busy
            stale = True
            if not busy:
                busy = True
                background_tasks.create(catch_up())

        self.watch(key, changed, owner)

    def section(
        self, key: Callable[[], object], build: Callable[[], object], classes: str = "contents"
    ) -> Element:
        """A container that `build` fills, and fills anew whenever `key` has changed."""
        container = Element().classes(classes)

        def rebuild(_key: object) -> None:
            with container.clear():
                build()

        self.watch(key, rebuild, container)
        return container

    def refresh(self) -> None:
        if self.client.is_deleted:
            return
        for watcher in list(self._watchers):
            if not watcher.owner.is_deleted and (value := watcher.read()) != watcher.last:
                watcher.last = value
                watcher.apply(value)
        self._watchers = [watcher for watcher in self._watchers if not watcher.owner.is_deleted]

    # Acting

    async def attempt(self, action: Callable[..., object], *args: Any, **kwargs: Any) -> str:
        """Run `action` off the event loop, after the earlier ones. Returns the refusal's text, or nothing.

        If the action returns a sentence, the visitor is told it.
        """
        try:
            async with self._turn:
                told = await asyncio.to_thread(action, *args, **kwargs)
        except InputError as refusal:
            return str(refusal)
        finally:
            self.refresh()
        if isinstance(told, str):
            self.tell(told)
        return ""

    async def do(self, action: Callable[..., object], *args: Any, **kwargs: Any) -> bool:
        """Like `attempt`, but shows the refusal. Returns whether the action went through."""
        if refusal := await self.attempt(action, *args, **kwargs):
            self.tell(refusal, "bad")
        return not refusal

    async def fetch(self, work: Callable[..., T], *args: Any) -> T | None:
        """What `work` gives, off the event loop. If it refuses, the visitor is told why and this gives None."""
        try:
            return await asyncio.to_thread(work, *args)
        except InputError as refusal:
            self.tell(str(refusal), "bad")
            return None

    def doing(
        self, action: Callable[..., object], *args: Any, **kwargs: Any
    ) -> Callable[[], Awaitable[bool]]:
        """`do`, as a click handler."""
        return lambda: self.do(action, *args, **kwargs)

    def on(self, element: Element, event: str, action: Callable[..., object], throttle: float = 0.0) -> None:
        """`do` an action with the arguments that a component emits."""
        element.on(
            event,
            lambda e: self.do(action, *e.args["all"]),
            js_handler="(...all) => emit({all: all.filter((value) => value !== undefined)})",
            throttle=throttle,
        )

    def tell(self, text: str, kind: str = "") -> None:
        """A passing message. `kind` is empty, good, warn or bad."""
        if text and not self.client.is_deleted:
            self.client.run_javascript(f"glassnet.toast({json.dumps(text)}, {json.dumps(kind)})")
