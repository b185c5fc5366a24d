"""A model: preparation, network and class names. It predicts in the user's units, without the training data."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from PIL.Image import Image

from glassnet.data import limits
from glassnet.data.dataset import Dataset, Part, Source
from glassnet.data.generated import Generated
from glassnet.data.items import ItemSet
from glassnet.data.load import Place, open_source
from glassnet.data.manual import read_json_rows
from glassnet.data.options import DataOptions
from glassnet.data.pictures import Digit, read_picture, to_digit, upright_greys
from glassnet.data.preparation import Array, Preparation
from glassnet.data.tables import Table, raw_rows
from glassnet.data.wording import counted
from glassnet.engine.network import Network
from glassnet.errors import InputError, errors_in
from glassnet.experiment.given import given_rows
from glassnet.experiment.labels import reencoded
from glassnet.experiment.predictions import Predictions
from glassnet.experiment.score import Score, score_outputs

# The last six cannot be read, but are refused as pictures and not as tables.
PICTURE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".webp",
    ".avif",
    ".bmp",
    ".gif",
    ".heic",
    ".tif",
    ".tiff",
)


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
        """`inputs` is the path of a table, JSON file or picture, a Pillow image, or rows: lists, dicts or an array."""
        raw, notes = self._raw(inputs, sheet, encoding)
        predictions = self.predict_raw(raw)
        if len(lost := np.flatnonzero(~np.isfinite(predictions.outputs).all(axis=1))):
            notes.append(
                f"The outputs are not finite for {counted(len(lost), 'item')}, such as item {lost[0] + 1}."
            )
        return replace(predictions, notes=tuple(notes))

    def _raw(self, inputs: Any, sheet: str | None, encoding: str | None) -> tuple[Array, list[str]]:
        if isinstance(inputs, Image):
            return self._pixels("The picture", upright_greys(inputs.copy())), []
        if isinstance(inputs, str | PathLike):
            path = Path(inputs).expanduser()
            if path.suffix.lower() in PICTURE_SUFFIXES:
                return self._pixels(path.name, read_picture(path.name, limits.read_file(path))), []
            if path.suffix.lower() == ".json":
                rows = read_json_rows(path.name, limits.read_file(path))
                with errors_in(path.name):
                    return given_rows(self.preparation, rows)
            inputs = open_source(inputs, sheet, encoding)
        source = inputs.source if isinstance(inputs, Dataset) else inputs
        if isinstance(source, Table):
            return raw_rows(self.preparation, source)
        return given_rows(self.preparation, self._items_of(source) if isinstance(source, Source) else inputs)

    def _pixels(self, name: str, grey: Array) -> Array:
        digit = self.prepare_picture(grey, name)
        if digit.blank:
            raise InputError(f"{name} is blank: nothing stands out from its background. Use a darker pen.")
        return digit.pixels[None]

    def _items_of(self, source: Source) -> Array:
        options = self.options if source.hash == self.source_hash else source.default_options
        items, width = (
            source if isinstance(source, ItemSet) else source.freeze(options),
            len(self.preparation.fields),
        )
        if items.raw.shape[1] != width or not len(items):
            raise InputError(
                f"{items.about.name} has {counted(len(items), 'item')} of {counted(items.raw.shape[1], 'input')}. "
                f"The model needs one or more items of {width}."
            )
        return items.raw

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
        part, notes = source.items_for(self.preparation)
        if isinstance(source, Table) and self.preparation.kind == "table":
            notes.append(
                f"Scored all {len(part):,} items of {source.about.name}, as it is not the very table of the training. "
                "Any that were trained on flatter the score."
            )
        return part, notes

    def score(self, part: Part) -> Score:
        """A fresh pass over items that have this model's preparation."""
        cut = self.preparation.cut if self.preparation.task == "classification" else None
        loss, accuracy = self.network.score(part.inputs, part.targets, self.loss, cut)
        if accuracy is not None and not np.isnan(loss):
            return Score(len(part), loss, accuracy)
        return score_outputs(self.preparation, self.network.predict(part.inputs), part.targets, loss)
