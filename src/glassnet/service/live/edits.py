"""The edits that the Lab offers. Each is one step of undo, and returns what the student should be told."""

import math
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from glassnet.data.dataset import Dataset, Source
from glassnet.data.features import features_of
from glassnet.data.items import ItemSet
from glassnet.data.options import Preset
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Init, Layer, count_parameters
from glassnet.errors import InputError
from glassnet.experiment.address import Address
from glassnet.experiment.defaults import carried_over, configure, default_setup, lab_setup
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.setup import Setup
from glassnet.insight.weights import Weight
from glassnet.service.live.workbench import Workbench

MOST_PARAMETERS = 3_000_000  # in the Lab, where memory and processor are shared
LARGEST_WEIGHT = 1e30
PERCEPTRON_RATE = 0.2


def check_size(setup: Setup, data: Dataset) -> Setup:
    if (count := count_parameters(data.n_inputs, setup.layers)) > MOST_PARAMETERS:
        raise InputError(
            f"That network has {count:,} weights. The Lab takes up to {MOST_PARAMETERS:,}, and the command line more."
        )
    return setup


def _change(experiment: Experiment, setup: Setup, data: Dataset | None = None) -> None:
    experiment.change(check_size(setup, data or experiment.data), data)


def restart(bench: Workbench, setup: Setup, data: Dataset | None = None) -> None:
    bench.experiment.reset(check_size(setup, data or bench.experiment.data), data)
    bench.pause()


# Training


def _rate_suits(setup: Setup) -> bool:
    return setup.output.activation != "step" or 0 < setup.settings.learning_rate <= 1


def set_settings(bench: Workbench, **changes: Any) -> str | None:
    with bench.editing(merge=tuple(changes)) as experiment:
        old = experiment.setup
        setup = configure(old, **changes)
        if "learning_rate" in changes and not _rate_suits(setup):
            rate = setup.settings.learning_rate
            raise InputError(
                f"The learning rate is {rate:g}. The perceptron rule takes one above 0, up to 1."
            )
        _change(experiment, setup)
    if setup.output.activation != old.output.activation:
        return f"The output layer is now {setup.output.activation}, which {LOSSES[setup.settings.loss].title} needs."
    if "optimizer" in changes and setup.settings.learning_rate != old.settings.learning_rate:
        title = OPTIMIZERS[setup.settings.optimizer].title
        return f"The learning rate is now {setup.settings.learning_rate:g}, which is usual for {title}."
    return None


def set_limits(bench: Workbench, **changes: int | None) -> None:
    """The setup's `epochs` and `patience`."""
    with bench.editing() as experiment:
        _change(experiment, experiment.setup.but(**changes))


def reset(bench: Workbench, seed: int | None = None, init: Init | None = None) -> None:
    with bench.editing() as experiment:
        setup = experiment.setup.but(init=init or experiment.setup.init)
        restart(bench, setup if seed is None else setup.with_settings(seed=seed))


def new_seed() -> int:
    return secrets.randbelow(100_000)


def adopt_preset(
    bench: Workbench, preset: Preset | None, architecture: bool = True, settings: bool = True
) -> None:
    """No preset means the defaults that suit the data."""
    with bench.editing() as experiment:
        data, setup = experiment.given_data, experiment.setup
        if preset is None:
            usual = default_setup(data).with_settings(seed=setup.settings.seed)
            setup = usual if settings else setup.but(layers=usual.layers, init=usual.init)
            setup = (
                setup
                if architecture
                else setup.but(layers=experiment.setup.layers, init=experiment.setup.init)
            )
        else:
            setup = setup.with_preset(preset, architecture, settings)
        setup = lab_setup(data, setup.output_suited_to_loss()) if settings else setup.loss_suited_to_output()
        restart(bench, setup)


# The network


def set_layer(bench: Workbench, index: int, **changes: Any) -> str | None:
    with bench.editing() as experiment:
        old = experiment.setup
        if not -1 <= index < len(old.layers):
            raise InputError("That layer has been removed.")
        setup = old.with_layer(index, **changes).loss_suited_to_output()
        if not _rate_suits(setup):
            setup = setup.with_settings(learning_rate=PERCEPTRON_RATE)
        _change(experiment, setup)
    if setup.settings.learning_rate != old.settings.learning_rate:
        return f"The learning rate is now {PERCEPTRON_RATE:g}: the perceptron rule takes one between 0 and 1."
    if setup.settings.loss != old.settings.loss:
        return f"The loss is now {LOSSES[setup.settings.loss].title}, to suit the output layer."
    return None


def add_neurons(bench: Workbench, index: int, count: int) -> None:
    with bench.holding() as experiment:
        for layer in experiment.setup.hidden[index : index + 1]:
            if layer.neurons + count >= 1:
                set_layer(bench, index, neurons=layer.neurons + count)


def set_hidden(bench: Workbench, hidden: Sequence[Layer]) -> None:
    with bench.editing() as experiment:
        _change(experiment, experiment.setup.but(layers=(*hidden, experiment.setup.output)))


def set_activations(bench: Workbench, activation: str, slope: float | None = None) -> None:
    """Of all the hidden layers at once."""
    with bench.holding() as experiment:
        changes: dict[str, Any] = {"activation": activation} | ({} if slope is None else {"slope": slope})
        set_hidden(bench, [replace(layer, **changes) for layer in experiment.setup.hidden])


