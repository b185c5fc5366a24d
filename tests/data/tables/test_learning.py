"""A file in, a good model out, with no options."""

import numpy as np
from sklearn.datasets import make_regression
from sklearn.linear_model import Ridge

import glassnet as gn
from glassnet.data.tables import Table


def trained(data):
    experiment = gn.Experiment(data)
    experiment.run()
    return experiment


def test_the_bundled_tables_are_learnt():
    assert trained(gn.load("penguins")).scores()["test"].accuracy > 0.95
    assert trained(gn.load("auto-mpg")).scores()["test"].r2 > 0.8


def test_four_rows_are_learnt(tmp_path):
    (tmp_path / "xor.csv").write_text("a,b,xor\n0,0,false\n0,1,true\n1,0,true\n1,1,false")
    assert trained(gn.load(tmp_path / "xor.csv")).scores()["train"].accuracy == 1


def test_a_measured_oscillation_is_learnt():
    times = np.random.default_rng(1).uniform(0, 20, 200)
    source = Table.from_rows("swing", [("t", "angle"), *zip(times, np.sin(times), strict=True)])
    assert np.median([trained(gn.load(source, seed=seed)).scores()["test"].r2 for seed in range(5)]) > 0.9


def test_a_small_noisy_table_is_not_overfitted():
    inputs, targets = make_regression(600, 10, n_informative=4, noise=30, random_state=0)
    rows = np.column_stack([inputs, targets]).tolist()
    header = list("abcdefghijy")
    model = trained(gn.load(Table.from_rows("small", [header, *rows[:100]]))).model
    fresh = Table.from_rows("fresh", [header, *rows[100:]]).items_for(model.preparation)[0]
    linear = Ridge().fit(inputs[:100], targets[:100]).score(inputs[100:], targets[100:])
    assert model.score(fresh).r2 > linear - 0.1
