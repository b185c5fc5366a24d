"""Playing and editing a live run, without a browser."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet.data.bundled import bundled
from glassnet.data.items import ItemSet
from glassnet.experiment.runs import state_bytes
from glassnet.insight.fields import Window
from glassnet.service.live import edits, memory, painting
from glassnet.service.live.scheduler import Scheduler
from glassnet.service.live.snapshots import experiment_of, snapshot_of
from glassnet.service.live.workbench import Desk, Workbench
from tests.serving import wait_for


def bench_on(name="circle", start=lambda bench: None, pace="full", **choices):
    return Workbench("tab", "token", gn.Experiment(gn.load(name), **choices), Desk(pace=pace), start)


def play_out(bench):
    bench.play()
    while bench.playing:
        bench.train(0.0002)


def weights(bench):
    return bench.experiment.network.get_parameters()


def test_the_same_seed_gives_the_same_run_at_any_pace_and_after_a_reset():
    alone = gn.Experiment(gn.load("circle"))
    alone.run(12)
    scheduler = Scheduler()
    benches = [
        bench_on(start=scheduler.start, pace=pace, epochs=12) for pace in ("watchable", "fast", "full")
    ]
    for _ in range(2):
        for bench in benches:
            edits.reset(bench)
            bench.step(one_batch=True)
            bench.step()
            bench.play()
        wait_for(lambda: not any(bench.playing for bench in benches))
        for bench in benches:
            assert (bench.experiment.epoch, bench.experiment.stopped) == (12, "epochs")
            assert np.array_equal(weights(bench), alone.network.get_parameters())
    assert [run.epoch for run in benches[0].experiment.runs] == [12]


def test_play_at_the_maximum_trains_as_many_epochs_again():
    bench = bench_on(epochs=5)
    play_out(bench)
    play_out(bench)
    assert bench.experiment.epoch == 10


@pytest.mark.parametrize(("first", "epochs"), [("dice", None), ("moons", 12)])
def test_random_points_take_over_a_maximum_of_epochs_only_from_their_like(first, epochs):
    bench = bench_on(first, epochs=12)
    edits.choose_data(bench, gn.load("circle"))
    assert bench.experiment.setup.epochs == epochs


@pytest.mark.parametrize("other", ["reg-plane", "blobs"])
def test_a_look_at_another_kind_of_data_leaves_the_setup_as_it_was(other):
    bench = bench_on()
    setup = bench.experiment.setup
    for name in (other, "circle"):
        edits.choose_data(bench, gn.load(name))
    assert bench.experiment.setup == setup


def test_adding_and_removing_a_neuron_or_feature_keeps_the_other_weights():
    bench = bench_on(epochs=5)
    play_out(bench)
    old, first = bench.experiment.network.copy(), weights(bench)
    edits.add_neurons(bench, 0, 1)
    edits.switch_feature(bench, 4)
    new = bench.experiment.network
    assert new.weights[0].shape == (3, 5)
    assert np.array_equal(new.weights[0][:2, :4], old.weights[0])
    assert np.array_equal(new.weights[1][:4], old.weights[1])
    edits.switch_feature(bench, 4)
    edits.add_neurons(bench, 0, -1)
    assert np.array_equal(weights(bench), first)
    assert (bench.experiment.epoch, len(bench.experiment.history)) == (5, 5)


@pytest.mark.parametrize(
    ("name", "features"),
    [
        ("greater-than", ["a²", "ab", "sin a"]),
        ("height-weight", ["weight²", "weight × height", "sin weight"]),
    ],
)
def test_features_take_the_inputs_names_and_leave_them_their_weights(name, features):
    bench = bench_on(name, epochs=1)
    play_out(bench)
    trained = bench.experiment.network.weights[0].copy()
    for position in (2, 4, 5):
        edits.switch_feature(bench, position)
    assert np.array_equal(bench.experiment.network.weights[0][:2], trained)
    assert bench.experiment.data.preparation.input_names[2:] == features


def test_switching_a_feature_off_keeps_the_weights_of_the_later_ones():
    bench = bench_on(epochs=2)
    play_out(bench)
    second = bench.experiment.network.weights[0][1].copy()
    edits.switch_feature(bench, 0)
    assert np.array_equal(bench.experiment.network.weights[0], [second])
    with pytest.raises(gn.InputError, match="at least one input"):
        edits.switch_feature(bench, 1)


def test_removing_a_layer_keeps_the_weights_beyond_it():
    bench = bench_on(hidden=[3, 4, 5, 2], epochs=2)
    play_out(bench)
    old = bench.experiment.network.copy()
    edits.remove_layer(bench, 1)
    new = bench.experiment.network
    for kept, was in ((0, 0), (2, 3), (3, 4)):
        assert np.array_equal(new.weights[kept], old.weights[was])


def test_an_untrained_network_is_still_the_one_that_its_setup_describes():
    bench = bench_on()
    edits.add_neurons(bench, 0, 1)
    assert np.array_equal(
        weights(bench), gn.Experiment(gn.load("circle"), hidden=[5, 2]).network.get_parameters()
    )


def paint(bench):
    items = ItemSet.from_dataset(bench.experiment.given_data)
    edits.set_items(bench, items.with_items([[1, 2]], [len(bench.view.data.preparation.class_names)]))


EDITS = [
    edits.add_layer,
    paint,
    lambda bench: edits.add_neurons(bench, 0, 1),
    lambda bench: edits.set_layer(bench, -1, activation="sigmoid"),
    lambda bench: edits.set_layer(bench, 0, activation="x * sigmoid(x)", bias=False),
    lambda bench: edits.set_settings(bench, loss="sce"),
    lambda bench: edits.set_settings(bench, optimizer="adam"),
    lambda bench: edits.set_weight(bench, 0, 0, 0, 3.0),
    lambda bench: edits.set_options(bench, noise=20),
    lambda bench: edits.switch_feature(bench, 3),
    lambda bench: edits.choose_source(bench, bundled("blobs")),
    lambda bench: edits.reset(bench, 5),
]


@given(st.lists(st.sampled_from(EDITS), min_size=1, max_size=5, unique=True))
def test_undo_and_redo_cover_every_edit(chosen):
    def state():
        experiment = bench.experiment
        return (
            experiment.setup,
            experiment.data.hash,
            experiment.epoch,
            len(experiment.runs),
            weights(bench).tolist(),
        )

    bench = bench_on(epochs=3)
    play_out(bench)
    states = [state()]
    for edit in chosen:
        edit(bench)
        states += [state()] if state() != states[-1] else []
    for expected in states[-2::-1]:
        bench.travel(back=True)
        assert state() == expected
    for expected in states[1:]:
        bench.travel(back=False)
        assert state() == expected


def test_a_refused_edit_changes_nothing():
    bench = bench_on(epochs=3)
    play_out(bench)
    setup, before = bench.experiment.setup, weights(bench)
    for refused, reason in (
        (lambda: edits.set_layer(bench, 0, activation="step"), "one neuron"),
        (lambda: edits.set_hidden(bench, [gn.Layer(2000)] * 2), "The Lab takes up to"),
        (lambda: edits.set_weight(bench, 0, 2, 0, 1.0), "no longer in the network"),
        (lambda: edits.set_settings(bench, learning_rate=-1), "learning rate"),
    ):
        with pytest.raises(gn.InputError, match=reason):
            refused()
    assert (bench.experiment.setup, bench.undo.past) == (setup, [])
    assert np.array_equal(weights(bench), before)


@pytest.mark.parametrize(("loss", "output", "outputs"), [("bce", "sigmoid", 1), ("sce", "softmax", 2)])
def test_a_loss_switches_the_output_layer_says_so_and_learns(loss, output, outputs):
    bench = bench_on("gauss", epochs=50)
    assert output in edits.set_settings(bench, loss=loss)
    play_out(bench)
    assert bench.experiment.setup.output == gn.Layer(outputs, output)
    assert bench.experiment.scores()["train"].loss < 0.02
    assert "loss is now" in edits.set_layer(bench, -1, activation="tanh")
    assert bench.experiment.network.n_outputs == 1


def test_another_loss_or_a_painted_class_does_not_swap_the_two_classes():
    bench = bench_on(epochs=60)
    play_out(bench)
    trained, accuracy = weights(bench), bench.experiment.scores()["train"].accuracy
    for loss in ("sce", "bce"):
        edits.set_settings(bench, loss=loss)
        assert bench.experiment.scores()["train"].accuracy == accuracy > 0.95
    assert np.array_equal(weights(bench), trained)
    painting.paint(bench, 2, 0.1, 0.1)
    assert bench.experiment.network.n_outputs == 3
    assert bench.experiment.scores()["train"].accuracy > 0.8


def test_going_on_from_a_moment_of_the_timeline_repeats_the_run():
    bench = bench_on(epochs=3000, optimizer="adam")
    play_out(bench)
    end, epochs = weights(bench), list(bench.timeline.states)
    assert epochs[0] == 0 and 10 < len(epochs) <= memory.TIMELINE_MOMENTS
    bench.scrub(epochs[5])
    assert bench.experiment.epoch == epochs[5]
    bench.scrub(3000)
    assert np.array_equal(weights(bench), end)
    bench.scrub(bench.experiment.trainer.best.epoch)
    assert bench.experiment.scores()["validation"].loss == pytest.approx(bench.experiment.trainer.best.loss)
    bench.scrub(epochs[3])
    play_out(bench)
    assert np.array_equal(weights(bench), end)


def test_the_best_epoch_outlasts_undo_reopening_and_going_on_from_the_timeline():
    def best(bench):
        return bench.experiment.best_epoch

    bench = bench_on(epochs=300, optimizer="adam", hidden=[16])
    edits.set_options(bench, noise=50, train_share=0.1)
    play_out(bench)
    lowest = int(np.argmin(bench.experiment.history.series()["validation_loss"])) + 1
    assert best(bench) == lowest < 250
    reopened = Workbench(
        "other", "token", experiment_of(snapshot_of(bench.experiment)), Desk(), lambda _: None
    )
    reopened.step()
    assert best(reopened) == lowest

    moments = list(bench.timeline.states)
    for edit in (edits.reset, edits.add_layer):
        edit(bench)
        bench.travel(back=True)
        assert (best(bench), list(bench.timeline.states)) == (lowest, moments)
    bench.scrub(lowest)
    assert bench.experiment.epoch == lowest

    bench.scrub(300)
    edits.set_settings(bench, loss="mse")  # twice the half squared error, so the earlier losses look lower
    bench.step()
    assert best(bench) == 301


def test_an_edit_that_changes_nothing_costs_neither_the_run_nor_a_step_of_undo():
    bench = bench_on(epochs=3)
    edits.reset(bench)
    edits.choose_source(bench, bundled("circle"))
    play_out(bench)
    edits.set_options(bench, noise=0)
    edits.set_activations(bench, "tanh")
    assert (bench.experiment.epoch, bench.undo.past) == (3, [])


@pytest.mark.parametrize("name", ["circle", "xor", "wave", "reg-plane"])
def test_the_map_stays_put_under_the_brush_and_the_last_point_cannot_be_erased(name):
    bench = bench_on(name)
    painting.clear(bench)
    window = Window.around(bench.view.data)
    for across in (0.01, 0.5, 0.99):
        painting.paint(bench, 1, across, 0.99)
    assert (Window.around(bench.view.data), len(bench.view.data.train)) == (window, 4)
    for across, up in np.ndindex(21, 21):
        painting.erase(bench, across / 20, up / 20)
    assert len(bench.view.data.train) == 1


def test_undo_and_the_timeline_keep_to_their_budgets():
    bench = bench_on("dice", hidden=[300, 300], optimizer="adam", epochs=40, min_error=0)
    play_out(bench)
    assert sum(map(state_bytes, bench.timeline.states.values())) <= memory.TIMELINE_BYTES
    for neuron in range(20):
        edits.set_weight(bench, 0, 0, neuron, 1.0)
    assert 5 < len(bench.undo.past) < 20
    assert sum(state_bytes(moment.run.state) for moment in bench.undo.past) <= memory.UNDO_BYTES