def add_layer(bench: Workbench) -> None:
    with bench.holding() as experiment:
        hidden = experiment.setup.hidden
        usual = Layer(4) if experiment.data.n_inputs <= 8 else Layer(16, "relu")
        set_hidden(bench, [*hidden, hidden[-1] if hidden else usual])


def remove_layer(bench: Workbench, index: int = -1) -> None:
    with bench.editing() as experiment:
        if not (hidden := experiment.setup.hidden):
            raise InputError("There is no hidden layer left to remove.")
        index %= len(hidden)
        layers = tuple(layer for at, layer in enumerate(experiment.setup.layers) if at != index)
        experiment.change(
            check_size(experiment.setup.but(layers=layers), experiment.data), removed_layer=index
        )


def set_weight(bench: Workbench, layer: int, source: int, neuron: int, value: float) -> None:
    """The weight from input `source` of a layer to one of its neurons, or with -1 the neuron's bias."""
    set_weights(bench, {Weight(layer, source, neuron): value})


def set_weights(bench: Workbench, values: Mapping[Weight, float], merge: bool = True) -> None:
    """With `merge`, quick changes of the same weights, such as a drag, are undone as one."""
    for value in values.values():
        if not math.isfinite(value) or abs(value) > LARGEST_WEIGHT:
            raise InputError(f"The weight is {value:g}. Give a number within ±{LARGEST_WEIGHT:g}.")
    with bench.editing(merge=tuple(values) if merge else None) as experiment:
        if not all(weight.exists(experiment.network) for weight in values):
            raise InputError("That weight is no longer in the network.")
        for weight, value in values.items():
            weight.write(experiment.network, value)
        experiment.stopped = None


# The data


def choose_data(bench: Workbench, data: Dataset) -> None:
    """Other data under the same hidden layers and settings. The run so far is kept."""
    with bench.editing() as experiment:
        old, setup = experiment.given_data, experiment.setup
        if setup.output.activation == "step" and data.n_outputs > 1:
            setup = setup.with_layer(-1, activation="sigmoid")
        if "noise" not in old.source.adjustable:  # else any maximum of epochs is the student's own
            setup = lab_setup(data, setup)
        restart(bench, carried_over(setup, old, data), data)
        bench.try_input(None)


def choose_source(bench: Workbench, source: Source) -> None:
    """Noise, split and features go along from one generated set to the next. The same data keeps its run."""
    old = bench.view.data
    options = source.default_options
    if "noise" in source.adjustable & old.source.adjustable:
        usable = features_of(len(source.dataset(options).preparation.fields))
        features = old.options.features if set(old.options.features) <= set(usable) else ()
        options = options.but(noise=old.options.noise, train_share=old.options.train_share, features=features)
    data = source.dataset(options)
    if (data.hash, data.name) != (old.hash, old.name):
        choose_data(bench, data)


def keeps_the_run(old: Dataset, new: Dataset) -> bool:
    """Other training items start a new run. Features keep the weights, as does a change to held-out items alone."""
    return new.options.but(features=old.options.features) == old.options or new.train.same_as(old.train)


def set_options(bench: Workbench, **changes: Any) -> None:
    with bench.editing(merge=tuple(changes)) as experiment:
        old = experiment.given_data
        data = old.source.dataset(old.options.but(**changes), old.validation_source)
        if data.options == old.options:
            return
        setup = carried_over(experiment.setup, old, data)
        if keeps_the_run(old, data):
            _change(experiment, setup, data)
        else:
            experiment.reset(check_size(setup, data), data)


def attach_validation(bench: Workbench, validation: Source | None) -> None:
    with bench.editing() as experiment:
        old = experiment.given_data
        _change(experiment, experiment.setup, old.source.dataset(old.options, validation))


def features_in_use(data: Dataset) -> tuple[str, ...]:
    return data.preparation.features or ("x", "y")[: len(data.preparation.fields)]


def switch_feature(bench: Workbench, position: int) -> None:
    with bench.holding() as experiment:
        offered = features_of(len(experiment.data.preparation.fields))
        chosen = set(features_in_use(experiment.data)) ^ set(offered[position : position + 1])
        if not chosen:
            raise InputError("The network needs at least one input. Switch another on first.")
        set_options(bench, features=tuple(key for key in offered if key in chosen))


def set_items(bench: Workbench, items: ItemSet, merge: object = None) -> None:
    """Go on training on an edited copy of the data."""
    with bench.editing(merge) as experiment:
        old = experiment.given_data
        if old.source.bundled:
            items = replace(items, about=items.about.but(name=f"{old.name} (edited)"))
        data = items.dataset(items.default_options, old.validation_source)
        _change(experiment, carried_over(experiment.setup, old, data), data)


# All at once


def start_over(bench: Workbench, data: Dataset, setup: Setup) -> None:
    """Another experiment on the same desk. The run so far is kept."""
    with bench.editing() as experiment:
        restart(bench, setup, data)
        experiment.name = data.name
        bench.try_input(None)


def open_address(bench: Workbench, address: Address) -> None:
    with bench.editing() as experiment:
        restart(bench, address.setup, address.data)
        experiment.name = address.data.name
        bench.arrange(shown=address.shown, hidden=address.hidden, saved_as=None, place=None)
