import pytest

import glassnet as gn
from benchmarks.presets import GOALS, scores, successes
from glassnet.data.bundled import BUNDLED


def test_every_shipped_set_with_a_preset_has_a_goal():
    shipped = [name for name, entry in BUNDLED.items() if not (entry.downloaded or entry.validation_only)]
    assert {name for name in shipped if gn.load(name).about.presets} == set(GOALS)


@pytest.mark.parametrize("name", GOALS)
def test_a_preset_works_on_nine_seeds_in_ten(name):
    assert successes(name, scores(name, 10)) >= 9


def test_the_circle_closes_within_100_epochs():
    assert successes("circle", scores("circle", 40, epochs=100)) >= 38


def test_mnist_passes_90_percent_within_two_epochs():
    assert (scores("mnist", 10, epochs=2) > 0.9).sum() >= 9
