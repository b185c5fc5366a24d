"""Sources whose items are drawn at random from a seed."""

import hashlib
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassnet.data.dataset import About, Dataset, Part, Source
from glassnet.data.fitting import split_rows
from glassnet.data.items import TEST, TRAIN, VALIDATION, ItemSet, part_codes
from glassnet.data.layout import describe, named_fields
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Array, Preparation

# (random numbers, size, noise from 0 to 1, classes) -> points, and each one's class position or value
Shape = Callable[[np.random.Generator, int, float, int], tuple[Array, Array]]
COMMON_OPTIONS = frozenset({"seed", "size", "items", "features"})


class Generated(Source):
    """A recipe for items. The options say which of its endless sets is meant."""

    bundled = True

    @abstractmethod
    def draw(self, options: DataOptions) -> ItemSet:
        """The items, each in its part."""

    @property
    def hash(self) -> str:
        """A recipe has no content but its name."""
        return hashlib.sha256(f"generated {self.about.name}".encode()).hexdigest()

    def freeze(self, options: DataOptions) -> ItemSet:
        return self.draw(options).freeze(self.applicable(options))

    def dataset(self, options: DataOptions, validation: Source | None = None) -> Dataset:
        drawn = self.draw(options).dataset(self.applicable(options), validation)
        return Dataset.assemble(self, options, drawn.preparation, drawn.parts, drawn.notes, validation)

    def items_for(self, preparation: Preparation) -> tuple[Part, list[str]]:
        return self.draw(self.default_options).items_for(preparation)


@dataclass(frozen=True, eq=False)
class Points(Generated):
    """Points of some shape. Two named classes aim at -1 and +1, more are one-hot, and none is regression."""

    about: About
    shape: Shape
    class_names: tuple[str, ...] = ()
    size: int = 500
    classes: int | None = None  # if set, the number of classes is an option, and this is its default
    extent: tuple[float, float] | None = (-6.0, 6.0)

    @property
    def default_options(self) -> DataOptions:  # type: ignore[override]
        return DataOptions(train_share=0.5, size=self.size, classes=self.classes)

    @property
    def adjustable(self) -> frozenset[str]:
        return COMMON_OPTIONS | {"noise", "train_share"} | ({"classes"} if self.classes else set())

    def draw(self, options: DataOptions) -> ItemSet:
        names = self.class_names[: options.classes or self.classes] if self.classes else self.class_names
        raw, labels = self._points(options, options.noise / 100, len(names))
        if not names:
            targets = labels[:, None].astype(np.float32)
            layout = describe(raw.shape[1], targets, "regression")
        else:
            examples = np.array([[-1], [1]]) if len(self.class_names) == 2 else np.eye(len(names))
            layout = describe(raw.shape[1], examples, "classification", names)
            targets = layout.targets_of(labels)
        # The split follows the classes as they are without noise, so noise moves no point to another part.
        classes = self._points(options, 0, len(names))[1] if names else None
        rows = split_rows(len(raw), options.train_share or 0.5, options.seed, classes)
        return ItemSet(self.about, layout, raw, targets, part_codes(rows, len(raw)), self.extent)

    def _points(self, options: DataOptions, noise: float, n_classes: int) -> tuple[Array, Array]:
        random = np.random.default_rng(options.seed)
        raw, labels = self.shape(random, options.size or self.size, noise, n_classes)
        order = random.permutation(len(raw))
        return raw[order].astype(np.float32), labels[order]


@dataclass(frozen=True, eq=False)
class GreaterThan(Generated):
    """Is a > b? `size` counts the training pairs. The test pairs lie outside their range."""

    about: About
    default_options = DataOptions(size=8000)
    extent = (-0.5, 0.5)

    @property
    def adjustable(self) -> frozenset[str]:
        return COMMON_OPTIONS | {"equal_pairs", "rescale_test"}

    def draw(self, options: DataOptions) -> ItemSet:
        size = options.size or 8000
        train = self._pairs_in_range(options, TRAIN, size)
        validation = self._pairs_in_range(options, VALIDATION, size // 4)
        random = np.random.default_rng([options.seed, TEST])
        test = random.uniform(0.5, 5, (600, 2)) * random.choice([-1, 1], (600, 2))
        if options.rescale_test:
            test /= 2 * np.abs(test).max(axis=1, keepdims=True)
        raw = np.concatenate([train, validation, test], dtype=np.float32)
        targets = (raw[:, :1] > raw[:, 1:]).astype(np.float32)
        parts = np.repeat([TRAIN, VALIDATION, TEST], [len(train), len(validation), len(test)])
        layout = describe(2, targets, "classification", ("a ≤ b", "a > b")).but(fields=named_fields("ab"))
        return ItemSet(self.about, layout, raw, targets, parts.astype(np.uint8), self.extent)

    @staticmethod
    def _pairs_in_range(options: DataOptions, part: int, count: int) -> Array:
        """So many pairs, and a tenth as many again with a = b if that is asked for."""
        random = np.random.default_rng([options.seed, part])
        pairs = random.uniform(-0.5, 0.5, (count, 2))
        equal = random.uniform(-0.5, 0.5, (max(count // 10, 1), 1)).repeat(2, axis=1)
        return np.concatenate([pairs, equal]) if options.equal_pairs else pairs
