"""The Lab as its parts see it: a page with a workbench."""

import asyncio
import math
import time
from collections.abc import Callable
from typing import TypeVar

from nicegui import background_tasks
from nicegui.element import Element

from glassnet.data.dataset import Dataset, Source
from glassnet.experiment.setup import Setup
from glassnet.service.live.workbench import Workbench
from glassnet.web.components.control import Control, switch
from glassnet.web.lab.inside import LandscapeTab, MathsTab, NeuronTab
from glassnet.web.page import Page, Site

E = TypeVar("E", bound=Element)
T = TypeVar("T")
FOLLOW_SECONDS = 0.25
REST_PER_WORK = 9  # so that following a run takes a tenth of a core at most


class Lab(Page):
    """Read `data` and `setup` on the event loop. Change things through `do`, with the edits of the service."""

    bench: Workbench
    selected_weight: tuple[int, int, int] | None = None  # layer, from (-1 for the bias), to
    lit_wires: tuple[tuple[int, int, int], ...] = ()  # drawn dashed in the network
    offer: tuple[Source, Setup] | None = None  # new data whose preset is on offer, and the setup it met
    hidden_layer: int | None = None  # whose view of the points the map shows
    predicting = ""  # what the Predict tab was asked to score: a part's name, or another dataset
    brush: int | str = "try"  # what a touch of the map does: try, erase, or paint this class

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.neuron, self.maths, self.landscape = NeuronTab(), MathsTab(), LandscapeTab()

    def attach(self, bench: Workbench) -> None:
        """From now on the page follows the bench, also when training stops by itself."""
        self.bench = bench
        loop = asyncio.get_running_loop()

        def changed() -> None:
            loop.call_soon_threadsafe(self.refresh)

        bench.listeners.add(changed)
        self.client.on_delete(lambda: bench.listeners.discard(changed))

    @property
    def data(self) -> Dataset:
        return self.bench.view.data

    @property
    def setup(self) -> Setup:
        return self.bench.view.setup

    def follow(
        self, key: Callable[[], object], work: Callable[[], T], apply: Callable[[T], object], owner: Element
    ) -> None:
        """Like `derive`, but while training plays the work is also repeated, the less often the longer it takes."""
        rounds, due = 0, 0.0

        def timed() -> T:
            nonlocal due
            began = time.monotonic()
            value = work()
            due = time.monotonic() + REST_PER_WORK * (time.monotonic() - began)
            return value

        async def repeat() -> None:
            nonlocal rounds, due
            while not (owner.is_deleted or self.client.is_deleted):
                if self.bench.playing and time.monotonic() > due:
                    rounds, due = rounds + 1, math.inf
                    self.refresh()
                await asyncio.sleep(FOLLOW_SECONDS)

        self.derive(lambda: (key(), rounds), timed, apply, owner)
        background_tasks.create(repeat())

    def shows(self, control: str) -> bool:
        return control not in self.bench.desk.hidden

    def optional(self, control: str, element: E, applies: Callable[[], object] = lambda: True) -> E:
        """An element that a link or a lesson may leave out by the name `control`, and that shows only if it applies."""
        self.watch(
            lambda: not (self.shows(control) and applies()),
            lambda hidden: element.classes(add="gone") if hidden else element.classes(remove="gone"),
            element,
        )
        return element

    def is_on(self, name: str) -> bool:
        return name in self.bench.desk.shown

    def display_switch(self, name: str, label: str, help: str) -> Control:
        """A checkbox for one of the desk's display switches."""

        def put(on: bool) -> None:
            shown = self.bench.desk.shown
            self.bench.arrange(shown=shown | {name} if on else shown - {name})

        return self.optional(name, switch(label, lambda: self.is_on(name), put, help=help))
