"""The view from a hidden layer."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from glassnet.insight.fields import flattened


def test_the_points_fill_the_frame_along_their_main_directions_wherever_the_grid_lies():
    random = np.random.default_rng(0)
    grid, points = 50 * random.normal(size=(9, 5)), random.normal(size=(40, 5)) * [1, 5, 2, 1, 1]
    places = flattened(np.concatenate([grid, points]), slice(9, None))[9:]
    assert [*places.min(axis=0), *places.max(axis=0)] == pytest.approx([0.1, 0.1, 0.9, 0.9])
    for ours, theirs in zip(places.T, PCA(2).fit_transform(points).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1)
