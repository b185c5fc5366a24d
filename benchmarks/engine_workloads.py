"""The networks, data and settings that the engine is timed on."""

from dataclasses import dataclass

import numpy as np

import glassnet as gn
from glassnet.data.features import FEATURES
from glassnet.data.preparation import Array
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Layer, Settings


@dataclass(frozen=True)
class Workload:
    """Every contender starts from the same weights and sees the same whole batches in the same order."""

    name: str
    inputs: Array
    targets: Array
    layers: list[Layer]
    settings: Settings

    def network(self) -> "gn.Network":
        return gn.Network(self.inputs.shape[1], self.layers)

    def batches(self) -> tuple[Array, Array]:
        """Inputs and targets as steps x batch x columns."""
        size = self.settings.batch_size
        return tuple(array.reshape(-1, size, array.shape[1]).copy() for array in (self.inputs, self.targets))


def _workload(name: str, inputs: Array, targets: Array, layers: list[Layer], **choices: object) -> Workload:
    settings = Settings(shuffle=False, **choices)
    count = len(inputs) // settings.batch_size * settings.batch_size
    order = np.random.default_rng(0).permutation(len(inputs))[:count]
    return Workload(name, inputs[order].astype("float32"), targets[order].astype("float32"), layers, settings)


def _layers(hidden: list[int], activation: str, outputs: int, output_activation: str) -> list[Layer]:
    return [*(Layer(width, activation) for width in hidden), Layer(outputs, output_activation)]


def named(name: str) -> Workload:
    if name in ("spiral", "deep"):
        part = gn.load("spiral").train
        inputs = part.raw if name == "spiral" else np.column_stack([f(part.raw) for f in FEATURES.values()])
        layers = _layers([8] * (2 if name == "spiral" else 6), "tanh", 1, "tanh")
        return _workload(
            name, inputs, part.targets, layers, optimizer="sgd", learning_rate=0.01, batch_size=10
        )
    if name == "compare":
        part, layers = gn.load("greater-than").train, _layers([4, 4, 4], "prelu", 1, "sigmoid")
        choices = {"optimizer": "nesterov", "learning_rate": 0.002, "momentum": 0.7, "batch_size": 1}
        return _workload(name, part.inputs, part.targets, layers, **choices)
    part = gn.load("mnist").train
    if name == "mnist-online":
        layers = _layers([70, 35], "sigmoid", 10, "sigmoid")
        return _workload(
            name, part.inputs, part.targets, layers, optimizer="sgd", learning_rate=1.5, batch_size=1
        )
    hidden, batch_size = {"mnist-adam": ([128], 32), "mnist-wide": ([512, 256], 256)}[name]
    layers = _layers(hidden, "relu", 10, "softmax")
    return _workload(name, part.inputs, part.targets, layers, loss="sce", batch_size=batch_size)


def random_shape(index: int) -> Workload:
    """1 to 6 layers, widths 3 to 300 and batches 1 to 128, the last two drawn evenly on a log scale.

    Every third shape keeps its widths below 64. Optimizers take turns, and so do dense and sparse inputs.
    """
    rng = np.random.default_rng(index)

    def draw(low: int, high: int) -> int:
        return round(np.exp(rng.uniform(np.log(low), np.log(high))))

    n_inputs, *hidden, outputs = (draw(3, 300 if index % 3 else 63) for _ in range(rng.integers(2, 8)))
    batch_size, optimizer = draw(1, 128), list(OPTIMIZERS.values())[index % len(OPTIMIZERS)]
    activation, classify = str(rng.choice(["relu", "tanh", "sigmoid"])), rng.random() < 0.5
    inputs = rng.normal(size=(1024, n_inputs)) * (rng.random((1024, n_inputs)) < (0.2 if index % 2 else 1))
    scores = inputs @ rng.normal(size=(n_inputs, outputs)) / np.sqrt(n_inputs)
    shape = "-".join(map(str, [n_inputs, *hidden, outputs]))
    return _workload(
        f"{shape} {activation} {optimizer.name} batch {batch_size} {'sparse' if index % 2 else 'dense'}",
        inputs,
        np.eye(outputs)[scores.argmax(axis=1)] if classify else scores,
        _layers(hidden, activation, outputs, "softmax" if classify else "linear"),
        optimizer=optimizer.name,
        loss="sce" if classify else "mse",
        learning_rate=optimizer.default_rate / 10,
        momentum=optimizer.default_momentum,
        batch_size=batch_size,
    )


def tiny() -> Workload:
    """The 2-2-1 network that is worked by hand."""
    inputs, targets = np.array([[-2, -1], [25, 6], [17, 4], [-15, -6]]), np.array([[1], [0], [0], [1]])
    layers = _layers([2], "sigmoid", 1, "sigmoid")
    return _workload("2-2-1", inputs, targets, layers, optimizer="sgd", learning_rate=0.1, batch_size=1)
