import pytest

import glassnet as gn
from glassnet.experiment.differences import differences
from glassnet.service.live import edits, run_edits
from glassnet.service.live.workbench import Desk, Workbench
from tests.serving import wait_for

ENDLESS = {"values": "2", "seeds": 50, "epochs": 30_000}


def bench_on(name="circle", **plan):
    bench = Workbench("tab", "token", gn.Experiment(gn.load(name)), Desk(), start=lambda bench: None)
    run_edits.change_plan(bench, **plan)
    return bench


def compared(bench):
    run_edits.start_comparison(bench)
    wait_for(lambda: not bench.comparison.running)
    return bench.comparison.comparison


def test_an_adopted_result_repeats_its_middle_trial_and_can_be_undone():
    bench = bench_on(vary="size", values="30; 200", seeds=3, epochs=40)
    before, comparison = bench.view.setup, compared(bench)
    expected = gn.compare(gn.load("circle"), sizes=[30, 200], seeds=3, epochs=40)
    assert [r.score("test") for r in comparison] == [r.score("test") for r in expected]
    run_edits.adopt_result(bench, 0)
    bench.experiment.run()
    assert bench.experiment.scores()["validation"].loss == comparison[1].median("validation")
    bench.travel(back=True)
    assert bench.view.setup == before and len(bench.view.data.train) == 250


def test_a_small_comparison_does_not_wait_for_a_large_one():
    large, small = bench_on(**ENDLESS), bench_on(seeds=1, epochs=5)
    run_edits.start_comparison(large)
    assert len(compared(small)) == 5
    assert large.comparison.running
    large.close()
    assert not large.comparison.running


def test_tabs_that_ask_for_the_same_trials_share_them():
    benches = [bench_on(values="3; 4", seeds=2, epochs=3000) for _ in range(3)]
    edits.set_options(benches[2], noise=10)
    for bench in benches:
        run_edits.start_comparison(bench)
    wait_for(lambda: not any(bench.comparison.running for bench in benches))
    first, same, other = ({trial for _, trial in bench.comparison.comparison.trials} for bench in benches)
    assert len(first) == len(other) == 4 and first == same and not first & other


def test_a_tab_has_one_comparison_at_a_time():
    bench = bench_on(**ENDLESS)
    run_edits.start_comparison(bench)
    first = bench.comparison
    run_edits.change_plan(bench, epochs=1)
    assert len(compared(bench).trials) == 50
    assert not first.running and len(first.comparison.trials) < 50


@pytest.mark.parametrize(
    ("plan", "complaint"),
    [
        ({"values": ";".join(map(str, range(1, 14)))}, "up to 12"),
        ({"epochs": 1_000_000}, "times as much training"),
        ({"values": "2000,2000"}, "The Lab takes up to"),
    ],
)
def test_too_much_is_refused_before_it_starts(plan, complaint):
    bench = bench_on(**plan)
    with pytest.raises(gn.InputError, match=complaint):
        run_edits.start_comparison(bench)
    assert bench.comparison is None


def test_kept_runs_tell_what_differed_and_come_back():
    bench = bench_on()
    bench.step()
    weights = bench.view.network.get_parameters()
    edits.set_options(bench, noise=20)
    edits.set_settings(bench, learning_rate=0.5)
    edits.remove_layer(bench)
    bench.step()
    run_edits.restore_run(bench, 1)
    assert (bench.view.network.get_parameters() == weights).all()
    first, second = ((run.recipe, run.setup) for run in bench.experiment.runs)
    assert differences(first, second) == ["noise 0 → 20", "hidden layers 4,2 → 4", "learning rate 0.1 → 0.5"]
    assert differences(first, first) == []
