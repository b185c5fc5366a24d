import numpy as np
import pytest
import torch

import glassnet as gn
from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.export.pytorch_code import pytorch_script
from tests.samples import HOSTILE

torch.set_num_threads(1)  # on tensors this small, threads only wait for each other


def run_script(experiment, name="script", file="saved.glassnet"):
    names = {"__name__": name}
    exec(pytorch_script(experiment.model, experiment.setup, experiment.data, file), names)
    return names


def assert_trains_alike(experiment, epochs=4):
    script, network = run_script(experiment), experiment.network
    for layer, weights, biases in zip(script["layers"], network.weights, network.biases, strict=True):
        layer.weight.data = torch.tensor(weights.T.copy())
        if layer.bias is not None:
            layer.bias.data = torch.tensor(biases)
    first = network.get_parameters()
    script["train"](script["load_data"](), *([epochs] if epochs else []))
    experiment.run(epochs)
    theirs = np.concatenate([values.detach().numpy().T.ravel() for values in script["network"].parameters()])
    assert np.abs(network.get_parameters() - first).max() > 0.01
    np.testing.assert_allclose(theirs, network.get_parameters(), atol=1e-4)


def in_order(name, **choices):
    data = gn.load(name, size=50)
    return gn.Experiment(data, **{"hidden": [5], "shuffle": False, "learning_rate": 0.01} | choices)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("momentum", [0, 0.6])
def test_every_optimizer_with_penalties(optimizer, momentum):
    assert_trains_alike(
        in_order("circle", optimizer=optimizer, momentum=momentum, l1=0.01, l2=0.1, batch_size=7)
    )


@pytest.mark.parametrize("loss", ["mse", "half-sse", "sce", "bce"])
@pytest.mark.parametrize("data", ["circle", "blobs"])
def test_every_loss(data, loss):
    assert_trains_alike(
        in_order(data, loss=loss, optimizer="sgd", learning_rate=0.1, batch_size=0), epochs=10
    )


@pytest.mark.parametrize(
    "activation",
    [
        *sorted(ACTIVATIONS.keys() - {"step"}),
        "max(x, 0.1 * x) + min(0, x)",
        "softplus(x) * sqrt(2) - 2^sigmoid(x)",
    ],
)
def test_every_activation(activation):
    """One item of xor is (0, 0), so the first sums are exactly zero, where slopes are a matter of convention."""
    hidden = [gn.Layer(4, activation, slope=0.3), gn.Layer(3, "x + abs(x)", bias=False)]
    assert_trains_alike(in_order("xor", hidden=hidden, optimizer="sgd", learning_rate=0.5), epochs=20)


def test_the_perceptron():
    assert_trains_alike(in_order("gauss", hidden=[], output_activation="step", loss="mse", learning_rate=0.1))


def test_both_ways_of_stopping_early():
    reaching = in_order("xor", optimizer="adam", learning_rate=0.1, min_error=0.1)
    assert_trains_alike(reaching, epochs=None)
    table = gn.Experiment(
        gn.load("auto-mpg"), hidden=[4], activation="tanh", shuffle=False, learning_rate=0.02
    )
    table.change(table.setup.but(patience=3))
    assert_trains_alike(table, epochs=None)
    assert (reaching.stopped, table.stopped) == ("min-error", "no-improvement")


@pytest.mark.parametrize("kind", ["glorot", "he", "uniform"])
def test_the_first_weights_have_the_same_range(kind):
    experiment = in_order("circle", hidden=[300])
    experiment.change(experiment.setup.but(init=gn.Init(kind, weights=(-0.2, 0.7), biases=(0.1, 0.1))))
    layer, ours = run_script(experiment)["layers"][0], experiment.network.weights[0]
    assert [layer.weight.min().item(), layer.weight.max().item()] == pytest.approx(
        [ours.min(), ours.max()], rel=0.05
    )
    assert layer.bias.tolist() == pytest.approx([0.1] * 300)


def test_run_as_a_program_it_learns(capsys):
    run_script(gn.Experiment(gn.load("gauss"), epochs=3), "__main__")
    assert capsys.readouterr().out.endswith("100.0% right\n")


def test_large_data_comes_from_the_experiment_file_and_images_are_varied(tmp_path, monkeypatch, capsys):
    experiment = gn.Experiment(gn.load("mnist", items=(0, 1500)), epochs=2, shift=1, rotation=10)
    assert run_script(experiment, file=HOSTILE)["load_data"].__code__.co_consts.count(HOSTILE) == 1
    monkeypatch.chdir(tmp_path)
    experiment.save("saved.glassnet")
    script = run_script(experiment, "__main__")
    assert float(capsys.readouterr().out.split()[-2].rstrip("%")) > 65
    images = script["data"]["train"][0][:20]
    assert torch.allclose(script["vary"](images, pixels=0, degrees=0), images, atol=1e-4)
    assert 0.005 < (script["vary"](images) - images).abs().mean() < 0.1
