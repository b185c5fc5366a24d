"""What the Maths tab writes is read back and recomputed, and its gradients are compared with PyTorch's."""

import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from latex2mathml.converter import convert

import glassnet as gn
from glassnet.engine.expression import OPERATIONS
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Init
from glassnet.insight.maths import chain
from glassnet.insight.maths.backward import gradient_sizes
from glassnet.insight.maths.float64 import IN_NUMPY, nudged_loss
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.notation import figure
from glassnet.insight.maths.nudging import nudging
from glassnet.insight.maths.sheet import PAGE, Focus, Line
from glassnet.insight.maths.stages import Stage, stages
from glassnet.insight.weights import Weight, all_weights
from tests.engine.test_against_pytorch import TORCH_ACTIVATIONS, Twin

FIRST = Weight(0, 0, 0)
TO_PYTHON = [
    (r"\\left|\\right|\\mathrm|\\,", ""),
    (r"\\cdot|·", "*"),
    (r"\^", "**"),
    (r"\\log \{(.*?)\}", r"log(\1)"),
    (r"\[(.*?) > 0\]", r"(\1 > 0)"),
    (r"\[(.*?) \\geq 0\]", r"(\1 >= 0)"),
    (r"\}\s*\{", "}/{"),
    (r"\\frac|\\", ""),
    (r"\{(tanh|relu|sin|cos|max|min)\}", r"\1"),
    (r"\{", "("),
    (r"\}", ")"),
]
CALCULATOR = vars(math) | {"sigma": lambda x: 1 / (1 + math.exp(-x)), "relu": lambda x: max(x, 0)}


def calculate(latex):
    """What a student with a calculator would get."""
    for pattern, python in TO_PYTHON:
        latex = re.sub(pattern, python, latex)
    return eval(latex, dict(CALCULATOR))


def worked(line):
    return calculate(" ".join(f"{piece.joint} {piece.latex}" for piece in line.working)[1:])


def check(sheet):
    for line in sheet.lines:
        if line.working:
            pieces = [abs(calculate(piece.latex)) for piece in line.working]
            size = sum(pieces) if line.working[0].joint == "+" else 0
            assert worked(line) == pytest.approx(line.value, rel=3e-3, abs=3e-6 + 1e-3 * size), line
    return sheet


def moment_of(experiment, item=0):
    train = experiment.data.train
    return Moment.of(experiment.trainer, train.raw[item], train.targets[item])


def random_moment(layers, settings, inputs=3, steps=3):
    """After a few steps, so that the optimizer has memories."""
    random = np.random.default_rng(settings.seed)
    targets = random.uniform(0.1, 1, (4, layers[-1].neurons))
    if settings.seed % 2 and layers[-1].neurons > 1:
        targets = np.eye(layers[-1].neurons)[targets.argmax(axis=1)]
    data = gn.Dataset(random.uniform(-1, 1, (4, inputs)), targets)
    trainer = gn.Trainer(gn.Network(inputs, layers, settings.seed, Init(biases=(-0.5, 0.5))), data, settings)
    trainer.run(steps=steps)
    return Moment.of(trainer, data.train.raw[0], data.train.targets[0])


@st.composite
def moments(draw):
    activations, sizes = st.sampled_from(list(TORCH_ACTIVATIONS)), st.sampled_from([1, 2, 3, 13])
    hidden = draw(st.lists(st.builds(gn.Layer, sizes, activations, st.booleans()), max_size=3))
    loss = draw(st.sampled_from(list(LOSSES)))
    output = gn.Layer(draw(sizes) + (loss == "sce"), LOSSES[loss].output or draw(activations))
    penalties = {name: draw(st.sampled_from([0, 0.01])) for name in ("l1", "l2")}
    optimizer, seed = draw(st.sampled_from(list(OPTIMIZERS))), draw(st.integers(0, 99))
    return random_moment(
        [*hidden, output], gn.Settings(optimizer, loss, 0.05, 0.8, 1, seed=seed, **penalties)
    )


@given(moments(), st.data())
def test_every_line_comes_to_the_engines_value(moment, data):
    focus = Focus(
        data.draw(st.sampled_from(list(all_weights(moment.net)))), page=data.draw(st.integers(0, 2))
    )
    for stage in stages(moment.net):
        assert check(stage.sheet(moment, focus)).lines
    assert check(chain.chain_rule(moment, focus)).lines[-1].value == moment.gradient_of(focus.weight)


