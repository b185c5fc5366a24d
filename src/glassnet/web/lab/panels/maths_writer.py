"""Writing the sheet that the Maths tab shows. This runs off the event loop."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from glassnet.errors import InputError
from glassnet.insight.maths.backward import gradient_sizes
from glassnet.insight.maths.chain import chain_rule
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.nudging import nudging
from glassnet.insight.maths.sheet import Focus, Line, Sheet
from glassnet.insight.maths.stages import stages
from glassnet.web.components.inside import typeset
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.maths_item import known_probe, targets_of
from glassnet.web.lab.panels.weight_menu import chosen_weight

NO_PEEKING = Sheet("The check would give the answer away. It appears once you have the gradient.", (), ())


@dataclass(frozen=True)
class Shown:
    """What is on screen. `asked` is the line whose value is blanked."""

    sheet: Sheet | None = None
    asked: Line | None = None
    props: dict[str, Any] | None = None
    nudge: dict[str, Any] | None = None
    caption: str = ""


class Writer:
    def __init__(self, lab: Lab) -> None:
        self.lab, self.tab = lab, lab.maths
        self._held: tuple[object, Moment, str] | None = None
        self._seen, self._seen_playing = lab.bench.view, lab.bench.playing
        self._changes = 0

    def _count_changes(self) -> None:
        """Every new view is a change but the one that Play makes: the sheet stays as the student was reading it."""
        view, playing = self.lab.bench.view, self.lab.bench.playing
        if view is not self._seen:
            just_played = playing and not self._seen_playing and view.trainer is self._seen.trainer
            self._changes += not just_played
            self._seen, self._seen_playing = view, playing

    def key(self) -> object:
        """All that the sheet depends on."""
        tab, lab = self.tab, self.lab
        self._count_changes()
        place = (tab.mode, tab.stage, tab.page, tab.unfolded, lab.selected_weight)
        return self._changes, place, tab.answer, tab.nudging, tab.practising, len(tab.settled)

    def work(self) -> Shown:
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
        stage = tab.stage_in(stages(moment.net))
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
        """It holds while training plays, until an edit or a pause."""
        view = self.lab.bench.view
        key, trainer = (self._changes, view.trainer, self.tab.answer), view.trainer
        if self._held is None or self._held[0] != key:
            when = f"at epoch {trainer.epoch:,}"
            if trainer.steps_into_epoch:
                when += f", batch {trainer.steps_into_epoch:,}"
            self._held = key, Moment.of(trainer, view.probe.raw, targets_of(self.lab, view)), when
        return self._held[1:]
