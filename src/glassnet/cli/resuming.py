"""`--resume`: what may differ from the saved experiment, and what may not."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from glassnet.data.dataset import Dataset, Source
from glassnet.data.preparation import Preparation
from glassnet.errors import InputError
from glassnet.experiment.defaults import configure, default_setup
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.setup import Setup

FIX = "Leave it out, or train anew without --resume."


def resumed(
    path: Path,
    source: Source | None,
    validation: Source | None,
    reading: dict[str, Any],
    choices: dict[str, Any],
) -> tuple[Experiment, list[str]]:
    """The experiment in a file, ready to go on, and notes on all that now differs from the file."""
    experiment = Experiment.open(path)
    old = experiment.setup
    setup = _setup(path.name, experiment, choices)
    data = _data(path.name, experiment.given_data, source, validation, reading)
    before, after = asdict(old.settings), asdict(setup.settings)
    notes = [
        f"The {name.replace('_', ' ')} is now {value}; in {path.name} it was {before[name]}."
        for name, value in after.items()
        if value != before[name]
    ]
    if data is not experiment.given_data:
        notes += [
            f"The data differs from that in {path.name}. Going on with the saved weights on "
            f"{len(data.train):,} training items of {data.name}; the optimizer starts afresh.",
            *data.notes,
        ]
    finished = experiment.stopped == "min-error" and not notes
    experiment.change(setup, data)
    experiment.stopped = "min-error" if finished else None
    return experiment, notes


def _setup(name: str, experiment: Experiment, choices: dict[str, Any]) -> Setup:
    """Training settings may change. The layers and the seed are part of what was learnt."""
    old = experiment.setup
    if "preset" in choices:
        raise InputError(f"--preset starts a new network, but {name} has one already. {FIX}")
    if choices.get("seed", old.settings.seed) != old.settings.seed:
        raise InputError(f"--seed is {choices['seed']}, but {name} has the seed {old.settings.seed}. {FIX}")
    for option in ("hidden", "activation", "output_activation", "loss"):
        if option in choices and configure(old, **{option: choices[option]}).layers != old.layers:
            layers = ", ".join(f"{layer.neurons} {layer.activation}" for layer in old.layers)
            raise InputError(
                f"--{option.replace('_', '-')} asks for other layers than {name} has ({layers}). {FIX}"
            )
    usual = default_setup(experiment.given_data)
    return configure(old.but(epochs=usual.epochs, patience=usual.patience), **choices)


def _data(
    name: str, old: Dataset, source: Source | None, validation: Source | None, reading: dict[str, Any]
) -> Dataset:
    """The saved data itself, unless other items are asked for. Those must mean the same to the network."""
    source = old.source if source is None else source
    validation = old.validation_source if validation is None else validation
    saved = {"target": old.preparation.target_column, "task": old.preparation.task}
    changes = {
        option: value
        for option, value in reading.items()
        if option != "seed" and option in source.adjustable and value != saved.get(option)
    }
    data = source.dataset(old.options.but(**changes), validation)
    same_rows = data.options.items == old.options.items and data.preparation == old.preparation
    if data.hash == old.hash or (same_rows and _hashes(data) == _hashes(old)):
        return old
    for aspect, value in _meaning(data.preparation).items():
        if value != _meaning(old.preparation)[aspect]:
            asked = "".join(f" with this --{option.replace('columns', 'column')}" for option in changes)
            raise InputError(
                f"{data.name}{asked} has {aspect} than the data in {name}, so the saved weights do not fit. "
                "Give the same data, or train anew without --resume."
            )
    return data


def _hashes(data: Dataset) -> list[str]:
    return [source.hash for source in (data.source, data.validation_source) if source is not None]


def _meaning(preparation: Preparation) -> dict[str, object]:
    """What a network's inputs and outputs stand for, under the words that say how it differs."""
    return {
        "another target": (preparation.task, preparation.target_column, len(preparation.targets)),
        "other inputs": preparation.input_names,
        "other classes": preparation.class_names,
        "another scaling": [(f.shift, f.scale) for f in (*preparation.fields, *preparation.targets)],
    }
