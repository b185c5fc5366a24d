import csv
import io
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet.experiment.defaults import default_setup
from glassnet.experiment.score import Score
from glassnet.insight.comparison_candidates import KINDS, Candidate, Plan, example_values
from glassnet.insight.comparison_results import Comparison, Trial


def test_results_are_the_medians_of_separate_experiments():
    data = gn.load("circle")
    comparison = gn.compare(data, [[], [2], [4, 3]], seeds=4, epochs=60, seed=7)
    assert [entry.as_dict()["hidden"] for entry in comparison] == [[4, 3], [2], []]
    assert [entry.parameters for entry in comparison] == [12 + 15 + 4, 6 + 3, 3]
    assert [entry.converged for entry in comparison] == [1, 0, 0]
    scores = []
    for seed in (7, 8, 9, 10):
        experiment = gn.Experiment(data, hidden=[2], seed=seed)
        experiment.run(60)
        scores.append(experiment.scores())
    for part in ("train", "validation", "test"):
        reported = comparison[1].as_dict()[part]
        assert reported["loss"] == pytest.approx(np.median([score[part].loss for score in scores]))
        assert reported["accuracy"] == pytest.approx(np.median([score[part].accuracy for score in scores]))
    epochs, losses = comparison[1].curve()
    assert (epochs[-1], losses[-1]) == (60, pytest.approx(comparison[1].median("validation"), rel=1e-4))
    rows = list(csv.DictReader(io.StringIO(comparison.csv())))
    assert len(rows) == 12
    assert [float(row["test_loss"]) for row in rows if row["candidate"] == "2"] == [
        s["test"].loss for s in scores
    ]


losses = st.one_of(st.floats(0, 9), st.just(float("nan")), st.just(float("inf")))


@given(st.lists(st.lists(st.tuples(losses, losses), min_size=1, max_size=6), min_size=1, max_size=4))
def test_the_rank_follows_validation_whatever_the_test_says(candidates):
    data = gn.load("circle", size=20)
    comparison = Comparison(data, [Candidate(default_setup(data), n + 1) for n in range(len(candidates))], 6)
    for at, seeds in enumerate(candidates):
        for seed, (validation, test) in enumerate(seeds):
            scores = {
                "train": Score(1, test, 1),
                "validation": Score(1, validation, 1),
                "test": Score(1, test, 1),
            }
            comparison.trials.append((at, Trial(seed, "epochs", True, 1, 0.1, scores, ([], []))))
    medians = [np.median([np.inf if np.isnan(v) else v for v, _ in seeds]) for seeds in candidates]
    assert [medians[result.candidate.size - 1] for result in comparison] == sorted(medians)
    for result in comparison:
        low, high = result.spread("validation")
        assert low <= result.median("validation") <= high
        json.dumps(result.as_dict(), allow_nan=False)


def test_without_a_validation_part_it_says_what_it_ranks_by():
    comparison = gn.compare(gn.load("xor"), [[], [8]], seeds=3)
    assert "no validation part" in str(comparison) and "Training loss" in str(comparison)
    assert comparison[0].as_dict()["hidden"] == [8]
    assert comparison[0].as_dict()["validation"] is None


def test_optimizers_race_from_identical_weights():
    data, names = gn.load("moons"), ["sgd", "sgdm", "adam"]
    standing = gn.compare(data, optimizers=names, learning_rate=0.0, epochs=1, seeds=2)
    starts = [[trial.scores["train"].loss for trial in result.trials] for result in standing]
    assert starts[0] == starts[1] == starts[2] and starts[0][0] != starts[0][1]
    racing = gn.compare(data, optimizers=names, epochs=5, seeds=1)
    assert "Adam, rate 0.001" in str(racing) and len({result.median("train") for result in racing}) == 3


@pytest.mark.parametrize("name", ["greater-than", "auto-mpg", "mnist"])
def test_sizes_change_the_training_part_alone(name):
    data = gn.load(name)
    comparison = gn.compare(data, sizes=[10, 200], seeds=1, epochs=20)
    assert [result.score("train").items for result in comparison] == [200, 10]
    assert {result.score("validation").items for result in comparison} == {len(data.validation)}
    few = comparison[1].candidate.data_from(data)
    assert np.array_equal(few.validation.rows, data.validation.rows)


def test_a_rate_that_diverges_comes_last_and_is_counted():
    comparison = gn.compare(gn.load("reg-plane"), [[]], learning_rates=[10, 0.01], seeds=3, epochs=20)
    assert [(result.converged, result.diverged) for result in comparison] == [(1, 0), (0, 3)]
    assert "3 diverged" in str(comparison)


def test_a_candidate_without_a_finite_loss_shows_dashes():
    comparison = gn.compare(gn.load("reg-plane"), activations=["sqrt(x)", "tanh"], seeds=1, epochs=1)
    assert comparison.table()[1][1][:7] == ["2", "sqrt(x)", *"–––––"]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "nothing to compare"),
        ({"hidden": [[0]]}, "neurons is 0"),
        ({"hidden": [[2]], "seeds": 0}, "seeds is 0"),
        ({"sizes": [251]}, "from 1 to 250"),
        ({"optimizers": ["adm"]}, "Unknown optimizer 'adm'"),
        ({"hidden": [[]], "activations": ["relu", "tanh"]}, "there is none"),
    ],
)
def test_bad_requests_are_refused(options, complaint):
    with pytest.raises(gn.InputError, match=complaint):
        gn.compare(gn.load("circle"), **options)


@pytest.mark.parametrize("vary", KINDS)
def test_each_kind_reads_its_own_example_and_explains_itself(vary):
    data = gn.load("circle")
    values = example_values(vary, data)
    candidates = Plan(vary=vary, values=values).candidates(data, default_setup(data).but(epochs=None))
    assert len({candidate.label for candidate in candidates}) == values.count(";") + 1
    assert {candidate.setup.epochs for candidate in candidates} == {default_setup(data).epochs}
    for nonsense in (" ; ", "1, 2, three"):
        with pytest.raises(gn.InputError):
            Plan(vary=vary, values=nonsense).candidates(data, default_setup(data))


def test_values_may_be_typed_as_the_menus_write_them():
    typed = Plan(vary="activation", values="ReLU; Sine; TANH; x * sigmoid(x)").variations()
    assert [entry["activation"] for entry in typed] == ["relu", "sin", "tanh", "x * sigmoid(x)"]
    typed = Plan(vary="optimizer", values="SGD with momentum .5; Adam; sgd  1e-2").variations()
    assert [tuple(entry.values()) for entry in typed] == [("sgdm", 0.5), ("adam", 0.001), ("sgd", 0.01)]
