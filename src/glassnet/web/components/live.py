"""The components that the frame socket feeds. They redraw themselves, so training never re-renders the page."""

from nicegui.element import Element


class Counter(Element, component="counter.js"):
    """The epoch."""


class Scores(Element, component="scores.js"):
    """Loss and accuracy of each part."""


class Status(Element, component="status.js"):
    """Why training stopped, and the diagnosis."""


class Answer(Element, component="answer.js"):
    """The prediction for the tried input. Prop: `compact`."""


class Stages(Element, component="stages.js"):
    """How the tried photo or drawing was prepared."""


class Timeline(Element, component="timeline.js"):
    """Emits `scrub` (epoch)."""


class NetworkDrawing(Element, component="network.js"):
    """Props: `locked` (names of controls), `lit` (wires as [layer, from, to]).

    Emits `neurons` (layer, step), `layer` (layer), `feature` (position) and `weight` (layer, from, to, value).
    `select`, `wire` and `chain` name a weight (layer, from, to): its field has the focus, its wire was clicked, its
    chain rule was asked for. A bias has from = -1.
    """


class Plane(Element, component="plane.js"):
    """Props: `held-out`, `discrete`, `wide`, `painting`, `hidden-layer`. Emits `touch` (across, up), from 0 to 1."""


class Tab(Element, component="tab.js"):
    """Opens the frame socket to `bench`. If `remembered`, the tab keeps its run and shows `fragment`.

    Emits `arrive`, `address` (a link that was typed or pasted), `undo` and `redo`.
    """