@given(moments(), st.data())
def test_chain_rule_and_nudging_agree_with_pytorch(moment, data):
    weight = data.draw(st.sampled_from(list(all_weights(moment.net))))
    twin = Twin(moment.net)
    loss = twin.loss(moment.settings.loss, moment.inputs, moment.targets[None])
    loss.backward()
    gradients = (
        twin.biases[weight.layer].grad if weight.is_bias else twin.weights[weight.layer].grad[weight.source]
    )
    expected = gradients[weight.neuron].item()
    assert worked(chain.chain_rule(moment, Focus(weight)).lines[-1]) == pytest.approx(
        expected, rel=5e-3, abs=3e-6
    )
    assert nudged_loss(moment, weight, 0) == pytest.approx(loss.item(), rel=1e-9)
    assert check(nudging(moment, weight)).lines[2].value == pytest.approx(expected, rel=1e-5, abs=1e-9)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_update_is_the_one_that_training_makes(optimizer):
    settings = {
        "optimizer": optimizer,
        "momentum": 0.5,
        "l1": 0.01,
        "l2": 0.1,
        "batch_size": 1,
        "shuffle": False,
    }
    experiment = gn.Experiment(gn.load("height-weight"), **settings)
    experiment.trainer.run(steps=6)
    moment = moment_of(experiment, item=2)
    experiment.trainer.run(steps=1)
    sheet = check(Stage("update").sheet(moment, Focus(FIRST)))
    new = [line.value for line in sheet.lines if "new" in line.symbol]
    assert new == [weight.read(experiment.network) for weight in all_weights(moment.net) if weight.layer == 0]
    for formula in (*sheet.rules, *(piece.latex for line in sheet.lines for piece in line.working)):
        assert "\\" not in convert(formula)


@pytest.mark.parametrize(
    ("scaling", "figures"),
    [
        ("shifts", ["-2", "0.047426", "0.523695", "0.021470"]),
        ("mean", ["-8.25", "0.00004540", "0.500023", "0.00009362"]),
    ],
)
def test_alice_by_hand(scaling, figures):
    source = gn.load("height-weight").source
    experiment = gn.Experiment(source.dataset(source.default_options.but(scaling=scaling)))
    experiment.reset(experiment.setup.but(init=Init("uniform", (1, 1))))
    moment = moment_of(experiment)
    shown = [Stage("inputs"), Stage("activations", 0), Stage("activations", 1), Stage("gradients", 0)]
    assert [figure(stage.sheet(moment, Focus(FIRST)).lines[0].value) for stage in shown] == figures
    nudged = nudging(moment, FIRST)
    assert (figure(nudged.lines[2].value), nudged.note) == (figures[-1], "The two agree.")
    for stage in stages(moment.net):
        for line in stage.sheet(moment, Focus(FIRST)).lines:
            assert line.verdict(worked(line)) == "", line


def test_the_paths_shown_are_the_largest():
    layers = [gn.Layer(3), gn.Layer(4, "softmax"), gn.Layer(3, "sin"), gn.Layer(2)]
    links = chain.links_from(random_moment(layers, gn.Settings()), 0)
    products = {(1,): 1.0}
    for link in links:
        products = {
            (*path, end): product * link.slope(path[-1], end)
            for path, product in products.items()
            for end in (range(link.slopes.shape[1]) if link.branches else path[-1:])
        }
    assert len(products) == 4 * 4 * 3 * 2
    assert chain.largest_paths(links, 1, 5) == sorted(products, key=lambda path: -abs(products[path]))[:5]
    assert chain.sum_over_paths(links, 1) == pytest.approx(sum(products.values()))


def test_a_network_with_countless_paths_folds():
    moment = random_moment(
        [gn.Layer(30)] * 20 + [gn.Layer(12, "softmax")], gn.Settings(loss="sce"), inputs=784
    )
    total = check(chain.chain_rule(moment, Focus(FIRST))).lines[-1]
    assert [piece.is_fold for piece in total.working] == [False] * 4 + [True]
    assert f"{30**19 * 12:.2e}" in total.label
    folded = check(Stage("sums").sheet(moment, Focus(Weight(0, 5, 27))))
    assert (len(folded.lines), folded.lines[0].label, len(folded.lines[0].working)) == (
        PAGE,
        "hidden 1.28",
        6,
    )
    unfolded = check(Stage("sums").sheet(moment, Focus(FIRST, unfolded=folded.lines[1].symbol)))
    assert [len(line.working) for line in unfolded.lines[:2]] == [202, 6]


