"""Making a lesson's moves on a workbench, and showing the workbench to its checks."""

from collections.abc import Sequence

import numpy as np

from glassnet.data.tables import raw_rows
from glassnet.errors import require_choice
from glassnet.lessons.checks import Check
from glassnet.lessons.lesson import Lesson, Move
from glassnet.lessons.scene import Scene
from glassnet.lessons.setting_up import changed_by, starting_point
from glassnet.service.live.edits import check_size, keeps_the_run
from glassnet.service.live.pace import PACES
from glassnet.service.live.run_edits import start_comparison
from glassnet.service.live.view import Probe, View
from glassnet.service.live.workbench import Desk, Workbench

PICTURE_ZOOM = 8


def scene_of(bench: Workbench, view: View) -> Scene:
    live, probe = bench.comparison, view.chosen_probe
    complete = live and len(live.comparison.trials) == live.comparison.total
    return Scene(
        view.data,
        view.setup,
        view.model,
        view.trainer.epoch,
        bench.playing,
        bench.experiment.runs,
        None if probe is None or probe.blank else probe.raw,
        bench.desk.shown,
        live.comparison if live and complete else None,
    )


def is_reached(goal: Sequence[Check], bench: Workbench) -> bool:
    scene, place = scene_of(bench, bench.view), bench.desk.place
    return all(
        check.holds(check.value(scene), place.typed if place else None) for check in goal if check.bounded
    )


def make_moves(bench: Workbench, lesson: Lesson, moves: Sequence[Move], watched: bool = False) -> None:
    """As one step of undo. If they are `watched`, the last move's training plays at the desk's pace."""
    with bench.editing() as experiment:
        for position, move in enumerate(moves, 1):
            _change_experiment(bench, lesson, move)
            bench.pause()
            _arrange(bench, move)
            if watched and position == len(moves) and move.train:
                bench.play(move.train)
            elif move.train:
                experiment.advance(experiment.epoch + move.train)
                if experiment.stopped == "epochs" and experiment.epoch != experiment.setup.epochs:
                    experiment.stopped = None  # the lesson's few epochs are over, but not the run
            if move.compare:
                start_comparison(bench)


def _change_experiment(bench: Workbench, lesson: Lesson, move: Move) -> None:
    """Starting anew keeps the run so far, as Reset does."""
    experiment, anew = bench.experiment, move.data is not None or move.address is not None
    start = (
        starting_point(lesson, move, experiment.given_data)
        if anew
        else (experiment.given_data, experiment.setup)
    )
    data, setup = changed_by(move, *start)
    check_size(setup, data)
    if anew or move.reset or move.init or not keeps_the_run(experiment.given_data, data):
        experiment.reset(setup, data)
    else:
        experiment.change(setup, data)
    if move.weights is not None:
        experiment.network.set_parameters(move.weights)
    if anew:
        experiment.name, usual = data.name, Desk()
        bench.try_input(None)
        bench.arrange(tab=usual.tab, pace=usual.pace, shown=usual.shown, saved_as=None)


def _arrange(bench: Workbench, move: Move) -> None:
    if move.pace is not None:
        require_choice("pace", move.pace, PACES)
    desk = {"tab": move.tab, "pace": move.pace, "shown": move.switches, "plan": move.plan}
    bench.arrange(**{name: value for name, value in desk.items() if value is not None})
    if move.plan is not None and bench.comparison:
        bench.comparison.stop()
        bench.comparison = None
    if move.input is not None:
        bench.try_input(Probe(raw_rows(bench.view.data.preparation, [list(move.input)])[0][0]))
    if move.picture is not None:
        width = max(map(len, move.picture), default=0)
        ink = np.array(
            [[sign == "#" for sign in row.ljust(width)] for row in move.picture], np.float32, ndmin=2
        )
        grey = ink.repeat(PICTURE_ZOOM, axis=0).repeat(PICTURE_ZOOM, axis=1)
        digit = bench.view.model.prepare_picture(grey, centre="off-centre" not in bench.desk.shown)
        bench.try_input(
            Probe(digit.pixels, "the lesson's drawing", blank=digit.blank, stages=tuple(digit.stages))
        )
