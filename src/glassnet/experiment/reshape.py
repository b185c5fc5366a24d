"""Carry weights into a network of another shape, so that an edit does not throw learning away."""

import numpy as np

from glassnet.data.preparation import Array, Preparation
from glassnet.engine.network import Network


def carry_weights(
    old: Network,
    new: Network,
    old_inputs: Preparation,
    new_inputs: Preparation,
    removed: int | None = None,
) -> None:
    """Copy every weight and bias whose two ends exist in both networks. Inputs are matched by name.

    Hidden layers are matched from the left, skipping a `removed` one, and the output layer with the output layer.
    """
    old_inputs, new_inputs = _told_apart(old_inputs), _told_apart(new_inputs)
    positions = {name: position for position, name in enumerate(old_inputs.input_names)}
    kept = [i for i in range(len(old.layers) - 1) if i != removed]
    pairs = [*zip(kept, range(len(new.layers) - 1), strict=False), (len(old.layers) - 1, len(new.layers) - 1)]
    for source, target in pairs:
        before, biases, after = old.weights[source], old.biases[source], new.weights[target]
        if target == len(new.layers) - 1:
            before, biases = (_for_outputs(values, new.n_outputs) for values in (before, biases))
        neurons = min(before.shape[1], after.shape[1])
        if old.layers[source].bias and new.layers[target].bias:
            new.biases[target][:neurons] = biases[:neurons]
        if (source - 1, target - 1) not in [(-1, -1), *pairs]:
            continue  # the layer now listens to other neurons
        if target == 0:
            names = enumerate(new_inputs.input_names)
            rows = np.array([(i, positions[name]) for i, name in names if name in positions], int)
        else:
            rows = np.arange(min(len(before), len(after))).repeat(2)
        to_rows, from_rows = rows.reshape(-1, 2).T
        after[to_rows, :neurons] = before[from_rows, :neurons]
        if target == 0:
            _undo_rescaling(new, old_inputs, new_inputs)


def _told_apart(preparation: Preparation) -> Preparation:
    """If a file gives two inputs the same name, their positions stand in for the names."""
    fields = preparation.fields
    if len({field.name for field in fields}) == len(fields):
        return preparation
    return preparation.but(fields=tuple(field.but(name=f"x{at}") for at, field in enumerate(fields)))


def _undo_rescaling(net: Network, old: Preparation, new: Preparation) -> None:
    """An added item moves the inputs' means and spreads. The first layer makes up for it, so its sums stay."""
    for was, now in zip(old.fields, new.fields, strict=False):
        moved = was.name == now.name and (was.shift, was.scale) != (now.shift, now.scale)
        if moved and now.name in old.input_names and now.name in new.input_names:
            weights = net.weights[0][new.input_names.index(now.name)]
            if net.layers[0].bias:
                net.biases[0] += weights * (now.shift - was.shift) / was.scale
            weights *= now.scale / was.scale


def _for_outputs(values: Array, outputs: int) -> Array:
    """A lone output's sum is the second class's less the first's: sigmoid(z) = softmax(-z/2, z/2)[1].

    A new class starts as the mean of the others, so that it wins nowhere until it has trained.
    """
    if outputs == 1 < values.shape[-1]:
        return np.diff(values[..., :2])
    if values.shape[-1] == 1 < outputs:
        values = np.concatenate([-values / 2, values / 2], axis=-1)
    added = values.mean(axis=-1, keepdims=True).repeat(max(0, outputs - values.shape[-1]), axis=-1)
    return np.concatenate([values, added], axis=-1)
