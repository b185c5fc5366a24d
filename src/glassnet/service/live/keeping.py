"""Naming a workbench's experiment, and saving it in the Library."""

from dataclasses import replace

from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.service.experiments import Experiments
from glassnet.service.live.snapshots import snapshot_of
from glassnet.service.live.workbench import Workbench
from glassnet.service.names import clean_name, usable_name

LONGEST_NOTES = 50_000


def set_name(bench: Workbench, name: str) -> None:
    """Naming is no edit, so undoing an earlier edit keeps the new name."""
    name = clean_name(name)
    with bench.changing() as experiment:
        old, experiment.name = experiment.name, name
        for moments in (bench.undo.past, bench.undo.future):
            moments[:] = [replace(moment, name=name) if moment.name == old else moment for moment in moments]


def set_notes(bench: Workbench, notes: str) -> None:
    if len(notes) > LONGEST_NOTES:
        raise InputError(
            f"The notes have {len(notes):,} characters. Shorten them to {LONGEST_NOTES:,} or fewer."
        )
    with bench.changing() as experiment:
        experiment.notes = notes.encode(errors="replace").decode()  # half an emoji cannot be stored


def save_as(bench: Workbench, experiments: Experiments, name: str, over: tuple[str, int] | None) -> str:
    """Save `over` that id and version, or else as a new experiment under a free name. Returns the name."""
    name = clean_name(name)
    if over is None:
        name = experiments.free_name(bench.token, name)
    with bench.holding() as experiment:
        snapshot = replace(snapshot_of(experiment), name=name)
    id, version = over or (None, None)
    bench.arrange(saved_as=experiments.save(bench.token, id, snapshot, version))
    set_name(bench, name)
    return name


def add_experiment(experiments: Experiments, token: str, experiment: Experiment) -> str:
    """Store one that came as a file, under a free name. Returns the name."""
    name = experiments.free_name(token, usable_name(experiment.name))
    experiments.save(token, None, replace(snapshot_of(experiment), name=name))
    return name
