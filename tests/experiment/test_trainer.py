"""Running, slicing, stopping and resuming training."""

import platform
import threading
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet import Init, InputError, Layer, Network, Settings, Trainer
from glassnet.engine.loop import history_spacing
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.experiment.history import History

CIRCLE = gn.load("circle")
CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


def trainer_for(data=CIRCLE, hidden="tanh", output="tanh", **choices):
    net = Network(data.n_inputs, [Layer(5, hidden), Layer(data.n_outputs, output)])
    return Trainer(
        net, data, Settings(**{"learning_rate": 0.02, "momentum": 0.5, "batch_size": 60} | choices)
    )


def assert_same(first, second):
    np.testing.assert_equal(first.state(), second.state())
    np.testing.assert_equal(first.history.series(), second.history.series())


@given(st.lists(st.tuples(st.sampled_from(["epochs", "steps", "seconds"]), st.integers(0, 400)), max_size=6))
def test_slicing_changes_nothing(slices):
    whole, sliced = trainer_for(), trainer_for()
    whole.run(1103)
    for kind, size in slices:
        sliced.run(**{"epochs": 1103 - sliced.epoch} | {kind: size / 1e6 if kind == "seconds" else size // 3})
    sliced.run(1103 - sliced.epoch)
    assert_same(whole, sliced)
    assert (whole.best.epoch, whole.best.loss) == (sliced.best.epoch, sliced.best.loss)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_saved_state_resumes_exactly_even_within_an_epoch(optimizer):
    whole, first, second = (trainer_for(optimizer=optimizer) for _ in range(3))
    whole.run(100)
    first.run(steps=252)
    second.restore(first.state())
    second.history = History.from_state(first.history.state())
    second.run(50)
    assert_same(whole, second)


def test_what_each_limit_reports():
    trainer = trainer_for()
    assert trainer.steps_per_epoch == 5  # 250 items: the short last batch is a step too
    trainer.run(steps=7)
    assert (trainer.epoch, trainer.steps, trainer.stopped) == (1, 7, None)
    trainer.run(1, steps=100)
    assert (trainer.epoch, trainer.steps, trainer.stopped) == (2, 10, "epochs")
    trainer.run(0)
    trainer.run(steps=0)
    assert trainer.steps == 10
    trainer.run(seconds=0)
    assert trainer.steps > 10 and trainer.stopped is None


def test_min_error_stops_at_the_first_epoch_below_it():
    trainer = trainer_for(min_error=0.05)
    trainer.run(5000)
    losses = trainer.history.series()["train_loss"]
    assert trainer.stopped == "min-error" and losses[-1] < 0.05 <= losses[:-1].min()


def test_another_thread_can_stop_an_endless_run():
    trainer = trainer_for()
    threading.Timer(0.02, trainer.request_stop).start()
    trainer.run()
    assert trainer.stopped == "requested"
    trainer.run(1)
    assert trainer.stopped == "epochs"


def test_settings_can_change_from_another_thread():
    trainer = trainer_for()
    worker = threading.Thread(target=lambda: [trainer.run(20) for _ in range(100)])
    worker.start()
    for size, optimizer in enumerate([*OPTIMIZERS] * 10, 1):
        trainer.settings = replace(trainer.settings, optimizer=optimizer, batch_size=size)
    worker.join()
    assert trainer.epoch == 2000


def visits(epochs, **choices):
    """The order of the items: each has an input of its own, whose weight moves when it is seen."""
    net = Network(6, [Layer(1, "linear", bias=False)])
    trainer = Trainer(
        net, gn.Dataset(np.eye(6), np.full((6, 1), 99.5)), Settings("sgd", batch_size=1, **choices)
    )
    seen = []
    for _ in range(6 * epochs):
        before = net.get_parameters()
        trainer.run(steps=1)
        seen.append(np.flatnonzero(net.get_parameters() != before).item())
    return np.reshape(seen, (epochs, 6))


def test_shuffling_is_a_fair_seeded_permutation():
    orders = visits(600)
    assert (np.sort(orders) == range(6)).all()
    assert all(65 < count < 135 for place in orders.T for count in np.bincount(place))
    assert (visits(5) == orders[:5]).all() and (visits(5, seed=1) != orders[:5]).any()
    assert (visits(2, shuffle=False) == range(6)).all()


def test_settings_change_in_mid_run():
    trainer = trainer_for()
    trainer.run(steps=7)
    before = trainer.state()
    trainer.settings = replace(trainer.settings, learning_rate=0, batch_size=100)
    np.testing.assert_equal(trainer.state(), before)
    trainer.run(1)
    assert trainer.steps == 9 and (trainer.state()["parameters"] == before["parameters"]).all()
    trainer.settings = replace(trainer.settings, optimizer="rmsprop")
    assert trainer.epoch == 2 and not trainer.state()["m"].any()
    with pytest.raises(InputError, match="softmax"):
        trainer.settings = replace(trainer.settings, loss="sce")
    assert trainer.settings.loss == "mse"


def test_history_holds_fresh_scores_and_best_is_its_lowest():
    trainer = trainer_for(learning_rate=0.5)
    trainer.run(40)
    series = trainer.history.series()
    for name in ("validation", "test"):
        assert (series[f"{name}_loss"][-1], series[f"{name}_accuracy"][-1]) == trainer.score(
            CIRCLE.parts[name]
        )
    outputs = trainer.net.predict(CIRCLE.test.inputs)
    assert series["test_accuracy"][-1] == np.mean((outputs >= 0) == (CIRCLE.test.targets > 0))
    assert trainer.best.epoch == series["validation_loss"].argmin() + 1
    trainer.restore(trainer.best.state)
    assert trainer.score(CIRCLE.validation)[0] == trainer.best.loss == series["validation_loss"].min()


@pytest.mark.parametrize("outputs", [2, 8, 10, 27])
def test_accuracy_compares_the_first_largest_output(outputs):
    rng = np.random.default_rng(0)
    sums, labels = (
        rng.integers(-3, 0, (300, outputs)),
        rng.integers(0, min(outputs, 3), 300) * (outputs // 3 or 1),
    )
    net = Network(outputs, [Layer(outputs, "linear")])
    net.weights[0] = np.eye(outputs)
    assert net.score(sums, np.eye(outputs)[labels], "mse", 0.5)[1] == np.mean(sums.argmax(axis=1) == labels)


def test_history_is_bounded_even_and_up_to_date():
    trainer = trainer_for(gn.Dataset(CORNERS, CORNERS * 0.3))
    trainer.run(100_003)
    series = trainer.history.series()
    assert series["epoch"].tolist() == [*range(256, 100_003, 256), 100_003]
    assert np.isnan([series["validation_loss"], series["train_accuracy"]]).all() and trainer.best is None


def test_going_on_from_an_earlier_state_replaces_the_future():
    trainer, straight = trainer_for(), trainer_for()
    trainer.run(10)
    early = trainer.state()
    trainer.run(30)
    kept = trainer.history.copy()
    trainer.restore(early)
    trainer.run(5)
    straight.run(15)
    assert_same(trainer, straight)
    assert len(kept) == 40 and trainer.best.epoch <= 15


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(-300, 700)), max_size=12))
def test_copies_of_a_history_go_their_own_ways(moves):
    """Each is compared with a plain list of its rows."""
    histories, lists = [History()], [[]]
    for number, (choice, epochs) in enumerate(moves):
        history, rows = histories[choice % len(histories)], lists[choice % len(lists)]
        histories.append(history.copy())
        lists.append(rows[:])
        last = rows[-1][0] if rows else 0
        history.truncate(last + epochs)
        added = [[epoch, number, 0, 0, 0, 0, 0] for epoch in range(last + 1, last + epochs + 1)]
        history.extend(np.array(added, float))
        rows[:] = [row for row in rows + added if row[0] <= last + epochs]
        if added:
            rows[:-1] = [row for row in rows[:-1] if row[0] % history_spacing(last + epochs) == 0]
    for history, rows in zip(histories, lists, strict=True):
        assert np.column_stack(list(history.series().values())).tolist() == rows and len(history) == len(rows)


