"""The Maths tab: one training step on one item, a weight's chain rule, and the size of the gradients."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from glassnet.errors import InputError
from glassnet.insight.maths.backward import gradient_sizes
from glassnet.insight.maths.chain import chain_rule
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.nudging import nudging
from glassnet.insight.maths.sheet import MOST_IN_ORDER, PAGE, Focus, Line, Sheet
from glassnet.insight.maths.stages import Stage, stages
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, parse_number, switch
from glassnet.web.components.inside import Working, typeset
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.maths_item import item_controls, known_probe, targets_of
from glassnet.web.lab.panels.weight_menu import chosen_weight, weight_menu
from glassnet.web.widgets import box, button, text

MODES = {
    "stages": ("Stage by stage", "Follow one item forward to the loss, and back to the update."),
    "chain": ("Chain rule", "One weight's gradient as a product of factors, summed over paths."),
    "sizes": ("Gradient per layer", "See whether the gradients fade or swell on their way back."),
}


NO_PEEKING = Sheet("The check would give the answer away. It appears once you have the gradient.", (), ())


@dataclass(frozen=True)
class Shown:
    """What is on screen. `asked` is the line whose value is blanked."""

    sheet: Sheet | None = None
    asked: Line | None = None
    props: dict[str, Any] | None = None
    nudge: dict[str, Any] | None = None
    caption: str = ""


def maths_panel(lab: Lab) -> None:
    MathsPanel(lab).build()


class MathsPanel:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.tab = lab, lab.maths
        self.shown, self.verdict = Shown(), ""
        self._held: tuple[object, Moment, str] | None = None

    # Working it out, off the event loop

    def _key(self) -> object:
        tab, lab = self.tab, self.lab
        place = (tab.mode, tab.stage, tab.page, tab.unfolded, lab.selected_weight)
        return lab.bench.view, place, tab.answer, tab.nudging, tab.practising, len(tab.settled)

    def _work(self) -> Shown:
        try:
            with np.errstate(all="ignore"):  # overflowing numbers are shown like any others
                return self._written()
        except InputError as refusal:
            return Shown(props=typeset(Sheet("This item cannot be worked through.", (), (), str(refusal))))

    def _written(self) -> Shown:
        tab = self.tab
        with self.lab.bench.holding():
            view = self.lab.bench.view
            moment, when = self._moment()
            focus = Focus(chosen_weight(self.lab, view), tab.page, tab.unfolded)
        stage = self._stage_of(stages(moment.net))
        tab.seen.add(stage.kind if tab.mode == "stages" else tab.mode)
        if tab.mode == "sizes":
            sheet = gradient_sizes(moment)
            return Shown(sheet, None, typeset(sheet), None, f"The weights {when}")
        sheet = chain_rule(moment, focus) if tab.mode == "chain" else stage.sheet(moment, focus)
        open_lines = [line for line in sheet.lines if line.working and math.isfinite(line.value)]
        unsettled = [line for line in open_lines if (line.symbol, line.value) not in tab.settled]
        asked = unsettled[0] if tab.practising and unsettled else None
        nudge = None
        if tab.mode == "chain" and tab.nudging:
            nudge = typeset(NO_PEEKING if asked else nudging(moment, focus.weight))
        title = known_probe(self.lab, view).title
        return Shown(sheet, asked, typeset(sheet, asked), nudge, f"For {title}, with the weights {when}")

    def _moment(self) -> tuple[Moment, str]:
        """Only an edit or a pause makes a new view, so the moment holds while training plays."""
        view = self.lab.bench.view
        key, trainer = (view, self.tab.answer), view.trainer
        if self._held is None or self._held[0] != key:
            when = f"at epoch {trainer.epoch:,}" + f", batch {trainer.steps_into_epoch:,}" * bool(
                trainer.steps_into_epoch
            )
            self._held = key, Moment.of(trainer, view.probe.raw, targets_of(self.lab, view)), when
        return self._held[1:]

    def _stage_of(self, every: list[Stage]) -> Stage:
        return every[min(self.tab.stage, len(every) - 1)]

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
        self.tab.factors_selected += bool(wires)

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
            self.tab.right_answers += (line.symbol, line.value) not in self.tab.settled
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
        lab.derive(self._key, self._work, self._show, panel)

    def _header(self) -> None:
        lab = self.lab
        with box("line"):
            with box("line modes", role="group", aria_label="Maths views"):
                for mode, (title, help) in MODES.items():
                    chip = button(title, lab.doing(self._go, mode=mode), "chip", help=help)
                    lab.bind(chip, partial(lambda mode: {"aria-pressed": self.tab.mode == mode}, mode))
                    lab.optional(f"maths-{mode}", chip)
            caption = text("", "soft small push", role="status")
            lab.watch(
                lambda: (
                    self.shown.caption
                    and self.shown.caption + ". Training has gone on since" * lab.bench.playing + "."
                ),
                caption.set_text,
                caption,
            )
            help = "Show the weights as they are now. Training goes on."
            lab.optional(
                "maths",
                button("Catch up", lab.doing(lab.bench.arrange), "chip", help=help),
                lambda: lab.bench.playing,
            )

    def _controls(self) -> None:
        lab, tab = self.lab, self.tab
        if tab.mode == "sizes":
            return
        if tab.mode == "stages":
            lab.section(lambda: len(lab.setup.layers), self._stepper, "line fields stepping")
        else:
            with lab.optional("maths-weight", box("contents")):
                weight_menu(
                    lab,
                    "Weight",
                    lambda: chosen_weight(lab, lab.bench.view),
                    partial(setattr, lab, "selected_weight"),
                )
        with lab.optional("maths-item", box("contents")):
            item_controls(lab)
        if tab.mode == "chain":
            help = "Measure the same slope without calculus, by moving the weight a little."
            nudge = button(
                "Check by nudging", lab.doing(lambda: setattr(tab, "nudging", not tab.nudging)), help=help
            )
            lab.bind(lab.optional("nudge", nudge), lambda: {"aria-pressed": tab.nudging})
        help = "Blank the next value, for you to work out and type."
        lab.optional(
            "practice", switch("I'll calculate it", lambda: tab.practising, self._practise, help=help)
        )

    def _stepper(self) -> None:
        lab, net = self.lab, self.lab.bench.view.network
        every = stages(net)
        titles = {stage: f"{at + 1}. {stage.title(net)}" for at, stage in enumerate(every)}
        back = button("Previous stage", lab.doing(self._move, -1), icon="left", bare=True)
        help = "Forward through the layers to the loss, then back, then the update."
        choice(
            "Stage",
            titles,
            lambda: self._stage_of(every),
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
