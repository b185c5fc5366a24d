"""The memory of a network: its padded parameters, and the matrices that a pass through it fills."""

import ctypes
from collections.abc import Sequence

import numpy as np

from glassnet.engine.activations import ACTIVATIONS, Activation, activation_of
from glassnet.engine.kernels import matrix
from glassnet.engine.kernels.emit import LANES
from glassnet.engine.kernels.layout import CHUNK, Net, Stage
from glassnet.engine.kernels.matrix import Floats, Matrix, address_of, stride_for
from glassnet.engine.kernels.program import assemble
from glassnet.engine.kernels.rules import FORMULA
from glassnet.engine.kernels.sparse import words_for
from glassnet.engine.settings import Layer

GRADIENT_FLOATS = 2048  # how much of a gradient is made before the optimizer uses it, for a small batch


def _whole_blocks(rows: int) -> int:
    return -(-rows // LANES) * LANES


class Shape:
    """Where each layer's weights and biases lie in one padded array. The optimizer's memories use it too."""

    def __init__(self, n_inputs: int, layers: Sequence[Layer]) -> None:
        self.layers = layers
        self.inputs = [n_inputs, *(int(layer.neurons) for layer in layers[:-1])]
        self._ends = [0]
        for inputs, layer in zip(self.inputs, layers, strict=True):
            self._ends.append(self._ends[-1] + (_whole_blocks(inputs) + 2) * stride_for(int(layer.neurons)))
        self.size = self._ends[-1]

    def views(self, padded: Floats) -> list[tuple[Floats, Floats]]:
        """Each layer's (weights, biases), without their padding."""
        pairs = []
        for index, (inputs, layer) in enumerate(zip(self.inputs, self.layers, strict=True)):
            block = padded[self._ends[index] : self._ends[index + 1]].reshape(_whole_blocks(inputs) + 2, -1)
            pairs.append((block[:inputs, : layer.neurons], block[-1, : layer.neurons]))
        return pairs


class Unpadded:
    """The numbers in use of one padded array. Layer by layer: the weights row by row, then any biases."""

    def __init__(self, shape: Shape, padded: Floats) -> None:
        self.padded = padded
        pairs = zip(shape.views(padded), shape.layers, strict=True)
        self._views = [view for pair, layer in pairs for view in (pair if layer.bias else pair[:1])]

    def read(self) -> Floats:
        return np.concatenate(self._views, axis=None)

    def write(self, flat: Floats) -> None:
        start = 0
        for view in self._views:
            view[...] = flat[start : start + view.size].reshape(view.shape)
            start += view.size


class Workspace:
    """Room for one thread to pass items through a network. With a `batch_size` there is room to learn too."""

    def __init__(self, shape: Shape, parameters: Floats, batch_size: int = 0) -> None:
        self._arrays = {address_of(parameters): parameters}  # kernels hold addresses, so these must be kept
        self.stages = (Stage * len(shape.layers))()
        x = self._matrix(CHUNK, shape.inputs[0])
        zeros = self._reserve(max(stride_for(int(layer.neurons)) for layer in shape.layers))
        many_zeros = True
        for stage, layer, (weights, biases) in zip(
            self.stages, shape.layers, shape.views(parameters), strict=True
        ):
            inputs, neurons = weights.shape
            stage.x, stage.has_bias = x, bool(layer.bias)
            stage.W = Matrix(address_of(weights), inputs, neurons, stride_for(neurons), 1)
            stage.b = Matrix(address_of(biases), 1, neurons, 0, 1)
            stage.zero = Matrix(zeros, 1, neurons, 0, 1)
            stage.z, stage.a = self._matrix(CHUNK, neurons), self._matrix(CHUNK, neurons)
            stage.delta = self._matrix(CHUNK, neurons)
            if many_zeros and inputs >= 32 and neurons >= 16:
                self._add_marks(stage.x)
            self.set_activation(stage, activation_of(layer))
            many_zeros, x = layer.activation == "relu", stage.a
            if batch_size:
                self._make_room_to_learn(stage, batch_size, many_zeros)
        outputs = [self._matrix(rows, x.columns) for rows in (CHUNK, CHUNK, CHUNK, 1)]
        self.net = Net(ctypes.addressof(self.stages), len(self.stages), *outputs)
        self.view(self.net.real)[:] = 1

    def set_activation(self, stage: Stage, activation: Activation) -> None:
        stage.s = activation.s
        if activation.name in ACTIVATIONS:
            stage.activation = list(ACTIVATIONS).index(activation.name)
            return
        stage.activation = FORMULA
        (stage.rule, rule_memory), (stage.slope, slope_memory) = map(assemble, activation.trees)
        self._arrays |= {address_of(array): array for array in rule_memory + slope_memory}

    def view(self, source: Matrix) -> Floats:
        """The rows in use of one of the workspace's own matrices."""
        return self._arrays[source.address].reshape(-1, source.stride)[: source.rows, : source.columns]

    def _make_room_to_learn(self, stage: Stage, batch_size: int, many_zeros: bool) -> None:
        inputs, neurons = stage.W.rows, stage.W.columns
        rows = max(GRADIENT_FLOATS // stage.W.stride // 12, 1) * 12 if batch_size <= 64 else 192
        stage.dW = self._matrix(inputs if batch_size > CHUNK else min(rows, inputs), neurons)
        stage.db = self._matrix(1, neurons)
        stage.xT = Matrix(stage.x.address, inputs, CHUNK, 1, stage.x.stride)
        if stage.x.marks:
            self._add_marks(stage.xT)
        if stage.W.address != self.stages[0].W.address:
            stage.WT = self._matrix(_whole_blocks(neurons), inputs)
            stage.WT.rows = neurons
            if many_zeros and inputs >= 16 and neurons >= 32:
                self._add_marks(stage.delta)

    def _reserve(self, floats: int) -> int:
        array = matrix.allocate(floats)
        address = address_of(array)
        self._arrays[address] = array
        return address

    def _matrix(self, rows: int, columns: int) -> Matrix:
        stride = stride_for(columns)
        return Matrix(self._reserve(rows * stride), rows, columns, stride, 1)

    def _add_marks(self, target: Matrix) -> None:
        target.marks_rows = _whole_blocks(target.rows)
        target.marks = self._reserve(2 * target.marks_rows * words_for(target.columns))
