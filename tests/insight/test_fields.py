"""Values as levels of colour, and the view from a hidden layer."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

from glassnet.insight.fields import fitted_levels, flattened


def test_where_a_formula_has_no_value_a_neuron_is_blank_and_the_rest_of_it_still_shows():
    roots = np.array([[np.nan, 0, 2, 4], [np.nan] * 4, [-0.5, 0, 0.5, 1]], np.float32)
    assert fitted_levels(roots).tolist() == [[-1, 0, 63, 127], [-1] * 4, [-63, 0, 63, 127]]


def test_the_points_fill_the_frame_along_their_main_directions_wherever_the_grid_lies():
    random = np.random.default_rng(0)
    grid, points = 50 * random.normal(size=(9, 5)), random.normal(size=(40, 5)) * [1, 5, 2, 1, 1]
    places = flattened(np.concatenate([grid, points]), slice(9, None))[9:]
    assert [*places.min(axis=0), *places.max(axis=0)] == pytest.approx([0.1, 0.1, 0.9, 0.9])
    for ours, theirs in zip(places.T, PCA(2).fit_transform(points).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1)
