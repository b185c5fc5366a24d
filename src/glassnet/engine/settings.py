"""What a person chooses: the layers, their first weights, and how to train them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Layer:
    """A dense layer. `activation` is a built-in name or a formula in x; `slope` is PReLU's, below zero."""

    neurons: int
    activation: str = "tanh"
    bias: bool = True
    slope: float = 0.1


@dataclass(frozen=True)
class Init:
    """The first weights: `glorot`, `he`, or `uniform` over `weights`. Biases are uniform over `biases`.

    A range whose ends are equal is a constant.
    """

    kind: str = "glorot"
    weights: tuple[float, float] = (-0.5, 0.5)
    biases: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True)
class Settings:
    """How to train. A `batch_size` of 0 means all items. `shift` (pixels) and `rotation` (degrees) vary images."""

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
