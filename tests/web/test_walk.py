"""Seeded random walks over the Lab's controls. An edit is made or refused in words, and every feed still answers."""

import random

import numpy as np
import pytest

import glassnet as gn
from glassnet.data.bundled import BUNDLED, bundled
from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.experiment.address import Address, read_address, write_address
from glassnet.insight.fields import plane_inputs
from glassnet.service.live import edits, painting
from glassnet.service.live.pace import PACES
from glassnet.service.live.snapshots import experiment_of, snapshot_of
from glassnet.service.live.view import Probe
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.web.feeds import FEEDS
from glassnet.web.feeds.registry import COARSE, FINE, STILL, Look
from glassnet.web.frames import encode

SETS = [name for name, entry in BUNDLED.items() if entry.group != "Images" and not entry.validation_only]
LAB_FEEDS = "shape wires pictures lights neuron points map hidden answer clock scores curves timeline status"


def train(bench):
    bench.play()
    for _ in range(3):
        bench.train(0.001)


def moves(bench, rng):
    """What a student can do next, by name."""
    pick, data, layers = rng.choice, bench.view.data, bench.view.setup.layers
    layer, spot = rng.randrange(len(layers)), (rng.random(), rng.random())
    settings = {
        "loss": list(LOSSES),
        "optimizer": list(OPTIMIZERS),
        "learning_rate": [0, 0.03, 0.3, 10, 1e9],
        "batch_size": [0, 1, 7, 10**6],
        "l1": [0, 0.1],
        "l2": [0, 10],
        "min_error": [0, 0.3],
    }
    options = {"noise": [0, 50], "train_share": [0.1, 0.9], "classes": [2, 8], "size": [20], "seed": [1, 2]}
    setting, option = pick(list(settings)), pick(list(options))
    activation = pick([*ACTIVATIONS, "log(x)", "1/x", "exp(x^2)"])
    everywhere = {
        "play": lambda: train(bench),
        "play on": lambda: train(bench),
        "pause": bench.pause,
        "step": lambda: bench.step(one_batch=pick([True, False])),
        "reset": lambda: edits.reset(bench, pick([None, 7])),
        "pace": lambda: bench.arrange(pace=pick([*PACES, "full", "full"])),
        "undo": lambda: bench.travel(back=True),
        "redo": lambda: bench.travel(back=False),
        "scrub": lambda: bench.scrub(pick([0, bench.experiment.best_epoch or 0, *bench.timeline.states])),
        "setting": lambda: edits.set_settings(bench, **{setting: pick(settings[setting])}),
        "loss": lambda: edits.set_settings(bench, loss=pick(list(LOSSES))),
        "limits": lambda: edits.set_limits(bench, **{pick(["epochs", "patience"]): pick([None, 1, 5])}),
        "add layer": lambda: edits.add_layer(bench),
        "remove layer": lambda: edits.remove_layer(bench, layer),
        "neurons": lambda: edits.add_neurons(bench, layer, pick([-1, -1, 1, 9, 290])),
        "activation": lambda: edits.set_layer(bench, layer, activation=activation),
        "activations": lambda: edits.set_activations(bench, activation),
        "bias": lambda: edits.set_layer(bench, layer, bias=not layers[layer].bias),
        "weight": lambda: edits.set_weight(bench, layer, pick([-1, 0, 3]), 0, pick([0, -2, 1e30])),
        "data": lambda: edits.choose_source(bench, bundled(pick(SETS))),
        "preset": lambda: edits.adopt_preset(
            bench, None, *pick([(True, True), (True, False), (False, True)])
        ),
        "option": lambda: edits.set_options(bench, **{option: pick(options[option])}),
        "try": lambda: bench.try_input(pick([None, Probe(data.train.raw[-1])])),
    }
    on_a_plane = {
        "feature": lambda: edits.switch_feature(bench, rng.randrange(7)),
        "paint": lambda: painting.paint(bench, rng.randrange(8), *spot),
        "erase": lambda: painting.erase(bench, *spot),
        "clear": lambda: painting.clear(bench),
    }
    return everywhere | (on_a_plane if plane_inputs(data.preparation) else {})


def answer_every_feed(bench, rng):
    layer, index = rng.randrange(len(bench.view.setup.layers) + 1), rng.choice([0, 1, 400])
    ask = {"layer": layer, "first": 0, "rows": 28, "measure": rng.choice(["loss", "accuracy"])}
    ask |= {switch: rng.random() < 0.5 for switch in ("wide", "held_out", "log")}
    look = Look(bench, bench.view, rng.choice([STILL, FINE, COARSE]))
    with np.errstate(all="ignore"):
        for name in LAB_FEEDS.split():
            neuron = index if name == "neuron" else rng.choice([None, [layer - 1, index]])
            encode({name: FEEDS[name].make(look, ask | {"neuron": neuron})})


def walk(seed, length):
    rng = random.Random(seed)
    bench = Workbench("tab", "token", gn.Experiment(gn.load("circle")), Desk(pace="full"), lambda bench: None)
    for _ in range(length):
        name, move = rng.choice(list(moves(bench, rng).items()))
        print(name, end=", ")  # pytest shows the way to a failure
        experiment = bench.experiment
        before = experiment.setup, experiment.data
        try:
            move()
        except gn.InputError:
            assert (experiment.setup, experiment.data) == before
        answer_every_feed(bench, rng)
        assert np.isfinite(experiment.network.get_parameters()).all()
        if experiment.data.source.bundled:
            assert (
                read_address(write_address(Address(experiment.data, experiment.setup))).setup
                == experiment.setup
            )
        if rng.random() < 0.1:
            reopened = experiment_of(snapshot_of(experiment))
            assert np.array_equal(reopened.network.get_parameters(), experiment.network.get_parameters())


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_leaves_a_run_that_can_be_drawn_linked_and_saved(seed):
    walk(seed, 80)
