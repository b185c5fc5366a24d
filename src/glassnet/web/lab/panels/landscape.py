"""The Landscape tab: the loss along one weight or over two, and where a start elsewhere ends up."""

from functools import partial
from typing import Any

import numpy as np

from glassnet.data.bundled import bundled
from glassnet.insight.landscape import VALLEYS, Landscape, ranges_around
from glassnet.insight.weights import Weight, all_weights
from glassnet.service.live import edits
from glassnet.service.live.view import View
from glassnet.web.components.control import switch
from glassnet.web.components.inside import LossLandscape
from glassnet.web.feeds.landscape import training_path
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.landscape_view import caption, ground, tell_rolls, thinned
from glassnet.web.lab.panels.weight_menu import chosen_weight, weight_menu
from glassnet.web.widgets import box, button, text

KEPT_ROLLS = 5
NARROWEST, WIDEST = 0.01, 1e4  # how far zooming goes, either side of a weight


def landscape_panel(lab: Lab) -> None:
    LandscapePanel(lab).build()


class LandscapePanel:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.tab = lab, lab.landscape
        self.ground: dict[str, Any] | None = None
        self.caption = ""

    def _weights(self, view: View) -> tuple[Weight, ...]:
        """The chosen ones, or else the selected weight and its neighbour."""
        net, pair = view.network, self.tab.weights
        if not pair or not all(weight.exists(net) for weight in pair):
            first = chosen_weight(self.lab, view)
            beside = [first._replace(source=first.source + 1)], all_weights(net)
            others = (other for group in beside for other in group if other != first and other.exists(net))
            pair = first, next(others, first)
        return pair[:1] if self.tab.along_one or pair[0] == pair[-1] else pair

    # Measuring it, off the event loop

    def _landscape(self) -> tuple[View, Landscape]:
        """Rolls and the zoom belong to one landscape, and go when it changes."""
        with self.lab.bench.holding():
            view, tab = self.lab.bench.view, self.tab
            land = Landscape(view.network, view.data, view.setup.settings, self._weights(view))
        shape = (view.data, view.setup.layers, land.weights)
        if tab.shape != shape:
            tab.shape, tab.ranges, tab.fixed, tab.restart = shape, (), False, None
        if tab.fingerprint != (fingerprint := (shape, land.fingerprint)):
            tab.fingerprint, tab.rolls = fingerprint, []
        return view, land

    def _work(self) -> tuple[dict[str, Any], str]:
        (view, land), tab = self._landscape(), self.tab
        epoch = view.trainer.epoch
        ask = {"weights": [list(weight) for weight in land.weights]} | self._path_start(view)
        in_view = tab.ranges and all(
            low <= at <= high for at, (low, high) in zip(land.here, tab.ranges, strict=True)
        )
        if not (in_view and (tab.fixed or land.is_whole)):
            # Closing in on the path would hide the other valleys of a whole landscape.
            path = None if land.is_whole else training_path(self.lab.bench, view, ask)
            tab.ranges = ranges_around(np.array(path or [land.here]))
        heights = land.heights(tab.ranges)
        names = [weight.name(land.net, view.data.preparation.input_names) for weight in land.weights]
        rolls = [thinned(roll.path) for roll in tab.rolls]
        return ground(heights, tab.ranges, names) | {"path": ask, "rolls": rolls}, caption(view, land, epoch)

    def _path_start(self, view: View) -> dict[str, Any]:
        """The training path begins anew at the last click, unless the run has gone back to before that."""
        if self.tab.restart:
            trainer, steps, point = self.tab.restart
            if trainer is view.trainer and steps <= view.trainer.steps:
                return {"after": steps, "start": [point]}
        return {"after": -1, "start": []}

    def _show(self, found: tuple[dict[str, Any], str]) -> None:
        self.ground, self.caption = found
        self.lab.lit_wires = tuple(map(tuple, self.ground["path"]["weights"]))

    # What the student does

    def _start(self, *place: float) -> None:
        bench, tab = self.lab.bench, self.tab
        if bench.playing:
            bench.pause()
        view, land = self._landscape()
        if not tab.ranges:
            return
        point = [
            float(f"{low + share * (high - low):.4g}")
            for share, (low, high) in zip(place, tab.ranges, strict=False)
        ]
        if tab.rolling:
            tab.rolls = [*tab.rolls, land.roll(point)][-KEPT_ROLLS:]
            point = tab.rolls[-1].path[-1].tolist() if tab.rolls[-1].ended != "diverged" else point
        edits.set_weights(bench, dict(zip(land.weights, point, strict=True)), merge=False)
        tab.restart, tab.fixed = (view.trainer, view.trainer.steps, point), True

    def _choose(self, axis: int, weight: Weight) -> None:
        """Choosing the other axis's weight swaps the two."""
        old = self._weights(self.lab.bench.view)
        other = old[axis] if weight == old[-1 - axis] else old[-1 - axis]
        if weight != other:
            self.tab.weights = (weight, other) if axis == 0 else (other, weight)

    def _follow_drawing(self, selected: tuple[int, int, int] | None) -> None:
        """A newly selected wire goes across, and the one that was across goes up."""
        if selected != self.tab.followed and selected and self.tab.shape:
            old, weight = self.tab.shape[2], Weight(*selected)
            self.tab.weights = (weight, old[0]) if weight != old[0] else self.tab.weights
        self.tab.followed = selected

    def _zoom(self, factor: float) -> None:
        here, ranges = self._landscape()[1].here, self.tab.ranges
        if ranges:
            reach = float(np.clip(factor * (ranges[0][1] - ranges[0][0]) / 2, NARROWEST, WIDEST))
            self.tab.ranges, self.tab.fixed = ranges_around(np.array([here]), reach), True
            self.tab.zooms += 1

    def _valleys(self) -> None:
        source = bundled("wave")
        edits.start_over(self.lab.bench, source.dataset(source.default_options), VALLEYS)
        self.tab.weights, self.tab.rolling = tuple(all_weights(self.lab.bench.view.network)), True
        self.tab.ranges = ()

    # The elements

    def build(self) -> None:
        lab, tab = self.lab, self.tab
        with box("landscape") as panel:
            picture = LossLandscape()
            with box("stack"):
                self._controls()
                note = text("", "note small")
                lab.watch(lambda: self.caption, note.set_text, note)
                lab.section(lambda: tab.rolls, lambda: tell_rolls(tab.rolls), "stack").props["role"] = (
                    "status"
                )
        lab.bind(picture, lambda: {"ground": self.ground})
        lab.on(picture, "start", self._start)
        lab.watch(lambda: lab.selected_weight, self._follow_drawing, panel)
        lab.follow(
            lambda: (lab.bench.view, self._weights(lab.bench.view), tab.zooms), self._work, self._show, panel
        )

    def _controls(self) -> None:
        lab, tab = self.lab, self.tab
        with box("line fields"):
            weight_menu(lab, "Across", lambda: self._weights(lab.bench.view)[0], partial(self._choose, 0))
            with lab.optional("landscape", box("contents"), lambda: len(self._weights(lab.bench.view)) == 2):
                weight_menu(lab, "Up", lambda: self._weights(lab.bench.view)[-1], partial(self._choose, 1))
            help = "Show the loss as a curve along the first weight, in place of a map over two."
            one = switch(
                "One weight only", lambda: tab.along_one, partial(setattr, tab, "along_one"), help=help
            )
            lab.optional("landscape", one, lambda: lab.bench.view.network.n_parameters > 1)
        with box("line"):
            help = "On: the weights shown here train alone from your click. Off: the click only moves them."
            put = partial(setattr, tab, "rolling")
            switch("Roll downhill from a click", lambda: tab.rolling, put, help=help)
            with box("line"):
                button("Closer", lab.doing(self._zoom, 0.5), "chip", help="Zoom in on the present weights.")
                button("Wider", lab.doing(self._zoom, 2), "chip", help="Zoom out from the present weights.")
            help = (
                "One sine neuron on the wave. This replaces the data and the network; Undo brings them back."
            )
            lab.optional(
                "valleys", button("Example with several valleys", lab.doing(self._valleys), "chip", help=help)
            )
