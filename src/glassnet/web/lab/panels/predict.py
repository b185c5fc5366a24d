"""The Predict tab: the model's answers for a part, a validation set or a second file."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.wording import counted
from glassnet.errors import InputError
from glassnet.experiment.model import Model
from glassnet.experiment.score import amount, baseline
from glassnet.insight.answer_files import answers_csv
from glassnet.insight.answers import Answers
from glassnet.service.live.view import Probe
from glassnet.web.components.control import choice
from glassnet.web.components.upload import Upload
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.predict_offers import FILE, Offer, offer_of_files, offers_for
from glassnet.web.lab.panels.predict_view import AnswersView
from glassnet.web.transfers import Files, send_file
from glassnet.web.widgets import box, button, text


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
        self.offered: dict[str, Offer] = {}
        self.offered_for: object = None
        self.key = ""  # which of them is on show
        self.file: Offer | None = None
        self.result: Result | None = None
        self.problem = ""
        self.updates = 0  # how often the visitor has asked for one during training

    def build(self) -> None:
        lab, bench = self.lab, self.lab.bench
        with box("stack predict") as panel:
            with box("line"):
                lab.section(self._titles, self._chooser)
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

    def _titles(self) -> dict[str, str]:
        return {key: offer.title for key, offer in self.offered.items()}

    def _chooser(self) -> None:
        choice(
            "Predict on",
            self._titles(),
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
        view = self.lab.bench.view
        file = offer_of_files(files, view.data.source)
        file.questions(view.model)  # a file that does not fit is refused here, beside the button
        self.file, self.lab.predicting = file, FILE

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
            old, self.offered, self.offered_for = None, offers_for(self.lab, data, model, file), (data, file)
        self.key = key = self.lab.predicting if self.lab.predicting in self.offered else _usual_part(data)
        if old and old.key == key:
            if old.epoch == epoch and _same_network(old.model, model):
                return old
            questions = old.answers.questions
        else:
            questions = self.offered[key].questions(model)
        answers = Answers.of(model, questions)
        return Result(key, model, epoch, answers, _verdict(answers, data))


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
