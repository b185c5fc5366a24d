"""Grade books and surveys: which rows are pupils, and what the answers mean."""

import io

import numpy as np
import openpyxl
import pytest

import glassnet as gn
from glassnet.data.options import DataOptions
from glassnet.data.tables import Table, raw_rows, read_table
from glassnet.export.numpy_code import numpy_script

HEADER = ("name", "quiz", "exam")
PUPILS = [("Ann", 4, 61), ("Ben", 9, 80), ("Cy", 2, 47), ("Di", 7, 93), ("Ed", 5, 52), ("Flo", 8, 70)]
MAX, AVERAGE = ("Max", 6, 75), ("Average", 5.83, 67.2)


def book(*rows):
    return Table.from_rows("t", [HEADER, *rows])


def table(**columns):
    return Table.from_rows("t", [list(columns), *zip(*columns.values(), strict=True)])


def names(source):
    return [row[0] for row in source.cells(0, 100)]


@pytest.mark.parametrize(
    "rows",
    [
        [MAX],
        [("Min", 3, 50), MAX],
        [("Max", 9, 90)],
        [("Max", 10, 99)],
        [("Max", 9, 93), ("Zoe", 3, 60)],
        [("Total", 6, 67)],
        [("Total", 10, 60)],
        [("Total Recall", 20, 200)],
        [("Mean Girls", 6, 90)],
        [("Average", 3, 90)],
        [("SD", 5, 60)],
        [("Average", 6, 90)],
        [("Average", 6, 67), ("Average", 3, 50), ("Average", 9, 80)],
    ],
)
def test_an_item_that_is_named_like_a_statistic_stays(rows):
    assert names(book(*PUPILS, *rows)) == [row[0] for row in (*PUPILS, *rows)]


@pytest.mark.parametrize("name", ["Max", "Total"])
def test_one_row_has_no_summary(name):
    assert len(book(PUPILS[0], (name, 6, 75))) == 2


def test_such_an_item_is_named_and_predicted():
    source = book(*PUPILS, MAX)
    assert "Kept row 8, an item named like a summary" in repr(data := source.dataset())
    assert raw_rows(data.preparation, source)[0].ravel().tolist() == [4, 9, 2, 7, 5, 8, 6]


@pytest.mark.parametrize(
    "rows",
    [
        [AVERAGE],
        [("Class average", 5.8, 67)],
        [("Durchschnitt", "5,83", "67,17")],
        [("Highest", 9, 93), ("Lowest", 2, 47), ("* absent", "", "")],
        [("Total", 35, 403), ("Median", 6, 65.5), ("Count", 6, 6)],
        [("Total", 31, 342)],  # from before Ann joined
        [("Total", "", 403)],
        [("Total", 5.8, 403)],
        [("", 5.83, 67.17)],
        [("", 35, 403), ("", 5.83, 67.17)],
        [("Statistics", "", ""), ("Std dev", 2.64, 17.4)],
    ],
)
def test_statistics_of_the_rows_above_are_left_out(rows):
    assert names(book(*PUPILS, *rows)) == [row[0] for row in PUPILS]


def test_the_pupil_max_stays_and_the_maximum_goes():
    source = book(*PUPILS, MAX, ("Average", 5.9, 68.3), ("Max", 9, 93))
    assert source.cells(6, 100) == [["Max", "6", "75"]]


def test_a_pupil_who_was_added_below_the_average_stays():
    assert names(book(*PUPILS, AVERAGE, ("Zoe", 3, 60)))[5:] == ["Flo", "Zoe"]


@pytest.mark.parametrize(
    "ends",
    [
        [("Total", 13, 141), ("Total", 9, 140), ("Total", 13, 122)],
        [("Summe", "", 141), ("Summe", "", 140), ("Summe", "", 122), ("Gesamt", "", 403)],
        [("Total", 13, 141), ("Total", 9, 140), ("Total", 13, 122), ("Total", 35, 403)],
        [("Average", 6.5, 70.5), ("Average", 4.5, 70), ("Average", 6.5, 61)],
    ],
)
def test_a_statistic_below_each_group_is_left_out(ends):
    source = book(*PUPILS[:2], ends[0], *PUPILS[2:4], ends[1], *PUPILS[4:], *ends[2:])
    assert names(source) == [row[0] for row in PUPILS]
    assert "Left out row 4 and" in repr(source.dataset())


@pytest.mark.parametrize("word", ["average", "total"])
def test_a_category_that_is_named_like_a_statistic_stays(word):
    for seed in range(100):
        rng = np.random.default_rng(seed)
        kinds = [*rng.choice(["good", "poor", word], 11), "good"]
        source = table(kind=kinds, year=[2024] * 12, age=rng.integers(14, 16, 12), y=rng.integers(1, 6, 12))
        assert len(source) == 12


