"""A model: preparation, network and class names. It predicts in the user's units, without the training data."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from glassnet.data import limits
from glassnet.data.dataset import Dataset, Part, Source
from glassnet.data.items import ItemSet
from glassnet.data.load import Place, open_source, read_source
from glassnet.data.options import DataOptions
from glassnet.data.pictures import Digit, read_picture, to_digit
from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables import Table, raw_rows
from glassnet.engine.network import Network
from glassnet.errors import InputError
from glassnet.experiment.labels import reencoded
from glassnet.experiment.score import Score, score_outputs

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


class Prediction(NamedTuple):
    label: str | None  # the class name; None for regression
    outputs: list[float]  # one per output neuron; for regression, in the user's units


class Predictions(list[Prediction]):
    """One prediction per row or picture. `notes` tell of gaps, unseen categories and the like."""

    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> list[str | None]:
        return [prediction.label for prediction in self]

    @property
    def outputs(self) -> Array:
        return np.array([prediction.outputs for prediction in self])


@dataclass(frozen=True, eq=False)
class Model:
    """`source_hash` and `options` say what it trained on, so that it can find its own test rows again."""

    preparation: Preparation
    network: Network
    loss: str
    source_hash: str
    options: DataOptions

    @staticmethod
    def open(path: str | PathLike[str]) -> "Model":
        """The model in an experiment file. Its data is not needed."""
        from glassnet.experiment.file import ExperimentFile

        return ExperimentFile.read(path).model()

    def predict(self, inputs: Any) -> Predictions:
        """`inputs` is the path of a table, JSON file or picture, or rows: lists, dicts or an array."""
        if isinstance(inputs, str | PathLike):
            path = Path(inputs)
            if path.suffix.lower() in PICTURE_SUFFIXES:
                return self.predict_file(path.name, limits.read_file(path))
            inputs = open_source(inputs)
        raw, notes = self._raw(inputs.source if isinstance(inputs, Dataset) else inputs)
        predictions = self.predict_raw(raw)
        predictions.notes = tuple(notes)
        return predictions

    def predict_file(self, filename: str, content: bytes) -> Predictions:
        """The same for a file that is already in memory."""
        if not filename.lower().endswith(PICTURE_SUFFIXES):
            return self.predict(read_source(filename, content))
        digit = self.prepare_picture(read_picture(filename, content), filename)
        if digit.blank:
            raise InputError(
                f"{filename} is blank: nothing stands out from its background. Use a darker pen."
            )
        return self.predict_raw(digit.pixels[None])

    def prepare_picture(self, grey: Array, name: str = "This", centre: bool = True) -> Digit:
        if self.preparation.kind != "image" or self.preparation.matrix is None:
            raise InputError(
                f"{name} is a picture, but the model was not trained on images. Give it a table."
            )
        return to_digit(grey, centre, self.preparation.matrix)

    def predict_raw(self, raw: Array) -> Predictions:
        """Raw rows, as `Preparation` describes them."""
        outputs = self.network.predict(self.preparation.encode(raw))
        if self.preparation.task == "regression":
            return Predictions(Prediction(None, row) for row in self.preparation.decode(outputs).tolist())
        names = [self.preparation.class_names[index] for index in self.preparation.classify(outputs)]
        return Predictions(map(Prediction, names, outputs.tolist()))

    def _raw(self, inputs: Any) -> tuple[Array, list[str]]:
        if isinstance(inputs, Table):
            return raw_rows(self.preparation, inputs)
        if isinstance(inputs, Source):
            items = inputs if isinstance(inputs, ItemSet) else inputs.freeze(inputs.default_options)
            inputs = items.raw
        elif hasattr(inputs, "to_dict"):  # a pandas DataFrame
            inputs = inputs.to_dict("records")
        width = len(self.preparation.fields)
        if isinstance(inputs, dict) or (width > 1 and len(inputs) and np.isscalar(inputs[0])):
            inputs = [inputs]  # a single row
        numbers = isinstance(inputs, np.ndarray) and inputs.dtype.kind == "f" and inputs.shape[1:] == (width,)
        if numbers and self.preparation.used_as_given and len(inputs) and np.isfinite(inputs).all():
            return inputs, []
        return raw_rows(self.preparation, inputs)

    def evaluate(self, data: Dataset | Place) -> Score:
        """Score the test rows of the data it trained on, the test part of other data, or else every row."""
        source = data.source if isinstance(data, Dataset) else open_source(data)
        if not (isinstance(data, Dataset) and "noise" in source.adjustable):  # generated as the caller chose
            if source.hash != self.source_hash:
                return self.score(source.items_for(self.preparation))
            data = source.dataset(self.options)
        same_shape = (len(data.preparation.fields), len(data.preparation.class_names)) == (
            len(self.preparation.fields),
            len(self.preparation.class_names),
        )
        if data.test is None or not same_shape:
            return self.score(source.items_for(self.preparation))
        return self.score(reencoded(data.test, data.preparation, self.preparation))

    def score(self, part: Part) -> Score:
        """A fresh pass over items that have this model's preparation."""
        cut = sum(self.preparation.label_values) / 2 if self.preparation.task == "classification" else None
        loss, accuracy = self.network.score(part.inputs, part.targets, self.loss, cut)
        if accuracy is not None:
            return Score(len(part), loss, accuracy)
        return score_outputs(self.preparation, self.network.predict(part.inputs), part.targets, loss)
