"""Predictions, scores and labels."""

import numpy as np
import pytest
from PIL import Image
from sklearn import dummy, metrics

import glassnet as gn
from glassnet.experiment.score import Score, baseline
from tests.samples import write_cars, write_table


def trained(data, epochs=20, **choices):
    experiment = gn.Experiment(data, **choices)
    experiment.run(epochs)
    return experiment


@pytest.fixture
def cars(tmp_path):
    return trained(gn.load(write_cars(tmp_path / "cars.csv"), target="price"))


def test_every_form_of_a_row_gives_the_same_prediction(cars, tmp_path):
    row = {"km": None, "make": "Audi", "year": 2020}
    table = write_table(tmp_path / "new.csv", row, [["", "Audi", 2020]])
    forms = [row, [row], ["Audi", 2020, None], [("Audi", 2020, np.nan)], table, str(table)]
    first, *others = map(cars.model.predict, forms)
    assert others == [first] * 5 and 30_000 < first[0].outputs[0] < 50_000 and "gap" in first.notes[0]
    wave = trained(gn.load("wave")).model
    assert wave.predict(0.5) == wave.predict([0.5]) == wave.predict(np.array([[0.5], [1.0]]))[:1]


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [[1]],
        [[1, 2], [3]],
        [[1, "two"]],
        [[1, np.inf]],
        [[1, 10**400]],
        np.zeros((2, 2, 2)),
        np.array(1.0),
        {1, 2},
        None,
        b"12",
        7,
    ],
)
def test_rows_that_do_not_fit_are_refused(rows):
    with pytest.raises(gn.InputError):
        gn.Experiment(gn.load("xor")).model.predict(rows)


def test_predictions_read_like_a_list():
    predictions = trained(gn.load("dice"), 500).model.predict("dice")
    assert [label for label, _ in predictions] == predictions.labels
    assert set(predictions.labels) == set("123456")
    assert predictions[-1] == list(predictions)[-1] and predictions[1:3] == list(predictions)[1:3]
    assert predictions.outputs.shape == (len(predictions), 6)
    with pytest.raises(IndexError):
        predictions[len(predictions)]


def test_outputs_that_are_not_finite_are_pointed_out():
    model = gn.Experiment(gn.load("xor"), hidden=[], output_activation="1 / x").model
    assert "such as item 2" in model.predict([[1, 1], [0, 0]]).notes[0]


def test_regression_scores_and_the_baseline_match_scikit_learn(cars, tmp_path):
    prices = np.loadtxt(tmp_path / "cars.csv", delimiter=",", skiprows=1, usecols=2)
    train, test = cars.data.train.rows, cars.data.test.rows
    predicted = cars.model.predict(tmp_path / "cars.csv").outputs[test]
    guessed = dummy.DummyRegressor().fit(train, prices[train]).predict(test)
    for score, answers in [
        (cars.model.evaluate(cars.data), predicted),
        (baseline(cars.data, cars.data.test), guessed),
    ]:
        assert score.mse == pytest.approx(metrics.mean_squared_error(prices[test], answers), rel=1e-4)
        assert score.r2 == pytest.approx(metrics.r2_score(prices[test], answers), abs=1e-5)


@pytest.mark.parametrize("target", ["species", "sex"])
def test_accuracy_loss_and_the_baseline_match_scikit_learn(target):
    experiment = trained(gn.load("penguins", target=target), 2)
    data, score = experiment.data, experiment.model.evaluate("penguins")
    train, test = (data.preparation.classify(part.targets) for part in (data.train, data.test))
    predictions = experiment.model.predict_raw(data.test.raw)
    assert score.accuracy == metrics.accuracy_score(
        np.array(predictions.class_names)[test], predictions.labels
    )
    assert score.loss == pytest.approx(metrics.log_loss(test, predictions.outputs), rel=1e-4)
    assert baseline(data, data.test).accuracy == dummy.DummyClassifier().fit(train, train).score(test, test)


def test_a_score_that_overflowed_or_has_no_spread_is_still_json():
    assert Score(1, np.inf, mse=np.nan).as_dict() == dict.fromkeys(["loss", "accuracy", "mse", "r2"]) | {
        "items": 1
    }
    assert gn.Experiment(gn.Dataset([[0], [1]], [[3], [3]])).scores()["train"].r2 is None


