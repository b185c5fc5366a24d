"""A teacher's folder. The lesson that these tests start from is the manual's example."""

import re
from pathlib import Path

import pytest

from glassnet.cli import main
from glassnet.lessons.shelf import read_lesson, read_shelf
from glassnet.service.live.rehearsal import rehearse

MANUAL = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def written(folder, old="", new="", name="mine.toml"):
    assert old in EXAMPLE
    (folder / name).write_text(EXAMPLE.replace(old, new), "utf-8")
    return folder / name


def test_own_lessons_follow_the_bundled_ones_or_replace_them(tmp_path):
    (tmp_path / "2-moons.toml").write_bytes(
        EXAMPLE.replace("\n", "\r\n").encode("utf-8-sig")
    )  # as Notepad saves
    written(tmp_path, name="neuron.toml")
    shelf = read_shelf(tmp_path)
    assert list(shelf.lessons) == [*read_shelf().lessons, "moons"] and shelf.problems == []
    assert shelf.lesson("neuron") == shelf.lesson("moons")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("[[steps]]", "[[steps]", "cannot be read as TOML .* line 4"),
        ("hint =", "tip =", "step 1, hint is missing"),
        (
            '"accuracy", at_least = 0.98',
            '"acuracy", at_least = 0.98',
            "step 1, goal 1: Unknown measure 'acuracy'",
        ),
        ("at_least = 0.98", 'at_least = "most"', "step 1, goal 1, at least is 'most'. Use a number"),
        (", at_least = 0.98", "", "step 1: .*a bound"),
        ('"play"', '"start"', "step 1: Unknown control 'start'"),
        ('answer = "No"', 'answer = "Never"', "step 1: The answer is 'Never'"),
        ('data = "moons"', 'data = "moon"', "step 1, setup: Unknown dataset 'moon'"),
        ('data = "moons",', "", "step 1: The setup needs either data or an address"),
        ("hidden = []", "hiden = []", "step 1, setup: Unknown setting 'hiden'"),
        ("hidden = []", "hidden = 3", "step 1, setup, choices: hidden is 3"),
        ('says = "below 95%"', 'says = "below 90%"', "step 1: The claim 'below 90%'"),
    ],
)
def test_a_bad_file_is_named_with_its_field_and_spoils_nothing(tmp_path, old, new, complaint):
    written(tmp_path, old, new, "bad.toml"), written(tmp_path)
    shelf = read_shelf(tmp_path)
    [problem] = shelf.problems
    assert re.match(f"bad.toml: .*{complaint}", problem) and "\n" not in problem
    assert list(shelf.lessons) == [*read_shelf().lessons, "mine"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("at_least = 0.98", "at_least = 0.01", "The goal is reached before anything is done."),
        ("hidden = [6]", "hidden = []", "The solution misses the goal: Points right is 8"),
        ("at_most = 0.95", "at_most = 0.5", "'below 95%' does not hold: accuracy is 8"),
        ("hidden = [6] }", "hidden = [6] }, weights = [1]", "The parameters have shape"),
    ],
)
def test_a_rehearsal_finds_what_is_untrue(tmp_path, old, new, fault):
    [found] = rehearse(read_lesson(written(tmp_path, old, new)))
    assert found.startswith(f"step 1: {fault}")


def test_an_address_from_the_lab_is_a_setup(tmp_path):
    address = 'address = "http://127.0.0.1:8080/#data=moons&layer=1:tanh&optimizer=sgd&learning_rate=0.1&batch_size=10"'
    assert list(rehearse(read_lesson(written(tmp_path, 'data = "moons"', address)))) == []


def test_the_command_checks_a_folder(tmp_path, capsys):
    for status, said in ((0, "mine: every goal and claim holds."), (2, "bad.toml: ")):
        written(tmp_path)
        with pytest.raises(SystemExit) as ending:
            main(["check-lessons", str(tmp_path)])
        assert ending.value.code == status and said in capsys.readouterr().out
        (tmp_path / "bad.toml").write_text("title = 3")