def test_pages_list_every_weight_once():
    moment = random_moment([gn.Layer(7), gn.Layer(1)], gn.Settings(), inputs=20)
    pages = [Stage("gradients").sheet(moment, Focus(Weight(0, -1, 3), page)) for page in range(15)]
    labels = [line.label for page in pages for line in page.lines]
    assert labels[0] == "bias of hidden 1.4"
    assert len(set(labels)) == len(labels) == pages[0].entries == 21 * 7


def test_each_factor_lights_its_wire():
    moment = random_moment([gn.Layer(2), gn.Layer(1)], gn.Settings())
    first, second = Weight(0, 2, 1), Weight(1, 1, 0)
    factors = chain.chain_rule(moment, Focus(first)).lines[0].working
    assert [piece.wires for piece in factors] == [(second,), (second,), (second,), (first, second), (first,)]


def test_a_perceptron_and_a_corner_are_explained():
    moment = moment_of(gn.Experiment(gn.load("or"), output_activation="step", learning_rate=0.5))
    for stage in stages(moment.net):
        check(stage.sheet(moment, Focus(FIRST)))
    assert "step is flat" in nudging(moment, FIRST).note
    corner = random_moment([gn.Layer(1, "relu")], gn.Settings(), steps=0)
    corner.net.set_parameters(np.zeros(4))
    assert "corner" in nudging(corner, FIRST).note


def test_overflowing_numbers_still_make_sheets():
    moment = random_moment([gn.Layer(2, "linear")] * 3, gn.Settings())
    moment.state["parameters"][:] = 1e30
    moment.net.set_parameters(moment.state["parameters"])
    with np.errstate(all="ignore"):
        sheets = [stage.sheet(moment, Focus(FIRST)) for stage in stages(moment.net)]
        sheets += [chain.chain_rule(moment, Focus(FIRST)), nudging(moment, FIRST), gradient_sizes(moment)]
    assert ["overflow" in sheet.note for sheet in sheets[-4:]] == [True, False, True, False]


def test_names_stay_out_of_the_formulas(tmp_path):
    rows = [f"{n},{'uv'[n % 2]}\\href,{n * 3.5}" for n in range(40)]
    (tmp_path / "odd.csv").write_text("\n".join(["a<b>$\\href,kind,price", *rows]))
    moment = moment_of(gn.Experiment(gn.load(tmp_path / "odd.csv", target="price"), hidden=[2]))
    lines = [line for stage in stages(moment.net) for line in check(stage.sheet(moment, Focus(FIRST))).lines]
    assert any("href" in line.label for line in lines)
    formulas = [[line.symbol, *(piece.latex + piece.symbol for piece in line.working)] for line in lines]
    assert not any("href" in formula for formula in itertools.chain(*formulas))


def test_gradients_fade_through_sigmoids_and_less_through_relus():
    def first_over_last(activation):
        experiment = gn.Experiment(gn.load("circle"), hidden=[8] * 6, activation=activation)
        sizes = [line.value for line in gradient_sizes(moment_of(experiment)).lines]
        twin, train = Twin(experiment.network), experiment.data.train
        twin.loss(experiment.setup.settings.loss, train.inputs, train.targets).backward()
        assert sizes == pytest.approx([w.grad.square().mean().sqrt().item() for w in twin.weights], rel=1e-3)
        return sizes[0] / sizes[-1]

    assert first_over_last("sigmoid") < 0.01 < 0.1 < first_over_last("relu")


def test_float64_knows_every_operation():
    assert IN_NUMPY.keys() == OPERATIONS.keys()


@given(st.floats(allow_nan=False, allow_infinity=False, width=32))
def test_a_figure_keeps_four_digits(value):
    assert calculate(figure(value)) == pytest.approx(value, rel=6e-4, abs=0)


def test_answers_are_judged():
    line = Line("x", (), 0.02147)
    assert [line.verdict(answer)[:5] for answer in (0.0215, -0.0215, 0.021, 0)] == [
        "",
        "The s",
        "Close",
        "Not y",
    ]
    assert replace(line, value=0.00009362).verdict(0) != ""