def test_copies_of_a_growing_history_take_next_to_no_memory():
    trainer, copies = trainer_for(), []
    trainer.run(300)
    tracemalloc.start()
    for _ in range(100):
        trainer.run(1)
        copies.append(trainer.history.copy())
    used = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert used < 100 * 2000  # a history of its own takes 20,000 bytes


def test_a_reshaped_network_continues_the_history():
    old, new = trainer_for(), trainer_for(hidden="relu")
    old.run(3)
    new.history, new.epoch = old.history, old.epoch
    new.run(2)
    assert new.history.series()["epoch"].tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"parameters": np.zeros(3)}, "shape"),
        ({"v": np.full(21, np.nan)}, "not finite"),
        ({"item": np.array([250])}, "does not fit 250"),
        ({"epoch": np.array([-1])}, "does not fit"),
        ({"steps": np.array(["x"])}, "not finite"),
    ],
)
def test_a_state_that_does_not_fit_is_refused_and_changes_nothing(change, words):
    trainer, other = trainer_for(), trainer_for()
    other.run(1)
    with pytest.raises(InputError, match=words):
        trainer.restore(other.state() | change)
    assert_same(trainer, trainer_for())


@pytest.mark.parametrize("change", [{"epoch": np.array([2, 1])}, {"test_loss": np.zeros(3)}, {"epoch": None}])
def test_a_damaged_history_is_refused(change):
    trainer = trainer_for()
    trainer.run(2)
    with pytest.raises(InputError, match="history is damaged"):
        History.from_state(trainer.history.state() | change)


