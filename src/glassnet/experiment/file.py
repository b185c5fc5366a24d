"""The experiment file: named arrays in the safetensors format, one of them a JSON manifest. Nothing in it runs.

manifest              JSON: format version, name, notes, preparation, and each run's setup and scores
checksum              SHA-256 of all the other arrays
parameters            the model's weights and biases
runs/N/state/...      a run's trainer, optimizer included; the last run is the current one
runs/N/history/...    its curves
sources/HASH          the data, packed; bundled data is only named
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import safetensors.numpy
from pydantic import ConfigDict, Field, model_validator
from safetensors import SafetensorError

from glassnet.data import limits
from glassnet.data.dataset import Source
from glassnet.data.features import features_of
from glassnet.data.options import DataOptions
from glassnet.data.packing import pack, unpack
from glassnet.data.preparation import Array, Preparation
from glassnet.engine.network import Network
from glassnet.engine.settings import count_parameters
from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.history import History
from glassnet.experiment.model import Model
from glassnet.experiment.runs import MAX_RUNS, Recipe, Run
from glassnet.experiment.score import Score
from glassnet.experiment.setup import Setup
from glassnet.records import Record

FORMAT_VERSION = 1
SUFFIX = ".glassnet"
MANIFEST_BYTES = limits.Limit(20_000_000, "bytes of names and settings", "Use data with fewer columns")


class StoredRun(Record):
    model_config = ConfigDict(allow_inf_nan=True, ser_json_inf_nan="constants")

    number: int
    source: str  # a hash, as is the next
    validation: str | None
    options: DataOptions
    setup: Setup
    epoch: int
    seconds: float
    scores: dict[str, Score]
    comparable_after: int = 0


class Manifest(Record):
    model_config = ConfigDict(ser_json_inf_nan="constants")

    glassnet: int  # the format's version
    name: str
    notes: str
    preparation: Preparation
    stopped: str | None
    runs: Annotated[list[StoredRun], Field(min_length=1, max_length=MAX_RUNS + 1)]

    @model_validator(mode="after")
    def _parts_fit(self) -> Self:
        """A checksum shows that nothing was lost, but anybody can write one. So nothing is taken on trust."""
        preparation, layers = self.preparation, self.runs[-1].setup.layers
        fields = preparation.fields
        fits = (
            preparation.hangs_together
            and len(preparation.targets) == layers[-1].neurons
            and set(preparation.features) <= set(features_of(len(fields)))
            and all(field.scale for field in (*fields, *preparation.targets))
            and all(0 <= field.fill < len(field.categories) for field in fields if field.categories)
        )
        if not fits:
            raise ValueError("The preparation does not fit the network.")
        return self


def runs_to_pass_on(experiment: Experiment) -> list[Run]:
    """The kept runs that bring no data of their own along."""
    return [run for run in experiment.runs if run.recipe.reveals_no_more_than(Recipe.of(experiment.data))]


def to_bytes(experiment: Experiment, with_data: bool = True) -> bytes:
    """Without its data, the file needs `experiment.sources` to open. With it, runs on other data are left out."""
    kept = runs_to_pass_on(experiment) if with_data else experiment.runs
    runs = [*kept, experiment.current_run(scored=False)]
    manifest = Manifest(
        glassnet=FORMAT_VERSION,
        name=experiment.name,
        notes=experiment.notes,
        preparation=experiment.data.preparation,
        stopped=experiment.stopped,
        runs=[_stored(run) for run in runs],
    )
    arrays = {
        "manifest": _array(manifest.model_dump_json().encode()),
        "parameters": experiment.network.get_parameters(),
    }
    for position, run in enumerate(runs):
        arrays |= {f"runs/{position}/state/{name}": array for name, array in (run.state or {}).items()}
        arrays |= {f"runs/{position}/history/{name}": array for name, array in run.history.state().items()}
    if with_data:
        sources = {source.hash: source for run in runs for source in run.recipe.sources}
        arrays |= {f"sources/{hash}": _array(pack(source)) for hash, source in sources.items()}
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    return safetensors.numpy.save(arrays | {"checksum": _checksum(arrays)})


class ExperimentFile:
    """A file whose checksum and manifest have been checked."""

    def __init__(self, name: str, content: bytes) -> None:
        self._name = name
        with self._refusing_damage():
            self._arrays = safetensors.numpy.load(content)
            MANIFEST_BYTES.check(name, self._arrays["manifest"].nbytes)
            manifest = json.loads(self._arrays["manifest"].tobytes())
            if (version := manifest["glassnet"]) > FORMAT_VERSION:
                raise InputError(
                    f"{name} has format {version}, from a newer Glassnet. Update Glassnet to open it."
                )
            if not np.array_equal(self._arrays.pop("checksum"), _checksum(self._arrays)):
                raise ValueError("checksum")
            self.manifest = Manifest.model_validate(manifest)
            inputs, parameters = self.manifest.preparation.input_names, self._arrays["parameters"]
            needed = count_parameters(len(inputs), self.manifest.runs[-1].setup.layers)
            if parameters.shape != (needed,) or not np.isfinite(parameters).all():
                raise ValueError("parameters")

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "ExperimentFile":
        return cls(Path(path).name, limits.read_file(Path(path).expanduser()))

    def model(self) -> Model:
        preparation, run = self.manifest.preparation, self.manifest.runs[-1]
        with self._refusing_damage():
            network = Network(len(preparation.input_names), run.setup.layers)
            network.set_parameters(self._arrays["parameters"])
        return Model(preparation, network, run.setup.settings.loss, run.source, run.options)

    def experiment(self, sources: Sequence[Source] = ()) -> Experiment:
        """`sources` stand in for data that the file does not hold."""
        with self._refusing_damage():
            known = {source.hash: source for source in sources}
            known |= self._sources()
            *runs, current = [self._run(position, known) for position in range(len(self.manifest.runs))]
            data = current.recipe.dataset()
            experiment = Experiment(data, current.setup)
            experiment.take_up(current, data)
        experiment.name, experiment.notes, experiment.runs = self.manifest.name, self.manifest.notes, runs
        experiment.stopped = self.manifest.stopped
        return experiment

    def _sources(self) -> dict[str, Source]:
        """Only the current run's data and validation data come whole. Unpacking any more could fill the memory."""
        sources = {}
        for hash, array in self._under("sources/").items():
            sources[hash] = unpack(array.tobytes())
            if sources[hash].hash != hash or sum(not source.bundled for source in sources.values()) > 2:
                raise ValueError("sources")
        return sources

    def _run(self, position: int, sources: dict[str, Source]) -> Run:
        run = self.manifest.runs[position]
        recipe = Recipe(sources[run.source], run.options, sources[run.validation] if run.validation else None)
        history = History.from_state(self._under(f"runs/{position}/history/"))
        state = self._under(f"runs/{position}/state/") or None
        return Run(
            run.number,
            recipe,
            run.setup,
            run.epoch,
            run.seconds,
            run.scores,
            history,
            state,
            run.comparable_after,
        )

    def _under(self, prefix: str) -> dict[str, Array]:
        return {name.removeprefix(prefix): a for name, a in self._arrays.items() if name.startswith(prefix)}

    @contextmanager
    def _refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (SafetensorError, LookupError, TypeError, ValueError, RecursionError):
            raise InputError(
                f"{self._name} is damaged, or is not a Glassnet experiment file. Save it again."
            ) from None


def _stored(run: Run) -> StoredRun:
    recipe = run.recipe
    return StoredRun(
        number=run.number,
        source=recipe.source.hash,
        validation=None if recipe.validation is None else recipe.validation.hash,
        options=recipe.options,
        setup=run.setup,
        epoch=run.epoch,
        seconds=run.seconds,
        scores=run.scores,
        comparable_after=run.comparable_after,
    )


def _array(content: bytes) -> Array:
    return np.frombuffer(content, np.uint8)


def _checksum(arrays: dict[str, Array]) -> Array:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(array.data)
    return _array(digest.digest())