@pytest.mark.parametrize("tick", ["x", "✓", "Yes", "1"])
def test_a_blank_among_ticks_is_an_answer(tick):
    data = table(age=[14, 16, 15, 14], glasses=[tick, tick, "", tick], y="aaba").dataset()
    assert sorted(data.preparation.input_names) == sorted(["age", "glasses = (blank)", f"glasses = {tick}"])
    assert "a blank counts as an answer" in repr(data) and "filled" not in repr(data)
    model, script = gn.Experiment(data).model, {}
    exec(numpy_script(model), script)
    rows = [[14, tick], [16, tick.upper()], [15, ""], [14, tick]]
    assert np.allclose(model.predict(rows).outputs, model.network.predict(data.train.inputs))
    rows.append([15, None])
    assert np.allclose(script["predict"](rows), model.predict(rows).outputs, atol=1e-6)


def test_ticks_can_be_the_target():
    data = table(hours=[1, 9, 2, 8], passed=["", "x", "", "x"]).dataset()
    assert (data.preparation.class_names, len(data.train)) == (("(blank)", "x"), 4)


def test_the_points_possible_are_no_pupil():
    source = book(("Points Possible", 10, 100), *PUPILS)
    assert len(source) == 6 and "Left out row 2, the full marks" in repr(source.dataset())


def test_a_class_that_is_merged_beside_its_pupils_is_the_class_of_each():
    sheet = openpyxl.Workbook().active
    classes = ["9a", None, None, "9b", None, None]
    for row in [], [None, "class", *HEADER], *([None, c, *p] for c, p in zip(classes, PUPILS, strict=True)):
        sheet.append(row)
    sheet.merge_cells("B3:B5")
    sheet.merge_cells("B6:B7")
    sheet.parent.save(content := io.BytesIO())
    assert names(read_table("t", content.getvalue())) == ["9a", "9a", "9a", "9b", "9b", ""]


def test_a_quiz_score_is_a_number_out_of_its_full_marks():
    data = table(score=["7 / 10", "10 / 10", "", "2.5 / 10"], y="abab").dataset()
    assert data.train.raw[[0, 1, 3], 0].tolist() == [7, 10, 2.5]
    assert raw_rows(data.preparation, [["4/10"], ["5"]])[0].tolist() == [[4], [5]]
    with pytest.raises(gn.InputError, match="number in /10"):
        raw_rows(data.preparation, [["4/20"]])


def test_a_fraction_is_no_score():
    assert table(size=["1/2", "3/4", "1/4"] * 2, y="ababab").preview().columns[0].kind == "category"
    with pytest.raises(gn.InputError, match="Write a number"):
        raw_rows(book(*PUPILS).dataset().preparation, [["1/2"]])


def test_a_grade_with_a_minus_is_not_negative():
    data = table(x=range(6), grade=["1", "2-", "2", "2-", "3", "3-"]).dataset()
    assert set(data.preparation.class_names) == {"1", "2", "2-", "3", "3-"}
    assert table(x=["8", "5-", "0"], y="aba").dataset().train.raw[:, 0].tolist() == [8, -5, 0]


def test_answers_may_repeat_the_unit_that_the_question_names():
    data = table(**{"Height (cm)": ["172", "165cm", "180", "158 cm", "170"], "y": "ababa"}).dataset()
    assert data.train.raw[:, 0].tolist() == [172, 165, 180, 158, 170]


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("Date", [45123, 45130, 45131, 45140], "holds dates or times"),
        ("Timestamp", [f"2024/03/0{day} 1:00:11 PM GMT+1" for day in "1122"], "holds dates or times"),
        ("Born", [40188, 40220, 40249, 40281], "holds dates or times"),
        ("Revenue to date", [20_000, 95_000, 310_000, 470_000], ""),
        ("Any comments?", ["no", "", "no", "fun"], "holds remarks"),
    ],
)
def test_what_is_set_aside(name, values, reason):
    assert table(**{name: values, "x": [1, 5, 2, 4], "y": "abab"}).preview().columns[0].reason == reason


@pytest.mark.parametrize(
    ("form", "words"), [("25:{:02}", "holds dates or times"), ("word {}", "too many for classes")]
)
def test_a_target_whose_values_hardly_repeat_is_not_cut_into_classes(form, words):
    source = table(x=range(20), y=[form.format(i % 18) for i in range(20)])
    with pytest.raises(gn.InputError, match=words):
        source.dataset(DataOptions(target="y"))


def test_a_postcode_that_lost_its_zero_is_the_same_in_the_model_and_its_script():
    model = gn.Experiment(table(zip=["01067", "80331"] * 2, y="abab").dataset()).model
    script = {}
    exec(numpy_script(model), script)
    expected = model.predict([["01067"]]).outputs
    assert np.array_equal(model.predict([[1067]]).outputs, expected)
    assert np.allclose(script["predict"]([[1067]]), expected, atol=1e-6)


def test_gaps_in_rows_that_are_left_out_are_not_said_to_be_filled():
    assert "filled" not in repr(book(*PUPILS[:3], ("Zoe", "", ""), *PUPILS[3:]).dataset())


def test_one_row_is_counted_as_one():
    with pytest.raises(gn.InputError, match="found 1 row of data"):
        book(PUPILS[0]).dataset()
