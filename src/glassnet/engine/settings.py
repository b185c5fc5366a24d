"""What a person chooses: the layers, their first weights, and how to train them."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

from glassnet.engine.activations import DEFAULT_LEAK, activation_of
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.errors import InputError, require_choice

MAX_LAYERS = 32
MAX_NEURONS = 4096
MAX_INPUTS = 100_000
MAX_PARAMETERS = 20_000_000
MAX_COUNT = 2**63 - 1  # seeds, batch sizes, epochs and steps
MAX_SIZE = 1_000_000  # rates, penalties and first weights
INIT_KINDS = ("glorot", "he", "uniform")


def require_whole(field: str, value: object, low: int, high: int = MAX_COUNT) -> None:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        span = f"from {low:,} to {high:,}" if high < MAX_COUNT else f"of {low} or more, below 2^63"
        raise InputError(f"{field} is {value!r}. Use a whole number {span}.")


def require_number(field: str, value: object, low: float, high: float) -> None:
    """NaN fails every comparison, so it is refused too."""
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{field} is {value!r}. Use a number from {low:,} to {high:,}.")


def require_switch(field: str, value: object) -> None:
    if value not in (True, False):
        raise InputError(f"{field} is {value!r}. Use True or False.")


@dataclass(frozen=True)
class Layer:
    """A dense layer. `activation` is a built-in name or a formula in x; `slope` is PReLU's, below zero."""

    neurons: int
    activation: str = "tanh"
    bias: bool = True
    slope: float = DEFAULT_LEAK

    def __post_init__(self) -> None:
        require_whole("The number of neurons", self.neurons, 1, MAX_NEURONS)
        require_switch("The bias", self.bias)
        require_number("The PReLU slope", self.slope, -10, 10)
        if not isinstance(self.activation, str):
            raise InputError(f"The activation is {self.activation!r}. Give its name or a formula as text.")
        activation_of(self)


@dataclass(frozen=True)
class Init:
    """The first weights: `glorot`, `he`, or `uniform` over `weights`. Biases are uniform over `biases`.

    A range whose ends are equal is a constant.
    """

    kind: str = "glorot"
    weights: tuple[float, float] = (-0.5, 0.5)
    biases: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        require_choice("kind of first weights", self.kind, INIT_KINDS)
        for name, ends in (("weights", self.weights), ("biases", self.biases)):
            if not isinstance(ends, Sequence) or len(ends) != 2:
                raise InputError(f"The range of the first {name} is {ends!r}. Give two numbers: low, high.")
            require_number(f"The low end of the first {name}", ends[0], -MAX_SIZE, MAX_SIZE)
            require_number(f"The high end of the first {name}", ends[1], ends[0], MAX_SIZE)


@dataclass(frozen=True)
class Settings:
    """How to train. `batch_size` 0 means all items. `shift` (pixels) and `rotation` (degrees) vary images."""

    optimizer: str = "adam"
    loss: str = "mse"
    learning_rate: float = 0.001
    momentum: float = 0.0
    batch_size: int = 32
    shuffle: bool = True
    seed: int = 0
    l1: float = 0.0
    l2: float = 0.0
    min_error: float = 0.0
    shift: float = 0.0
    rotation: float = 0.0

    def __post_init__(self) -> None:
        require_choice("optimizer", self.optimizer, OPTIMIZERS)
        require_choice("loss", self.loss, LOSSES)
        require_number("The learning rate", self.learning_rate, 0, MAX_SIZE)
        require_number("The momentum", self.momentum, 0, 1)
        require_whole("The batch size", self.batch_size, 0)
        require_switch("Shuffling", self.shuffle)
        require_whole("The seed", self.seed, 0)
        require_number("The L1 penalty", self.l1, 0, MAX_SIZE)
        require_number("The L2 penalty", self.l2, 0, MAX_SIZE)
        require_number("The minimum error", self.min_error, 0, 10**12)
        require_number("The shift in pixels", self.shift, 0, 100)
        require_number("The rotation in degrees", self.rotation, 0, 180)


def count_parameters(n_inputs: int, layers: Sequence[Layer]) -> int:
    sizes = [n_inputs, *(layer.neurons for layer in layers)]
    return sum(
        (int(size) + bool(layer.bias)) * int(layer.neurons)
        for size, layer in zip(sizes, layers, strict=False)
    )


def check_architecture(n_inputs: int, layers: Sequence[Layer]) -> None:
    """Refuse layers that do not make a network, before any memory is spent on them."""
    require_whole("The number of inputs", n_inputs, 1, MAX_INPUTS)
    require_whole("The number of layers", len(layers), 1, MAX_LAYERS)
    if strangers := [layer for layer in layers if not isinstance(layer, Layer)]:
        raise InputError(f"A layer is {strangers[0]!r}. Give each as Layer(neurons, activation).")
    if (count := count_parameters(n_inputs, layers)) > MAX_PARAMETERS:
        raise InputError(f"The network has {count:,} weights and biases. Shrink it to {MAX_PARAMETERS:,}.")
    if any(layer.activation == "step" for layer in layers) and sum(layer.neurons for layer in layers) > 1:
        raise InputError(
            "The step activation works only in a network of one neuron: its slope is zero everywhere, so no "
            "error can flow back through it. Use sigmoid, which is a smooth step."
        )


def check_pairing(loss: str, output: Layer) -> None:
    """Refuse a loss that needs another output layer. The perceptron rule does not look at the loss."""
    require_choice("loss", loss, LOSSES)
    needed = LOSSES[loss].output
    if needed and output.activation not in (needed, "step"):
        raise InputError(
            f"The loss {loss!r} needs a {needed} output layer, not {output.activation!r}. "
            f"Change the output activation to {needed}, or the loss to 'mse'."
        )