PLANE = gn.load("reg-plane")
PRICES = gn.Dataset(CORNERS * 800_000, CORNERS * 0.3)


@pytest.mark.parametrize("steps", [None, 1])
@pytest.mark.parametrize(
    ("data", "hidden", "choices", "words"),
    [
        (PLANE, "tanh", {"learning_rate": 1}, "learning rate 1 is too high"),
        (PLANE, "linear", {"learning_rate": 3}, "learning rate 3 is too high"),
        (PLANE, "linear", {"learning_rate": 0.1, "batch_size": 0}, "too high"),
        (PLANE, "tanh", {"learning_rate": 0.3, "l2": 10}, "rate × penalty is 3"),
        (PRICES, "linear", {}, "inputs are not scaled"),
        (PLANE, "log(x)", {}, "'log(x)' or its slope is not finite"),
    ],
)
def test_divergence_keeps_finite_weights_and_names_the_cause(data, hidden, choices, words, steps):
    trainer = trainer_for(data, hidden, "linear", **{"optimizer": "sgd", "batch_size": 1} | choices)
    while not trainer.stopped:
        trainer.run(500, steps=steps)
        assert np.isfinite(trainer.net.get_parameters()).all()
    assert trainer.stopped == "diverged" and words in trainer.cause
    assert hidden == "log(x)" or np.isfinite(trainer.score(data.train)[0])
    assert np.isfinite(trainer.history.series()["train_loss"]).all() and len(trainer.history) == trainer.epoch


def test_training_goes_on_after_a_divergence_once_the_rate_is_lowered():
    trainer = trainer_for(PLANE, "tanh", "linear", optimizer="sgdm", learning_rate=3, batch_size=1)
    trainer.run(10)
    assert trainer.stopped == "diverged"
    trainer.settings = replace(trainer.settings, learning_rate=0.003)
    trainer.run(20)
    assert (trainer.stopped, trainer.cause) == ("epochs", None) and trainer.score(PLANE.test)[0] < 0.01


