import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet.lessons.lesson import Move
from glassnet.lessons.shelf import read_shelf
from glassnet.service.identity import new_token
from glassnet.service.live import edits
from glassnet.service.live.lesson_moves import is_reached, make_moves
from glassnet.service.live.tutor import Tutor
from glassnet.service.live.workbench import Desk, Workbench
from tests.stores import source


def bench_on(data, token=None, **desk):
    return Workbench("tab", token or new_token(), gn.Experiment(data), Desk(**desk), start=lambda bench: None)


def test_a_lesson_keeps_the_students_own_work(services):
    own = source("my points")
    bench = bench_on(own.dataset(own.default_options), saved_as=("mine", 1))
    bench.experiment.notes = "My notes"
    edits.set_weight(bench, 0, 0, 0, 42.0)
    weights, tutor = bench.view.network.get_parameters(), Tutor(services, bench)
    assert "saved in the Library" in tutor.open("neuron")
    assert (bench.view.data.name, bench.desk.saved_as, bench.experiment.notes) == (
        "red-ball",
        None,
        "My notes",
    )
    assert np.array_equal(bench.experiment.runs[-1].state["parameters"], weights)
    bench.travel(back=True)
    assert np.array_equal(bench.view.network.get_parameters(), weights)
    bench.travel(back=False)
    tutor.go(1)
    assert [entry.name for entry in services.experiments.list(bench.token)] == ["my points"]


def test_a_setup_that_trains_a_little_has_not_reached_the_maximum_of_epochs():
    bench, lesson = bench_on(gn.load("circle")), read_shelf().lesson("neuron")
    for epochs, stopped in ((3, None), (5, "epochs")):
        make_moves(bench, lesson, [Move(data="circle", choices={"epochs": 5}, train=epochs)])
        assert (bench.experiment.epoch, bench.experiment.stopped) == (epochs, stopped)


def test_another_tab_goes_on_after_the_last_step_that_was_done(services):
    tutor = Tutor(services, bench := bench_on(gn.load("circle")))
    tutor.open("neuron")
    tutor.go(2)
    tutor.reach("neuron", 1)  # late news of a step that has been left
    assert tutor.done("neuron") == set()
    tutor.reach("neuron", 2)
    other = Tutor(services, bench_on(gn.load("circle"), bench.token))
    other.open("neuron")
    assert (other.place.step, other.done("neuron")) == (3, {2})


def test_showing_everything_lasts_and_leaving_shows_everything(services):
    tutor = Tutor(services, bench := bench_on(gn.load("circle")))
    tutor.open("optimizers")
    assert {"optimizer", "layers", "settings"} <= bench.desk.hidden
    assert not {"rate", "play"} & bench.desk.hidden
    tutor.show_everything(True)
    tutor.go(1)
    assert not bench.desk.hidden
    tutor.show_everything(False)
    tutor.leave()
    assert (bench.desk.hidden, bench.desk.place) == (frozenset(), None)


def test_a_lesson_that_is_gone_lets_go_of_its_tab(services):
    bench = bench_on(gn.load("circle"), place={"lesson": "removed", "step": 0}, hidden={"play"})
    tutor = Tutor(services, bench)
    assert (bench.desk.hidden, bench.desk.place) == (frozenset(), None)
    with pytest.raises(gn.InputError, match="no lesson called 'removed'"):
        tutor.open("removed")


def test_the_students_table_stays_through_the_steps_that_use_it(services, tmp_path):
    (file := tmp_path / "mine.csv").write_text("a,b\n" + "".join(f"{n},{n * n}\n" for n in range(40)))
    tutor = Tutor(services, bench := bench_on(gn.load("circle")))
    tutor.open("spreadsheet")
    tutor.go(2)
    edits.choose_data(bench, table := gn.load(file))
    assert is_reached(tutor.step.goal, bench)
    for step in (3, 4):
        assert tutor.go(step) is None and bench.view.data.source is table.source


@pytest.mark.parametrize(("typed", "right"), [(0.021, True), (0.0215, True), (-0.0215, False), (0.02, False)])
def test_a_typed_value_needs_two_digits(services, typed, right):
    tutor = Tutor(services, bench := bench_on(gn.load("circle")))
    tutor.open("backpropagation")
    tutor.go(1)
    tutor.answer(typed=typed)
    assert is_reached(tutor.step.goal, bench) == right


GOALS = [step.goal for lesson in read_shelf().lessons.values() for step in lesson.steps]


@given(st.sampled_from(["xor", "wave", "dice", "penguins", "auto-mpg", "blobs"]), st.booleans())
def test_any_goal_can_be_checked_whatever_the_student_has_made_of_the_lab(name, overflowing):
    bench = bench_on(gn.load(name, size=20))
    bench.try_input(bench.view.probe)
    bench.view.network.padded[:] *= 1e30 if overflowing else 1
    with np.errstate(all="ignore"):
        assert not all([is_reached(goal, bench) for goal in GOALS])  # noqa: C419  (every goal is to be checked)
