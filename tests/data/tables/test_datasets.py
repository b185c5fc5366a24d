"""From a table to a dataset: the guesses, the choices and the fitting."""

import numpy as np
import pytest
from sklearn.preprocessing import StandardScaler

from glassnet.data.options import DataOptions
from glassnet.data.tables import BUNDLED, Table, read_table
from glassnet.errors import InputError

N = 40
X = [i * 37 % 41 + 0.5 for i in range(N)]
YES_NO = ["yes", "no"] * (N // 2)


def table(**columns):
    return Table.from_rows("t", [list(columns), *zip(*columns.values(), strict=True)])


def pasted(text):
    return read_table("t", text.encode())


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [
        ("PassengerId", [1000 + 7 * i for i in range(N)], "ignore"),
        ("anything", range(1, N + 1), "ignore"),
        ("ticket", [f"T-{i}" for i in range(N)], "ignore"),
        ("plz", [f"{i * 251:05}" for i in range(N)], "ignore"),
        ("when", [f"{i % 28 + 1}/02/2024" for i in range(N)], "ignore"),
        ("order date", [20240101 + i % 9 for i in range(N)], "ignore"),
        ("sold_on", [45292.5 + i for i in range(N)], "ignore"),
        ("hours studied", range(1, N + 1), "number"),
        ("same", [5] * N, "ignore"),
        ("blank", [""] * N, "ignore"),
        ("year", range(1980, 1980 + N), "number"),
        ("paid", [800_000 + 977 * i for i in range(N)], "number"),
        ("number of rooms", [i % 5 for i in range(N)], "number"),
        ("gaps", ["?", "NA", "", "-", *X[4:]], "number"),
        ("store_id", [i % 4 for i in range(N)], "category"),
        ("doors", ["2", "3", "4", "5more"] * 10, "category"),
        ("class", ["1st", "2nd", "3rd", "Crew"] * 10, "category"),
        ("garage", ["None", "Attached"] * 20, "category"),
        ("month", ["Jan", "May"] * 20, "category"),
    ],
)
def test_guessed_kind(name, values, kind):
    source = table(**{name: values}, x=X, y=YES_NO)
    assert source.preview().columns[0].kind == kind
    assert (f"Set aside {name}" in " ".join(source.dataset().notes)) == (kind == "ignore")


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        ([0, 1] * 20, ("0", "1")),
        ([8, 9, 10, 11] * 10, ("8", "9", "10", "11")),
        (["true", "FALSE", "true", "FALSE", "True"] * 8, ("FALSE", "true")),
        (["+", "-"] * 20, ("+", "-")),
        ([i * i for i in range(N)], ()),
        ([100, 250, 400, 900] * 10, ()),
        (range(1, N + 1), ()),
    ],
)
def test_guessed_task(values, classes):
    data = table(x=X, y=values).dataset()
    assert data.preparation.class_names == classes
    assert data.n_outputs == (len(classes) if len(classes) > 2 else 1)


def test_a_counting_column_is_kept_when_it_is_the_only_input():
    assert table(x=range(N), y=X).dataset().n_inputs == 1


def test_gaps_slips_and_rows_without_a_target_are_said():
    data = table(x=["1O.5", "?", *X[2:]], y=[*YES_NO[:-1], ""]).dataset()
    notes = " ".join(data.notes)
    assert "'1O.5' in row 2" in notes and "filled 2 gaps" in notes and "no y (1): 41" in notes
    assert sum(map(len, data.parts.values())) == N - 1
    assert data.preparation.fields[0].fill == np.nanmedian(data.train.raw)


def test_scaling_is_fitted_on_training_rows_and_targets_come_back():
    prices = [800_000 + 1234.5 * x for x in X]
    data = table(x=X, price=prices).dataset()
    scaler = StandardScaler().fit(data.train.raw)
    np.testing.assert_allclose(data.test.inputs, scaler.transform(data.test.raw), rtol=1e-5)
    assert data.train.targets.std() == pytest.approx(1)
    answers = data.preparation.decode(data.test.targets)[:, 0]
    np.testing.assert_allclose(answers, np.take(prices, data.test.rows), rtol=1e-6)


