import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassnet.data.tables import write_csv
from glassnet.data.tables.cells import is_date, is_number, text_of
from glassnet.data.tables.grid import JOINT
from glassnet.data.tables.numbers import Numbers


def read(cells, decimal="."):
    numbers = Numbers(JOINT.join(cells))
    return numbers.read(numbers.decimal or decimal, numbers.unit)[0].tolist()


@pytest.mark.parametrize(
    ("cell", "value", "unit"),
    [
        ("1,5", 1.5, ""),
        ("1.234,5", 1234.5, ""),
        ("1,234,567", 1234567, ""),
        ("12,34,567.5", 1234567.5, ""),
        ("1 234,5", 1234.5, ""),
        ("1'234.5", 1234.5, ""),
        ("0,123", 0.123, ""),
        ("1234,567", 1234.567, ""),
        ("(1,200.50)", -1200.5, ""),
        ("($12)", -12, "$"),
        ("$(12)", -12, "$"),
        ("-$12", -12, "$"),
        ("12-", -12, ""),
        ("−3", -3, ""),
        ("1,5E-3", 0.0015, ""),
        (".5", 0.5, ""),
        ("１２．５", 12.5, ""),
        ("12,5 %", 12.5, "%"),
        ("9,99 €", 9.99, "€"),
        ("80 km/h", 80, "km/h"),
        ("54 m²", 54, "m²"),
    ],
)
def test_numbers_as_people_write_them(cell, value, unit):
    assert read([cell]) == [value]
    assert Numbers(cell).unit == unit


@pytest.mark.parametrize("cell", ["A12", "1_000", "inf", "1.2.3", "1,2,3", "(12", "3-4", "1/2", "01.02.2024"])
def test_what_is_no_number(cell):
    assert not is_number(cell)


@pytest.mark.parametrize(
    "cell",
    ["2024-01-31", "31.01.2024", "1/31/24", "2024-01-31T10:00:00Z", "Jan 31, 2024", "31-Jan-24", "9:30 pm"],
)
def test_dates(cell):
    assert is_date(cell)


def test_a_neighbour_settles_an_ambiguous_cell():
    assert read(["1.234", "5,5"]) == [1234, 5.5]
    assert read(["1.234", "5.5"], ",") == [1.234, 5.5]


def test_another_unit_or_an_overflow_is_not_read():
    assert np.isnan(read(["1 kg", "2 kg", "3 lb", "1e999 kg"])).tolist() == [False, False, True, True]
    assert np.isnan(read(["4000", "5k", "6000"])).tolist() == [False, True, False]


@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=1),
    st.sampled_from([".,", ",.", ", ", ".'"]),
    st.sampled_from(["{}", "${}", "{} €", "{}%"]),
)
def test_formatted_amounts_come_back(cents, marks, form):
    cells = [form.format(f"{c / 100:,.2f}".translate(str.maketrans(".,", marks))) for c in cents]
    assert read(cells) == [c / 100 for c in cents]


@given(st.lists(st.floats(-1e30, 1e30) | st.integers(0, 9999).map(lambda n: n / 1000), min_size=1))
def test_floats_come_back_under_either_mark(values):
    cells = list(map(text_of, values))
    assert Numbers(JOINT.join(cells)).read(",", "")[0].tolist() == pytest.approx(values, 1e-15, 1e-280)


def test_written_text_is_no_formula_and_numbers_stay():
    row = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "a;=1", -3.5, "-7", "1e-05", "plain", None]
    written = list(csv.reader(io.StringIO(write_csv(["=h"], [row]))))
    assert written[0] == ["'=h"]
    assert written[1] == [
        "'=1+1",
        "'+A1",
        "'-2+3",
        "'@SUM(A1)",
        "' =1",
        "a;'=1",
        "-3.5",
        "-7",
        "1e-05",
        "plain",
        "",
    ]


@pytest.mark.parametrize(
    "number", ["-3,25", "-1.071,34 €", "-$1,200.50", "-12 %", "+1 234,5", "-1’234.5", "-.5"]
)
def test_a_negative_number_stays_one_however_it_is_written(number):
    assert list(csv.reader(io.StringIO(write_csv([number, number + "+A1"], [])))) == [
        [number, f"'{number}+A1"]
    ]


@given(st.text('=+-@\t\r\n ;,"a', min_size=1), st.sampled_from(",;\t"))
def test_no_cell_starts_a_formula_under_any_separator(text, separator):
    written = io.StringIO(write_csv(["x", "y"], [["x", text]]), newline="")
    for row in csv.reader(written, delimiter=separator):
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)
