"""A network of dense layers: its weights, and what it makes of some inputs."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from glassnet.engine.kernels import matrix
from glassnet.engine.kernels.emit import LANES
from glassnet.engine.kernels.layout import Goal, Items, Tally
from glassnet.engine.kernels.matrix import Floats, address_of
from glassnet.engine.kernels.workspace import Shape, Unpadded, Workspace
from glassnet.engine.losses import LOSSES
from glassnet.engine.passes import predict_items, score_items
from glassnet.engine.settings import (
    Init,
    Layer,
    check_architecture,
    check_pairing,
    count_parameters,
    require_whole,
)
from glassnet.errors import InputError
from glassnet.svg import network_svg

GLOROT = Init()


class Views(list[Floats]):
    """One array per layer. Assigning to one copies into it, because compiled code holds its address."""

    def __setitem__(self, index: Any, values: Any) -> None:
        self[index][...] = values


class Network:
    """Layers with their weights. The same seed gives the same first weights."""

    def __init__(self, n_inputs: int, layers: Sequence[Layer], seed: int = 0, init: Init = GLOROT) -> None:
        require_whole("The seed", seed, 0)
        self._lay_out(n_inputs, tuple(layers))
        for index, (layer, weights, biases) in enumerate(
            zip(self.layers, self.weights, self.biases, strict=True)
        ):
            source = np.random.PCG64([seed, index])
            weights[:] = _uniform(source, weights.shape, *_weight_range(init, *weights.shape))
            if layer.bias:
                biases[:] = _uniform(source, biases.shape, *init.biases)

    def _lay_out(self, n_inputs: int, layers: tuple[Layer, ...]) -> None:
        check_architecture(n_inputs, layers)
        self.n_inputs, self.n_outputs, self.layers = int(n_inputs), int(layers[-1].neurons), layers
        self.n_parameters = count_parameters(n_inputs, layers)
        self.shape = Shape(self.n_inputs, layers)
        self.padded = matrix.allocate(self.shape.size)
        self._unpadded = Unpadded(self.shape, self.padded)
        self._weights, self._biases = map(Views, zip(*self.shape.views(self.padded), strict=True))
        self._idle: list[Workspace] = []

    @property
    def weights(self) -> Views:
        """For each layer, a writable array of inputs x neurons."""
        return self._weights

    @property
    def biases(self) -> Views:
        """For each layer, a writable array with one per neuron. A layer without bias ignores its own."""
        return self._biases

    def __repr__(self) -> str:
        return f"Network({self.n_inputs}, {list(self.layers)})"

    def _repr_svg_(self) -> str:
        return network_svg(self.weights, [layer.activation for layer in self.layers])

    def __getstate__(self) -> tuple[int, tuple[Layer, ...], Floats]:
        return self.n_inputs, self.layers, self.padded

    def __setstate__(self, state: tuple[int, tuple[Layer, ...], Floats]) -> None:
        self._lay_out(*state[:2])
        self.padded[:] = state[2]

    def copy(self) -> "Network":
        twin = Network.__new__(Network)
        twin.__setstate__(self.__getstate__())
        return twin

    def get_parameters(self) -> Floats:
        """A flat copy. Layer by layer: the weights row by row, then the biases if it has any."""
        return self._unpadded.read()

    def set_parameters(self, flat: ArrayLike) -> None:
        flat = np.asarray(flat, np.float32)
        if flat.shape != (self.n_parameters,):
            raise InputError(
                f"The parameters have shape {flat.shape}. This network needs {self.n_parameters} in a row."
            )
        self._unpadded.write(flat)

    def predict(self, inputs: ArrayLike) -> Floats:
        """items x inputs -> items x outputs. Several threads may predict at once."""
        return self._outputs(inputs, len(self.layers) - 1)[0]

    def activations(self, inputs: ArrayLike) -> list[Floats]:
        """Every layer's outputs, each items x neurons."""
        return self._outputs(inputs, 0)

    def score(
        self, inputs: ArrayLike, targets: ArrayLike, loss: str, cut: float | None = None
    ) -> tuple[float, float | None]:
        """The mean loss and, given the `cut` between a single output's two labels, the accuracy."""
        inputs, targets = self.checked(inputs, targets)
        goal, tally, workspace = self.goal(loss, cut), Tally(), self._workspace()
        score_items(workspace.net, Items(address_of(inputs), address_of(targets), len(inputs)), goal, tally)
        self._idle.append(workspace)
        return tally.loss, None if cut is None else tally.correct / len(inputs)

    @property
    def is_perceptron(self) -> bool:
        return self.layers[-1].activation == "step"

    def goal(self, loss: str, cut: float | None) -> Goal:
        """A loss as the compiled step takes it."""
        check_pairing(loss, self.layers[-1])
        if self.is_perceptron and loss != "half-sse":
            loss = "mse"
        weight = 1 / self.n_outputs if LOSSES[loss].mean_over_outputs else 1.0
        return Goal(
            loss=list(LOSSES).index(loss),
            from_sums=self.is_perceptron or LOSSES[loss].output is not None,
            output_weight=weight,
            gain=0.5 if self.is_perceptron and loss == "mse" else weight,  # the perceptron's δ is y - t
            classify=cut is not None,
            cut=np.float32(cut or 0),
        )

    def checked(self, inputs: ArrayLike, targets: ArrayLike) -> tuple[Floats, Floats]:
        """Items that fit this network, as compiled code reads them. Arrays in that form are not copied."""
        inputs, targets = _rows(inputs, self.n_inputs, "inputs"), _rows(targets, self.n_outputs, "targets")
        if len(inputs) != len(targets) or not len(inputs):
            raise InputError(
                f"There are {len(inputs)} rows of inputs and {len(targets)} of targets. "
                "Give one of each for every item, and at least one item."
            )
        return inputs, targets

    def _workspace(self) -> Workspace:
        try:
            return self._idle.pop()
        except IndexError:
            return Workspace(self.shape, self.padded)

    def _outputs(self, inputs: ArrayLike, first_layer: int) -> list[Floats]:
        inputs = _rows(inputs, self.n_inputs, "inputs")
        count, widths = len(inputs), [layer.neurons for layer in self.layers[first_layer:]]
        out = np.empty(count * sum(widths) + LANES * len(widths), np.float32)
        workspace = self._workspace()
        predict_items(workspace.net, Items(address_of(inputs), 0, count), first_layer, address_of(out))
        self._idle.append(workspace)
        outputs, start = [], 0
        for width in widths:
            outputs.append(out[start : start + count * width].reshape(count, width))
            start += count * width + LANES
        return outputs


