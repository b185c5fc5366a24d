import csv
import runpy
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import openpyxl
import pytest

import glassnet as gn
from glassnet.cli import answers
from tests.samples import price_of, strict_json, write_cars, write_digit, write_hostile, write_table

NEW_CARS = [("Audi", 2020, 30_000), ("Fiat", 2012, 90_000), ("Volvo", 2016, 60_000)]


@pytest.fixture(autouse=True)
def trained(glassnet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_table(Path("new.csv"), ["km", "make", "year"], [(km, make, year) for make, year, km in NEW_CARS])
    cars = write_cars(Path("cars.csv"))
    return strict_json(glassnet("train", cars, "--target", "price", "--seed", 5, "--out", "m", "--json")[1])


def test_evaluate_finds_its_own_test_rows_and_scores_all_rows_of_other_data(glassnet, trained):
    Path("copy.csv").write_bytes(Path("cars.csv").read_bytes().replace(b"\r\n", b"\n"))
    assert strict_json(glassnet("evaluate", "m", "copy.csv", "--json")[1]) == trained["test"]
    with write_cars(Path("other.csv"), 50, seed=1).open("a") as file:
        file.write("Fiat,2015,,1000\n")
    _, output, error = glassnet("evaluate", "m", "other.csv", "--json")
    assert strict_json(output)["items"] == 50 and "Left out the rows that have no price (1): 52." in error
    assert "Scored all 50 items" in error and "MSE" in glassnet("evaluate", "m", "other.csv")[1]


def test_a_columns_kind_and_the_scaling_can_be_chosen(glassnet):
    choices = ("--column", "km=ignore", "--column", "Year=category", "--scaling", "none")
    assert glassnet("train", "cars.csv", "--target", "price", *choices, "--out", "m")[0] == 0
    fields = gn.Model.open("m").preparation.fields
    assert [(field.name, bool(field.categories)) for field in fields] == [("make", True), ("year", True)]
    assert glassnet("train", "cars.csv", "--resume", "m", *choices, "--epochs", 1)[0] == 0
    assert (
        "with this --column has other inputs"
        in glassnet("train", "--resume", "m", "--column", "km=number")[2]
    )
    glassnet("train", "cars.csv", "--scaling", "mean", "--epochs", 0, "--out", "m")
    assert {field.scale for field in gn.Model.open("m").preparation.fields} == {1}
    assert glassnet("train", "cars.csv", "--column", "km")[2].startswith("--column is 'km'. Add =number")
    assert glassnet("train", "xor", "--epochs", "1e3")[2].startswith(
        "--epochs is '1e3'. Use a whole number. See"
    )


def test_an_experiment_given_as_data_is_called_one(glassnet):
    status, _, error = glassnet("train", Path("m").rename("cars.glassnet"))
    assert status == 2 and error.startswith("cars.glassnet is an experiment")


def test_a_sheet_and_an_encoding_can_be_named(glassnet):
    rows = [["вес", "цвет"], *([n, "синий" if n < 20 else "алый"] for n in range(40))]
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Малый")
    for row in rows:
        sheet.append(row)
        book.active.append([1, 2, 3])
    book.save("book.xlsx")
    Path("old.csv").write_text("\n".join(f"{a};{b}" for a, b in rows), "cp1251")
    assert glassnet("train", "book.xlsx", "--sheet", "Малый", "--epochs", 300, "--out", "m")[0] == 0
    for place in ("old.csv", "--encoding", "windows-1251"), ("book.xlsx", "--sheet", "Малый"):
        assert strict_json(glassnet("predict", "m", *place, "--json")[1])[0]["label"] == "синий"
        assert strict_json(glassnet("evaluate", "m", *place, "--json")[1])["accuracy"] > 0.8
    assert gn.load("old.csv", encoding="cp1251").preparation.class_names == ("алый", "синий")
    assert "no workbook" in glassnet("train", "old.csv", "--sheet", "a")[2]
    assert "Unknown encoding 'klingon'" in glassnet("train", "old.csv", "--encoding", "klingon")[2]


def test_the_three_forms_of_predict_agree_across_files_and_blocks(glassnet, monkeypatch):
    monkeypatch.setattr(answers, "BLOCK", 2)
    command = ("predict", "m", "new.csv", "new.csv")
    rows = strict_json(glassnet(*command, "--json")[1])
    assert (
        rows
        == [{"label": None, "outputs": [pytest.approx(price_of(*car), rel=0.03)]} for car in NEW_CARS] * 2
    )
    prices = [row["outputs"][0] for row in rows]
    header, *lines = csv.reader(glassnet(*command, "--csv")[1].splitlines())
    assert header == ["\ufefffile", "item", "price"]
    assert lines == [["new.csv", item, str(price)] for item, price in zip("123123", prices, strict=True)]
    assert [float(line.split()[-1]) for line in glassnet(*command)[1].splitlines()] == pytest.approx(prices)


def test_a_class_name_cannot_become_a_formula_or_a_control_code(glassnet):
    table = write_hostile(Path("odd.csv"))
    glassnet("train", table, "--out", "odd")
    output = glassnet("predict", "odd", table, "--csv")[1]
    cells = [cell for row in csv.reader(output.splitlines()) for cell in row]
    assert "'=1+1" in cells and not any(cell.startswith("=") for cell in cells) and "\x9b" not in output
    assert glassnet("predict", "odd", table, "--json")[1].isascii()


def test_a_picture_is_recognised(glassnet):
    glassnet("train", "mnist", "--items", "0:3000", "--epochs", 2, "--out", "digits")
    picture = write_digit(Path("seven.PNG"))
    (answer,) = strict_json(glassnet("predict", "digits", picture, "--json")[1])
    assert answer["label"] == "7" and sum(answer["outputs"]) == pytest.approx(1)
    assert glassnet("predict", "digits", picture)[1].startswith("seven.PNG  7  (output")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("predict m new.csv missing.csv", "missing.csv"),
        ("predict m short.csv", "lacks the column km"),
        ("predict m dice", "items of 9 inputs"),
        ("predict m seven.png", "not trained on images"),
        ("predict m m", "m"),
        ("predict new.csv m", "new.csv is damaged, or is not"),
        ("predict m new.csv --json --csv", "Choose one"),
        ("evaluate m new.csv", "lacks the target column price"),
        ("evaluate m xor", "2 inputs"),
        ("export m missing/m.py", "Cannot write"),
        ("export m m.onnx --pytorch", "End it in .py"),
    ],
)
def test_bad_input_gets_one_line_and_prints_no_part_of_a_result(glassnet, line, words):
    write_table(Path("short.csv"), ["make", "year"], [("Fiat", 2015)])
    write_digit(Path("seven.png"))
    status, output, error = glassnet(*line.split())
    assert (status, output, error.count("\n")) == (2, "", 1) and words in error


