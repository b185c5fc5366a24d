"""The shapes of the generated sets, over [-6, 6] on each axis. The first six are TensorFlow Playground's.

Each returns points and, for each point, a class position or a value. Each uses the same random numbers
whatever the noise, so that raising the noise disturbs the points you had and does not draw new ones.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from glassnet.data.generated import Shape
from glassnet.data.preparation import Array


def circle(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """A disc inside a ring. Noise jitters the point at which the label is read."""
    radius = np.concatenate([random.uniform(0, 2.5, size // 2), random.uniform(3.5, 5, size - size // 2)])
    points = _polar(radius, random.uniform(0, 2 * np.pi, size))
    jittered = points + noise * random.uniform(-5, 5, points.shape)
    return points, (np.hypot(*jittered.T) < 2.5).astype(int)


def quadrants(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """Four squares, pushed off the axes and labelled by the sign of x₁x₂."""
    points = random.uniform(-5, 5, (size, 2))
    points += np.copysign(0.3, points)
    jittered = points + noise * random.uniform(-5, 5, points.shape)
    return points, (jittered.prod(axis=1) >= 0).astype(int)


def gauss(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """Normal clouds around (-2, -2) and (2, 2)."""
    labels = np.arange(size) % 2
    centres = np.where(labels, 2, -2)[:, None]
    return centres + np.sqrt(0.5 + 7 * noise) * random.standard_normal((size, 2)), labels


def spiral(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """One arm per class, out to radius 5. Two arms turn 1¾ times; more arms keep the same gap."""
    step, arm = np.divmod(np.arange(size), classes)
    along = step / (size / classes)
    points = _polar(5 * along, (7 * np.pi * along + 2 * np.pi * arm) / classes)
    return points + noise * random.uniform(-1, 1, points.shape), classes - 1 - arm


def plane(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """A tilted plane."""
    points = random.uniform(-6, 6, (size, 2))
    jittered = points + noise * random.uniform(-6, 6, points.shape)
    return points, jittered.sum(axis=1) / 10


def cones(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """Three peaks and three pits of radius 2, which do not overlap."""
    points = random.uniform(-6, 6, (size, 2))
    x, y = (points + noise * random.uniform(-6, 6, points.shape)).T
    tips = [(-4, 2.5, 1), (0, 2.5, -1), (4, 2.5, 1), (-4, -2.5, -1), (0, -2.5, 1), (4, -2.5, -1)]
    heights = [sign * np.maximum(1 - np.hypot(x - at_x, y - at_y) / 2, 0) for at_x, at_y, sign in tips]
    return points, np.sum(heights, axis=0)


def blobs(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """One normal cloud per class, spaced around a circle."""
    labels = np.arange(size) % classes
    centres = _polar(np.full(size, 3.8), 2 * np.pi * labels / classes)
    return centres + (0.5 + 3 * noise) * random.standard_normal((size, 2)), labels


def moons(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
    """Two half circles that hook into each other."""
    labels = np.arange(size) % 2
    upper = _polar(np.full(size, 3.2), random.uniform(-np.pi / 2, np.pi / 2, size)) - (1.6, 0.8)
    points = np.where(labels[:, None], upper, -upper)
    return points + (0.2 + 2 * noise) * random.standard_normal((size, 2)), labels


def curve(function: Callable[[Array], Array]) -> Shape:
    """The graph of a function of one input. Noise is added to its value."""

    def shape(random: Generator, size: int, noise: float, classes: int) -> tuple[Array, Array]:
        x = random.uniform(-6, 6, size)
        return x[:, None], function(x) + noise * random.standard_normal(size)

    return shape


def _polar(radius: Array, angle: Array) -> Array:
    """Angles run clockwise from straight up."""
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])