def test_which_items_evaluate_scores(cars, tmp_path):
    resplit = gn.load(tmp_path / "cars.csv", target="price", seed=9)
    assert cars.model.evaluate(resplit) == cars.scores()["test"]  # never rows that it trained on
    assert cars.model.evaluate(write_cars(tmp_path / "other.csv", 60, seed=1)).items == 60
    noisy = trained(gn.load("gauss", noise=50, seed=2))
    assert noisy.model.evaluate("gauss") == noisy.model.evaluate(noisy.data) == noisy.scores()["test"]
    assert noisy.model.evaluate(gn.load("gauss", size=40)).items == 10
    numbers = trained(gn.load("numbers"))
    assert numbers.model.evaluate("numbers-validation") == numbers.scores()["validation"]
    assert trained(gn.load("xor")).model.evaluate("or").items == 4


@pytest.mark.parametrize(
    ("output", "targets"),
    [("tanh", [[-1], [1]]), ("sigmoid", [[0], [1]]), ("softmax", [[0, 1], [1, 0]])],
)
def test_labels_take_the_form_that_the_output_can_reach(tmp_path, output, targets):
    experiment = trained(gn.load("gauss"), output_activation=output)
    assert np.unique(experiment.data.train.targets, axis=0).tolist() == targets
    experiment.save(tmp_path / "m")
    model = gn.Model.open(tmp_path / "m")
    assert model.evaluate("gauss").accuracy == model.evaluate(gn.load("gauss", seed=1)).accuracy == 1
    assert model.predict([[-2, -2], [2, 2]]).labels == list(gn.load("gauss").preparation.class_names)


def test_softmax_over_one_quantity_is_refused():
    with pytest.raises(gn.InputError, match="always 1"):
        gn.Experiment(gn.load("wave"), output_activation="softmax")


def test_the_trained_range_settles_whether_a_mark_is_one_of_thousands(cars, tmp_path):
    (tmp_path / "german.csv").write_text("make;year;km\nAudi;2020;64.086\n")
    predictions = cars.model.predict(tmp_path / "german.csv")
    assert predictions == cars.model.predict(["Audi", 2020, 64_086]) and "thousands" in predictions.notes[0]


@pytest.mark.parametrize("labels", [(0, 1), (-1, 1), ("lower left", "upper right")])
def test_two_classes_are_scored_alike_however_a_file_writes_them(tmp_path, labels):
    model = trained(gn.load("gauss")).model
    rows = [[-2, -2, labels[0]], [2, 2, labels[1]], [-3, -1, labels[0]], [3, 3, labels[0]]]
    assert model.evaluate(write_table(tmp_path / "a.csv", ["a", "b", "c"], rows)).accuracy == 0.75


def test_labels_of_one_class_are_scored_and_other_labels_refused(tmp_path):
    model = trained(gn.load("gauss")).model
    assert model.evaluate(gn.Dataset([[-2, -2], [-3, -1]], [[0], [0]])).accuracy == 1
    with pytest.raises(gn.InputError, match=r"labels 1, 2, but .* Use -1 and 1"):
        model.evaluate(write_table(tmp_path / "a.csv", ["a", "b", "c"], [[0, 0, 1], [1, 1, 2]]))


def test_json_to_predict_needs_no_labels(cars, tmp_path):
    model, file = trained(gn.load("xor")).model, tmp_path / "new.json"
    for text in "[[0, 1], [1, 1]]", '{"Items": [{"Data": [0, 1]}, {"data": [1, 1], "labels": [0]}]}':
        file.write_text(text)
        assert model.predict(file) == model.predict([[0, 1], [1, 1]])
    file.write_text('[{"km": 5, "year": 2020, "make": "Audi"}]')
    assert cars.model.predict(file) == cars.model.predict(["Audi", 2020, 5])
    with pytest.raises(gn.InputError, match=r"^new\.json: .* lacks"):
        model.predict(file)


def test_images_in_every_form(tmp_path):
    data = gn.load("mnist", items=(0, 500))
    model, images = trained(data, 2).model, data.test.inputs[:3]
    bytes_ = np.rint(255 * images).astype(np.uint8)
    table = write_table(tmp_path / "pixels.csv", [f"pixel{n}" for n in range(784)], bytes_.tolist())
    for form in images.reshape(3, 28, 28), bytes_, bytes_.tolist(), table:
        np.testing.assert_allclose(model.predict(form).outputs, model.predict(images).outputs, atol=1e-5)
    assert "divided by 255" in repr(model.predict(bytes_))
    Image.fromarray(bytes_[0].reshape(28, 28)).save(tmp_path / "seven.png")
    with Image.open(tmp_path / "seven.png") as picture:
        assert model.predict(picture) == model.predict(tmp_path / "seven.png")
        picture.save(tmp_path / "seven.bmp")
    with pytest.raises(gn.InputError, match="not a PNG, JPEG or WebP"):
        model.predict(tmp_path / "seven.bmp")