def test_export_goes_by_the_suffix(glassnet):
    for arguments in (["m.py"], ["m.ONNX"], ["train.py", "--pytorch"]):
        assert glassnet("export", "m", *arguments)[:2] == (0, "")
    expected = gn.Model.open("m").predict(NEW_CARS[:1]).outputs
    assert runpy.run_path("m.py")["predict"](NEW_CARS[:1]) == pytest.approx(expected)
    audi = np.float32([[0, 2020, 30_000]])
    assert onnxruntime.InferenceSession("m.ONNX").run(None, {"inputs": audi})[0] == pytest.approx(expected)
    assert "nn.Sequential" in Path("train.py").read_text(encoding="utf-8")


def test_without_the_onnx_package_the_line_says_how_to_get_it(glassnet, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    status, _, error = glassnet("export", "m", "m.onnx")
    assert status == 2 and "pip install onnx" in error and not Path("m.onnx").exists()


def test_an_output_that_is_no_number_names_no_class(glassnet):
    experiment = gn.Experiment(gn.load("xor"), hidden=[1], activation="sqrt(x)")
    experiment.network.weights[0] = [[1], [-1]]
    experiment.save("root")
    Path("rows.csv").write_text("1,0\n0,1\n")
    answers = strict_json(glassnet("predict", "root", "rows.csv", "--json")[1])
    assert [answer["label"] is None for answer in answers] == [False, True]
    assert glassnet("predict", "root", "rows.csv")[1].count("No answer") == 1
    assert glassnet("predict", "root", "rows.csv", "--csv")[1].splitlines()[2].startswith("rows.csv,2,,")
