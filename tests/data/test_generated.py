import math

import numpy as np
import pytest

import glassnet as gn
from glassnet.data.bundled import BUNDLED
from glassnet.data.items import ItemSet

POINTS = [name for name, entry in BUNDLED.items() if entry.group in ("Points", "Curves")]


def everything(name, **options):
    train = gn.load(name, train_share=1, **options).train
    return train.raw, train.targets[:, 0]


def test_circle():
    points, labels = everything("circle")
    radius = np.hypot(*points.T)
    assert (labels == 1).sum() == (labels == -1).sum() == 250
    assert 2.4 < radius[labels == 1].max() < 2.5
    assert 3.5 < radius[labels == -1].min() < 3.6 < 4.9 < radius.max() < 5


def test_quadrants():
    points, labels = everything("quadrants")
    assert 0.3 <= np.abs(points).min() < 0.4 < 5.2 < np.abs(points).max() <= 5.3
    assert (np.sign(points.prod(axis=1)) == labels).all()


def test_gauss():
    points, labels = everything("gauss", noise=50, size=20_000)
    np.testing.assert_allclose(points[labels == 1].mean(axis=0), 2, atol=0.1)
    np.testing.assert_allclose(points[labels == -1].var(axis=0), 4, atol=0.2)


@pytest.mark.parametrize(("label", "phase"), [(1, 0), (-1, math.pi)])
def test_spiral(label, phase):
    points, labels = everything("spiral")
    arm = sorted(points[labels == label].tolist(), key=lambda point: math.hypot(*point))
    turns = [(5 * i / 250, 3.5 * math.pi * i / 250 + phase) for i in range(250)]
    np.testing.assert_allclose(arm, [(r * math.sin(t), r * math.cos(t)) for r, t in turns], atol=1e-5)


def test_regression_sets():
    points, values = everything("reg-plane")
    assert len(points) == 1200
    np.testing.assert_allclose(values, points.sum(axis=1) / 10, atol=1e-6)
    points, values = everything("reg-gauss")
    for tip, sign in [((-4, 2.5), 1), ((0, 2.5), -1), ((0, -2.5), 1), ((4, -2.5), -1)]:
        distance = np.hypot(*(points - tip).T)
        np.testing.assert_allclose(values[distance < 2], sign * (1 - distance[distance < 2] / 2), atol=1e-6)


@pytest.mark.parametrize("name", POINTS)
def test_noise_and_share_keep_the_points(name):
    plain, noisy, larger = gn.load(name), gn.load(name, noise=1), gn.load(name, train_share=0.8)
    assert noisy.train.rows.tolist() == plain.train.rows.tolist()
    assert np.abs(noisy.train.raw - plain.train.raw).max() < 0.3
    assert set(map(bytes, plain.train.raw)) < set(map(bytes, larger.train.raw))
    assert len(plain.train) == 2 * len(plain.validation) == 2 * len(plain.test)
    assert ItemSet.from_dataset(gn.load(name, noise=30)).hash != ItemSet.from_dataset(plain).hash


@pytest.mark.parametrize("classes", [2, 8])
def test_blobs_presets_follow_the_classes(classes):
    data = gn.load("blobs", classes=classes, size=160)
    assert data.class_counts("train") == [80 // classes] * classes
    assert data.about.presets[0].layers[-1].neurons == data.n_outputs == classes


def test_features_are_computed_from_the_points():
    train = gn.load("circle", features=("xTimesY", "sinY", "xSquared")).train
    x, y = train.raw.T
    np.testing.assert_allclose(train.inputs, np.column_stack([x * y, np.sin(y), x * x]), rtol=1e-6)


def test_greater_than_and_its_remedies():
    plain, helped = gn.load("greater-than"), gn.load("greater-than", equal_pairs=True, rescale_test=True)
    assert [len(part) for part in plain.parts.values()] == [8000, 2000, 600]
    assert np.abs(plain.train.raw).max() <= 0.5 <= np.abs(plain.test.raw).min()
    assert np.abs(helped.test.raw).max() <= 0.5
    assert (helped.test.targets == plain.test.targets).all()
    a, b = helped.train.raw.T
    assert (a == b).sum() == 800
    assert (helped.train.targets[:, 0] == (a > b)).all()
