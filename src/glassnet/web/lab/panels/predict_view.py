"""A model's answers on screen: a confusion matrix or a plot, a row for each item, and the worst mistakes.

This needs a page and `Answers`, but no Lab.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from nicegui.element import Element

from glassnet.data.preparation import Array
from glassnet.data.wording import counted
from glassnet.experiment.score import amount
from glassnet.insight.answers import Answers
from glassnet.service.live.view import Probe
from glassnet.web.components.chart import Chart
from glassnet.web.components.control import choice, switch
from glassnet.web.components.sheet import Confusion, Gallery, Pager, Sheet, picture_of
from glassnet.web.feeds.prediction import describe
from glassnet.web.lab.data_info import MOST_COLUMNS, raw_text
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, text

PAGE_ROWS, GALLERY_SIZE, MOST_CLASSES, MOST_DOTS = 8, 24, 40, 1000


class AnswersView:
    """Set `answers`, and the next refresh shows them. `show` is given the item that the visitor selects."""

    def __init__(self, page: Page, show: Callable[[Probe], object]) -> None:
        self.page, self._show = page, show
        self.answers: Answers | None = None
        self.selected: int | None = None
        self.cell: tuple[int, int] | None = None  # of the confusion matrix: actual, predicted
        self.mistakes_first = False
        self.plotted = 0  # which output, for regression
        self.pager = Pager(lambda: len(self.listed()), PAGE_ROWS)

    def start_over(self) -> None:
        """For other items than before."""
        self.selected, self.cell, self.plotted = None, None, 0
        self.pager.turn_to(0)

    def listed(self) -> Array:
        """The items that pass the filter, in their order."""
        answers = self.answers
        if answers is None:
            return np.arange(0)
        if self.cell:
            return answers.confused(*self.cell)
        return (
            answers.mistakes
            if self.mistakes_first and answers.questions.labelled
            else np.arange(len(answers))
        )

    def build(self) -> None:
        def shape() -> object:
            return self.answers and (self.answers.preparation, self.answers.questions.labelled)

        self.page.section(shape, self._parts, "answers")

    def _parts(self) -> None:
        if self.answers is None:
            return
        preparation, labelled = self.answers.preparation, self.answers.questions.labelled
        if labelled:
            (self._confusion if preparation.class_names else self._plot)(self.answers)
        with box("stack answer-rows"):
            if labelled and preparation.class_names and preparation.matrix:
                self._gallery()
            with box("line"):
                if labelled:
                    self._filters(self.answers)
                self.pager.controls(self.page)
            sheet = Sheet("Predictions", selectable=True)
            self._follow(sheet, _sheet_props, lambda: tuple(self.listed()[self.pager.shown]))
            self.page.on(sheet, "choose", self._select)

    def _gallery(self) -> None:
        with box("stack mistakes") as area:
            text("Most confident mistakes", "eyebrow", "h3")
            gallery = Gallery()
        self._follow(area, lambda answers, _: {"hidden": not len(answers.mistakes)}, marks=False)
        self._follow(gallery, _gallery_props)
        self.page.on(gallery, "choose", self._select)

    def _follow(
        self,
        element: Element,
        props: Callable[[Answers, Any], dict[str, Any]],
        detail: Callable[[], object] = lambda: None,
        marks: bool = True,
    ) -> None:
        """Work out an element's props only when the answers or the `detail` have changed."""

        def update(_key: object) -> None:
            if self.answers is not None:
                element.props.update(props(self.answers, detail()))

        self.page.watch(lambda: (self.answers, detail()), update, element)
        if marks:
            self.page.bind(element, lambda: {"selected": self.selected})

    def _select(self, item: int) -> None:
        if self.answers is not None and item in range(len(self.answers)):
            questions, self.selected = self.answers.questions, item
            targets = questions.part.targets[item] if questions.labelled else None
            self._show(Probe(questions.part.raw[item], f"item {questions.name_of(item)}", targets))

    def _filter(self, cell: tuple[int, int] | None, mistakes_first: bool = False) -> None:
        self.cell, self.mistakes_first = cell, mistakes_first
        self.pager.turn_to(0)

    def _filters(self, answers: Answers) -> None:
        names = answers.preparation.class_names

        def build() -> None:
            if self.cell:
                label = f"{names[self.cell[0]]} predicted as {names[self.cell[1]]}"
                clear = self.page.doing(self._filter, None)
                button(label, clear, "chip", icon="close", aria_pressed=True, help="Show all items again.")
            else:
                switch(
                    "Mistakes only" if names else "Largest errors first",
                    lambda: self.mistakes_first,
                    partial(self._filter, None),
                    help="The worst come first.",
                )

        self.page.section(lambda: self.cell, build)
        count = text("", "soft small grow", role="status")
        self.page.watch(lambda: counted(len(self.listed()), "item"), count.set_text, count)

    def _confusion(self, answers: Answers) -> None:
        with box("stack"):
            matrix = Confusion()
            many = len(answers.preparation.class_names) > MOST_CLASSES
            shown = f"These are the {MOST_CLASSES} most confused classes. " if many else ""
            text(f"{shown}Choose a count to list its items.", "soft small")
        self._follow(matrix, _confusion_props, marks=False)
        self.page.bind(matrix, lambda: {"chosen": self.cell})
        self.page.on(matrix, "choose", lambda *cell: self._filter(None if cell == self.cell else cell))

    def _plot(self, answers: Answers) -> None:
        targets = answers.preparation.targets
        with box("stack answer-plot"):
            if len(targets) > 1:
                names = {position: target.name for position, target in enumerate(targets)}
                put = partial(setattr, self, "plotted")
                choice("Output", names, lambda: self.plotted, put, help="Which of the outputs to plot.")
            chart = Chart("Predicted against actual values. Perfect predictions lie on the diagonal.")
            if len(answers) > MOST_DOTS:
                text(f"The plot shows {MOST_DOTS:,} of the items.", "soft small")
        self._follow(chart, _plot_props, lambda: (self.plotted, self.selected), marks=False)


