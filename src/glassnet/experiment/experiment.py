"""The experiment: data, network, settings, seed, weights, history, earlier runs and notes."""

import time
from collections.abc import Callable
from html import escape
from os import PathLike
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset, Source
from glassnet.engine.network import Network
from glassnet.engine.settings import require_whole
from glassnet.errors import InputError
from glassnet.experiment.defaults import configure, default_setup, find_preset
from glassnet.experiment.history import History
from glassnet.experiment.labels import labelled_for
from glassnet.experiment.model import Model
from glassnet.experiment.reshape import carry_weights
from glassnet.experiment.runs import Recipe, Run, State, within_budget
from glassnet.experiment.score import Score
from glassnet.experiment.setup import Setup
from glassnet.experiment.trainer import Best, Trainer
from glassnet.experiment.writing import write_file


class Experiment:
    """A network being trained on a dataset.

    `choices` are `hidden`, `activation`, `output_activation`, `epochs` and the fields of `Settings`. What they
    leave out comes from `setup`, else from the dataset's `preset` (a number or a name; by default the first),
    else from defaults that suit the data.
    """

    def __init__(
        self, data: Dataset, setup: Setup | None = None, *, preset: int | str | None = None, **choices: Any
    ) -> None:
        if not isinstance(data, Dataset):
            raise InputError(f"The data is {data!r:.40}. Give a dataset, from load(...) or Dataset(...).")
        if not isinstance(setup, Setup | None):
            raise InputError(f"The setup is {setup!r:.40}. Give choices by name, as in hidden=[8, 8].")
        if setup is None or choices:
            recipe = find_preset(data, preset)
            tuned = setup is not None or bool(recipe and recipe.settings)
            setup = configure(setup or default_setup(data, recipe), tuned=tuned, **choices)
        self._own_name: str | None = None
        self.notes = ""
        self.runs: list[Run] = []
        self.start(setup, data)

    def __repr__(self) -> str:
        scores = "; ".join(f"{name} {score}" for name, score in self.scores().items())
        return f"<Experiment {self.name!r} at epoch {self.epoch:,}: {scores}>"

    def _repr_html_(self) -> str:
        return f"<p>{escape(repr(self)[1:-1])}</p>{self.network._repr_svg_()} {self.history._repr_svg_()}"

    @property
    def name(self) -> str:
        """That of its data, until it is given another."""
        return self.data.name if self._own_name is None else self._own_name

    @name.setter
    def name(self, name: str) -> None:
        self._own_name = None if name == self.data.name else name

    # The current run

    def start(
        self, setup: Setup, data: Dataset, state: State | None = None, history: History | None = None
    ) -> None:
        """Replace the current run by a new one, or by a saved one. If that fails, nothing has changed."""
        labelled = labelled_for(setup.output.activation, data)
        setup = setup.with_layer(-1, neurons=labelled.n_outputs)
        network = Network(labelled.n_inputs, setup.layers, setup.settings.seed, setup.init)
        trainer = Trainer(network, labelled, setup.settings)
        if state is not None:
            trainer.restore(state)
        if history is not None:
            trainer.history = history.copy()
        self.given_data, self.data, self.setup, self.trainer = data, labelled, setup, trainer
        self.stopped: str | None = None  # why the last call of `advance` ended early, if it did
        self.seconds = 0.0
        self.comparable_after = 0  # up to this epoch, the history is that of another network, data or loss

    def take_up(self, run: Run, data: Dataset) -> None:
        """Replace the current run by that one, on its data. Without its weights, it starts again from its seed."""
        self.start(run.setup, data, run.state, run.history if run.state else None)
        if run.state:
            self.seconds, self.comparable_after = run.seconds, run.comparable_after

    @property
    def network(self) -> Network:
        return self.trainer.net

    @property
    def epoch(self) -> int:
        return self.trainer.epoch

    @property
    def history(self) -> History:
        return self.trainer.history

    @property
    def model(self) -> Model:
        data = self.data
        return Model(data.preparation, self.network, self.setup.settings.loss, data.source.hash, data.options)

    @property
    def untouched(self) -> bool:
        """Whether it has never trained, and the weights still are those that the seed gave."""
        if self.epoch or self.trainer.steps or len(self.history):
            return False
        first = Network(self.network.n_inputs, self.setup.layers, self.setup.settings.seed, self.setup.init)
        return np.array_equal(first.get_parameters(), self.network.get_parameters())

    @property
    def best_epoch(self) -> int | None:
        """Of the lowest validation loss. The history still knows it when the trainer no longer has its weights."""
        trainer = self.trainer
        best, series = trainer.best, trainer.history.series()
        if trainer.data.validation is None:
            return None
        rows = slice(-1 if best else None)  # `best` skips the latest row
        epochs, losses = series["epoch"][rows], series["validation_loss"][rows]
        lower = (losses < (best.loss if best else np.inf)) & (epochs > self.comparable_after)
        if lower.any():
            return int(epochs[np.where(lower, losses, np.inf).argmin()])
        return best.epoch if best else None

    def scores(self) -> dict[str, Score]:
        """A fresh pass over each part of the data."""
        model = self.model
        return {name: model.score(part) for name, part in self.data.parts.items()}

    # Training

    def run(self, epochs: int | None = None, progress: Callable[["Experiment"], None] | None = None) -> str:
        """Train for so many further epochs, or as the setup says. Returns why it stopped."""
        if epochs is not None:
            require_whole("The number of epochs", epochs, 0)
        further = self.setup.epochs if epochs is None else epochs
        if further is None:
            raise InputError("This experiment has no maximum of epochs. Say how many to train.")
        until = self.epoch + further
        while not (stopped := self.advance(until, seconds=0.1, patient=epochs is None)):
            if progress:
                progress(self)
        return stopped

    def advance(
        self,
        until: int | None,
        *,
        steps: int | None = None,
        seconds: float | None = None,
        patient: bool = True,
    ) -> str | None:
        """Train one slice, at most to epoch `until`. Returns why training is over, or None if it is not."""
        trainer, began = self.trainer, time.perf_counter()
        self.comparable_after = min(self.comparable_after, self.epoch)
        self._note_weights_to_beat()
        patience = self.setup.patience if patient and self.data.validation is not None else None
        ends = [end for end in (until, self._last_hope(patience)) if end is not None]
        trainer.run(max(0, min(ends) - self.epoch) if ends else None, steps=steps, seconds=seconds)
        self.seconds += time.perf_counter() - began

        hope = self._last_hope(patience)
        if trainer.stopped not in (None, "epochs"):
            self.stopped = trainer.stopped
        elif hope is not None and self.epoch >= hope:
            self.stopped = "no-improvement"
        else:
            self.stopped = "epochs" if until is not None and self.epoch >= until else None
        if patience and trainer.best and self.stopped in ("no-improvement", "epochs"):
            trainer.restore(trainer.best.state)
        return self.stopped

    def _note_weights_to_beat(self) -> None:
        """After reopening, an edit or a jump back, patience must not settle for worse than the present weights."""
        trainer, validation = self.trainer, self.data.validation
        lost = trainer.best is None or trainer.best.epoch > self.epoch
        if lost and self.epoch and self.setup.patience and validation is not None:
            loss = trainer.score(validation)[0]
            trainer.best = Best(self.epoch, loss, trainer.state()) if np.isfinite(loss) else None

    def _last_hope(self, patience: int | None) -> int | None:
        """The epoch by which the validation loss has to improve."""
        if patience is None:
            return None
        best = self.trainer.best
        return min(best.epoch if best else self.epoch, self.epoch) + patience

    # Editing

    def change(self, setup: Setup, data: Dataset | None = None, removed_layer: int | None = None) -> None:
        """Go on with other settings, layers or data, keeping every weight that still has a place.

        A network that has neither trained nor been edited is drawn from the seed again, so that the setup
        alone still describes it.
        """
        data, old = data or self.given_data, self.trainer
        loss, seconds, comparable_after = self.setup.settings.loss, self.seconds, self.comparable_after
        if self.untouched:
            self.start(setup, data)
            return
        if data is self.given_data and setup.layers == self.setup.layers:
            self.trainer.settings = setup.settings
            self.setup, self.stopped = setup, None
        else:
            self.start(setup, data, history=old.history)
            if self._trains_like(old):
                self.trainer.restore(old.state())
            else:
                carry_weights(
                    old.net, self.network, old.data.preparation, self.data.preparation, removed_layer
                )
                self.trainer.epoch = old.epoch
                self.history.truncate(old.epoch)  # after a jump back, the rest was another network's future
        self.seconds, self.comparable_after = seconds, self.epoch
        judge = old.data.validation or old.data.train
        same_judge = judge.same_as(self.data.validation or self.data.train)
        if self._trains_like(old) and same_judge and setup.settings.loss == loss:
            self.trainer.best, self.comparable_after = old.best, comparable_after

    def _trains_like(self, other: Trainer) -> bool:
        return self.network.layers == other.net.layers and self.data.train.same_as(other.data.train)

    def reset(self, setup: Setup | None = None, data: Dataset | None = None) -> None:
        """Keep the run so far among `runs`, and begin again from the seed."""
        runs = self._runs_with_current()
        self.start(setup or self.setup, data or self.given_data)
        self.runs = runs

    def restore(self, run: Run) -> None:
        """Keep the run so far among `runs`, and make an earlier one the current one."""
        runs = self._runs_with_current()
        self.take_up(run, run.recipe.dataset())
        self.runs = runs

    def current_run(self, scored: bool = True) -> Run:
        """The current run as it stands, numbered after the kept ones."""
        number = self.runs[-1].number + 1 if self.runs else 1
        recipe, history, state = Recipe.of(self.data), self.history.copy(), self.trainer.state()
        return Run(
            number,
            recipe,
            self.setup,
            self.epoch,
            self.seconds,
            self.scores() if scored else {},
            history,
            state,
            self.comparable_after,
        )

    def _runs_with_current(self) -> list[Run]:
        return (
            within_budget([*self.runs, self.current_run()]) if self.epoch or len(self.history) else self.runs
        )

    # Files

    @property
    def sources(self) -> list[Source]:
        """The data of the current run and of the kept ones, each once."""
        recipes = [Recipe.of(self.data), *(run.recipe for run in self.runs)]
        return list({source.hash: source for recipe in recipes for source in recipe.sources}.values())

    def save(self, path: str | PathLike[str]) -> None:
        """Write the experiment file."""
        from glassnet.experiment.file import to_bytes

        write_file(path, to_bytes(self))

    @staticmethod
    def open(path: str | PathLike[str]) -> "Experiment":
        """Read an experiment file. Training goes on exactly where it was."""
        from glassnet.experiment.file import ExperimentFile

        return ExperimentFile.read(path).experiment()
