import inspect
import json
import re
from pathlib import Path

import pytest

import glassnet as gn
from glassnet.cli import main
from glassnet.insight.comparison_candidates import KINDS, Plan


@pytest.fixture
def compare(capsys):
    def run(line):
        with pytest.raises(SystemExit) as ending:
            main(["compare", *line.split()])
        return ending.value.code, *capsys.readouterr()

    return run


def test_json_lists_the_medians_best_first(compare):
    status, out, err = compare("circle --hidden 1 --hidden 4,4 --hidden none --seeds 3 --epochs 50 --json")
    expected = gn.compare(gn.load("circle"), [[1], [4, 4], []], seeds=3, epochs=50)
    listed = json.loads(out)
    assert status == 0 and "never by the test" in err
    assert [(entry["hidden"], entry["parameters"]) for entry in listed] == [([4, 4], 37), ([1], 5), ([], 3)]
    for part in ("train", "validation", "test"):
        assert [entry[part]["loss"] for entry in listed] == [result.median(part) for result in expected]


def test_the_examples_of_the_manual_run(compare):
    """The cluster's commands have a test of their own."""
    manual = (Path(__file__).parents[2] / "docs" / "comparing.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"^```(sh|python)\n(.*?)^```", manual, re.M | re.S))
    status, out, _ = compare(examples["sh"].removeprefix("glassnet compare").partition("#")[0])
    assert (status, len(out.splitlines())) == (0, 1 + 3)
    names = {}
    exec(examples["python"], names)
    assert (names["best"].candidate.label, names["best"].converged) == ("4,4", 1)

    data = gn.load("circle")
    rows = re.findall(r"^\| ([\w -]+) \| `(.+?)` \| `(--.+?)` \| `(\w+)=", manual, re.M)
    for vary, (_, values, option, keyword) in zip(KINDS, rows, strict=True):
        candidates = Plan(vary=vary, values=values).candidates(data, gn.Experiment(data).setup)
        assert len(candidates) == values.count(";") + 1
        assert compare(f"circle {option} --seeds 1 --epochs 1")[0] == 0
        assert keyword in inspect.signature(gn.compare).parameters


def test_the_table_shows_the_test_beside_the_rank_and_csv_every_trial(compare):
    line = "auto-mpg --activation relu --activation tanh --size 20 --size 200 --seeds 2"
    header, best, *others = compare(line)[1].splitlines()
    assert "Test R²" in header and "200 items" in best and len(others) == 3
    assert len(compare(f"{line} --csv")[1].splitlines()) == 1 + 4 * 2


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("circle", 2, "nothing to compare"),
        ("circle --hidden two", 2, "--hidden is 'two'"),
        ("circle --hidden 2 --seeds 0", 2, "seeds is 0"),
        ("reg-plane --hidden none --learning-rate 10", 1, "Every run diverged"),
    ],
)
def test_exit_status(compare, line, status, message):
    code, _, err = compare(line)
    assert code == status and message in err
