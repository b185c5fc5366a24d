"""Confusion, mistakes, second files and the CSV, against scikit-learn and hand-worked values."""

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw
from sklearn import metrics

import glassnet as gn
from glassnet.data.tables import read_table
from glassnet.errors import InputError
from glassnet.insight.answer_files import answers_csv, questions_in, questions_in_pictures
from glassnet.insight.answers import Answers, Questions

CARS = "car,fuel,weight,price\n" + "".join(
    f"=car {n},{('petrol', 'diesel')[n % 2]},{900 + 37 * n % 500},{5000 + 370 * n % 5000}\n"
    for n in range(60)
)


def answers_for(targets, outputs):
    data = gn.Dataset(np.zeros((len(targets), 1)), targets)
    return Answers(data.preparation, Questions(data.train), np.asarray(outputs, np.float32))


def rows_of(answers):
    return list(csv.DictReader(io.StringIO(answers_csv(answers))))


@pytest.fixture(scope="module")
def cars():
    experiment = gn.Experiment(gn.load(read_table("cars.csv", CARS.encode())), seed=0)
    experiment.run(epochs=5)
    return experiment


@given(classes=st.integers(2, 26), items=st.integers(1, 80), seed=st.integers(0, 1000))
def test_confusion_and_mistakes_agree_with_scikit_learn(classes, items, seed):
    random = np.random.default_rng(seed)
    actual, outputs = random.integers(classes, size=items), random.random((items, classes), np.float32)
    answers, predicted = answers_for(np.eye(classes)[actual], outputs), outputs.argmax(axis=1)
    expected = metrics.confusion_matrix(actual, predicted, labels=range(classes))
    assert (answers.confusion == expected).all()
    assert answers.score.accuracy == pytest.approx(metrics.accuracy_score(actual, predicted))
    assert len(answers.confused(actual[0], predicted[0])) == expected[actual[0], predicted[0]]
    wrong = [item for item in range(items) if actual[item] != predicted[item]]
    assert answers.mistakes.tolist() == sorted(wrong, key=lambda item: -outputs[item].max())


def test_a_single_output_is_as_confident_as_it_is_near_its_label():
    answers = answers_for([[-1], [1], [1], [-1]], [[0.2], [-0.9], [0.5], [-1.4]])
    assert answers.confidence == pytest.approx([0.6, 0.95, 0.75, 1])
    assert answers.mistakes.tolist() == [1, 0]


def test_the_most_confused_classes_count_mistakes_both_ways():
    answers = answers_for(np.eye(4)[[0, 0, 1, 2, 3, 3]], np.eye(4)[[0, 0, 1, 2, 1, 1]])
    assert answers.most_confused(2).tolist() == [1, 3]


def test_regression_lists_the_largest_error_first():
    answers = answers_for([[1.0], [2.0], [3.0]], [[1.5], [0.0], [3.1]])
    assert answers.mistakes.tolist() == [1, 0, 2]
    assert answers.score.mse == pytest.approx(metrics.mean_squared_error([1, 2, 3], [1.5, 0, 3.1]))


def test_the_csv_of_a_part_keeps_the_tables_own_cells_and_holds_no_formula(cars):
    rows = rows_of(Answers.of(cars.model, Questions.of_part(cars.data, "test")))
    assert [row["car"] for row in rows] == [f"'=car {n}" for n in cars.data.test.rows]
    expected = cars.model.predict([{"fuel": row["fuel"], "weight": row["weight"]} for row in rows]).outputs
    assert [float(row["predicted price"]) for row in rows] == pytest.approx(expected[:, 0], rel=1e-5)


@pytest.mark.parametrize(
    ("content", "labelled", "note"),
    [
        ("WEIGHT;fuel\n1000;diesel\n1200;steam\n", False, "steam"),
        ("price,weight,fuel\n7000,1000,diesel\n8000,1200,steam\n", True, "steam"),
        ("price,weight,fuel\n7000,1000,diesel\n,1200,steam\n", False, "no score"),
    ],
)
def test_every_row_of_a_second_file_gets_its_answer(cars, content, labelled, note):
    questions = questions_in(cars.model, read_table("new.csv", content.encode()))
    expected = cars.model.predict([["diesel", 1000], ["steam", 1200]]).outputs
    assert Answers.of(cars.model, questions).predicted == pytest.approx(expected)
    assert questions.labelled == labelled
    assert note in " ".join(questions.notes)


def test_a_download_can_be_predicted_again_and_loses_no_column(cars):
    first = answers_csv(Answers.of(cars.model, Questions.of_part(cars.data, "test")))
    again = rows_of(Answers.of(cars.model, questions_in(cars.model, read_table("again.csv", first.encode()))))
    assert [row["predicted price"] for row in again] == [row["predicted price (new)"] for row in again]


def test_a_blank_picture_is_named_and_the_others_are_predicted():
    def png(stroke):
        image, file = Image.new("L", (90, 90), 255), io.BytesIO()
        ImageDraw.Draw(image).line([(40, 10), (40, 80)], fill=stroke, width=4)
        image.save(file, "PNG")
        return file.getvalue()

    model = gn.Experiment(gn.load("mnist")).model
    questions = questions_in_pictures(model, {"paper.png": png(255), "one.png": png(0)})
    assert [row["item"] for row in rows_of(Answers.of(model, questions))] == ["one.png"]
    assert questions.notes[0].startswith("paper.png is blank")
    with pytest.raises(InputError, match="is blank"):
        questions_in_pictures(model, {"paper.png": png(255)})
