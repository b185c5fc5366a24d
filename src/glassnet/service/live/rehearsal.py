"""Playing a lesson without a student, to see that each step can be solved and that what it says is true."""

import time
from collections.abc import Iterator

from glassnet.errors import InputError
from glassnet.experiment.experiment import Experiment
from glassnet.lessons.checks import Check
from glassnet.lessons.lesson import Claim, Lesson, Place, Step
from glassnet.lessons.setting_up import starting_point
from glassnet.service.live.lesson_moves import is_reached, make_moves, scene_of
from glassnet.service.live.tutor import show_solution
from glassnet.service.live.workbench import Desk, Workbench


def rehearse(lesson: Lesson) -> Iterator[str]:
    """A line for each thing that is wrong. One workbench goes through all the steps, as a student's does."""
    bench = _bench(lesson, lesson.steps[0])
    for number, step in enumerate(lesson.steps, 1):
        try:
            faults = list(_faults(bench, lesson, step))
        except InputError as error:
            faults = [str(error)]
        yield from (f"step {number}: {fault}" for fault in faults)


def _faults(bench: Workbench, lesson: Lesson, step: Step) -> Iterator[str]:
    make_moves(bench, lesson, [step.setup])
    bench.arrange(place=Place(lesson="rehearsal", step=0))
    if is_reached(step.goal, bench):
        yield "The goal is reached before anything is done."
    show_solution(bench, lesson, step)
    _finish(bench)
    if not is_reached(step.goal, bench):
        yield f"The solution misses the goal: {'; '.join(_reading(check, bench) for check in step.goal)}."
    for claim in step.claims:
        stage = _stage_for(claim, lesson, step) if claim.unsolved or claim.after else bench
        if not claim.holds(claim.value(scene_of(stage, stage.view))):
            yield f"{claim.says!r} does not hold: {_reading(claim, stage)}."


def _stage_for(claim: Claim, lesson: Lesson, step: Step) -> Workbench:
    bench = _bench(lesson, step)
    make_moves(bench, lesson, [step.setup, *([] if claim.unsolved else step.solution), *claim.after])
    _finish(bench)
    return bench


def _bench(lesson: Lesson, step: Step) -> Workbench:
    return Workbench(
        "", "", Experiment(*starting_point(lesson, step.setup)), Desk(), start=lambda bench: None
    )


def _finish(bench: Workbench) -> None:
    """Do the training that a student would watch, and wait for a comparison."""
    bench.arrange(pace="full")
    while bench.playing:
        bench.train(seconds=0.1)
    while bench.comparison and bench.comparison.running:
        time.sleep(0.01)


def _reading(check: Check, bench: Workbench) -> str:
    now = check.written(check.value(scene_of(bench, bench.view)))
    return f"{check.label or check.measure} is {now}, and should be {check.wanted or 'any value'}"
