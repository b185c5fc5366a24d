"""What `glassnet train` does: set up or resume an experiment, train it, save it and report."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glassnet.cli.remarks import description, doubts, findings
from glassnet.cli.resuming import resumed
from glassnet.cli.terminal import as_json, note, print_table, printable, progress_bar
from glassnet.cli.waiting import read_data, start_engine
from glassnet.data.dataset import PART_NAMES
from glassnet.data.load import load
from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.score import baseline
from glassnet.experiment.writing import check_writable

PUBLIC_REASONS = {"converged": "no-improvement", "requested": "interrupted"}
ENDINGS = {
    "epochs": "Trained to epoch {epoch:,}",
    "min-error": "Reached the minimum error in epoch {epoch:,}",
    "no-improvement": "Validation stopped improving after epoch {epoch:,}",
    "converged": "The perceptron made no mistake in epoch {epoch:,}",
    "diverged": "Diverged after epoch {epoch:,}",
    "requested": "Interrupted after epoch {epoch:,}",
}


@dataclass
class Request:
    """The command line, read. `reading` and `choices` hold only the options that were given."""

    data: str | None
    validation: str | None
    sheet: str | None
    encoding: str | None
    reading: dict[str, Any]  # for `load`
    choices: dict[str, Any]  # for `Experiment`
    epochs: int | None
    resume: Path | None
    out: Path | None
    json: bool
    notes: list[str] = field(default_factory=list)

    def note(self, *texts: str) -> None:
        """Say it now, and keep it for the JSON."""
        for text in texts:
            note(text)
            self.notes.append(printable(text))


def carry_out(request: Request) -> str:
    """Returns why training stopped."""
    if request.out:
        check_writable(request.out, spare=[place for place in (request.data, request.validation) if place])
    experiment = _experiment(request)
    request.note(*doubts(experiment, request.choices))
    note(description(experiment))
    seconds_before = experiment.seconds
    with _ctrl_c_stops(experiment):
        stopped = _train(experiment, request)
        request.note(*findings(experiment, stopped))
        if request.out:
            _save(experiment, request, request.out)
    seconds = experiment.seconds - seconds_before
    (_print_json if request.json else _print_scores)(experiment, stopped, seconds, request)
    return stopped


def _experiment(request: Request) -> Experiment:
    source = None if request.data is None else read_data(request.data, request.sheet, request.encoding)
    validation = None if request.validation is None else read_data(request.validation, None, request.encoding)
    choices: dict[str, Any] = request.choices | {"epochs": request.epochs or None}
    if request.resume:
        start_engine()
        experiment, notes = resumed(request.resume, source, validation, request.reading, choices)
        request.note(*notes)
        return experiment
    if source is None:
        raise InputError("Missing argument 'DATA'. Name a file, or a dataset from `glassnet datasets`.")
    data = load(source, validation=validation, **request.reading)
    start_engine()
    experiment = Experiment(data, **choices)
    request.note(*data.notes)
    return experiment


@contextmanager
def _ctrl_c_stops(experiment: Experiment) -> Iterator[None]:
    """Ctrl-C ends training after the current step, and cannot break into saving."""
    usual = signal.signal(signal.SIGINT, lambda *_: experiment.trainer.request_stop())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)


def _train(experiment: Experiment, request: Request) -> str:
    if experiment.stopped == "min-error":  # one longer run would have ended there too
        request.note("The loss is below the minimum error already. Add --min-error 0 to go on.")
        return experiment.stopped
    first, further = experiment.epoch, experiment.setup.epochs or 1
    with progress_bar("Training") as report:

        def show(experiment: Experiment) -> None:
            trainer, losses = experiment.trainer, experiment.history.series()["train_loss"]
            done = experiment.epoch - first + trainer.steps_into_epoch / trainer.steps_per_epoch
            text = f"Epoch {experiment.epoch:,}" + (f", loss {losses[-1]:.4g}" if len(losses) else "")
            report(None if experiment.setup.patience else done / further, text)

        return experiment.run(request.epochs, show)


def _save(experiment: Experiment, request: Request, out: Path) -> None:
    if experiment.stopped == "diverged" and request.resume and out.resolve() == request.resume.resolve():
        request.note(f"{out} is left as it was, since its weights are better than these.")
    else:
        experiment.save(out)
        note(f"Saved {out}.")


def _print_json(experiment: Experiment, stopped: str, seconds: float, request: Request) -> None:
    result = {
        "stopped": PUBLIC_REASONS.get(stopped, stopped),
        "epochs": experiment.epoch,
        "seconds": seconds,
        "notes": request.notes,
    }
    scores = {name: score.as_dict() for name, score in experiment.scores().items()}
    print(as_json(result | {name: scores.get(name) for name in PART_NAMES}))


def _print_scores(experiment: Experiment, stopped: str, seconds: float, request: Request) -> None:
    print(f"{ENDINGS[stopped].format(epoch=experiment.epoch)} ({seconds:.2f} s).")
    data = experiment.data
    rows = [
        (name, f"{score.items:,}", f"{score.loss:.4g}", score, baseline(data, data.parts[name]))
        for name, score in experiment.scores().items()
    ]
    print_table([("Part", "Items", "Loss", "Score", "Always guessing"), *rows], "<>>>>")
