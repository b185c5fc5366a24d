"""What `glassnet train` says about an experiment, before training and after."""

from collections.abc import Iterator
from typing import Any

from glassnet.data.wording import counted
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.session import in_effect
from glassnet.experiment.defaults import find_preset
from glassnet.experiment.experiment import Experiment
from glassnet.insight.diagnosis import diagnose


def doubts(experiment: Experiment, choices: dict[str, Any]) -> Iterator[str]:
    """Options that are allowed, but will hardly do what was meant."""
    setup, data = experiment.setup, experiment.data
    rate, optimizer = setup.settings.learning_rate, OPTIMIZERS[setup.settings.optimizer]
    preset = find_preset(data, choices.get("preset"))
    tuned = preset.settings if preset else None
    if (
        tuned
        and tuned.optimizer != optimizer.name
        and tuned.learning_rate == rate
        and "learning_rate" not in choices
    ):
        yield (
            f"The learning rate {rate:g} is the preset's, chosen for {tuned.optimizer}. "
            f"If {optimizer.name} does badly with it, try --learning-rate {optimizer.default_rate:g}."
        )
    if (
        data.preparation.kind == "table"
        and not data.preparation.class_names
        and setup.output.activation != "linear"
    ):
        yield "The target is standardised, so it lies on both sides of 0. A linear output can reach all of it."
    if experiment.network.is_perceptron:
        yield "A step neuron learns by the perceptron rule: one item at a time, with the learning rate alone."
    elif choices.get("momentum") and not optimizer.uses_momentum:
        yield f"--momentum does nothing under {optimizer.name}. Add --optimizer sgdm to use it."
    if "activation" in choices and not setup.hidden:
        yield "--activation does nothing without a hidden layer. Use --output-activation."


def description(experiment: Experiment) -> str:
    network = experiment.network
    settings = in_effect(experiment.setup.settings, network)
    layers = " - ".join(f"{layer.neurons} {layer.activation}" for layer in network.layers)
    return (
        f"{experiment.data.name}: {counted(network.n_inputs, 'input')} - {layers}; {settings.loss}, "
        f"{settings.optimizer} at rate {settings.learning_rate:g}, batch {settings.batch_size or 'all'}"
    )


def findings(experiment: Experiment, stopped: str) -> Iterator[str]:
    if stopped == "diverged":
        yield f"Training diverged, and the last finite weights are kept. {experiment.trainer.cause}"
        return
    history = experiment.history.copy()
    trained = int(history.series()["epoch"].max(initial=0))
    if trained > experiment.epoch:
        yield f"Kept the weights of epoch {experiment.epoch:,}, the best on validation out of {trained:,}."
    history.truncate(experiment.epoch)
    if finding := diagnose(experiment.data, experiment.setup, experiment.network, history.series()):
        yield finding.what if finding.kind == "over-fitting" else f"{finding.what} {finding.advice}"
