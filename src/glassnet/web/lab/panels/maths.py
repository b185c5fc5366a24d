"""The Maths tab: one training step on one item, a weight's chain rule, and the size of the gradients."""

import math
from functools import partial
from typing import Any

from glassnet.errors import InputError
from glassnet.insight.maths.sheet import MOST_IN_ORDER, PAGE
from glassnet.insight.maths.stages import stages
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, parse_number, switch
from glassnet.web.components.inside import Working
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.maths_item import item_controls
from glassnet.web.lab.panels.maths_writer import Shown, Writer
from glassnet.web.lab.panels.weight_menu import chosen_weight, weight_menu
from glassnet.web.widgets import box, button, text

MODES = {
    "stages": ("Stage by stage", "Follow one item forward to the loss, and back to the update."),
    "chain": ("Chain rule", "One weight's gradient as a product of factors, summed over paths."),
    "sizes": ("Gradient per layer", "See whether the gradients fade or swell on their way back."),
}


def maths_panel(lab: Lab) -> None:
    MathsPanel(lab).build()


class MathsPanel:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.tab = lab, lab.maths
        self.shown, self.verdict = Shown(), ""

    def _show(self, shown: Shown) -> None:
        self.shown, self.verdict = shown, ""

    # What the student does

    def _go(self, **changes: Any) -> None:
        vars(self.tab).update({"page": 0, "unfolded": ""} | changes)

    def _move(self, step: int) -> None:
        last = len(stages(self.lab.bench.view.network)) - 1
        self._go(stage=max(0, min(min(self.tab.stage, last) + step, last)))

    def _light(self, wires: list[list[int]]) -> None:
        self.lab.lit_wires = tuple((layer, source, neuron) for layer, source, neuron in wires)

    def _unfold(self, row: int) -> None:
        for line in self.shown.sheet.lines[row : row + 1] if self.shown.sheet else ():
            self.tab.unfolded = "" if self.tab.unfolded == line.symbol else line.symbol

    def _answer(self, typed: str) -> None:
        if (line := self.shown.asked) is None:
            return
        try:
            self.verdict = line.verdict(parse_number("Your answer", typed))
        except InputError as refusal:
            self.verdict = str(refusal)
        if not self.verdict:
            self._reveal()

    def _reveal(self) -> None:
        if line := self.shown.asked:
            self.tab.settled.add((line.symbol, line.value))

    def _practise(self, on: bool) -> None:
        self.tab.practising, self.tab.settled = on, set()

    # The elements

    def build(self) -> None:
        lab = self.lab
        with box("stack maths") as panel:
            self._header()
            lab.section(lambda: self.tab.mode, self._controls, "line fields")
            with box("sheets"):
                working = Working()
                lab.section(lambda: self.shown.nudge is not None, self._nudge)
                lab.section(lambda: self.tab.mode == "sizes", self._sizes_chart)
            self._pager()
        lab.bind(working, lambda: {"sheet": self.shown.props, "verdict": self.verdict})
        for event in ("light", "unfold", "answer", "reveal"):
            lab.on(working, event, getattr(self, f"_{event}"))
        writer = Writer(lab)
        lab.derive(writer.key, writer.work, self._show, panel)

    def _header(self) -> None:
        lab = self.lab
        with box("line"):
            with box("line modes", role="group", aria_label="Maths views"):
                for mode, (title, help) in MODES.items():
                    chip = button(title, lab.doing(self._go, mode=mode), "chip", help=help)
                    lab.bind(chip, partial(lambda mode: {"aria-pressed": self.tab.mode == mode}, mode))
            caption = text("", "soft small push", role="status")
            lab.watch(self._caption, caption.set_text, caption)
            help = "Show the weights as they are now. Training goes on."
            lab.optional(
                "maths",
                button("Catch up", lab.doing(lab.bench.arrange), "chip", help=help),
                lambda: lab.bench.playing,
            )

    def _caption(self) -> str:
        behind = " Training has gone on since." if self.lab.bench.playing else ""
        return f"{self.shown.caption}.{behind}" if self.shown.caption else ""

    def _controls(self) -> None:
        lab, tab = self.lab, self.tab
        if tab.mode == "sizes":
            return
        if tab.mode == "stages":
            lab.section(lambda: len(lab.setup.layers), self._stepper, "line fields stepping")
        else:
            select = partial(setattr, lab, "selected_weight")
            weight_menu(lab, "Weight", lambda: chosen_weight(lab, lab.bench.view), select)
        item_controls(lab)
        if tab.mode == "chain":
            help = "Measure the same slope without calculus, by moving the weight a little."
            nudge = button(
                "Check by nudging", lab.doing(lambda: setattr(tab, "nudging", not tab.nudging)), help=help
            )
            lab.bind(nudge, lambda: {"aria-pressed": tab.nudging})
        help = "Blank the next value, for you to work out and type."
        switch("I'll calculate it", lambda: tab.practising, self._practise, help=help)

    def _stepper(self) -> None:
        lab, net = self.lab, self.lab.bench.view.network
        every = stages(net)
        titles = {stage: f"{at + 1}. {stage.title(net)}" for at, stage in enumerate(every)}
        back = button("Previous stage", lab.doing(self._move, -1), icon="left", bare=True)
        help = "Forward through the layers to the loss, then back, then the update."
        choice(
            "Stage",
            titles,
            lambda: self.tab.stage_in(every),
            lambda stage: self._go(stage=every.index(stage)),
            help=help,
        )
        onward = button(
            "Next stage", lab.doing(self._move, 1), "primary", help="Go on to the next part of the step."
        )
        lab.bind(back, lambda: {"aria-disabled": self.tab.stage == 0})
        lab.bind(onward, lambda: {"aria-disabled": self.tab.stage >= len(every) - 1})

    def _nudge(self) -> None:
        if self.shown.nudge is not None:
            self.lab.bind(Working().classes("nudge"), lambda: {"sheet": self.shown.nudge})

    def _sizes_chart(self) -> None:
        def plot() -> dict[str, Any]:
            sizes = [line.value for line in self.shown.sheet.lines] if self.shown.sheet else []
            heights = [size if 0 < size < math.inf else None for size in sizes]
            dots = [{"x": at + 1, "y": size} for at, size in enumerate(heights) if size]
            series = [{"label": "Size of the gradients (log scale)", "y": heights, "colour": "accent"}]
            empty = "" if len(dots) > 1 else "A comparison needs two layers with gradients."
            axes = {"x": list(range(1, len(sizes) + 1)), "x_label": "Layer", "log": True, "whole": True}
            return {"plot": axes | {"series": series, "dots": dots, "empty": empty}}

        if self.tab.mode == "sizes":
            self.lab.bind(Chart("The size of the gradients in each layer"), plot)

    def _pager(self) -> None:
        def entries() -> int:
            return self.shown.sheet.entries if self.shown.sheet else 0

        def page(step: int = 0) -> int:
            last = max(0, entries() - 1) // PAGE
            return max(0, min(min(self.tab.page, last) + step, last))

        def span() -> str:
            order = ", largest first" * (entries() > MOST_IN_ORDER)
            return f"{PAGE * page() + 1:,} to {min(PAGE * (page() + 1), entries()):,} of {entries():,}{order}"

        lab = self.lab
        with lab.optional("maths", box("line"), lambda: entries() > PAGE):
            button(
                "Earlier lines", lab.doing(lambda: self._go(page=page(-1))), "quiet", icon="left", bare=True
            )
            count = text("", "soft small number", "span")
            button("Later lines", lab.doing(lambda: self._go(page=page(1))), "quiet", icon="right", bare=True)
        lab.watch(span, count.set_text, count)
