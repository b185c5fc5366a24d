"""Reading images and labels in the IDX format, which MNIST and its relatives use."""

import gzip
import math
import re
import struct
import zlib
from collections.abc import Iterable, Mapping
from io import BytesIO
from itertools import chain
from pathlib import Path

import numpy as np

from glassnet.data import limits
from glassnet.data.dataset import About
from glassnet.data.items import TEST, TRAIN, ItemSet
from glassnet.data.layout import describe
from glassnet.data.options import Preset
from glassnet.data.preparation import Array
from glassnet.engine.settings import Layer, Settings
from glassnet.errors import InputError

# A file starts with two zero bytes, its type of number and its count of dimensions. Their sizes follow.
NUMBER_TYPES = {b"\0\0\x08": "u1", b"\0\0\x09": "i1", b"\0\0\x0b": ">i2", b"\0\0\x0c": ">i4"}
GZIP_START = b"\x1f\x8b"
DIGIT_SIZE = (28, 28)
DIGIT_PRESETS = (
    Preset(
        layers=(Layer(128, "relu"), Layer(10, "softmax")),
        settings=Settings(optimizer="adam", loss="sce", learning_rate=0.001, batch_size=32),
        epochs=10,
    ),
    Preset(
        name="From scratch: 784-70-35-10 sigmoid",
        layers=(Layer(70, "sigmoid"), Layer(35, "sigmoid"), Layer(10, "sigmoid")),
        settings=Settings(optimizer="sgd", loss="mse", learning_rate=1.5, batch_size=1),
        epochs=10,
    ),
)


def is_idx_name(name: str) -> bool:
    """Whether a file is named like train-images-idx3-ubyte.gz or t10k-labels.idx1-ubyte."""
    pattern = r"(?!\.).*(idx\d?|ubyte)( \(\d+\))?(\.gz)?"
    return re.fullmatch(pattern, Path(name).name, re.IGNORECASE) is not None


def read_idx_folder(folder: Path) -> ItemSet:
    """The IDX files in a folder or, if it has none, in the folders directly inside it."""
    name, paths = folder.resolve().name, dict[str, Path]()
    for pattern in ("*", "*/*"):
        for path in sorted(
            path for path in folder.glob(pattern) if is_idx_name(path.name) and path.is_file()
        ):
            first = next((known for known in paths.values() if _stem(known.name) == _stem(path.name)), path)
            if first.parent != path.parent:
                raise InputError(
                    f"{name} holds IDX files in both {first.parent.name} and {path.parent.name}. Give one of them."
                )
            paths[path.name] = path
        if paths:
            break
    needed = chain.from_iterable(_pair_up(name, paths).values())
    return read_idx_files({file: limits.read_file(paths[file]) for file in needed}, name)


def read_idx_files(files: Mapping[str, bytes], name: str = "images") -> ItemSet:
    """Images and labels from files by name, packed or not. Those called t10k or test are the test part."""
    pairs = _pair_up(name, files)
    images, labels = zip(*(_read_pair(files, *pair) for pair in pairs.values()), strict=True)
    size = images[0].shape[1:]
    if images[-1].shape[1:] != size:
        raise InputError(
            f"{pairs[TEST][0]} holds images of {images[-1].shape[1:]} pixels, but the training images have "
            f"{size}. Use files of one dataset."
        )
    counts = [len(some) for some in images]
    limits.check_shape(name, sum(counts), math.prod(size))
    values, classes = np.unique(np.concatenate(labels), return_inverse=True)
    limits.CLASSES.check(name, len(values))
    limits.VALUES.check(name, sum(counts) * len(values))
    if len(values) < 2:
        raise InputError(f"Every label in {name} is {values[0]}. Use images of at least two classes.")

    raw = np.concatenate(images, dtype=np.float32).reshape(sum(counts), -1)
    raw /= 255
    names = [str(value) for value in values]
    layout = describe(raw.shape[1], np.eye(len(values)), "classification", names, size, "image")
    about = About(name=name, presets=DIGIT_PRESETS if size == DIGIT_SIZE else ())
    parts = np.repeat(list(pairs), counts).astype(np.uint8)
    return ItemSet(about, layout, raw, layout.targets_of(classes), parts)


def _pair_up(name: str, files: Iterable[str]) -> dict[int, tuple[str, str]]:
    """The names of the images file and the labels file of each part."""
    found: dict[tuple[int, str], str] = {}
    for file in sorted(filter(is_idx_name, files)):
        part = TEST if re.search("t10k|test", file, re.IGNORECASE) else TRAIN
        role = "labels" if re.search("label|idx1", file, re.IGNORECASE) else "images"
        first = found.setdefault((part, role), file)
        if _stem(first) != _stem(file):
            raise InputError(f"{name} holds both {first} and {file}. Keep the files of one dataset only.")
    if not found:
        raise InputError(
            f"{name} holds no IDX files. Expected train-images-idx3-ubyte and train-labels-idx1-ubyte, "
            "with or without .gz."
        )
    for (part, role), file in found.items():
        other = "labels" if role == "images" else "images"
        if (part, other) not in found:
            raise InputError(f"{file} has no {other} file to go with it. Add that file too.")
    return {part: (found[part, "images"], found[part, "labels"]) for part, _ in sorted(found)}


def _stem(file: str) -> str:
    """What the packed and unpacked copies of one file have in common."""
    return re.sub(r"\.gz$| \(\d+\)|[-_.]", "", file.lower())


def _read_pair(files: Mapping[str, bytes], images_file: str, labels_file: str) -> tuple[Array, Array]:
    images = _read_array(images_file, files[images_file], dimensions=3)
    labels = _read_array(labels_file, files[labels_file], dimensions=1)
    if images.dtype != np.uint8:
        raise InputError(f"{images_file} holds {images.dtype.name} pixels. Expected bytes from 0 to 255.")
    if len(images) != len(labels):
        raise InputError(
            f"{images_file} holds {len(images):,} images, but {labels_file} holds {len(labels):,} labels. "
            "Use files that belong together."
        )
    return images.transpose(
        0, 2, 1
    ) if "emnist" in images_file.lower() else images, labels  # it lies on its side


def _read_array(name: str, content: bytes, dimensions: int) -> Array:
    limits.check_content(name, content)
    stream = gzip.GzipFile(fileobj=BytesIO(content)) if content.startswith(GZIP_START) else BytesIO(content)
    damaged = InputError(f"{name} is cut short or damaged. Download or copy it again.")
    try:
        start = stream.read(4)
        if start[:3] not in NUMBER_TYPES or start[3:] != bytes([dimensions]):
            expected = "images" if dimensions == 3 else "labels"
            raise InputError(f"{name} is not an IDX file of {expected}. Check that it is the right file.")
        shape = struct.unpack(f">{dimensions}I", stream.read(4 * dimensions))
        if 0 in shape:
            raise InputError(f"{name} holds no items. Choose a file with data in it.")
        limits.check_shape(name, shape[0], math.prod(shape[1:]))
        number_type = np.dtype(NUMBER_TYPES[start[:3]])
        length = math.prod(shape) * number_type.itemsize
        body = stream.read(length + 1)
    except (OSError, EOFError, zlib.error, struct.error):
        raise damaged from None
    if len(body) != length:
        raise damaged
    return np.frombuffer(body, number_type).reshape(shape)
