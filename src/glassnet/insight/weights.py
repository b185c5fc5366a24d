"""One weight or bias of a network: where it is, and what it is called."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from glassnet.data.preparation import Array
from glassnet.engine.network import Network
from glassnet.engine.settings import count_parameters
from glassnet.engine.trace import Trace

BIAS = -1


class Weight(NamedTuple):
    """The wire from input `source` of a layer to one of its neurons, or with BIAS the neuron's bias."""

    layer: int
    source: int
    neuron: int

    @property
    def is_bias(self) -> bool:
        return self.source == BIAS

    def exists(self, net: Network) -> bool:
        if not 0 <= self.layer < len(net.layers):
            return False
        inputs, neurons = net.weights[self.layer].shape
        return 0 <= self.neuron < neurons and -net.layers[self.layer].bias <= self.source < inputs

    def read(self, net: Network) -> float:
        return float(self._row(net.weights[self.layer], net.biases[self.layer])[self.neuron])

    def write(self, net: Network, value: float) -> None:
        self._row(net.weights[self.layer], net.biases[self.layer])[self.neuron] = value

    def gradient(self, traced: Trace) -> float:
        layer = traced.layers[self.layer]
        return float(self._row(layer.weight_gradients, layer.bias_gradients)[self.neuron])

    def _row(self, weights: Array, biases: Array) -> Array:
        """Of its layer's values, those that leave from its source."""
        row: Array = biases if self.is_bias else weights[self.source]
        return row

    def position(self, net: Network) -> int:
        """Its place in `net.get_parameters()`, where a layer's biases follow its weights as one more row."""
        inputs, neurons = len(net.weights[self.layer]), net.layers[self.layer].neurons
        row = inputs if self.is_bias else self.source
        return count_parameters(net.n_inputs, net.layers[: self.layer]) + row * neurons + self.neuron

    def name(self, net: Network, input_names: Sequence[str]) -> str:
        """Plain text, which may hold the user's name for an input."""
        target = neuron_name(net, self.layer, self.neuron)
        return f"bias of {target}" if self.is_bias else f"{self.source_name(net, input_names)} → {target}"

    def source_name(self, net: Network, input_names: Sequence[str]) -> str:
        return neuron_name(net, self.layer - 1, self.source) if self.layer else input_names[self.source]


def layer_name(net: Network, layer: int) -> str:
    return "output layer" if layer == len(net.layers) - 1 else f"hidden layer {layer + 1}"


def neuron_name(net: Network, layer: int, neuron: int) -> str:
    """The third neuron of the second hidden layer is hidden 2.3."""
    if layer < len(net.layers) - 1:
        return f"hidden {layer + 1}.{neuron + 1}"
    return f"output {neuron + 1}" if net.n_outputs > 1 else "output"


def weights_into(net: Network, layer: int, neuron: int) -> list[Weight]:
    """A neuron's weights, then its bias if it has one."""
    sources = [*range(len(net.weights[layer])), *[BIAS] * net.layers[layer].bias]
    return [Weight(layer, source, neuron) for source in sources]


def all_weights(net: Network) -> Iterator[Weight]:
    for index, layer in enumerate(net.layers):
        for neuron in range(layer.neurons):
            yield from weights_into(net, index, neuron)
