"""A source that is a list of items: a JSON file, IDX images, plain arrays or painted points."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from glassnet.data.dataset import PART_NAMES, About, Dataset, Part, Source
from glassnet.data.fitting import (
    FEWEST_TO_SPLIT,
    as_shades,
    build_part,
    check_features,
    classes_of_labels,
    fit_fields,
    item_range,
    split_rows,
    take,
)
from glassnet.data.layout import as_rows, describe, guess_task, named_fields
from glassnet.data.options import DataOptions
from glassnet.data.preparation import Array, Preparation
from glassnet.data.wording import counted
from glassnet.errors import InputError

TRAIN, VALIDATION, TEST = range(len(PART_NAMES))
MOST_PAINTED_CLASSES = 8


def part_codes(rows: dict[str, Array], count: int) -> Array:
    """Each part's row numbers -> each row's part."""
    codes = np.zeros(count, np.uint8)
    for name, chosen in rows.items():
        codes[chosen] = PART_NAMES.index(name)
    return codes


@dataclass(frozen=True, eq=False)
class ItemSet(Source):
    """Items in arrays, each assigned to a part. An edit returns a new set."""

    about: About
    layout: Preparation  # names the inputs, outputs and classes; nothing in it is fitted
    raw: Array = field(repr=False)  # items x fields
    targets: Array = field(repr=False)  # items x outputs
    parts: Array = field(repr=False)  # each item's part: TRAIN, VALIDATION or TEST, as uint8
    extent: tuple[float, float] | None = None
    default_options: DataOptions = field(default_factory=DataOptions)
    notes: tuple[str, ...] = ()
    bundled: bool = False

    def __post_init__(self) -> None:
        for array in (self.raw, self.targets, self.parts):
            array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.raw)

    @classmethod
    def from_arrays(cls, inputs: ArrayLike, targets: ArrayLike) -> Self:
        """Training items from two plain arrays, which are copied."""
        raw, answers = as_rows("inputs", inputs), as_rows("targets", targets)
        if len(raw) != len(answers):
            raise InputError(
                f"inputs has {counted(len(raw), 'row')} and targets has {len(answers)}. Give one row of each per item."
            )
        layout = describe(raw.shape[1], answers, guess_task(answers))
        return cls(About(name="arrays"), layout, raw, answers, np.zeros(len(raw), np.uint8))

    @staticmethod
    def from_dataset(data: Dataset) -> "ItemSet":
        """A dataset's items, ready for editing. Row numbers, parts and the map's extent are kept."""
        return data.source.freeze(data.options)

    @cached_property
    def hash(self) -> str:
        """A bundled set is known by its items alone, so that better presets leave saved work valid."""
        digest = hashlib.sha256(repr(self.raw.shape).encode())
        if not self.bundled:
            for record in (self.about.but(name=""), self.layout, self.default_options):
                digest.update(record.model_dump_json(exclude_defaults=True).encode())
            digest.update(repr(self.extent and [float(end) for end in self.extent]).encode())
        for array in (self.raw, self.targets, self.parts):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def adjustable(self) -> frozenset[str]:
        names = {"items"}
        if self.layout.kind == "numbers":
            names |= {"scaling", "shifts", "features"} if self.raw.shape[1] <= 2 else {"scaling", "shifts"}
        placed = self.parts.any() or self.extent  # declared in a file, or painted on a map
        if self.layout.kind != "image" and len(self) >= FEWEST_TO_SPLIT and not placed:
            names |= {"train_share", "seed"}
        return frozenset(names)

    def dataset(self, options: DataOptions, validation: Source | None = None) -> Dataset:
        self.check_trainable()
        options = self.applicable(options)
        rows = self._rows(options)
        if "train" not in rows:
            raise InputError(f"{self.about.name} has no training items. Add at least one.")
        rows["train"] = item_range(rows["train"], options.items)
        preparation, notes = self._fit(take(self.raw, rows["train"]), rows["train"], options)
        parts = {
            name: build_part(preparation, take(self.raw, chosen), take(self.targets, chosen), chosen)
            for name, chosen in rows.items()
        }
        return Dataset.assemble(self, options, preparation, parts, (*self.notes, *notes), validation)

    def _rows(self, options: DataOptions) -> dict[str, Array]:
        """The row numbers of each part: as declared, unless a split is asked for."""
        if options.train_share is not None:
            classes = self.layout.classify(self.targets) if self.layout.class_names else None
            return split_rows(len(self), options.train_share, options.seed, classes)
        return {PART_NAMES[part]: np.flatnonzero(self.parts == part) for part in np.unique(self.parts)}

    def _fit(self, raw: Array, rows: Array, options: DataOptions) -> tuple[Preparation, list[str]]:
        """Fit the layout to the training items. Grids and images are used as given."""
        layout, notes = self.layout, list[str]()
        if layout.kind == "numbers":
            check_features(options.features, raw.shape[1])
            scaling = options.scaling or self.default_options.scaling or "none"
            shifts = options.shifts or self.default_options.shifts
            fields, notes = fit_fields(layout.fields, raw, scaling, shifts)
            layout = layout.but(fields=fields, features=options.features)
        if layout.task == "regression":
            layout = layout.but(targets=fit_fields(layout.targets, take(self.targets, rows))[0])
        return layout, notes

    def items_for(self, preparation: Preparation) -> tuple[Part, list[str]]:
        if len(self) == 0:
            raise InputError(f"{self.about.name} has no items. Add at least one.")
        if self.raw.shape[1] != len(preparation.fields):
            raise self._misfit(counted(self.raw.shape[1], "input"), len(preparation.fields))
        rows = np.flatnonzero(self.parts == TEST) if TEST in self.parts else np.arange(len(self))
        targets = self._targets_for(preparation, take(self.targets, rows))
        notes = [f"Only the {len(rows):,} test items are used."] if len(rows) < len(self) else []
        raw, scaled = as_shades(preparation, take(self.raw, rows))
        return build_part(preparation, raw, targets, rows), notes + scaled

    def _targets_for(self, other: Preparation, targets: Array) -> Array:
        """Our targets in another dataset's form. Classes match by name, or else by position."""
        own = self.layout
        if own.task == other.task == "classification":
            by_name = own.class_names != other.class_names and set(own.class_names) <= set(other.class_names)
            if by_name:
                positions = np.array([other.class_names.index(name) for name in own.class_names])
                return other.targets_of(positions[own.classify(targets)])
            if len(own.class_names) != len(other.class_names):
                raise self._misfit(counted(len(own.class_names), "class"), len(other.class_names))
            if (len(own.targets), own.label_values) != (len(other.targets), other.label_values):
                return other.targets_of(own.classify(targets))
        if len(own.targets) != len(other.targets):
            raise self._misfit(counted(len(own.targets), "output"), len(other.targets))
        if other.task == "classification" and own.task == "regression" and len(other.targets) == 1:
            return other.targets_of(classes_of_labels(self.about.name, other, targets[:, 0]).astype(np.intp))
        scaled: Array = (targets - [t.shift for t in other.targets]) / [t.scale for t in other.targets]
        return scaled

    def _misfit(self, found: str, expected: int) -> InputError:
        return InputError(
            f"{self.about.name} has {found}, but {expected} are expected. Choose data of the same shape."
        )

    def freeze(self, options: DataOptions) -> Self:
        options = self.applicable(options)
        kept = DataOptions(
            features=options.features,
            scaling=options.scaling or self.default_options.scaling,
            shifts=options.shifts or self.default_options.shifts,
        )
        return self._edited(parts=part_codes(self._rows(options), len(self)), default_options=kept)

    def with_items(self, raw: ArrayLike, labels: ArrayLike, part: int = TRAIN) -> Self:
        """Add rows, each with its class position or its value. A new class widens the outputs."""
        rows, n_inputs = as_rows("the new items", raw), self.raw.shape[1]
        if rows.shape[1] != n_inputs:
            raise InputError(
                f"The new item has {counted(rows.shape[1], 'input')}. Give {n_inputs}, as the others have."
            )
        items, targets = self._with_room_for(labels, len(rows))
        return items._edited(
            raw=np.concatenate([items.raw, rows], dtype=items.raw.dtype),
            targets=np.concatenate([items.targets, targets], dtype=items.targets.dtype),
            parts=np.concatenate([items.parts, np.full(len(rows), part, np.uint8)]),
        )

    def without(self, rows: ArrayLike) -> Self:
        """Remove the items at these row numbers. The classes stay, even if no item is left."""
        return self._only(np.delete(np.arange(len(self)), self._existing(rows)))

    def replace_item(self, row: int, raw: ArrayLike, label: ArrayLike) -> Self:
        """Give one item new inputs and a new class position or value. It keeps its place and its part."""
        order = np.arange(len(self))
        order[self._existing(row)] = len(self)
        return self.with_items(np.asarray(raw)[None], np.asarray(label)[None], self.parts[row])._only(order)

    def _edited(self, **changes: Any) -> Self:
        return replace(self, bundled=False, notes=(), **changes)

    def _only(self, rows: Array) -> Self:
        return self._edited(raw=self.raw[rows], targets=self.targets[rows], parts=self.parts[rows])

    def _existing(self, rows: ArrayLike) -> Array:
        numbers = np.array(rows, np.intp, ndmin=1)
        if len(missing := numbers[(numbers < 0) | (numbers >= len(self))]):
            raise InputError(
                f"There is no item {missing[0] + 1}. {self.about.name} has {counted(len(self), 'item')}."
            )
        return numbers

    def _with_room_for(self, labels: ArrayLike, count: int) -> tuple[Self, Array]:
        """This set with outputs for every one of the labels, and their targets."""
        width = 1 if self.layout.class_names else len(self.layout.targets)
        if np.size(labels) != count * width:
            raise InputError(
                f"Found {counted(np.size(labels), 'label')} for {counted(count, 'new item')}. Give {width} each."
            )
        values = as_rows("the labels", np.reshape(labels, (count, width)))
        if not self.layout.class_names:
            return self, values
        most = max(len(self.layout.class_names), MOST_PAINTED_CLASSES)
        if len(wrong := values[~np.isin(values, np.arange(most))]):
            raise InputError(f"The class is {wrong[0]:g}. Give a position from 0 to {most - 1}.")
        classes = values[:, 0].astype(np.intp)
        items = self._widened(classes.max() + 1) if classes.max() >= len(self.layout.class_names) else self
        return items, items.layout.targets_of(classes)

    def _widened(self, n_classes: int) -> Self:
        old = self.layout.class_names
        unused = [
            name for name in (f"class {n + 1}" for n in range(len(old), 2 * n_classes)) if name not in old
        ]
        return self.with_classes((*old, *unused)[:n_classes], self.layout.classify(self.targets))

    def with_classes(self, names: tuple[str, ...], classes: Array) -> Self:
        """One output for each of `names`, and presets to match. `classes` gives each item's position in them."""
        layout = self.layout.but(class_names=names, targets=named_fields(names), label_values=(0, 1))
        about = self.about.but(presets=tuple(preset.for_classes(len(names)) for preset in self.about.presets))
        targets = layout.targets_of(classes)
        return self._edited(about=about, layout=layout, targets=targets)
