"""Rows to predict or score, read as the training rows were."""

import numpy as np
import pytest

import glassnet as gn
from glassnet.data.dataset import Dataset
from glassnet.data.tables import BUNDLED, raw_rows, read_table
from glassnet.errors import InputError


def pasted(text):
    return read_table("new.csv", text.encode())


TRAINING = pasted(
    "id;Floor area;town;sold\n1;1.200,5;Bonn;yes\n2;900;Köln;no\n3;1.500;Bonn;no\n4;700;Köln;yes"
)
HOUSES = TRAINING.dataset().preparation


@pytest.mark.parametrize(
    "rows",
    [
        pasted("TOWN,extra,floor_area\nköln,x,1.250"),
        pasted("New houses\n\nsold;town;Floor area\n;Köln;1.250,0"),
        pasted("floor area,town\n-,\n1250,Köln"),
        pasted("1250,Köln"),
        pasted("9,1250,Köln"),
        pasted("9,1250,Köln,yes"),
        [{"town": " KÖLN", "floor area": "1.250", "extra": 1}],
        [[1250, "Köln"]],
    ],
)
def test_one_row_in_many_forms(rows):
    assert raw_rows(HOUSES, rows)[0].tolist() == [[1250, 1]]


def test_a_python_number_is_never_ambiguous():
    assert raw_rows(HOUSES, [[1.234, "Bonn"], ["", "Bonn"]])[0][0, 0] == 1.234


def test_unseen_categories_gaps_and_far_values_are_said():
    raw, notes = raw_rows(HOUSES, [[None, "Ulm"], [90_000, None]])
    assert HOUSES.encode(raw)[:, 1:].tolist() == [[0, 0], [1, 0]]
    assert all(said in " ".join(notes) for said in ("'Ulm'", "median, 1050.25", "'Bonn'", "90000 is far"))


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pasted("town,x\nBonn,1"), "new.csv lacks the column Floor area"),
        (pasted("town,floor area\nBonn,1\nBonn,2\n3"), "row 4 has 1 value, but 2 are expected"),
        (pasted("town,floor area"), "no rows"),
        (pasted("Bonn,1250"), "Floor area has 'Bonn' in row 1"),
        ([[1, "Bonn"], [2]], "row 2 has 1 value, but 2 are expected"),
        ([{"town": "Bonn"}], "row 1 lacks Floor area"),
        ([["big", "Bonn"]], "Floor area has 'big' in row 1"),
        ([[np.inf, "Bonn"]], "Floor area has 'inf'"),
        ([[1e60, "Bonn"]], "too large"),
        ([], "no rows"),
    ],
)
def test_refusals(rows, message):
    with pytest.raises(InputError, match=message):
        raw_rows(HOUSES, rows)


def test_units():
    preparation = pasted("w,share,y\n5 kg,0.1,a\n7 kg,0.5,b").dataset().preparation
    assert raw_rows(preparation, [["6", "25%"]])[0].tolist() == [[6, 0.25]]
    with pytest.raises(InputError, match="number in kg"):
        raw_rows(preparation, [["6 lb", "0.2"]])


def test_a_workbooks_shares_meet_percentages_that_were_trained_on():
    for trained, expected in ("12%,a\n60%,b", [25, 50]), ("1%,a\n6%,b", [0.25, 0.5]):
        preparation = pasted("rate,y\n" + trained).dataset().preparation
        assert raw_rows(preparation, pasted("rate\n0.25\n0.5"))[0].ravel().tolist() == expected


def test_a_single_column_with_decimal_commas():
    assert raw_rows(gn.load("wave").preparation, pasted("x\n1,5\n-2,25\n3"))[0].tolist() == [
        [1.5],
        [-2.25],
        [3],
    ]


@pytest.mark.parametrize("name", BUNDLED)
def test_the_training_file_reads_as_in_training(name):
    source = BUNDLED[name]()
    data = source.dataset()
    items, _ = source.items_for(data.preparation)
    np.testing.assert_array_equal(items.inputs[data.test.rows], data.test.inputs)
    np.testing.assert_array_equal(items.targets[data.test.rows], data.test.targets)


def test_a_second_table_validates():
    data = TRAINING.dataset(validation=pasted("sold,town,floor area\nYES,Bonn,800\n,Bonn,900"))
    assert (data.validation.raw.tolist(), data.validation.targets.tolist()) == ([[800, 0]], [[1]])
    with pytest.raises(InputError, match="row 2 has the class 'maybe'"):
        pasted("sold,town,floor area\nmaybe,Bonn,800").items_for(HOUSES)


def test_a_model_that_was_not_trained_on_a_table():
    preparation = Dataset([[0, 0], [0, 1], [1, 1]], [[0], [1], [0]]).preparation
    for rows in pasted("a,b\n1,0.5"), pasted("1\t0,5"), pasted("1,0.5,1"), np.array([[1, 0.5]]):
        assert raw_rows(preparation, rows)[0].tolist() == [[1, 0.5]]
    assert pasted("1,0.5,1\n0,0,0").items_for(preparation)[0].targets.tolist() == [[1], [0]]


def test_an_attached_table_tells_of_every_row_that_is_left_out():
    check = pasted("floor area,town,sold\n800,Bonn,yes\n900,Ulm,\n950,Bonn,no\nTotal,2650,")
    data = gn.load(pasted("floor area,town,sold\n" + "700,Bonn,yes\n990,Ulm,no\n" * 10), validation=check)
    assert len(data.validation) == 2
    notes = "\n".join(data.notes)
    assert "new.csv: Left out the rows that have no sold (1): 3." in notes
    assert "new.csv: Left out row 5, a summary" in notes
    assert "takes the place of the 3 validation items" in notes


class Frame:
    """The part of a pandas DataFrame that Glassnet uses."""

    columns, ndim = ("x", "kind"), 2
    rows = tuple((float("nan") if n == 3 else n / 8, "ab"[n > 9]) for n in range(20))

    def itertuples(self, index):
        return ((n, *row) if index else row for n, row in enumerate(self.rows))

    def to_dict(self, orient):
        return {"records": [dict(zip(self.columns, row, strict=True)) for row in self.rows]}[orient]


def test_a_frame_trains_and_is_predicted():
    experiment = gn.Experiment(gn.load(Frame(), train_share=1))
    experiment.run(500)
    predictions = experiment.model.predict(Frame())
    assert predictions.labels[:3] + predictions.labels[-3:] == list("aaabbb")
    assert "x: filled 1 gap" in predictions.notes[0]
