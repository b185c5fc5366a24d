"""The loss over one or two weights, and rolling down it."""

import numpy as np
import pytest

import glassnet as gn
from glassnet.insight.landscape import BUDGET, VALLEYS, Landscape, shades
from glassnet.insight.weights import BIAS, Weight
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.web.feeds.landscape import training_path
from glassnet.web.lab.panels.landscape_view import ground
from tests.engine.test_against_pytorch import Twin

PAIR = (Weight(0, 0, 0), Weight(0, BIAS, 0))


def landscape(experiment, weights=PAIR):
    return Landscape(experiment.network, experiment.data, experiment.setup.settings, weights)


def test_heights_are_the_loss_with_the_top_row_first():
    experiment = gn.Experiment(gn.load("wave"), VALLEYS)
    x, t = experiment.data.train.inputs[:, 0], experiment.data.train.targets[:, 0]
    heights = landscape(experiment).heights(((-1, 3), (0, 2)))
    w, b = np.meshgrid(np.linspace(-1, 3, len(heights)), np.linspace(2, 0, len(heights)))
    assert heights == pytest.approx(
        ((np.sin(w[..., None] * x + b[..., None]) - t) ** 2).mean(axis=-1), abs=1e-5
    )
    assert experiment.untouched


@pytest.mark.parametrize("weights", [PAIR, PAIR[:1]])
def test_two_starts_end_in_different_minima(weights):
    land = landscape(gn.Experiment(gn.load("wave"), VALLEYS), weights)
    deep, shallow = (land.roll([start, 0.0][: len(weights)]) for start in (0.7, 2.0))
    assert deep.ended == shallow.ended == "at rest"
    assert (deep.path[-1][0], shallow.path[-1][0]) == pytest.approx((1, 2.23), abs=0.03)
    assert deep.loss < 0.001 < 0.7 < shallow.loss
    for nudge in (*np.eye(len(weights)), *-np.eye(len(weights))):
        assert land.loss_at(shallow.path[-1] + 0.05 * nudge) > shallow.loss


def test_a_roll_trains_the_chosen_weights_alone():
    experiment = gn.Experiment(gn.load("xor"), hidden=[3], optimizer="sgd", learning_rate=0.5)
    roll, train = landscape(experiment, PAIR[:1]).roll([2.0]), experiment.data.train
    for before, after in zip(roll.path[:5, 0], roll.path[1:, 0], strict=False):
        experiment.network.weights[0][0, 0] = before
        twin = Twin(experiment.network)
        twin.loss(experiment.setup.settings.loss, train.inputs, train.targets).backward()
        assert after == pytest.approx(before - 0.5 * twin.weights[0].grad[0, 0].item(), abs=1e-6)


def test_a_roll_that_flies_off_says_so():
    experiment = gn.Experiment(gn.load("reg-plane"), hidden=[], optimizer="sgd", learning_rate=10)
    roll = landscape(experiment).roll([1.0, 1.0])
    assert roll.ended == "diverged"
    assert np.isfinite(roll.path).all()


def test_work_on_images_is_bounded():
    experiment = gn.Experiment(gn.load("mnist"))
    land = landscape(experiment)
    assert land.heights(((-1, 1), (-1, 1))).size * len(land.inputs) * land.net.n_parameters <= BUDGET


def test_shades_keep_the_order_and_survive_overflow():
    assert np.all(np.diff(shades(np.array([0.1, 0.2, 5, 9]))) > 0)
    assert shades(np.array([1, np.nan, np.inf, 2])).tolist() == [0, 0.625, 0.625, 0.625]
    nowhere = ground(np.full((3, 3), np.nan), ((0, 1), (0, 1)), ["w", "b"])
    assert (nowhere["lowest"], nowhere["highest"]) == (None, None)


def test_the_training_path_runs_from_the_first_weights_to_the_present():
    experiment = gn.Experiment(gn.load("wave"), VALLEYS)
    bench, visited = Workbench("id", "token", experiment, Desk(), lambda bench: None), []
    for _ in range(4):
        visited.append(experiment.network.get_parameters().tolist())
        bench.step()
    visited.append(experiment.network.get_parameters().tolist())
    assert training_path(bench, bench.view, {"weights": PAIR, "after": -1, "start": []}) == visited
    assert training_path(bench, bench.view, {"weights": PAIR, "after": 2, "start": [[9, 9]]}) == [
        [9, 9],
        *visited[3:],
    ]