def _confusion_props(answers: Answers, _: object) -> dict[str, Any]:
    classes, names = answers.most_confused(MOST_CLASSES), answers.preparation.class_names
    return {
        "classes": [[position, names[position]] for position in classes.tolist()],
        "counts": answers.confusion[np.ix_(classes, classes)].tolist(),
    }


def _sheet_props(answers: Answers, items: tuple[int, ...]) -> dict[str, Any]:
    preparation, questions = answers.preparation, answers.questions
    part, fields = questions.part, () if preparation.matrix else preparation.fields[:MOST_COLUMNS]
    rows, header = [], list[str]()
    for item in map(int, items):
        cells = {"Predicted": describe(preparation, answers.outputs[item, None])}
        wrong = bool(preparation.class_names and questions.labelled) and (
            answers.predicted[item] != answers.actual[item]
        )
        if questions.labelled:
            cells["Predicted"] += " ✗" if wrong else ""
            cells["Actual"] = describe(preparation, part.targets[item, None])
        if preparation.class_names:
            cells["Confidence"] = _confidence(answers, item)
        elif questions.labelled:
            cells["Error"] = ", ".join(map(amount, answers.predicted[item] - answers.actual[item]))
        header = [*cells, *(field.name for field in fields)]
        rows.append(
            {
                "id": item,
                "name": questions.name_of(item),
                "cells": [*cells.values(), *map(raw_text, fields, part.raw[item])],
                "picture": picture_of(part.raw[item], preparation.matrix),
                "wrong": bool(wrong),
            }
        )
    return {"columns": [{"name": name} for name in header], "rows": rows}


def _confidence(answers: Answers, item: int) -> str:
    value = answers.confidence[item]
    return f"{value:.1%}" if 0 <= value <= 1 else amount(value)


def _gallery_props(answers: Answers, _: object) -> dict[str, Any]:
    preparation = answers.preparation
    items = [
        {
            "id": item,
            "picture": picture_of(answers.questions.part.raw[item], preparation.matrix),
            "actual": preparation.class_names[answers.actual[item]],
            "predicted": describe(preparation, answers.outputs[item, None]),
            "confidence": _confidence(answers, item),
        }
        for item in answers.mistakes[:GALLERY_SIZE].tolist()
    ]
    return {"items": items}


def _plot_props(answers: Answers, detail: tuple[int, int | None]) -> dict[str, Any]:
    output, selected = detail
    points = np.nan_to_num(np.column_stack([answers.actual[:, output], answers.predicted[:, output]]))
    some = points[np.linspace(0, len(points) - 1, min(len(points), MOST_DOTS)).astype(int)]
    dots = [{"x": x, "y": y, "colour": "positive", "radius": 2.5} for x, y in some.tolist()]
    if selected is not None:
        dots.append({"x": points[selected, 0].item(), "y": points[selected, 1].item(), "colour": "negative"})
    ends, name = [points.min().item(), points.max().item()], answers.preparation.targets[output].name
    line = {"label": "Perfect prediction", "y": ends, "colour": "edge", "dashed": True}
    labels = {"x_label": f"Actual {name}", "y_label": f"Predicted {name}"}
    return {"plot": {"x": ends, "series": [line], "dots": dots, **labels}}
