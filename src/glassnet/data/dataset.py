"""A dataset: items in training, validation and test parts, ready for a network."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from glassnet.data.options import DataOptions, Preset
from glassnet.data.preparation import Array, Preparation
from glassnet.records import Record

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

    @property
    @abstractmethod
    def hash(self) -> str:
        """SHA-256 of the content, in hex. The name is not part of it."""

    @abstractmethod
    def dataset(self, options: DataOptions, validation: "Source | None" = None) -> "Dataset":
        """Split and prepare the items. A `validation` source of the same shape becomes the validation part."""

    @abstractmethod
    def items_for(self, preparation: Preparation) -> "Part":
        """The declared test items, or else every item, under another dataset's preparation."""


@dataclass(frozen=True, eq=False)
class Part:
    """Some items. All four arrays are read-only and have one row per item."""

    raw: Array  # items x fields, in the user's units; the same array as `inputs` if used as given
    inputs: Array  # items x inputs, float32, as the network sees them
    targets: Array  # items x outputs, float32, as the network should answer
    rows: Array  # each item's position in its source, from 0

    def __len__(self) -> int:
        return len(self.inputs)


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

    def __init__(self, inputs: Array, targets: Array) -> None:
        """Plain arrays, used as given: all rows train and nothing is scaled."""
        raise NotImplementedError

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
        """How a source hands over its prepared parts."""
        data = cls.__new__(cls)
        data.source, data.validation_source, data.options = source, validation_source, options
        data.preparation, data.notes = preparation, notes
        data.train, data.validation, data.test = parts["train"], parts.get("validation"), parts.get("test")
        return data