def test_a_formula_that_is_infinite_only_at_zero_trains():
    trainer = trainer_for(PLANE, "log(abs(x))", "linear")
    trainer.run(5)
    assert trainer.stopped == "epochs"


def test_weights_wiped_out_by_l1_recover():
    trainer = trainer_for(optimizer="sgd", learning_rate=0.03, batch_size=10, l1=0.5)
    trainer.run(100)
    assert abs(trainer.net.weights[0]).max() < 0.03
    trainer.settings = replace(trainer.settings, l1=0)
    trainer.run(2000)
    assert trainer.score(CIRCLE.train)[1] > 0.95


def test_adams_first_step_is_the_learning_rate():
    net = Network(1, [Layer(1, "linear")], init=Init("uniform", (1, 1)))
    Trainer(net, gn.Dataset(np.ones((1, 1)), np.zeros((1, 1))), Settings("adam", "half-sse", 0.001)).run(1)
    assert net.weights[0][0, 0] == pytest.approx(0.999, abs=1e-7)


def test_cross_entropy_nears_zero_on_easy_classes():
    trainer = trainer_for(gn.Dataset(np.eye(4), np.eye(4)), output="softmax", loss="sce")
    trainer.run(1000)
    assert trainer.score(trainer.data.train) == (pytest.approx(0, abs=1e-3), 1)


@pytest.mark.parametrize(
    ("output", "loss", "words"), [("sigmoid", "bce", "not -1 to 1"), ("softmax", "sce", "two or more")]
)
def test_cross_entropy_refuses_targets_it_cannot_learn(output, loss, words):
    with pytest.raises(InputError, match=words):
        trainer_for(gn.Dataset(CORNERS, np.array([[-1], [1], [1], [1]])), output=output, loss=loss)


@pytest.mark.parametrize("loss", ["mse", "half-sse", "bce"])
@pytest.mark.parametrize(
    ("targets", "bias", "stopped"),
    [
        ([0, 1, 1, 1], True, "converged"),
        ([0, 0, 0, 1], True, "converged"),
        ([0, 1, 1, 0], True, "epochs"),
        ([0, 1, 1, 1], False, "converged"),
    ],
)
def test_a_step_neuron_follows_the_perceptron_rule(loss, targets, bias, stopped):
    net = Network(2, [Layer(1, "step", bias)], init=Init("uniform", (0, 0)))
    trainer = Trainer(
        net, gn.Dataset(CORNERS, np.c_[targets]), Settings("adam", loss, 0.25, shuffle=False, l2=1)
    )
    weights = np.zeros(2 + bias)
    while not trainer.stopped:
        x = np.append(CORNERS[trainer.steps % 4], [1] * bias)
        weights += 0.25 * (targets[trainer.steps % 4] - (weights @ x >= 0)) * x
        trainer.run(30 - trainer.epoch, steps=1)
        assert net.get_parameters().tolist() == weights.tolist()
    assert trainer.stopped == stopped


@pytest.mark.skipif(
    platform.machine().lower() not in ("x86_64", "amd64"), reason="only x86 is slowed by them"
)
def test_a_dead_neurons_momentum_does_not_stay_subnormal():
    trainer = trainer_for(hidden="relu", optimizer="sgdm", momentum=0.9)
    trainer.run(1)
    trainer.net.biases[0] = -1000
    trainer.run(300)
    assert not trainer.state()["m"][:10].any()


def test_image_variation_is_seeded_and_resumable():
    mnist = gn.load("mnist")
    plain, whole, first, second = (trainer_for(mnist, shift=size, rotation=5 * size) for size in (0, 2, 2, 2))
    for trainer, steps in ((plain, 6), (whole, 6), (first, 3)):
        trainer.run(steps=steps)
    second.restore(first.state())
    second.run(steps=3)
    assert_same(whole, second)
    assert (plain.net.weights[0] != whole.net.weights[0]).any()
