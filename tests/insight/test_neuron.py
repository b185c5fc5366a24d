"""The dividing line, and the perceptron rule against the rule as the textbooks state it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet.insight.fields import Window
from glassnet.insight.neuron import dividing_line, respond, weights_through
from glassnet.insight.perceptron import Logbook
from glassnet.insight.weights import all_weights

WINDOW = Window((-3, 5), (10, 12))
numbers = st.integers(-50, 50).map(lambda n: n / 10)


def perceptron(name, **choices):
    experiment = gn.Experiment(gn.load(name), hidden=[], output_activation="step", min_error=0, **choices)
    logbook = Logbook()
    logbook.catch_up(experiment.trainer)
    return experiment.trainer, logbook


@given(numbers, numbers, numbers)
def test_a_line_gives_back_its_weights(first, second, bias):
    weights = np.array([first, second])
    line = dividing_line(WINDOW, weights, bias)
    if first == second == 0:
        assert line is None
    else:
        assert weights_through(WINDOW, line, weights) == pytest.approx([first, second, bias], abs=1e-6)


def test_the_sum_is_positive_left_of_the_line():
    assert weights_through(WINDOW, np.array([[0, 0.5], [1, 0.5]]), np.zeros(2)) == [0, 1, -11]


def test_a_hidden_neuron_responds_to_the_layer_before():
    net = gn.Network(3, [gn.Layer(2), gn.Layer(4, "sigmoid"), gn.Layer(1)])
    net.biases[1][:] = 0.3
    response = respond(net, 1, 2, np.array([[1, -2, 0.5]], np.float32))
    assert response.inputs == pytest.approx(np.tanh([[1, -2, 0.5]] @ net.weights[0]), abs=1e-6)
    assert response.outputs == pytest.approx(1 / (1 + np.exp(-response.sums)), abs=1e-6)


def test_weights_know_their_place_among_the_parameters():
    net = gn.Network(3, [gn.Layer(2), gn.Layer(4, bias=False), gn.Layer(2)])
    net.set_parameters(np.arange(net.n_parameters))
    assert all(weight.read(net) == weight.position(net) for weight in all_weights(net))
    assert len(set(all_weights(net))) == net.n_parameters


@given(
    st.sampled_from(["or", "and", "xor"]), st.integers(0, 99), st.sampled_from([0.1, 0.3, 1]), st.booleans()
)
def test_or_and_and_converge_and_xor_cycles(name, seed, rate, shuffle):
    trainer, logbook = perceptron(name, seed=seed, learning_rate=rate, shuffle=shuffle)
    for steps in (1, 2, 1, 296):
        trainer.run(steps=steps)
        logbook.catch_up(trainer)
    assert len(logbook.corrections) == trainer.steps
    for step in logbook.corrections:
        assert step.output == (step.sum >= 0) or abs(step.sum) < 1e-6
        assert step.after == pytest.approx(
            step.before + rate * step.error * np.append(step.inputs, 1), abs=1e-6
        )
    if name != "xor":
        assert (logbook.outcome.kind, trainer.score(trainer.data.train)[1]) == ("converged", 1)
    elif not shuffle:
        assert logbook.outcome.kind == "cycling"


def test_without_a_bias_the_cycle_is_not_blamed_on_the_items():
    net, logbook = gn.Network(2, [gn.Layer(1, "step", bias=False)]), Logbook()
    trainer = gn.Trainer(net, gn.load("or"), gn.Settings(optimizer="sgd", learning_rate=0.5, batch_size=1))
    logbook.catch_up(trainer)
    trainer.run(epochs=20)
    logbook.catch_up(trainer)
    assert "no line without a bias splits" in logbook.outcome.message


@pytest.mark.parametrize("name", ["or", "and"])
def test_what_can_be_solved_is_never_called_a_cycle(name):
    for seed in range(10):
        trainer, logbook = perceptron(name, seed=seed, learning_rate=0.1)
        while trainer.stopped != "converged":
            assert logbook.outcome.kind == ""
            trainer.run(epochs=1)
            logbook.catch_up(trainer)


def test_setting_a_weight_begins_a_new_log():
    trainer, logbook = perceptron("xor", learning_rate=0.5)
    trainer.run(epochs=5000)
    logbook.catch_up(trainer)
    assert logbook.corrections[-1].epoch == 5000
    trainer.net.biases[0][0] = 7
    logbook.catch_up(trainer)
    assert logbook.corrections == []
