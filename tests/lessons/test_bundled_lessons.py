"""Every bundled lesson is played to its end, and what its text claims is checked."""

import re
from pathlib import Path

import pytest

import glassnet.web
from glassnet.lessons.controls import CONTROLS, TABS
from glassnet.lessons.measures import MEASURES
from glassnet.lessons.shelf import read_shelf
from glassnet.service.live.rehearsal import rehearse
from glassnet.web.lab.tabs import PANELS

SHELF = read_shelf()
FIGURE = r"(?<![\w,.])\d[\d,.]*\d%?|(?<![\w,.])[2-9]%?"  # 0 and 1 are labels more often than results
STEPS = [step for lesson in SHELF.lessons.values() for step in lesson.steps]


def test_there_are_seven_and_all_can_be_read():
    assert (len(SHELF.lessons), SHELF.problems) == (7, [])


@pytest.mark.parametrize("name", SHELF.lessons)
def test_each_goal_is_open_until_solved_and_each_claim_holds(name):
    assert list(rehearse(SHELF.lesson(name))) == []


def test_no_explanation_brings_a_figure_without_a_claim():
    unbacked = {}
    for step in STEPS:
        known = " ".join(
            [step.intro, step.question, step.task, step.hint, *(claim.says for claim in step.claims)]
        )
        known += f" {step.setup} {step.solution}"
        if figures := set(re.findall(FIGURE, step.explain)) - set(re.findall(FIGURE, known)):
            unbacked[step.title] = figures
    assert unbacked == {}


def test_the_controls_that_lessons_name_exist_in_the_lab():
    source = "".join(file.read_text("utf-8") for file in Path(glassnet.web.__file__).parent.rglob("*.py"))
    assert [name for name in CONTROLS if name not in TABS and f'"{name}"' not in source] == []
    assert {"curves", *TABS} == {name.lower() for name in PANELS}


def test_the_manual_lists_every_measure_and_control():
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text("utf-8")
    assert [name for name in (*MEASURES, *CONTROLS) if f"`{name}`" not in manual] == []
