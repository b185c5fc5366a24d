from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import glassnet as gn
from tests.samples import price_of, write_cars, write_table

SVG = "{http://www.w3.org/2000/svg}"


def test_from_a_table_to_a_saved_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_cars(Path("cars.csv"))
    write_table(Path("new-cars.csv"), ["year", "km", "make"], [(2018, 50_000, "Volvo")])

    data = gn.load("cars.csv", target="price")
    assert (data.n_inputs, data.n_outputs) == (5, 1)
    assert (len(data.train), len(data.validation), len(data.test)) == (140, 30, 30)
    experiment = gn.Experiment(data, hidden=[8, 8], seed=0)
    experiment.run(epochs=100)
    assert experiment.epoch == 100
    predictions = experiment.model.predict("new-cars.csv")
    assert predictions == [(None, [pytest.approx(price_of("Volvo", 2018, 50_000), rel=0.05)])]
    assert experiment.model.evaluate(data).r2 > 0.9
    experiment.save("cars.glassnet")
    assert gn.Experiment.open("cars.glassnet").model.predict("new-cars.csv") == predictions


def test_the_parts_on_plain_arrays():
    inputs = np.random.default_rng(0).normal(size=(45, 2))
    targets = (inputs.prod(axis=1, keepdims=True) > 0).astype(float)
    data = gn.Dataset(inputs, targets)
    net = gn.Network(2, [gn.Layer(8, "tanh"), gn.Layer(1, "sigmoid")], seed=0)
    settings = gn.Settings(
        optimizer="sgdm", loss="mse", learning_rate=0.1, momentum=0.9, batch_size=10, shuffle=True, seed=0
    )
    assert (settings.l1, settings.l2, settings.min_error) == (0, 0, 0)
    trainer = gn.Trainer(net, data, settings)
    trainer.run(epochs=100)
    trainer.run(epochs=100)
    assert trainer.steps == 200 * 5 and np.mean((net.predict(inputs) > 0.5) == targets) > 0.9

    net.weights[0][1, 3], net.biases[0][2] = 5, -1
    sums = np.tanh(inputs @ net.weights[0] + net.biases[0]) @ net.weights[1] + net.biases[1]
    np.testing.assert_allclose(net.predict(inputs), 1 / (1 + np.exp(-sums)), atol=1e-5)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda data: gn.Experiment(data, hiden=[4]),
        lambda data: gn.Experiment(data, hidden=8),
        lambda data: gn.Experiment(data, hidden="8,8"),
        lambda data: gn.Experiment(data, [8, 8]),
        lambda data: gn.Experiment("xor"),
        lambda data: gn.Experiment(data).run(epochs=2.5),
        lambda data: gn.Experiment(data).run(epochs=-1),
    ],
)
def test_likely_mistakes_get_a_line(mistake):
    with pytest.raises(gn.InputError):
        mistake(gn.load("xor"))


def test_the_public_names_show_in_a_notebooks_completion():
    assert set(gn.__all__) <= set(dir(gn))


def test_a_network_shows_as_a_picture_of_its_weights():
    net = gn.Network(2, [gn.Layer(1)])
    net.weights[0][:, 0] = [-1, 4]
    weak, strong = ElementTree.fromstring(net._repr_svg_()).iter(f"{SVG}path")
    assert weak.get("stroke") != strong.get("stroke")
    assert float(strong.get("stroke-width")) > 3 * float(weak.get("stroke-width"))
    wide = ElementTree.fromstring(gn.Network(784, [gn.Layer(500), gn.Layer(10)])._repr_svg_())
    assert len(list(wide.iter(f"{SVG}circle"))) == 30 and "and 774 more" in wide.itertext()


def test_a_history_and_an_experiment_show_as_pictures():
    experiment = gn.Experiment(gn.load("circle"))
    assert "No epoch" in experiment.history._repr_svg_()
    experiment.run(40)
    experiment.name = "<script>"
    page = ElementTree.fromstring(f"<div>{experiment._repr_html_()}</div>")
    assert "'<script>' at epoch 40" in page[0].text and {"train", "validation", "test"} <= set(
        page[2].itertext()
    )
    curve = next(path.get("d") for path in page[2].iter(f"{SVG}path") if path.get("stroke-width"))
    heights = [-float(point.split(",")[1]) for point in curve[1:-2].split()]
    assert np.corrcoef(heights, experiment.history.series()["train_loss"])[0, 1] > 0.999
