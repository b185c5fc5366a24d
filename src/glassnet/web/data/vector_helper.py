"""The Vector Helper: draw an item, pick its class and add it, or redraw one that is there."""

from collections.abc import Callable
from functools import partial

import numpy as np

from glassnet.data.pictures import read_picture, to_digit
from glassnet.data.preparation import Array, Preparation
from glassnet.errors import InputError
from glassnet.web.components.control import choice, number
from glassnet.web.components.drawing import Grid, Pad, greys_of
from glassnet.web.components.picture import Picture
from glassnet.web.components.upload import Upload
from glassnet.web.data.draft import Draft
from glassnet.web.lab.by_hand import PHOTO_TYPES
from glassnet.web.lab.by_hand_form import MOST_FIELDS
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, text


class VectorHelper:
    """For one size and kind of grid. `added` is called after an item has gone to the end."""

    def __init__(self, page: Page, draft: Draft, added: Callable[[], None]) -> None:
        self.page, self.draft, self._added = page, draft, added
        assert self.layout.matrix is not None
        self.matrix = self.layout.matrix
        self.raw: Array = np.zeros(len(self.layout.fields))
        self.label: list[float] = []
        self._classes: tuple[str, ...] = ()  # that `label` counts in
        self._wipes = 0

    @property
    def layout(self) -> Preparation:
        return self.draft.items.layout

    def select(self, row: int) -> None:
        items = self.draft.items
        if row == self.draft.selected or row >= len(items):
            return self.clear()
        targets = items.targets[row, None]
        self.label = (self.layout.classify(targets) if self.layout.class_names else targets[0]).tolist()
        self._start(items.raw[row], row)

    def clear(self) -> None:
        self._start(np.zeros(len(self.raw)), None)

    def _start(self, raw: Array, row: int | None) -> None:
        self.raw, self.draft.selected, self.draft.drawing_waits = raw, row, False
        self._wipes += 1

    def _draw(self, raw: Array) -> None:
        self.raw, self.draft.drawing_waits = raw, bool(raw.any())

    def _keep(self, replacing: bool) -> str:
        draft, row = self.draft, self.draft.selected
        if self.layout.kind == "image" and not self.raw.any():
            raise InputError("The drawing is blank. Draw something first.")
        if replacing and row is not None:
            draft.change(draft.items.replace_item(row, self.raw, self.label))
            told = f"Item {row + 1} is redrawn."
        else:
            draft.change(draft.items.with_items(self.raw[None], [self.label]))
            told = f"Added as item {len(draft.items):,}."
            self._added()
        self.clear()
        return told

    def build(self) -> None:
        with box("stack vector-helper", "section", aria_label="Vector Helper"):
            text("Vector Helper", "eyebrow", "h3")
            (self._pad if self.layout.kind == "image" else self._grid)()
            self.page.section(lambda: (self.layout.class_names, self.layout.targets), self._label)
            self.page.section(lambda: self.draft.selected, self._buttons, "line")
            text("Choose an item's picture in the list to redraw it.", "soft small")

    def _grid(self) -> None:
        grid = Grid()
        grid.props.update(rows=self.matrix[0], columns=self.matrix[1])
        self.page.bind(grid, lambda: {"values": self.raw.tolist()})
        self.page.on(grid, "draw", lambda values: self._draw(np.array(values, np.float64)))

    def _pad(self) -> None:
        def prepare(grey: Array) -> None:
            self._draw(to_digit(grey, size=self.matrix).pixels)

        pad = Pad()
        self.page.on(pad, "draw", lambda ink: prepare(greys_of(ink)), throttle=0.3)
        self.page.watch(lambda: self._wipes, lambda _: pad.wipe(), pad)
        with box("line"):
            self.page.section(
                lambda: self.raw.tobytes(),
                lambda: Picture(self.raw.reshape(self.matrix), "The prepared image"),
            )
            Upload(
                "Photo",
                lambda files: prepare(read_picture(*next(iter(files.items())))),
                accept=PHOTO_TYPES,
                icon="picture",
                help="A PNG, JPEG or WebP picture, in place of a drawing.",
            )

    def _fit_label(self) -> None:
        """The chosen class stays chosen if the list of classes changes around it."""
        names, chosen = self.layout.class_names, self._classes[int(self.label[0])] if self._classes else None
        self.label = (
            [names.index(chosen) if chosen in names else 0] if names else [0] * len(self.layout.targets)
        )
        self._classes = names

    def _label(self) -> None:
        def get(position: int) -> float:
            return self.label[position]

        def put(position: int, value: float) -> None:
            self.label[position] = value

        self._fit_label()
        if names := self.layout.class_names:
            classes: dict[float, str] = dict(enumerate(names))
            choice("Class", classes, partial(get, 0), partial(put, 0), help="What the drawing shows.")
            return
        for position, target in enumerate(self.layout.targets[:MOST_FIELDS]):
            help = "What the network should answer for this drawing."
            number(target.name, partial(get, position), partial(put, position), help=help)

    def _buttons(self) -> None:
        row = self.draft.selected
        if row is not None:
            button(f"Replace item {row + 1}", self.page.doing(self._keep, True), "primary")
        button("Add item", self.page.doing(self._keep, False), "primary" if row is None else "", icon="plus")
        button("Clear", self.page.doing(self.clear), "quiet", icon="erase")
