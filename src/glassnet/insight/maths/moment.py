"""One item passing through a copy of the network, which holds still while training goes on."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Array
from glassnet.engine.losses import LOSSES, Loss
from glassnet.engine.network import Network
from glassnet.engine.session import Arrays, in_effect
from glassnet.engine.settings import Settings
from glassnet.engine.trace import Trace, trace
from glassnet.experiment.trainer import Trainer
from glassnet.insight.weights import Weight, neuron_name


@dataclass(frozen=True, eq=False)
class Moment:
    """`state` is the trainer's, with the optimizer's memories. `raw` and `targets` are one item's."""

    net: Network
    data: Dataset
    settings: Settings
    state: Arrays
    raw: Array
    targets: Array

    @classmethod
    def of(cls, trainer: Trainer, raw: Array, targets: Array) -> "Moment":
        settings = in_effect(trainer.settings, trainer.net)
        return cls(trainer.net.copy(), trainer.data, settings, trainer.state(), raw, targets)

    @property
    def last(self) -> int:
        return len(self.net.layers) - 1

    @cached_property
    def inputs(self) -> Array:
        """1 x inputs, as the network sees them."""
        return self.data.preparation.encode(self.raw[None])

    @cached_property
    def traced(self) -> Trace:
        return trace(self.net, self.inputs, self.targets[None], self.settings)

    @cached_property
    def loss(self) -> Loss:
        """The loss that the engine reports. For a perceptron that may not be the chosen one."""
        return list(LOSSES.values())[self.net.goal(self.settings.loss, None).loss]

    @property
    def from_sums(self) -> bool:
        """Whether the loss gives ∂L/∂z of the output layer directly, with no slope in between."""
        return self.net.is_perceptron or self.loss.output is not None

    @cached_property
    def loss_slope(self) -> tuple[str, Array]:
        """∂L/∂y, or ∂L/∂z if `from_sums`: the formula for output k, and every output's value."""
        outputs, total = self.traced.layers[-1].activations[0].astype(np.float64), self.targets.sum()
        if self.loss.output == "softmax" and not np.isclose(total, 1):
            return "T y_k - t_k", total * outputs - self.targets
        formula, slopes = "y_k - t_k", outputs - self.targets
        if self.loss.name == "mse" and not self.net.is_perceptron:
            formula, slopes = f"2 ({formula})", 2 * slopes
        if self.loss.mean_over_outputs and len(outputs) > 1:
            formula, slopes = rf"\frac{{{formula}}}{{K}}", slopes / len(outputs)
        return formula, slopes

    @cached_property
    def after_update(self) -> Arrays | None:
        """The trainer's state after one step on this item alone. None if that step overflows."""
        item = Dataset(self.inputs, self.targets[None])
        trainer = Trainer(self.net.copy(), item, replace(self.settings, shift=0, rotation=0))
        trainer.restore(self.state | {"item": np.array([0])})
        trainer.run(steps=1)
        return None if trainer.stopped == "diverged" else trainer.state()

    def input_of(self, weight: Weight) -> float:
        """What the weight multiplies. A bias is a weight on a constant 1."""
        return 1.0 if weight.is_bias else float(self.traced.layers[weight.layer].inputs[0, weight.source])

    def gradient_of(self, weight: Weight) -> float:
        return weight.gradient(self.traced)

    def neuron_name(self, layer: int, neuron: int) -> str:
        """An output neuron comes with its class."""
        name, classes = neuron_name(self.net, layer, neuron), self.data.preparation.class_names
        return (
            f"{name} “{classes[neuron]}”"
            if layer == self.last and len(classes) == self.net.n_outputs
            else name
        )

    def name_of(self, weight: Weight) -> str:
        return weight.name(self.net, self.data.preparation.input_names)
