"""The Predict tab: the model's answers for a part, a validation set or a second file."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Preparation
from glassnet.data.tables import Table
from glassnet.data.tables.plan import find_name
from glassnet.errors import InputError
from glassnet.experiment.model import PICTURE_SUFFIXES, Model
from glassnet.experiment.score import amount, baseline
from glassnet.insight.answer_files import answers_csv, questions_in, questions_in_pictures
from glassnet.insight.answers import Answers, Questions
from glassnet.service.live.view import Probe
from glassnet.service.reading import read_uploads
from glassnet.web.components.control import choice
from glassnet.web.components.upload import Upload
from glassnet.web.feeds.progress import PARTS
from glassnet.web.lab.arrival import source_named
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.predict_view import AnswersView
from glassnet.web.transfers import Files, send_file
from glassnet.web.widgets import box, button, counted, text

FILE = "the file"  # a key that no part, bundled name or stored id can be


@dataclass(frozen=True, eq=False)
class Result:
    """The answers for the items called `key`, from a copy of the model at one epoch."""

    key: str
    model: Model
    epoch: int
    answers: Answers
    verdict: str


def predict_panel(lab: Lab) -> None:
    Predicting(lab).build()


class Predicting:
    """Predicts anew, off the event loop, whenever the weights have come to rest."""

    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self.view = AnswersView(lab, self._try_item)
        self.offered: dict[str, str] = {}  # key -> title
        self.offered_for: object = None
        self.key = ""  # which of them is on show
        self.file: tuple[str, Callable[[Model], Questions]] | None = None
        self.result: Result | None = None
        self.problem = ""
        self.updates = 0  # how often the visitor has asked for one during training

    def build(self) -> None:
        lab, bench = self.lab, self.lab.bench
        with box("stack predict") as panel:
            with box("line"):
                lab.section(lambda: self.offered, self._chooser)
                verdict = text("", "grow verdict-line", role="status", aria_label="Score")
                help = "A table with the same columns in any order, a JSON file, or pictures."
                upload = Upload("Predict a file", self._read_files, help=help, multiple=True)
                lab.optional("predict-file", upload)
                help = "Every item with its prediction, as CSV for a spreadsheet."
                lab.optional("predict-download", button("CSV", self._download, icon="download", help=help))
            lab.section(self._remarks, self._show_remarks)
            self.view.build()
        lab.watch(
            lambda: self.result.verdict if self.result else "" if self.problem else "Predicting…",
            verdict.set_text,
            verdict,
        )
        lab.derive(
            lambda: (lab.predicting, self.file, lab.data, bench.playing or bench.version, self.updates),
            self._result_or_problem,
            self._show,
            panel,
        )

    def _try_item(self, probe: Probe) -> None:
        self.lab.bench.try_input(probe)
        self.lab.client.run_javascript('glassnet.reveal(".part.result")')

    def _chooser(self) -> None:
        choice(
            "Predict on",
            self.offered,
            lambda: self.key,
            partial(setattr, self.lab, "predicting"),
            help="Items that it never trained on show how well it has really learnt.",
        ).classes("inline")

    def _remarks(self) -> tuple[str, int | None, tuple[str, ...]]:
        if self.result is None:
            return self.problem, None, ()
        behind = self.result.epoch if self.lab.bench.playing else None
        return self.problem, behind, self.result.answers.questions.notes

    def _show_remarks(self) -> None:
        problem, behind, notes = self._remarks()
        if problem:
            text(problem, "note bad", role="alert")
        if behind is not None:
            with box("line note warn behind"):
                text(f"These answers are from epoch {behind:,}. They catch up when training pauses.", "grow")
                update = self.lab.doing(self._update)
                button("Update now", update, "chip", help="Predict with the weights as they are.")
        for note in notes:
            text(note, "note small")

    async def _download(self) -> None:
        if self.result is not None:
            content = await asyncio.to_thread(answers_csv, self.result.answers)
            send_file(self.lab, "predictions.csv", content.encode("utf-8-sig"))

    def _read_files(self, files: Files) -> None:
        ask: Callable[[Model], Questions]
        trained_on = self.lab.data.source
        encoding = trained_on.origin.encoding if isinstance(trained_on, Table) else None
        if all(name.lower().endswith(PICTURE_SUFFIXES) for name in files):
            ask = partial(questions_in_pictures, files=files)
        elif len(sources := read_uploads(files, encoding)) == 1:
            ask = partial(questions_in, source=sources[0])
        else:
            raise InputError(f"These are {len(sources)} datasets. Choose one, or several pictures.")
        ask(self.lab.bench.view.model)  # a file that does not fit is refused here, beside the button
        self.file = (next(iter(files)) if len(files) == 1 else counted(len(files), "file"), ask)
        self.lab.predicting = FILE

    # Keeping up with the weights

    def _update(self) -> None:
        self.updates += 1

    def _show(self, result: Result | str) -> None:
        if isinstance(result, str):
            self.problem, self.result, self.view.answers = result, None, None
            return
        if self.result is None or result.answers.questions is not self.result.answers.questions:
            self.view.start_over()
        self.problem, self.result, self.view.answers = "", result, result.answers

    def _result_or_problem(self) -> Result | str:
        try:
            return self._predict()
        except InputError as refusal:
            return str(refusal)

    def _predict(self) -> Result:
        with self.lab.bench.holding() as experiment:
            data, epoch = experiment.data, experiment.epoch
            model = replace(experiment.model, network=experiment.network.copy())
        old, file = self.result, self.file
        if self.offered_for != (data, file):
            old, self.offered, self.offered_for = None, self._offers(data, model), (data, file)
        self.key = key = self.lab.predicting if self.lab.predicting in self.offered else _usual_part(data)
        if old and old.key == key:
            if old.epoch == epoch and _same_network(old.model, model):
                return old
            questions = old.answers.questions
        else:
            questions = self._questions(key, data, model)
        answers = Answers.of(model, questions)
        return Result(key, model, epoch, answers, _verdict(answers, data))

    def _questions(self, key: str, data: Dataset, model: Model) -> Questions:
        if key in data.parts:
            return Questions.of_part(data, key)
        if key == FILE and self.file:
            return self.file[1](model)
        return questions_in(model, source_named(self.lab, key))

    def _offers(self, data: Dataset, model: Model) -> dict[str, str]:
        """The parts, then the file and the other datasets that have the same shape."""
        preparation = data.preparation
        offered = {name: f"{PARTS[name][0]} part" for name in data.parts}
        if self.file:
            with suppress(InputError):
                self.file[1](model)
                offered[FILE] = self.file[0]
        for name, entry in BUNDLED.items():
            if entry.validation_only and preparation.kind == "grid":
                with suppress(InputError):
                    bundled(name).items_for(preparation)
                    offered[name] = entry.title
        for stored in self.lab.services.datasets.list(self.lab.token):
            if _fits(stored.summary, preparation) and stored.hash != data.source.hash:
                offered[stored.id] = stored.name
        return offered


def _fits(summary: dict[str, Any], preparation: Preparation) -> bool:
    """Whether a stored dataset has the same shape, as far as its listing tells."""
    if "columns" in summary:
        return all(find_name(field.name, summary["columns"]) for field in preparation.fields[:20])
    return summary.get("inputs") == len(preparation.fields) and summary["task"] == preparation.task


def _usual_part(data: Dataset) -> str:
    """Items that were held out, if there are any."""
    return next(key for key in ("validation", "test", "train") if key in data.parts)


def _same_network(one: Model, other: Model) -> bool:
    a, b = one.network, other.network
    return a.layers == b.layers and np.array_equal(a.get_parameters(), b.get_parameters())


def _verdict(answers: Answers, data: Dataset) -> str:
    """The score, beside that of always giving the same answer."""
    items = counted(len(answers), "item")
    if not answers.questions.labelled:
        return f"{items} predicted."
    score, guess = answers.score, baseline(data, answers.questions.part)
    if score.accuracy is None:
        targets = data.preparation.targets
        error = amount(np.abs(answers.predicted - answers.actual).mean(), targets[0].unit)
        average = f", off by {error} on average" if len(targets) == 1 else ""
        return f"{score} on {items}{average}. Always guessing the mean gives MSE {amount(guess.mse or 0)}."
    right = len(answers) - len(answers.mistakes)
    return f"{score}: {right:,} of {items}. Always guessing the commonest class gets {guess.accuracy:.1%}."
