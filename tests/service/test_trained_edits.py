"""What an edit of a trained network must leave alone."""

import numpy as np
import pytest

import glassnet as gn
from glassnet.data.bundled import bundled
from glassnet.data.editing import with_keys
from glassnet.data.items import ItemSet
from glassnet.insight.answer_files import answers_csv
from glassnet.insight.answers import Answers, Questions
from glassnet.service.live import edits, painting, run_edits
from glassnet.service.live.snapshots import experiment_of, snapshot_of
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.web.feeds import prediction, progress
from glassnet.web.feeds.registry import STILL, Look
from tests.service.test_workbench import bench_on, play_out, weights


def train(bench, epochs):
    bench.play(epochs)
    while bench.playing:
        bench.train(0.01)
    return bench


def reopened(bench):
    experiment = experiment_of(snapshot_of(bench.experiment))
    return Workbench("other", "token", experiment, Desk(pace="full"), lambda _: None)


def shown(feed, bench):
    return feed.make(Look(bench, bench.view, STILL), {})


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("greater-than", lambda bench: edits.set_options(bench, rescale_test=True)),
        ("numbers", lambda bench: edits.attach_validation(bench, bundled("numbers-validation"))),
        ("height-weight", lambda bench: edits.set_options(bench, scaling="shifts", shifts=(135, 66))),
    ],
)
def test_a_change_that_leaves_the_training_items_alone_does_not_disturb_the_run(name, edit):
    edited, left = (train(bench_on(name, optimizer="adam"), 2) for _ in range(2))
    edited.step(one_batch=True)
    edit(edited)
    assert (edited.experiment.epoch, edited.experiment.runs) == (2, [])
    assert edited.experiment.best_epoch == left.experiment.best_epoch
    assert np.array_equal(weights(train(edited, 2)), weights(train(left, 2)))


@pytest.mark.parametrize("scaling", ["mean", "standardise"])
def test_painting_moves_the_scaling_but_not_the_answers(scaling):
    bench = bench_on("height-weight")
    edits.set_options(bench, scaling=scaling)
    raw = train(bench, 300).view.data.train.raw
    before = bench.view.model.predict_raw(raw).outputs
    for edit in (lambda: painting.paint(bench, 0, 0.95, 0.95), lambda: painting.clear(bench)):
        edit()
        assert bench.view.model.predict_raw(raw).outputs == pytest.approx(before, abs=1e-5)


@pytest.mark.parametrize("name", ["or", "circle", "blobs"])
def test_a_painted_class_takes_no_ground_before_it_has_trained(name):
    bench = train(bench_on(name), 5)
    raw = np.random.default_rng(0).uniform(-6, 6, (200, 2))
    before = bench.view.model.predict_raw(raw).labels
    painting.paint(bench, 7, 0.9, 0.9)
    assert bench.view.model.predict_raw(raw).labels == before


def test_choosing_the_present_data_again_leaves_the_run_alone():
    bench = train(bench_on(), 2)
    edits.choose_source(bench, bundled("circle"))
    assert (bench.experiment.epoch, bench.undo.past) == (2, [])


def test_painting_does_not_bring_back_the_items_outside_the_range():
    bench = bench_on()
    edits.set_options(bench, items=(30, 50))
    points = bench.view.data.train.raw
    painting.paint(bench, 0, 0.5, 0.5)
    assert np.array_equal(bench.view.data.train.raw[:-1], points)


def test_inputs_of_the_same_name_keep_their_own_weights():
    items = with_keys(ItemSet.from_dataset(gn.load("xor")), inputDescription=["size", "size"])
    bench = bench_on("xor")
    edits.choose_data(bench, items.dataset(items.default_options))
    first = train(bench, 2).view.network.weights[0].copy()
    edits.switch_feature(bench, 3)
    assert np.array_equal(bench.view.network.weights[0][:2], first)


def test_an_unnamed_experiment_goes_by_its_data():
    bench = train(bench_on(), 1)
    painting.paint(bench, 0, 0.5, 0.5)
    edits.choose_data(bench, gn.load("xor"))
    assert bench.experiment.name == "xor"
    run_edits.restore_run(bench, 1)
    assert bench.experiment.name == "circle (edited)"
    bench.experiment.name = "Mine"
    edits.choose_data(bench, gn.load("xor"))
    assert bench.experiment.name == "Mine"


@pytest.mark.parametrize(
    "edit",
    [
        lambda bench: edits.set_settings(bench, loss="mse"),
        lambda bench: edits.set_layer(bench, -1, activation="tanh"),  # the labels are twice as far apart
        edits.add_layer,
    ],
)
def test_the_best_epoch_is_one_since_the_last_change_also_when_reopened_or_restored(edit):
    bench = train(bench_on(output_activation="sigmoid"), 50)
    edit(bench)
    losses = train(bench, 3).experiment.history.series()["validation_loss"]
    best = 51 + losses[50:].argmin()
    assert losses.argmin() < 50
    assert bench.experiment.best_epoch == reopened(bench).experiment.best_epoch == best
    edits.choose_data(bench, gn.load("dice"))
    run_edits.restore_run(bench, 1)
    assert bench.experiment.best_epoch == best


def test_a_new_network_is_not_judged_by_the_old_one_s_curve():
    bench = train(bench_on(hidden=[]), 200)
    assert shown(progress.status, bench)["finding"]["kind"] == "linear"
    edits.add_layer(bench)
    assert shown(progress.status, bench)["finding"] is None


def test_patience_never_trades_reopened_weights_for_worse_ones():
    bench = bench_on("auto-mpg")
    edits.set_limits(bench, patience=3)
    play_out(bench)
    play_out(again := reopened(bench))
    assert again.experiment.epoch == again.experiment.best_epoch == bench.experiment.epoch
    assert np.array_equal(weights(again), weights(bench))


def test_a_run_that_was_wound_back_to_its_start_is_kept_all_the_same():
    bench = train(bench_on(), 5)
    bench.scrub(0)
    edits.set_settings(bench, learning_rate=0.1)
    bench.scrub(5)
    assert bench.experiment.epoch == 5
    bench.scrub(0)
    edits.reset(bench)
    assert [len(run.history) for run in bench.experiment.runs] == [5]


def test_a_chosen_momentum_stays_between_its_two_optimizers():
    bench = bench_on(optimizer="sgdm", momentum=0.5)
    edits.set_settings(bench, optimizer="nesterov")
    assert bench.view.setup.settings.momentum == 0.5


@pytest.mark.parametrize("name", ["circle", "blobs"])
def test_an_output_of_nan_is_no_answer_and_its_cause_is_named_at_once(name):
    bench = train(bench_on(name), 1)
    edits.set_activations(bench, "sqrt(-1 - x²)")
    assert {row["score"] for row in shown(progress.scores, bench)["rows"]} == {"0.0%"}
    assert "sqrt(-1 - x²)" in shown(progress.status, bench)["finding"]["what"]
    assert shown(prediction.answer, bench)["verdict"] == "No answer"
    model, data = bench.view.model, bench.view.data
    answers = Answers.of(model, Questions.of_part(data, "test"))
    assert (len(answers.mistakes), answers.confusion.sum()) == (len(data.test), 0)
    assert answers_csv(answers).splitlines()[1].endswith(",,")
    assert "sqrt(-1 - x²)" in shown(progress.status, reopened(train(bench, 1)))["text"]
