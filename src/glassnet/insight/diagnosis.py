"""What is wrong with a run, in plain words, from its own numbers. A healthy run gets no finding."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.preparation import Array
from glassnet.engine.activations import ACTIVATIONS, activation_of
from glassnet.engine.network import Network
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Layer
from glassnet.experiment.score import baseline, score_outputs, skill
from glassnet.experiment.setup import Setup

SAMPLE = 250  # training items that are looked at
FEWEST_EPOCHS, FEWEST_STEPS = 5, 500  # before a flat curve counts as stuck
GOOD_FIT = 0.75  # of the way from guessing to perfect answers
SCALE_INPUTS = "The inputs are large: set the data's scaling to standardise."
SUMS = np.sinh(np.linspace(-40, 40, 801, dtype=np.float32))  # dense near 0, and reaching far beyond any data


@dataclass(frozen=True)
class Finding:
    kind: str
    what: str
    advice: str  # one thing to try


@dataclass(frozen=True, eq=False)
class Evidence:
    """A run's numbers, each worked out only if a check asks for it."""

    data: Dataset
    setup: Setup
    network: Network
    series: dict[str, Array]  # the history of this network and data, up to the present epoch

    @cached_property
    def inputs(self) -> Array:
        """An even sample of the training items."""
        return self.data.train.inputs[:: math.ceil(len(self.data.train) / SAMPLE)]

    @cached_property
    def targets(self) -> Array:
        return self.data.train.targets[:: math.ceil(len(self.data.train) / SAMPLE)]

    @property
    def unscaled(self) -> bool:
        return bool(np.abs(self.inputs).mean() > 20)

    @cached_property
    def activations(self) -> list[Array]:
        return self.network.activations(self.inputs)

    def skill_of(self, outputs: Array) -> float:
        """0 for answers as good as plain guessing on the sample, 1 for perfect ones."""
        score = score_outputs(self.data.preparation, outputs, self.targets, 0.0)
        return skill(score, baseline(self.data, self.data.train))

    @cached_property
    def skill(self) -> float:
        return self.skill_of(self.activations[-1])

    @cached_property
    def long_enough(self) -> bool:
        epochs = self.series["epoch"]
        batches = -(-len(self.data.train) // (self.setup.settings.batch_size or len(self.data.train)))
        return len(epochs) >= FEWEST_EPOCHS and (epochs[-1] - epochs[0] + 1) * batches >= FEWEST_STEPS

    @cached_property
    def failing(self) -> bool:
        return self.long_enough and self.skill < 0.1

    @cached_property
    def stuck(self) -> bool:
        """Whether the last half of a long enough run brought next to nothing, short of a good fit."""
        if not self.long_enough:
            return False
        losses = self.series["train_loss"]
        quarter = len(losses) // 4
        earlier, lately = losses[-2 * quarter : -quarter], losses[-quarter:]
        jitter = 2 * np.std(np.diff(lately)) / np.sqrt(quarter) if quarter > 5 else 0.0
        flat = earlier.mean() - lately.mean() < max(0.015 * earlier.mean(), jitter)
        return bool(flat) and self.skill < GOOD_FIT

    @cached_property
    def line_would_do(self) -> bool:
        """Whether the least-squares line fits well. With as many inputs as items, it always does."""
        rows = np.column_stack([self.inputs, np.ones(len(self.inputs))])
        if len(rows) <= rows.shape[1]:
            return True
        return self.skill_of(rows @ np.linalg.lstsq(rows, self.targets)[0]) >= GOOD_FIT

    @cached_property
    def neighbours_do_better(self) -> bool:
        """Whether copying the nearest other item's answer clearly beats the network: then there is more to learn."""
        inputs, targets = self.inputs, self.targets
        lengths = (inputs**2).sum(axis=1)
        distances = lengths[:, None] + lengths - 2 * inputs @ inputs.T
        np.fill_diagonal(distances, np.inf)
        return len(inputs) < 30 or self.skill_of(targets[distances.argmin(axis=1)]) > self.skill + 0.15


def _values(layer: Layer) -> Array:
    """What its activation makes of sums that rise from far below 0 to far above."""
    return np.nan_to_num(activation_of(layer).curve(SUMS)[0]).astype(np.float64)


def no_answer(run: Evidence) -> Finding | None:
    if not np.isnan(run.activations[-1]).any():
        return None
    first = next(at for at, values in enumerate(run.activations) if not np.isfinite(values).all())
    what, activation = "Some items get no answer", run.setup.layers[first].activation
    if activation in ACTIVATIONS:
        return Finding("no-answer", f"{what}: their sums are too large to hold.", "Reset the network.")
    what += f": the formula {activation} has no finite value at their sums."
    return Finding("no-answer", what, "Use one that gives a number for every x.")


def wiped_out(run: Evidence) -> Finding | None:
    settings = run.setup.settings
    if not (settings.l1 or settings.l2) or not len(run.series["epoch"]) > 1:
        return None
    jitter = 2 * settings.learning_rate * settings.l1  # L1 keeps stepping across zero
    if any(np.abs(weights).max() < 0.02 + jitter for weights in run.network.weights) and run.skill < 0.2:
        return Finding(
            "penalty", "The penalty has pulled the weights to zero.", "Lower its rate, and they recover."
        )
    return None


def out_of_reach(run: Evidence) -> Finding | None:
    if not run.stuck:
        return None
    values = _values(run.setup.layers[-1]).round(2) + 0.0
    low, high = values.min(), values.max()
    below, above = np.mean(run.targets < low), np.mean(run.targets > high)
    if max(below, above) < 0.2:
        return None
    limit = f"below {low:g}" if below > above else f"above {high:g}"
    what = f"Stuck: the output's activation cannot go {limit}, and many targets do."
    return Finding("out-of-reach", what, "Make it Linear.")


def too_linear(run: Evidence) -> Finding | None:
    hidden = run.setup.hidden
    if any(layer.activation != "linear" for layer in hidden) or not run.stuck:
        return None
    output_turns = (np.diff(_values(run.setup.layers[-1])) < -0.01).any()  # as a sine does
    if output_turns or run.line_would_do or not run.neighbours_do_better:
        return None
    if hidden:
        return Finding("linear", "Stuck: linear layers add up to a single one.", "Give them tanh or ReLU.")
    bent = set(run.data.preparation.features) - {"x", "y"}
    limit = "weigh and add its features" if bent else "draw straight lines"
    advice = "Make the step a sigmoid, and add one." if run.network.is_perceptron else "Add one."
    return Finding("linear", f"Stuck: without a hidden layer the network can only {limit}.", advice)


def dead(run: Evidence) -> Finding | None:
    for number, layer in enumerate(run.setup.hidden, 1):
        if layer.activation != "relu" or len(run.series["epoch"]) < 2:
            continue
        count = int((run.activations[number - 1].max(axis=0) <= 0).sum())
        if count == layer.neurons or (count >= layer.neurons / 2 and run.stuck):
            what = f"{count} of {layer.neurons} ReLU neurons in hidden layer {number} are dead: they always give 0."
            return Finding("dead", what, "Lower the learning rate and reset.")
    return None


def saturated(run: Evidence) -> Finding | None:
    for number, layer in enumerate(run.setup.layers if run.stuck or run.failing else (), 1):
        if layer.activation not in ("tanh", "sigmoid"):
            continue
        centred = np.interp(run.activations[number - 1], _values(layer)[[0, -1]], (-1, 1))
        if np.mean(np.abs(centred) > 0.99) > 0.9:
            where = "the output layer" if number == len(run.setup.layers) else f"hidden layer {number}"
            advice = SCALE_INPUTS if run.unscaled else "Lower the learning rate and reset."
            return Finding(
                "saturated", f"The neurons of {where} are saturated: their slope is almost 0.", advice
            )
    return None


def guessing(run: Evidence) -> Finding | None:
    if not (run.failing and (run.stuck or run.unscaled)):
        return None
    first, settings = run.network.weights[0], run.setup.settings
    usual_rate = OPTIMIZERS[settings.optimizer].default_rate
    if first.shape[1] > 1 and np.allclose(first, first[:, :1]):
        advice = "All the neurons began alike and stay alike: start from random weights."
    elif run.unscaled:
        advice = SCALE_INPUTS
    elif settings.learning_rate < usual_rate / 10:
        advice = f"The steps are tiny: raise the learning rate to {usual_rate:g}."
    elif np.std(run.series["train_loss"][-5:]) > 0.01 * np.mean(run.series["train_loss"][-5:]):
        advice = "The loss jumps about: lower the learning rate."
    else:
        advice = "Try Adam at a rate of 0.01." if settings.optimizer != "adam" else "Try more neurons."
    return Finding("guessing", "So far it is no better than guessing.", advice)


def over_fitting(run: Evidence) -> Finding | None:
    validation, train = run.series["validation_loss"], run.series["train_loss"]
    if len(validation) < 10 or not np.isfinite(validation[-1]):
        return None
    recent = max(3, len(validation) // 10)
    now, lowest = np.median(validation[-recent:]), np.nanmin(validation)
    gap = np.median((run.series["train_accuracy"] - run.series["validation_accuracy"])[-recent:])
    clearly = gap > 0.08 if np.isfinite(gap) else now - lowest > 0.03 * np.nanmax(validation[:2])
    if clearly and now > 1.25 * lowest and now > 2 * np.median(train[-recent:]):
        what = "Over-fitting: the validation loss has risen while the training loss fell."
        return Finding("over-fitting", what, "Go back to the best epoch on the timeline.")
    return None


CHECKS: list[Callable[[Evidence], Finding | None]] = [
    no_answer,
    wiped_out,
    out_of_reach,
    too_linear,
    dead,
    saturated,
    guessing,
    over_fitting,
]


def diagnose(data: Dataset, setup: Setup, network: Network, series: dict[str, Array]) -> Finding | None:
    """The first thing that is wrong, if anything is. Divergence is the trainer's to explain."""
    evidence = Evidence(data, setup, network, series)
    return next((finding for check in CHECKS if (finding := check(evidence))), None)