def _rows(values: ArrayLike, columns: int, name: str) -> Floats:
    try:
        rows = np.ascontiguousarray(values, np.float32)
    except (TypeError, ValueError):
        listed = values if isinstance(values, list | tuple) else []
        row = next((number for number, row in enumerate(listed, 1) if not _is_row(row, columns)), 1)
        raise InputError(
            f"Row {row} of the {name} does not fit. Give {columns} numbers for each item."
        ) from None
    if rows.ndim != 2 or rows.shape[1] != columns:
        raise InputError(
            f"The {name} have shape {rows.shape}, but the network needs (items, {columns}). "
            f"Give one row of {columns} for each item."
        )
    return rows


def _is_row(row: Any, columns: int) -> bool:
    return np.iterable(row) and [isinstance(value, Real) for value in row] == [True] * columns


def _weight_range(init: Init, inputs: int, neurons: int) -> tuple[float, float]:
    """Glorot's and He's ranges keep the size of signals about the same from layer to layer."""
    if init.kind == "uniform":
        return init.weights
    limit = math.sqrt(6 / (inputs + neurons if init.kind == "glorot" else inputs))
    return -limit, limit


def _uniform(source: np.random.PCG64, shape: tuple[int, ...], low: float, high: float) -> Any:
    """From the generator's raw bits, which NumPy keeps the same in every release, unlike its samplers."""
    return low + (high - low) * (source.random_raw(shape) / 2.0**64)
