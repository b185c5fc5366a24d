"""The generated sets: what each is, and a recipe that works on it."""

from collections.abc import Sequence

import numpy as np

from glassnet.data import shapes
from glassnet.data.dataset import About
from glassnet.data.generated import Generated, GreaterThan, Points
from glassnet.data.options import Preset
from glassnet.engine.settings import Init, Layer, Settings

PLAYGROUND_CREDIT = "The shape is from TensorFlow Playground, by Daniel Smilkov and Shan Carter."
PLAYGROUND_INIT = Init("uniform", weights=(-0.5, 0.5), biases=(0.1, 0.1))
SIGN, VALUE, CLASSES = Layer(1, "tanh"), Layer(1, "linear"), Layer(3, "softmax")


def _plain(hidden: Sequence[int], output: Layer, epochs: int, rate: float = 0.03) -> Preset:
    """Layers of tanh neurons, trained as in the Playground: plain gradient descent on batches of ten."""
    settings = Settings("sgd", _loss_for(output), learning_rate=rate, batch_size=10)
    return Preset(layers=_layers(hidden, output), init=PLAYGROUND_INIT, settings=settings, epochs=epochs)


def _strong(hidden: Sequence[int], output: Layer, epochs: int, rate: float, l2: float = 0.0) -> Preset:
    """For intricate shapes: Adam, and biases that spread the neurons' first lines across the map."""
    settings = Settings("adam", _loss_for(output), learning_rate=rate, batch_size=25, l2=l2)
    init = Init("uniform", weights=(-0.5, 0.5), biases=(-2.0, 2.0))
    return Preset(layers=_layers(hidden, output), init=init, settings=settings, epochs=epochs)


def _layers(hidden: Sequence[int], output: Layer) -> tuple[Layer, ...]:
    return (*(Layer(neurons, "tanh") for neurons in hidden), output)


def _loss_for(output: Layer) -> str:
    return "sce" if output is CLASSES else "half-sse"


def _about(name: str, description: str, preset: Preset, credit: str = "") -> About:
    return About(name=name, description=description, presets=(preset,), credit=credit)


_SOURCES: list[Generated] = [
    Points(
        _about(
            "circle",
            "A disc inside a ring. No straight line splits them, but a few lines can fence the disc in.",
            _plain([4, 2], SIGN, 500, rate=0.1),
            PLAYGROUND_CREDIT,
        ),
        shapes.circle,
        ("outside", "inside"),
    ),
    Points(
        _about(
            "quadrants",
            "Do x₁ and x₂ have the same sign? It is XOR on a plane, which the feature x₁x₂ solves alone.",
            _plain([6, 4], SIGN, 500),
            PLAYGROUND_CREDIT,
        ),
        shapes.quadrants,
        ("signs differ", "same sign"),
    ),
    Points(
        _about(
            "gauss",
            "Two clouds that one straight line can split, so a single neuron is enough.",
            _plain([], SIGN, 200),
            PLAYGROUND_CREDIT,
        ),
        shapes.gauss,
        ("lower left", "upper right"),
    ),
    Points(
        _about(
            "spiral",
            "Two arms wound around each other. It takes a deeper network, or good features, and patience.",
            _strong([12, 8], SIGN, 2000, rate=0.01, l2=0.0001),
            PLAYGROUND_CREDIT,
        ),
        shapes.spiral,
        ("A", "B"),
    ),
    Points(
        _about(
            "moons",
            "Two half circles hooked into each other. A line gets most points, and a bend the rest.",
            _plain([6], SIGN, 500),
        ),
        shapes.moons,
        ("lower", "upper"),
    ),
    Points(
        _about(
            "blobs",
            "One cloud per class. Each class has an output neuron, and softmax gives the probabilities.",
            _plain([6], CLASSES, 300),
        ),
        shapes.blobs,
        tuple("ABCDEFGH"),
        classes=4,
    ),
    Points(
        _about(
            "spiral3",
            "Three arms wound around each other, with an output neuron for each.",
            _strong([8, 8], CLASSES, 1000, rate=0.01, l2=0.0001),
        ),
        shapes.spiral,
        ("A", "B", "C"),
        size=600,
    ),
    Points(
        _about(
            "reg-plane",
            "The answer is a number, not a class: (x₁ + x₂) / 10. One linear neuron can learn it exactly.",
            _plain([4, 2], VALUE, 300),
            PLAYGROUND_CREDIT,
        ),
        shapes.plane,
        size=1200,
    ),
    Points(
        _about(
            "reg-gauss",
            "The answer is the height of a landscape with three peaks and three pits.",
            _strong([12, 8], VALUE, 1500, rate=0.005),
            PLAYGROUND_CREDIT,
        ),
        shapes.cones,
        size=1200,
    ),
    Points(
        _about(
            "wave",
            "The curve y = sin x. Each hidden neuron adds one bend to the fit.",
            _strong([8], VALUE, 2000, rate=0.01),
        ),
        shapes.curve(np.sin),
        size=200,
    ),
    Points(
        _about(
            "parabola",
            "The curve y = x²/18 − 1. Two hidden neurons come close, and the feature x₁² is exact.",
            _strong([4], VALUE, 1000, rate=0.01),
        ),
        shapes.curve(lambda x: x**2 / 18 - 1),
        size=200,
    ),
    Points(
        _about(
            "steps",
            "A staircase. Smooth neurons need ever larger weights to follow its jumps.",
            _strong([8, 4], VALUE, 1500, rate=0.01),
        ),
        shapes.curve(lambda x: (np.floor(x / 3) + 0.5) / 1.5),
        size=200,
    ),
    GreaterThan(
        _about(
            "greater-than",
            "Is a greater than b? Training and validation pairs lie between −0.5 and 0.5. Test pairs are "
            "up to ten times as large, and show whether the network has learnt the rule or only the range.",
            Preset(
                layers=(Layer(4, "prelu"), Layer(4, "prelu"), Layer(4, "prelu"), VALUE),
                settings=Settings("nesterov", "half-sse", learning_rate=0.015, momentum=0.7, batch_size=1),
                epochs=20,
            ),
        )
    ),
]
SOURCES = {source.about.name: source for source in _SOURCES}
