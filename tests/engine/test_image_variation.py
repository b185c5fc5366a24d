"""Shifted and turned images, seen through the weights that one step of SGD leaves behind."""

import numpy as np
import pytest

from glassnet import Init, Layer, Network, Settings
from glassnet.engine import loop
from glassnet.engine.session import Session

HEIGHT, WIDTH = 15, 21


def centres_of_a_dot(**variation):
    """For 200 epochs, where a dot 5 pixels right of the middle went, as x + iy from the middle."""
    image = np.zeros((HEIGHT, WIDTH))
    image[7, 15] = 1
    net = Network(image.size, [Layer(1, "linear", bias=False)], init=Init("uniform", (0, 0)))
    session = Session(net, {"train": (image.reshape(1, -1), np.ones((1, 1)))})
    session.configure(Settings("sgd", "half-sse", 1, **variation), None, image.shape)
    places = (np.arange(WIDTH) - 10) + 1j * (np.arange(HEIGHT)[:, None] - 7)
    centres = []
    for _ in range(200):
        net.weights[0] = 0
        loop.train(session.run)
        seen = net.weights[0].reshape(image.shape)
        assert seen.sum() == pytest.approx(1, abs=0.25)
        centres.append((seen * places).sum() / seen.sum())
    return np.array(centres)


def test_shifts_fill_the_range_in_both_directions():
    moves = centres_of_a_dot(shift=2) - 5
    for along in (moves.real, moves.imag):
        assert (along.min(), along.max()) == pytest.approx((-1.95, 1.95), abs=0.06)
    assert abs(np.corrcoef(moves.real, moves.imag)[0, 1]) < 0.2


def test_rotations_turn_about_the_middle():
    centres = centres_of_a_dot(rotation=30)
    assert abs(centres) == pytest.approx(5, abs=0.15)
    angles = np.angle(centres, deg=True)
    assert (angles.min(), angles.max()) == pytest.approx((-30, 30), abs=2)
