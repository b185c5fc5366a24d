"""The bundled sets that are read from files: JSON items and IDX images."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from glassnet.data.downloads import FILES, download_folder, is_downloaded
from glassnet.data.idx import DIGIT_PRESETS, read_idx_folder
from glassnet.data.items import TRAIN, VALIDATION, ItemSet
from glassnet.data.layout import named_fields
from glassnet.data.manual import read_json
from glassnet.data.options import Preset
from glassnet.engine.settings import Layer, Settings
from glassnet.errors import InputError

FOLDER = Path(__file__).parent / "files"
VALIDATION_SUFFIX = "-validation"
MNIST_CREDIT = "MNIST by Yann LeCun, Corinna Cortes and Christopher Burges. CC BY-SA 3.0."
CLOTHES = (
    "T-shirt/top",
    "Trouser",
    "Pullover",
    "Dress",
    "Coat",
    "Sandal",
    "Shirt",
    "Sneaker",
    "Bag",
    "Ankle boot",
)
SAMPLE_TRAINING_IMAGES = 10_000
SAMPLE_PRESET = Preset(
    layers=(Layer(96, "relu"), Layer(10, "softmax")),
    settings=Settings(optimizer="nesterov", loss="sce", learning_rate=0.1, momentum=0.9, batch_size=64),
    epochs=12,
)


def read_items(name: str) -> ItemSet:
    """A JSON set. If a validation set is named after it, those items become its validation part."""
    items = read_json(name, (FOLDER / f"{name}.json").read_bytes())
    if (FOLDER / f"{name}{VALIDATION_SUFFIX}.json").exists():
        other = read_items(name + VALIDATION_SUFFIX)
        items = items.with_items(other.raw, other.layout.classify(other.targets), VALIDATION)
    return replace(items, bundled=True)


def read_mnist_sample(name: str) -> ItemSet:
    """MNIST's first 10,000 training images, the next 1,000 to validate, and its first 2,000 test images."""
    images = read_idx_folder(FOLDER / name)
    held_out = (images.parts == TRAIN) & (np.arange(len(images)) >= SAMPLE_TRAINING_IMAGES)
    about = images.about.but(
        description="Handwritten digits of 28×28 pixels: a sample of MNIST, the classic first test of "
        "image recognition. Train on it, then draw a digit of your own.",
        credit=MNIST_CREDIT,
        presets=(SAMPLE_PRESET, *DIGIT_PRESETS[1:]),
    )
    return replace(images, about=about, parts=np.where(held_out, VALIDATION, images.parts), bundled=True)


def read_download(name: str) -> ItemSet:
    """Full MNIST or Fashion-MNIST, once its files are in place."""
    folder = download_folder(name)
    if not is_downloaded(name):
        raise InputError(f"{name} is not downloaded yet. Download it, or put {', '.join(FILES)} in {folder}.")
    images = read_idx_folder(folder)
    layout = images.layout
    if name == "fashion-mnist":
        what, credit = "clothes and shoes of ten kinds", "Fashion-MNIST by Zalando SE. MIT licence."
        if len(layout.class_names) == len(CLOTHES):
            layout = layout.but(class_names=CLOTHES, targets=named_fields(CLOTHES))
    else:
        what, credit = "handwritten digits", MNIST_CREDIT
    description = f"60,000 training and 10,000 test images of {what}, each of 28×28 pixels."
    about = images.about.but(name=name, description=description, credit=credit)
    return replace(images, about=about, layout=layout, bundled=True)
