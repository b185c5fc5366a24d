"""Class labels written in the form that an output layer can reach.

A sigmoid cannot output -1, and a softmax over one neuron is always 1. So two classes become 0 and 1 for the
first and two one-hot outputs for the second.
"""

from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Dataset, Part
from glassnet.data.preparation import Field, Preparation
from glassnet.errors import InputError

ZERO_TO_ONE = ("sigmoid", "step")


def reencoded(part: Part, old: Preparation, new: Preparation) -> Part:
    """The same items under another preparation of the same fields and classes."""
    if old == new:
        return part
    if new.task == "regression":
        shifts, scales = np.array([(target.shift, target.scale) for target in new.targets]).T
        targets = (old.decode(part.targets) - shifts) / scales
    else:
        targets = new.targets_of(old.classify(part.targets))
    inputs, targets = new.encode(part.raw), targets.astype(np.float32)
    inputs.flags.writeable = targets.flags.writeable = False
    return replace(part, inputs=inputs, targets=targets)


def labelled_for(activation: str, data: Dataset) -> Dataset:
    """`data`, with its labels rewritten if an output layer of this activation needs that."""
    old = data.preparation
    if data.n_outputs > 1:
        return data
    if old.task == "regression":
        if activation == "softmax":
            raise InputError(
                "Softmax over one output is always 1. Use a linear output and mse for regression."
            )
        return data
    if activation == "softmax":
        new = old.but(targets=tuple(Field(name=name) for name in old.class_names), label_values=(0, 1))
    elif activation in ZERO_TO_ONE and old.label_values != (0, 1):
        new = old.but(label_values=(0, 1))
    else:
        return data
    parts = {name: reencoded(part, old, new) for name, part in data.parts.items()}
    return Dataset.assemble(data.source, data.options, new, parts, data.notes, data.validation_source)
