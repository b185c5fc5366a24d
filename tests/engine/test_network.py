"""Building networks, editing them and predicting, and the numbers that the sources work by hand."""

import copy
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from glassnet import Init, InputError, Layer, Network, Settings
from glassnet.engine.trace import trace

INPUTS = np.random.default_rng(0).normal(size=(700, 3)).astype(np.float32)


def small(**options):
    return Network(3, [Layer(5, "x * sigmoid(x)", bias=False), Layer(2, "linear")], **options)


@pytest.mark.parametrize(
    ("alice", "h1", "output", "gradient"),
    [((-2, -1), 0.047426, 0.523695, 0.021470), ((-8.25, -1.75), 0.000045, 0.500023, 0.00009362)],
)
def test_backpropagation_by_hand(alice, h1, output, gradient):
    net = Network(2, [Layer(2, "sigmoid"), Layer(1, "sigmoid")], init=Init("uniform", (1, 1)))
    seen = trace(net, [alice], [[1]], Settings(loss="mse"))
    hidden, last = seen.layers
    assert hidden.activations[0, 0] == pytest.approx(h1, abs=1e-6)
    assert last.activations[0, 0] == pytest.approx(output, abs=1e-6)
    assert hidden.weight_gradients[0, 0] == pytest.approx(gradient, rel=1e-4)
    assert seen.loss == pytest.approx((1 - output) ** 2, abs=1e-6)
    assert hidden.errors[0, 0] == pytest.approx(last.errors[0, 0] * hidden.slopes[0, 0])
    assert (net.weights[0] == 1).all()


def test_a_seed_gives_the_same_weights_in_every_release():
    draws = np.random.Generator(np.random.PCG64([7, 0])).random(15)
    np.testing.assert_allclose(small(seed=7).weights[0].ravel(), (2 * draws - 1) * (6 / 8) ** 0.5, atol=1e-7)
    assert small(seed=7).weights[0][0, 0] == pytest.approx(0.2166717, abs=1e-7)
    assert not np.array_equal(small(seed=7).weights[0], small(seed=8).weights[0])


@pytest.mark.parametrize(("kind", "variance"), [("glorot", 2 / 500), ("he", 2 / 200), ("uniform", 1 / 12)])
def test_first_weights_have_the_textbook_variance(kind, variance):
    net = Network(200, [Layer(300)], init=Init(kind, biases=(0.1, 0.1)))
    assert net.weights[0].var() == pytest.approx(variance, rel=0.02)
    assert (net.biases[0] == np.float32(0.1)).all()


def test_an_edit_counts_at_once():
    net = Network(3, [Layer(1, "linear")])
    net.predict(INPUTS)
    net.weights[0][:, 0] = [1, 2, 3]
    net.biases[0] = [10]
    net.weights[0] *= 2
    assert net.predict([[1, 1, 1]]).tolist() == [[22]]


@pytest.mark.parametrize("duplicate", [Network.copy, copy.deepcopy])
def test_a_copy_is_equal_and_separate(duplicate):
    net = small()
    twin, before = duplicate(net), net.predict(INPUTS)
    net.set_parameters(np.zeros(net.n_parameters))
    np.testing.assert_array_equal(twin.predict(INPUTS), before)
    assert not net.predict(INPUTS).any()


def test_flat_parameters_leave_out_biases_that_are_off():
    net = small()
    net.set_parameters(np.arange(27))
    assert (net.weights[0][1, 0], net.weights[1][0, 0], net.biases[1].tolist()) == (5, 15, [25, 26])
    assert net.get_parameters().tolist() == list(range(27))


def test_an_item_gets_the_same_outputs_alone_and_in_a_batch():
    rng = np.random.default_rng(0)
    inputs = rng.random((40, 300)) * (rng.random((40, 300)) < np.linspace(0, 1, 40)[:, None])
    net = Network(300, [Layer(130, "relu"), Layer(20, "tanh"), Layer(3, "softmax")])
    np.testing.assert_array_equal(net.predict(inputs), [net.predict([row])[0] for row in inputs])


def test_threads_predict_at_once():
    net = small()
    batches = [np.tile(INPUTS * scale, (20, 1)) for scale in range(16)]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(net.predict, batches)), list(map(net.predict, batches)))


def test_a_nan_input_spoils_only_its_own_row():
    outputs = small().predict([[np.nan, 0, 0], [1, 2, 3]])
    assert np.isnan(outputs).tolist() == [[True, True], [False, False]]


def test_no_items_give_no_outputs():
    assert [a.shape for a in small().activations(np.empty((0, 3)))] == [(0, 5), (0, 2)]


def test_softmax_loss_is_exact_for_a_confident_mistake():
    net = Network(1, [Layer(2, "softmax")])
    net.weights[0] = [[500, -500]]
    assert net.score([[1]], [[0, 1]], "sce", cut=0.5) == (1000, 0)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Layer(0), "neurons is 0"),
        (lambda: Layer(4097), "from 1 to 4,096"),
        (lambda: Layer(2.5), "whole number"),
        (lambda: Layer(1, None), "as text"),
        (lambda: Layer(1, "prelu", slope=np.nan), "slope is nan"),
        (lambda: Layer(1, bias="no"), "True or False"),
        (lambda: Settings(shuffle="no"), "True or False"),
        (lambda: Init("xavier"), "glorot, he, uniform"),
        (lambda: Init(weights=(1, -1)), "high end of the first weights"),
        (lambda: Init(biases=0), "two numbers"),
        (lambda: Settings(optimizer="adamw"), "Unknown optimizer"),
        (lambda: Settings(loss="mae"), "Unknown loss"),
        (lambda: Settings(batch_size=-1), "batch size is -1"),
        (lambda: Settings(seed=2**63), "seed"),
        (lambda: Settings(learning_rate="0.1"), "learning rate is '0.1'"),
        (lambda: Network(2, []), "layers is 0"),
        (lambda: Network(2, [8]), "Give each as Layer"),
        (lambda: Network(2, [Layer(2)] * 33), "from 1 to 32"),
        (lambda: Network(2, [Layer(4096)] * 3), "Shrink it to 20,000,000"),
        (lambda: Network(2, [Layer(2), Layer(1, "step")]), "slope is zero"),
        (lambda: Network(2, [Layer(2, "step")]), "one neuron"),
        (lambda: small().predict([[1, 2]]), "one row of 3"),
        (lambda: small().predict([[1, 2, 3], [1, 2]]), "Row 2 of the inputs.*3 numbers"),
        (lambda: small().predict([["a", "b", "c"]]), "Row 1 of the inputs"),
        (lambda: small().set_parameters([1]), "needs 27"),
        (lambda: small().score(INPUTS, [[0, 0]], "mse"), "700 rows of inputs and 1 of targets"),
        (
            lambda: small().score([[0, 0, 0]], [[0, 1]], "sce"),
            "'sce' needs a softmax output layer, not 'linear'",
        ),
        (lambda: small().score([[0, 0, 0]], [[0, 1]], "bce"), "'bce' needs a sigmoid"),
    ],
)
def test_bad_input_is_named(make, words):
    with pytest.raises(InputError, match=words):
        make()


@pytest.mark.parametrize("field", ["learning_rate", "momentum", "l1", "l2", "min_error", "shift", "rotation"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -1])
def test_settings_refuse_numbers_out_of_range(field, value):
    with pytest.raises(InputError, match=f"is {value}"):
        Settings(**{field: value})
