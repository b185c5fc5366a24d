import pytest

import glassnet as gn
from glassnet.experiment.address import read_address
from glassnet.insight.diagnosis import diagnose


def finding(experiment):
    return diagnose(experiment.data, experiment.setup, experiment.network, experiment.history.series())


def trained(link, epochs):
    address = read_address(link)
    experiment = gn.Experiment(address.data, address.setup)
    experiment.run(epochs)
    return experiment


@pytest.mark.parametrize(
    ("link", "kind", "advice"),
    [
        ("#regularization=L1&regularizationRate=0.1", "penalty", "Lower its rate"),
        ("#regularization=L2&regularizationRate=1", "penalty", "Lower its rate"),
        ("#activation=linear", "linear", "tanh or ReLU"),
        ("#dataset=xor&networkShape=", "linear", "Add one"),
        ("#data=xor&layer=1:sigmoid&optimizer=sgd&learning_rate=1&batch_size=1", "linear", "Add one"),
        ("#data=wave&layer=4:linear&layer=1:linear", "linear", "tanh or ReLU"),
        ("#data=circle&layer=4:relu&layer=1:tanh&init.biases=-9,-9", "dead", "reset"),
        ("#data=height-weight&data.scaling=none&layer=2:sigmoid&layer=1:sigmoid&optimizer=sgd&learning_rate=0.1"
         "&batch_size=1", "saturated", "scaling"),
        ("#learningRate=10&dataset=spiral", "saturated", "Lower the learning rate"),
        ("#data=xor&layer=1:step&optimizer=sgd&learning_rate=0.2&batch_size=1", "linear", "Make the step a sigmoid"),
        ("#data=wave&layer=8:tanh&layer=1:sigmoid&loss=mse&learning_rate=0.03", "out-of-reach", "Linear"),
        ("#data=circle&layer=4:tanh&layer=1:relu&loss=mse", "out-of-reach", "Linear"),
        ("#data=reg-plane&layer=1:linear&optimizer=sgd&learning_rate=1e-9", "guessing", "raise the learning rate"),
        ("#data=circle&layer=4:tanh&layer=1:tanh&optimizer=adam&learning_rate=1e-9", "guessing", "raise the"),
        ("#initZero=true", "guessing", "random weights"),
        ("#data=quadrants&data.noise=50&data.train_share=0.1&layer=8:relu&layer=8:relu&layer=1:sigmoid&loss=bce"
         "&learning_rate=0.01", "over-fitting", "best epoch"),
    ],
)  # fmt: skip
def test_each_trouble_is_named_with_one_thing_to_try(link, kind, advice):
    found = finding(trained(link, 600))
    assert found and (found.kind, advice in found.advice) == (kind, True), found


HEALTHY = [
    "circle",
    "quadrants",
    "gauss",
    "spiral",
    "moons",
    "blobs",
    "spiral3",
    "reg-plane",
    "reg-gauss",
    "wave",
]
HEALTHY += ["or", "xor", "height-weight", "greater-than", "dice", "numbers", "letters", "penguins"]


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_run_gets_no_finding_at_any_point(name):
    for seed in range(3):
        experiment = gn.Experiment(gn.load(name), seed=seed)
        total = experiment.setup.epochs
        for until in sorted({1, *(max(1, total * share // 100) for share in (2, 5, 10, 20, 40, 70, 100))}):
            stopped = experiment.advance(until)
            assert finding(experiment) is None, (seed, experiment.epoch)
            if stopped != "epochs":
                break


def test_a_line_that_does_all_that_noise_allows_is_not_blamed():
    assert finding(trained("#dataset=gauss&networkShape=&noise=50", 300)) is None


def test_a_network_that_draws_curves_is_not_said_to_draw_lines():
    assert "features" in finding(trained("#dataset=spiral&networkShape=&xSquared=true", 600)).what
    sine = gn.Experiment(
        gn.load("wave"), hidden=[], output_activation="sin", optimizer="sgd", learning_rate=0.03, batch_size=0
    )
    sine.network.set_parameters([2.2, 0])
    sine.run(600)
    assert finding(sine).kind == "guessing"


def test_weights_that_l1_wiped_out_recover_once_it_is_lowered():
    experiment = trained("#regularization=L1&regularizationRate=0.1", 100)
    assert finding(experiment).kind == "penalty"
    experiment.change(experiment.setup.with_settings(l1=0.0))
    experiment.run(5000)
    assert finding(experiment) is None
    assert experiment.scores()["train"].accuracy > 0.8


def test_unscaled_inputs_are_named_even_while_the_loss_jumps_about():
    experiment = gn.Experiment(gn.load("auto-mpg", scaling="none"))
    experiment.run(epochs=100)
    assert "scaling" in finding(experiment).advice
