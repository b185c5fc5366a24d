"""A dataset: items in training, validation and test parts, ready for a network."""

import hashlib
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from glassnet.data.options import DataOptions, Preset
from glassnet.data.preparation import Array, Preparation
from glassnet.errors import InputError
from glassnet.records import Record

if TYPE_CHECKING:
    from glassnet.data.items import ItemSet

PART_NAMES = ("train", "validation", "test")


class About(Record):
    """What a source says about itself."""

    name: str
    description: str = ""
    credit: str = ""
    presets: tuple[Preset, ...] = ()
    validation_only: bool = False


class Source(ABC):
    """Data as it was read, drawn or defined. It never changes, and is known by the hash of its content."""

    about: About
    bundled: bool = False  # every copy of Glassnet can find it by `about.name`
    default_options: DataOptions = DataOptions()  # what `load` and the Lab start from
    extent: tuple[float, float] | None = None  # the range that a map shows on each axis, if it is known

    @property
    def adjustable(self) -> frozenset[str]:
        """The names of the options that apply to this source."""
        return frozenset(DataOptions.model_fields)

    def applicable(self, options: DataOptions) -> DataOptions:
        """The same options, with those that do not apply here back at their defaults."""
        return self.default_options.but(**{name: getattr(options, name) for name in self.adjustable})

    @property
    @abstractmethod
    def hash(self) -> str:
        """SHA-256 of the content, in hex. The name is not part of it."""

    @abstractmethod
    def dataset(self, options: DataOptions, validation: "Source | None" = None) -> "Dataset":
        """Split and prepare the items. A `validation` source of the same shape gives the validation part."""

    @abstractmethod
    def items_for(self, preparation: Preparation) -> "tuple[Part, list[str]]":
        """The declared test items, or else every item, under another dataset's preparation. Also notes."""

    def check_trainable(self) -> None:
        if self.about.validation_only:
            raise InputError(
                f"{self.about.name} is a validation set and cannot be trained on. "
                "Choose another dataset and attach this one as its validation."
            )

    def freeze(self, options: DataOptions) -> "ItemSet":
        """The items that these options give, as a set that can be edited. Row numbers and parts are kept."""
        raise InputError(
            f"{self.about.name} cannot be edited item by item. Edit its file and import it again."
        )


@dataclass(frozen=True, eq=False)
class Part:
    """Some items. All four arrays are read-only and have one row per item."""

    raw: Array  # items x fields, in the user's units; the same array as `inputs` if used as given
    inputs: Array  # items x inputs, float32, as the network sees them
    targets: Array  # items x outputs, float32, as the network should answer
    rows: Array  # each item's position in its source, from 0

    def __len__(self) -> int:
        return len(self.inputs)

    def same_as(self, other: "Part | None") -> bool:
        """Whether a network would see the same items in both."""
        return self is other or (
            other is not None
            and np.array_equal(self.inputs, other.inputs)
            and np.array_equal(self.targets, other.targets)
        )


class Dataset:
    """Training items, with validation and test items where there are any."""

    source: Source
    validation_source: Source | None
    options: DataOptions
    preparation: Preparation
    train: Part
    validation: Part | None
    test: Part | None
    notes: tuple[str, ...]  # what was guessed, filled or set aside on the way

    @property
    def n_inputs(self) -> int:
        return int(self.train.inputs.shape[1])

    @property
    def n_outputs(self) -> int:
        return int(self.train.targets.shape[1])

    @property
    def parts(self) -> dict[str, Part]:
        """The parts that exist, by name."""
        return {name: part for name in PART_NAMES if (part := getattr(self, name)) is not None}

    @property
    def name(self) -> str:
        return self.source.about.name

    @cached_property
    def about(self) -> About:
        """The source's description, with each preset's output layer sized to this data."""
        about = self.source.about
        return about.but(presets=tuple(preset.with_outputs(self.n_outputs) for preset in about.presets))

    @cached_property
    def hash(self) -> str:
        """SHA-256 of the source, the attached validation source and the options that apply, in hex."""
        chosen = self.options.model_dump_json(include=set(self.source.adjustable), exclude_defaults=True)
        attached = "" if self.validation_source is None else self.validation_source.hash
        return hashlib.sha256(f"{self.source.hash} {attached} {chosen}".encode()).hexdigest()

    def class_counts(self, part: str | Part = "train") -> list[int]:
        """How many of a part's items each of `preparation.class_names` has. Empty for regression."""
        items = self.parts.get(part) if isinstance(part, str) else part
        n_classes = len(self.preparation.class_names)
        if items is None or n_classes == 0:
            return [0] * n_classes
        return list(np.bincount(self.preparation.classify(items.targets), minlength=n_classes).tolist())

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name}={len(part)}" for name, part in self.parts.items())
        heading = f"Dataset({self.name!r}, n_inputs={self.n_inputs}, n_outputs={self.n_outputs}, {sizes})"
        return "\n".join([heading, *self.notes])

    def __init__(self, inputs: ArrayLike, targets: ArrayLike) -> None:
        """Plain arrays, used as given: all rows train and nothing is scaled."""
        from glassnet.data.items import ItemSet  # which itself builds on this module

        vars(self).update(vars(ItemSet.from_arrays(inputs, targets).dataset(DataOptions())))

    @classmethod
    def assemble(
        cls,
        source: Source,
        options: DataOptions,
        preparation: Preparation,
        parts: dict[str, Part],
        notes: tuple[str, ...] = (),
        validation_source: Source | None = None,
    ) -> "Dataset":
        """How a source hands over its prepared parts. Equal datasets share one copy of them."""
        if validation_source is not None:
            name = validation_source.about.name
            if own := parts.get("validation"):
                notes += (f"{name} takes the place of the {len(own):,} validation items, which go unused.",)
            items, remarks = validation_source.items_for(preparation)
            parts = parts | {"validation": items}
            notes += tuple(f"{name}: {remark}" for remark in remarks)
        data = cls.__new__(cls)
        data.source, data.validation_source, data.options = source, validation_source, options
        data.preparation, data.notes = preparation, notes
        attached = None if validation_source is None else validation_source.hash
        recipe = (source.hash, attached, options.model_dump_json(), preparation)
        shared = {name: _PARTS_IN_USE.setdefault((recipe, name), part) for name, part in parts.items()}
        data.train, data.validation, data.test = shared["train"], shared.get("validation"), shared.get("test")
        return data


_PARTS_IN_USE: WeakValueDictionary[object, Part] = WeakValueDictionary()
