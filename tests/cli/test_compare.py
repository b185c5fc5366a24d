import json

import pytest

import glassnet as gn
from glassnet.cli import main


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
