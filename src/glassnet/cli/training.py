"""What `glassnet train` does: set up or resume an experiment, train it, save it and report."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from glassnet.cli.options import read_data, start_engine
from glassnet.cli.resuming import resumed
from glassnet.cli.terminal import as_json, note, print_table, printable, progress_bar
from glassnet.data.dataset import PART_NAMES
from glassnet.data.load import load
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.session import in_effect
from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.score import baseline
from glassnet.experiment.writing import check_writable
from glassnet.insight.diagnosis import diagnose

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
    request.note(*_doubts(experiment, request.choices))
    note(_description(experiment))
    seconds_before = experiment.seconds
    with _ctrl_c_stops(experiment):
        stopped = _train(experiment, request)
        request.note(*_findings(experiment, stopped))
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


def _doubts(experiment: Experiment, choices: dict[str, Any]) -> Iterator[str]:
    """Options that are allowed, but will hardly do what was meant."""
    setup, data = experiment.setup, experiment.data
    rate, optimizer = setup.settings.learning_rate, OPTIMIZERS[setup.settings.optimizer]
    tuned = data.about.presets[0].settings if data.about.presets else None
    if (
        tuned
        and tuned.optimizer != optimizer.name
        and tuned.learning_rate == rate
        and "learning_rate" not in choices
    ):
        yield (
            f"The learning rate {rate:g} is the preset's, chosen for {tuned.optimizer}. "
            f"If {optimizer.name} does badly with it, try --learning-rate {optimizer.default_rate:g}."
        )
    if (
        data.preparation.kind == "table"
        and not data.preparation.class_names
        and setup.output.activation != "linear"
    ):
        yield "The target is standardised, so it lies on both sides of 0. A linear output can reach all of it."
    if experiment.network.is_perceptron:
        yield "A step neuron learns by the perceptron rule: one item at a time, with the learning rate alone."
    elif choices.get("momentum") and not optimizer.uses_momentum:
        yield f"--momentum does nothing under {optimizer.name}. Add --optimizer sgdm to use it."
    if "activation" in choices and not setup.hidden:
        yield "--activation does nothing without a hidden layer. Use --output-activation."


def _description(experiment: Experiment) -> str:
    network = experiment.network
    settings = in_effect(experiment.setup.settings, network)
    layers = " - ".join(f"{layer.neurons} {layer.activation}" for layer in network.layers)
    return (
        f"{experiment.data.name}: {network.n_inputs} inputs - {layers}; {settings.loss}, "
        f"{settings.optimizer} at rate {settings.learning_rate:g}, batch {settings.batch_size or 'all'}"
    )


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


def _findings(experiment: Experiment, stopped: str) -> Iterator[str]:
    if stopped == "diverged":
        yield f"Training diverged, and the last finite weights are kept. {experiment.trainer.cause}"
        return
    history = experiment.history.copy()
    trained = int(history.series()["epoch"].max(initial=0))
    if trained > experiment.epoch:
        yield f"Kept the weights of epoch {experiment.epoch:,}, the best on validation out of {trained:,}."
    history.truncate(experiment.epoch)
    if finding := diagnose(experiment.data, experiment.setup, experiment.network, history.series()):
        yield finding.what if finding.kind == "over-fitting" else f"{finding.what} {finding.advice}"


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
