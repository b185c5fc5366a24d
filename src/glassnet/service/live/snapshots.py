"""Experiments as the database keeps them, and back."""

import copy
import hashlib

from glassnet.engine.settings import Layer
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.file import ExperimentFile, runs_to_pass_on, to_bytes
from glassnet.service.works import Snapshot


def shape_of(n_inputs: int, layers: tuple[Layer, ...]) -> str:
    """Such as 2-4-1."""
    return "-".join(map(str, [n_inputs, *(layer.neurons for layer in layers)]))


def snapshot_of(experiment: Experiment) -> Snapshot:
    """The caller holds the workbench, if there is one."""
    summary = {
        "data": experiment.data.name,
        "network": shape_of(experiment.data.n_inputs, experiment.setup.layers),
        "epoch": experiment.epoch,
        "notes": experiment.notes[:300],
        "mark": _mark(experiment),
    }
    return Snapshot(experiment.name, to_bytes(experiment, with_data=False), experiment.sources, summary)


def snapshot_to_share(experiment: Experiment) -> Snapshot:
    """With no data beyond the current run's and the bundled sets."""
    shared = copy.copy(experiment)
    shared.runs = runs_to_pass_on(experiment)
    return snapshot_of(shared)


def experiment_of(snapshot: Snapshot) -> Experiment:
    experiment = ExperimentFile(snapshot.name, snapshot.file).experiment(snapshot.sources)
    experiment.name = snapshot.name
    return experiment


def _mark(experiment: Experiment) -> int:
    """The same for two snapshots of the same work, whatever their names. As a number, no search finds it."""
    data, digest = experiment.data, hashlib.sha256(experiment.network.get_parameters().tobytes())
    facts = (
        [source.hash for source in experiment.sources],
        [run.number for run in experiment.runs],
        data.options.model_dump_json(),
        experiment.setup.model_dump_json(),
        experiment.epoch,
        experiment.notes,
    )
    digest.update(repr(facts).encode())
    return int.from_bytes(digest.digest()[:6])
