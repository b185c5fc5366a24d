"""The edits of the Runs tab: going back to a kept run, comparing, and adopting a result."""

from typing import Any

from glassnet.errors import InputError
from glassnet.insight.comparison_candidates import example_values
from glassnet.insight.comparison_results import Comparison, ranking_part
from glassnet.service.live.comparisons import LiveComparison
from glassnet.service.live.edits import check_size, restart
from glassnet.service.live.workbench import Workbench


def restore_run(bench: Workbench, number: int) -> str:
    with bench.editing() as experiment:
        run = next((run for run in experiment.runs if run.number == number), None)
        if run is None:
            raise InputError(f"Run {number} is no longer kept.")
        experiment.restore(run)
        bench.pause()
    if run.state is None:
        return f"Run {number} gave up its weights to save room, so it starts again from its seed."
    return f"You are back at the end of run {number}."


def change_plan(bench: Workbench, **changes: Any) -> None:
    """Another thing to vary brings values that suit it."""
    if "vary" in changes:
        changes.setdefault("values", example_values(changes["vary"], bench.view.data))
    plan = bench.desk.plan.but(**changes)
    bench.arrange(plan=plan)
    plan.variations()  # what is typed is kept even if it is refused, so that Compare cannot run something else


def start_comparison(bench: Workbench) -> None:
    """The desk's plan, on the present data and setup. It takes the place of the tab's last comparison."""
    with bench.changing() as experiment:
        data, plan, earlier = experiment.given_data, bench.desk.plan, bench.comparison
        candidates = plan.candidates(data, experiment.setup)
        for candidate in candidates:
            check_size(candidate.setup, data)
        bench.comparison = LiveComparison(Comparison(data, candidates, plan.seeds), bench.tell_listeners)
        if earlier:
            earlier.stop()


def adopt_result(bench: Workbench, position: int) -> str:
    """Set up a candidate, by its position, with the seed that came out in the middle. Play then repeats that trial."""
    comparison = bench.comparison.comparison if bench.comparison else None
    result = comparison.result_at(position) if comparison else None
    if comparison is None or result is None:
        raise InputError("That result has been replaced by another comparison.")
    seed, candidate = result.middle_trial(ranking_part(comparison.data)).seed, result.candidate
    with bench.editing():
        restart(bench, candidate.setup.with_settings(seed=seed), candidate.data_from(comparison.data))
    return f"Adopted {candidate.label} with seed {seed}, its middle one. Press Play to repeat that run."