def test_the_split_is_seeded_stratified_and_whole():
    penguins = BUNDLED["penguins"]()
    data = penguins.dataset()
    assert sorted(np.concatenate([part.rows for part in data.parts.values()])) == list(range(344))
    np.testing.assert_allclose(data.class_counts("test"), np.array([152, 68, 124]) * 0.15, atol=1)
    assert data.test.rows.tolist() != penguins.dataset(DataOptions(seed=1)).test.rows.tolist()


def test_small_tables():
    assert [len(part) for part in table(x=X[:10], y=YES_NO[:10]).dataset().parts.values()] == [7, 2, 1]
    xor = pasted("0,0,0\n0,1,1\n1,0,1\n1,1,0").dataset()
    assert (len(xor.train), xor.validation, xor.preparation.task) == (4, None, "classification")


def test_only_the_commonest_categories_get_inputs():
    data = table(town=[f"t{i % 80}" for i in range(800)], y=X * 20).dataset()
    assert data.n_inputs == 50
    assert "25 more" in " ".join(data.notes)


def test_headers():
    assert pasted("a,A,,a\n1,2,3,4\n5,6,7,9").header == ["a", "A (2)", "column 3", "a (3)"]
    assert pasted("0,1,2\n5.5,1,7\n3.5,2,9").header == ["0", "1", "2"]
    assert pasted("sky,play\nsun,yes\nrain,no\nsun,no").header == ["sky", "play"]
    assert len(pasted("sun,yes\nrain,no\nsun,no\nrain,yes")) == 4


def test_a_category_called_average_is_no_total():
    assert len(pasted("grade,x\naverage,1\ngood,2\naverage,3")) == 3


def test_an_ambiguous_mark_is_said_and_can_be_set():
    source = pasted("x\ty\n1.234\ta\n2.500\tb")
    assert "'1.234' is ambiguous" in " ".join(source.dataset().notes)
    assert source.dataset().train.raw[0, 0] == 1.234
    assert source.dataset(DataOptions(decimal=",")).train.raw[0, 0] == 1234
    assert pasted("x;y\n1.234;0,5\n2.500;1,5").dataset().train.raw[0, 0] == 1234


def test_every_guess_can_be_overruled():
    source = pasted("9,9,9\n1,2,3\n4,5,6\n7,5,9\n8,2,3")
    options = DataOptions(
        skip_rows=1, header=True, target="1", task="classification", columns={"2": "category"}
    )
    assert source.dataset(options).preparation.input_names == ["2 = 2", "2 = 5", "3"]
    preview = source.preview(options)
    assert (preview.skip_rows, preview.rows[0], len(preview.rows)) == (1, ("4", "5", "6"), 3)
    assert preview.columns[1].kind == "category"


def test_the_preview_tells_of_rows_without_a_target_and_doubts_a_mostly_empty_one():
    notes = pasted("x,y,extra\n1,2,a\n2,5,\n3,4,\n5,9,\n7,1,b").preview().notes
    assert "mostly empty" in notes[0]
    assert "Left out the rows that have no extra (3): 3, 4, 5." in notes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (DataOptions(target="z"), "no column is called 'z'. Choose one of: x, y"),
        (DataOptions(task="regression"), "y should hold numbers, but has 'yes' in row 2"),
        (DataOptions(target="X", task="classification"), "too many for classes"),
        (DataOptions(columns={"x": "ignore"}), "no input is left"),
    ],
)
def test_the_preview_shows_what_dataset_refuses(options, message):
    source = table(x=X, y=YES_NO)
    assert message in source.preview(options).problems[0]
    with pytest.raises(InputError, match=message):
        source.dataset(options)


