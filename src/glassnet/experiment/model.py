"""A model: preparation, network and class names. It predicts in the user's units, without the training data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from glassnet.data import limits
from glassnet.data.dataset import Dataset, Part, Source
from glassnet.data.generated import Generated
from glassnet.data.items import ItemSet
from glassnet.data.load import Place, open_source
from glassnet.data.options import DataOptions
from glassnet.data.pictures import Digit, read_picture, to_digit
from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables import Table, raw_rows
from glassnet.engine.network import Network
from glassnet.errors import InputError
from glassnet.experiment.labels import reencoded
from glassnet.experiment.predictions import Predictions
from glassnet.experiment.score import Score, score_outputs

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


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

    def predict(self, inputs: Any, *, sheet: str | None = None, encoding: str | None = None) -> Predictions:
        """`inputs` is the path of a table, JSON file or picture, or rows: lists, dicts or an array."""
        if isinstance(inputs, str | PathLike):
            path = Path(inputs).expanduser()
            if path.suffix.lower() in PICTURE_SUFFIXES:
                return self._predict_picture(path.name, limits.read_file(path))
            inputs = open_source(inputs, sheet, encoding)
        raw, notes = self._raw(inputs.source if isinstance(inputs, Dataset) else inputs)
        predictions = self.predict_raw(raw)
        if len(lost := np.flatnonzero(~np.isfinite(predictions.outputs).all(axis=1))):
            notes.append(f"The outputs are not finite for {len(lost):,} items, such as item {lost[0] + 1}.")
        return replace(predictions, notes=tuple(notes))

    def _predict_picture(self, filename: str, content: bytes) -> Predictions:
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
        regression = self.preparation.task == "regression"
        return Predictions(self.preparation, self.preparation.decode(outputs) if regression else outputs)

    def _raw(self, inputs: Any) -> tuple[Array, list[str]]:
        if isinstance(inputs, Table):
            return raw_rows(self.preparation, inputs)
        width = len(self.preparation.fields)
        if isinstance(inputs, Source):
            items = inputs if isinstance(inputs, ItemSet) else inputs.freeze(self._options_for(inputs))
            if items.raw.shape[1] != width or not len(items):
                raise InputError(
                    f"{items.about.name} has {len(items):,} items of {items.raw.shape[1]} inputs. "
                    f"The model needs one or more items of {width}."
                )
            inputs = items.raw
        elif hasattr(inputs, "to_dict"):  # from pandas: a frame of rows, or a series that is one row
            inputs = inputs.to_dict("records") if inputs.ndim == 2 else inputs.to_dict()
        if np.isscalar(inputs) or isinstance(inputs, dict):
            inputs = [inputs]  # a dict, or a single number
        elif not (isinstance(inputs, Sequence) or np.ndim(inputs)):
            raise InputError(
                f"The input is {inputs!r:.40}. Give a path, or rows as lists, dicts or an array."
            )
        elif width > 1 and len(inputs) and (inputs[0] is None or np.isscalar(inputs[0])):
            inputs = [inputs]  # a single row
        numbers = isinstance(inputs, np.ndarray) and inputs.dtype.kind == "f" and inputs.shape[1:] == (width,)
        if numbers and self.preparation.kind != "table" and len(inputs) and np.isfinite(inputs).all():
            return inputs, []
        return raw_rows(self.preparation, inputs)

    def _options_for(self, source: Source) -> DataOptions:
        return self.options if source.hash == self.source_hash else source.default_options

    def evaluate(
        self, data: Dataset | Place, *, sheet: str | None = None, encoding: str | None = None
    ) -> Score:
        """Score the test rows of the data it trained on, the test part of other data, or else every row."""
        part, notes = self._items_to_score(
            data if isinstance(data, Dataset) else open_source(data, sheet, encoding)
        )
        return replace(self.score(part), notes=tuple(notes))

    def _items_to_score(self, data: Dataset | Source) -> tuple[Part, list[str]]:
        """The items that `evaluate` scores, and notes on which they are."""
        source = data.source if isinstance(data, Dataset) else data
        if isinstance(data, Dataset) and isinstance(source, Generated):
            source = source.draw(data.options)  # the points that the caller chose
        elif source.hash == self.source_hash:
            own = source.dataset(self.options)
            if own.test is None:
                warning = (
                    f"{own.name} has no test part, so the score includes the items that were trained on."
                )
                part, notes = source.items_for(self.preparation)
                return part, [warning, *notes]
            test = reencoded(own.test, own.preparation, self.preparation)
            return test, [
                f"Scored the {len(test):,} test items of {own.name}, which were kept out of training."
            ]
        return source.items_for(self.preparation)

    def score(self, part: Part) -> Score:
        """A fresh pass over items that have this model's preparation."""
        cut = self.preparation.cut if self.preparation.task == "classification" else None
        loss, accuracy = self.network.score(part.inputs, part.targets, self.loss, cut)
        if accuracy is not None:
            return Score(len(part), loss, accuracy)
        return score_outputs(self.preparation, self.network.predict(part.inputs), part.targets, loss)
