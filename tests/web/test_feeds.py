"""What the feeds say about a run, without a browser."""

import numpy as np
import pytest
from sklearn.metrics import r2_score

import glassnet as gn
from glassnet.data.tables import Table
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.web.feeds import progress
from glassnet.web.feeds.registry import FEEDS, FINE, Look


def bench_on(data, hidden_controls=(), **choices):
    desk = Desk(pace="full", hidden=frozenset(hidden_controls))
    return Workbench("tab", "token", gn.Experiment(data, **choices), desk, lambda bench: None)


def frame(bench, feed, **ask):
    return FEEDS[feed].make(Look(bench, bench.view, FINE), ask)


@pytest.mark.parametrize("loss", ["mse", "half-sse"])
def test_a_run_too_large_for_a_fresh_pass_still_shows_its_r2(monkeypatch, loss):
    monkeypatch.setattr(progress, "FRESH_PASS_WORK", 0)
    bench = bench_on(gn.load("reg-gauss"), loss=loss, l2=0.001)
    assert {row["score"] for row in frame(bench, "scores")["rows"]} == {"–"}
    bench.experiment.run(60)
    shown = {row["name"]: float(row["score"]) for row in frame(bench, "scores")["rows"]}
    test = bench.view.data.test
    assert shown["Test"] == pytest.approx(
        r2_score(test.targets, bench.view.network.predict(test.inputs)), abs=1e-3
    )
    assert shown["Test"] > 0.1


@pytest.mark.parametrize("hidden", [(), ("play",)])
def test_play_is_mentioned_only_where_it_can_be_pressed(hidden):
    bench = bench_on(gn.load("xor"), hidden, epochs=2)
    said = [frame(bench, "curves", measure="loss", log=False)["empty"], frame(bench, "status")["text"]]
    bench.play()
    while bench.playing:
        bench.train(0.001)
    said.append(frame(bench, "status")["text"])
    assert ["Play" in sentence for sentence in said] == [not hidden] * 3


def test_a_scaled_output_says_so_and_the_answer_names_what_it_predicts():
    table = Table.from_rows("cars", [("weight", "price"), *((n % 17, 1000.5 + 37 * n) for n in range(40))])
    bench = bench_on(gn.load(table))
    assert frame(bench, "shape")["columns"][-1]["names"] == ["price, scaled"]
    assert frame(bench, "answer")["detail"].startswith("price")
    assert frame(bench_on(gn.load("wave")), "shape")["columns"][-1]["names"] == ["y"]


@pytest.mark.parametrize("neurons", [20, 100])
def test_a_wide_layer_draws_its_strongest_wire_between_the_right_neurons(neurons):
    bench = bench_on(gn.load("circle"), hidden=[neurons, neurons + 1])
    weights, wires = bench.view.network.weights[1], frame(bench, "wires")[1]
    assert np.array_equal(wires["weights"], weights[wires["from"], wires["to"]])
    assert np.abs(wires["weights"]).max() == np.abs(weights).max()