def test_the_bundled_regression_table():
    data = BUNDLED["auto-mpg"]().dataset()
    assert (data.preparation.task, data.n_inputs, sum(map(len, data.parts.values()))) == (
        "regression",
        9,
        392,
    )


def test_ways_to_say_yes_are_one_category():
    data = table(ok=["yes", "Y", "TRUE", "no", "N"] * 8, y=X).dataset()
    assert data.preparation.fields[0].categories == ("no", "yes")


def test_a_last_column_of_remarks_is_no_target():
    assert table(x=X, y=YES_NO, Comments=["", "", "odd", "late"] * 10).preview().target == "y"


def test_a_sparse_first_row_is_no_title():
    assert len(pasted("1,,,,a\n1,2,3,4,b\n3,4,5,6,a\n2,2,2,2,b")) == 4
    with pytest.raises(InputError, match="row 2 has 4 values, but 2 are expected"):
        pasted("x,y\n1,5,2,5\n2,5,3,1\n7,1,1,1").dataset()


def test_a_target_too_large_for_the_network_is_refused():
    with pytest.raises(InputError, match=r"y has 1e\+99, which is too large"):
        table(x=X, y=[*X[1:], 1e99]).dataset(DataOptions(items=(0, 5)))


@pytest.mark.parametrize(
    ("values", "said"),
    [
        (
            [-999, *X[1:-1], -999],
            "x: -999 in row 2, like 1 more, lies far from the other values, 1.5 to 40.5.",
        ),
        ([*X[:-1], 4050], "x: 4050 in row 41 lies far"),
        ([f"{x}k" for x in X[1:]] + ["950"], "x: '950' in row 41 has no unit, and was read in k"),
    ],
)
def test_a_doubtful_number_is_pointed_out(values, said):
    assert said in repr(table(x=values, y=YES_NO).dataset())


def test_skewed_and_sparse_columns_raise_no_doubt():
    columns = {"income": np.exp(np.linspace(0, 9, N)), "gain": [0] * 37 + [3, 80, 9000]}
    for source in table(**columns, y=YES_NO), *(read() for read in BUNDLED.values()):
        assert "lies far" not in repr(source.dataset())


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        (["NA", "EU", "AS", "EU"] * 10, ("AS", "EU", "NA")),
        (["NA", "Europe", "Asia", "Europe"] * 10, ("Asia", "Europe")),
        (["yes", "yes", "Y", "no", "no", "N", "maybe", "maybe"] * 5, ("maybe", "no", "yes")),
        (["N", "E", "S", "W"] * 10, ("E", "N", "S", "W")),
    ],
)
def test_which_spellings_are_one_class_or_a_gap(values, classes):
    assert table(x=X, y=values).dataset().preparation.class_names == classes


def test_subtotals_and_statistics_are_no_items():
    def group(name, ending):
        return [*((name, i, 100 + i) for i in range(10)), (ending, 45, 1045)]

    footer = [("Grand Total", 135, 3135), ("Std dev", 2.9, 2.9), ("Max", 9, 109)]
    rows = [*group("North", "North Total"), *group("Total Recall", "Subtotal"), *group("South", "Subtotal")]
    data = Table.from_rows("t", [("region", "a", "sales"), *rows, *footer]).dataset()
    assert data.preparation.fields[0].categories == ("North", "South", "Total Recall")
    assert sum(map(len, data.parts.values())) == 30 and "row 12 and 2 more like it, a subtotal" in repr(data)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("a;y\n950;p\n1.200;q", [950, 1200]),
        ("a,y\n950,p\n1.200,q", [950, 1200]),
        ("a;y\n12.500 €;p\n1.200 €;q", [12500, 1200]),
        ("a;y\n2;p\n1.250;q", [2, 1.25]),
        ("a;y\n2;p\n1,250;q", [2, 1.25]),
    ],
)
def test_the_likely_meaning_of_an_ambiguous_mark(text, values):
    data = pasted(text).dataset()
    assert data.train.raw.ravel().tolist() == values and "is ambiguous" in repr(data)
