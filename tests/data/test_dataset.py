import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import StandardScaler

import glassnet as gn
from glassnet.data.fitting import fit_fields, split_rows
from glassnet.data.items import ItemSet
from glassnet.data.preparation import Field


def test_arrays_are_used_as_given_and_stay_the_callers():
    inputs = np.array([[1, 200], [3, 400]], np.float32)
    data = gn.Dataset(inputs, [[0.5, 1], [7, 2]])
    inputs[0, 0] = 9
    assert data.train.inputs.tolist() == [[1, 200], [3, 400]]
    assert data.train.targets.tolist() == [[0.5, 1], [7, 2]]
    assert (data.n_inputs, data.n_outputs, data.validation, data.test) == (2, 2, None, None)
    assert not data.train.inputs.flags.writeable


@pytest.mark.parametrize(
    ("targets", "counts"),
    [
        ([[0], [1], [1]], [1, 2]),
        ([[-1], [1], [-1]], [2, 1]),
        ([[1, 0, 0], [0, 0, 1], [0, 0, 1]], [1, 0, 2]),
        ([[0], [1], [2]], []),
        ([[1, 1], [0, 1], [1, 0]], []),
    ],
)
def test_the_task_follows_from_the_targets(targets, counts):
    data = gn.Dataset([[1], [2], [3]], targets)
    assert data.preparation.task == ("classification" if counts else "regression")
    assert data.class_counts("train") == counts


@pytest.mark.parametrize(
    ("inputs", "targets", "message"),
    [
        ([[1, 2, 3], [1, 2, 3], [1, 2]], [[0]] * 3, "Row 3 of inputs has 2 values, but row 1 has 3"),
        ([[1], [2]], [[0]], "inputs has 2 rows and targets has 1"),
        ([[1], [2]], [0, 1], r"targets has the shape \(2,\)"),
        ([[1], [np.nan]], [[0], [1]], "Row 2 of inputs holds nan"),
        ([[1], [1e39]], [[0], [1]], "Row 2 of inputs holds 1e"),
        ([["a"]], [[0]], "inputs must be equally long rows of numbers"),
        ([], [], "inputs has the shape"),
    ],
)
def test_bad_arrays_are_refused(inputs, targets, message):
    with pytest.raises(gn.InputError, match=message):
        gn.Dataset(inputs, targets)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=200), st.floats(0.01, 0.9), st.integers(0, 99))
def test_a_split_is_complete_stratified_and_nested(classes, share, seed):
    classes = np.array(classes)
    parts = split_rows(len(classes), share, seed, classes)
    assert sorted(np.concatenate(list(parts.values()))) == list(range(len(classes)))
    assert set(classes[parts["train"]]) == set(classes)
    assert set(parts["train"]) <= set(split_rows(len(classes), share + 0.1, seed, classes)["train"])
    for rows in parts.values():
        fair = np.bincount(classes, minlength=5) * len(rows) / len(classes)
        assert np.abs(np.bincount(classes[rows], minlength=5) - fair).max() <= 3


def test_standardising_uses_the_training_rows_alone():
    inputs = np.random.default_rng(0).normal(50, 9, (100, 3))
    data = gn.load(ItemSet.from_arrays(inputs, inputs[:, :1]), train_share=0.6, scaling="standardise")
    oracle = StandardScaler().fit(inputs[data.train.rows])
    assert [len(part) for part in data.parts.values()] == [60, 20, 20]
    np.testing.assert_allclose(data.test.inputs, oracle.transform(inputs[data.test.rows]), atol=1e-5)


def test_gaps_and_constant_columns_are_fitted():
    raw = np.array([[1, 0.1, 1], [np.nan, 0.1, 1], [2, 0.1, 0], [9, 0.1, np.nan]])
    given_fields = [Field(name="a"), Field(name="b"), Field(name="c", categories=("x", "y"))]
    (a, b, c), notes = fit_fields(given_fields, raw, "standardise")
    assert (a.fill, a.low, a.high, b.scale, c.fill) == (2, 1, 9, 1, 1)
    assert [note.split()[0] for note in notes] == ["b"]


@pytest.mark.parametrize(
    ("options", "alice"),
    [({}, [-2, -1]), ({"scaling": "mean"}, [-8.25, -1.75]), ({"shifts": (100, 60)}, [33, 5])],
)
def test_height_and_weight_are_shifted(options, alice):
    train = gn.load("height-weight", **options).train
    assert (train.raw[0].tolist(), train.inputs[0].tolist(), train.targets[0, 0]) == ([133, 65], alice, 1)


def test_equal_datasets_share_memory():
    assert gn.load("spiral", seed=4).hash != gn.load("spiral", seed=5).hash
    first, second = gn.load("spiral", seed=4), gn.load("spiral", seed=4)
    assert first.train.inputs is second.train.inputs
    whole, some = gn.load("mnist"), gn.load("mnist", seed=7, items=(100, 600))
    assert np.shares_memory(whole.train.inputs, some.train.inputs)
    assert some.train.rows.tolist() == list(range(100, 600))


@pytest.mark.parametrize(
    ("name", "stale"),
    [("circle", {"scaling": "standardise"}), ("dice", {"features": ("x",), "train_share": 0.5})],
)
def test_options_left_over_from_other_data_change_nothing(name, stale):
    plain = gn.load(name)
    data = plain.source.dataset(plain.options.but(**stale))
    assert (data.hash, data.train.inputs.tolist()) == (plain.hash, plain.train.inputs.tolist())
    assert ItemSet.from_dataset(data).hash == ItemSet.from_dataset(plain).hash


def test_an_option_that_does_not_apply_is_said_and_changes_nothing():
    data = gn.load("xor", noise=20)
    assert data.hash == gn.load("xor").hash
    assert data.notes == ("noise does not apply to xor, and was ignored.",)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("Spirall", {}, "Did you mean spiral"),
        ("circle", {"nose": 1}, "Unknown data option 'nose'"),
        ("circle", {"noise": -1}, "noise is -1. Use 0 or more"),
        ("circle", {"items": (0, 251)}, "has 250 training items"),
        ("wave", {"features": ("y",)}, "Unknown feature 'y'"),
        ("height-weight", {"shifts": (1,)}, "shifts has 1 value"),
        ("numbers-validation", {}, "cannot be trained on"),
        ("letters", {"validation": "numbers-validation"}, "has 15 inputs, but 25 are expected"),
    ],
)
def test_load_refuses_in_one_line(name, options, message):
    with pytest.raises(gn.InputError, match=message):
        gn.load(name, **options)
