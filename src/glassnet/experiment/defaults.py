"""The setup that a dataset gets when nobody chooses, and how a few choices complete it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.data.options import Preset
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Layer, Settings
from glassnet.errors import InputError
from glassnet.experiment.setup import Setup


def natural_output(data: Dataset) -> tuple[Layer, str]:
    """The output layer and the loss that go with the data's targets."""
    if data.preparation.task == "regression":
        return Layer(data.n_outputs, "linear"), "mse"
    if data.n_outputs > 1:
        return Layer(data.n_outputs, "softmax"), "sce"
    return (
        (Layer(1, "tanh"), "mse")
        if data.preparation.label_values == (-1, 1)
        else (Layer(1, "sigmoid"), "bce")
    )


def find_preset(data: Dataset, wanted: int | str | None = None) -> Preset | None:
    """The preset with this number, from 1, or whose name starts so. By default the first, if there is one."""
    presets = data.about.presets
    if wanted is None:
        return presets[0] if presets else None
    start = str(wanted).casefold()
    numbered = [preset for number, preset in enumerate(presets, 1) if str(number) == start]
    if found := numbered or [preset for preset in presets if preset.name.casefold().startswith(start)]:
        return found[0]
    known = ", ".join(f"{number} ({preset.name})" for number, preset in enumerate(presets, 1))
    fix = f"Choose one of: {known}" if presets else "Leave the preset out"
    raise InputError(f"{data.name} has no preset {wanted!r:.40}. {fix}.")


def default_setup(data: Dataset, preset: Preset | None = None) -> Setup:
    """A preset, by default the dataset's first, completed by what suits the data's kind and size."""
    output, loss = natural_output(data)
    if data.preparation.kind == "image":
        setup = Setup(layers=(Layer(128, "relu"), output), settings=Settings(loss=loss), epochs=10)
    elif data.preparation.kind == "table":
        setup = _table_setup(data, output, loss)
    else:
        width = min(128, max(16, 2 * data.n_outputs))
        setup = Setup(
            layers=(Layer(width, "tanh"), output),
            settings=Settings(loss=loss, learning_rate=0.01),
            epochs=min(2000, max(20, 1_000_000 // len(data.train))),
        )
    if (preset := preset or find_preset(data)) is None:
        return setup
    setup = setup.with_preset(preset).with_layer(-1, neurons=data.n_outputs)
    return setup.output_suited_to_loss() if preset.settings else setup.loss_suited_to_output()


def lab_setup(data: Dataset, setup: Setup | None = None) -> Setup:
    """On points that are drawn at random, as in the Playground, training goes on until it is paused."""
    setup = setup or default_setup(data)
    return setup.but(epochs=None) if "noise" in data.source.adjustable else setup


def _table_setup(data: Dataset, output: Layer, loss: str) -> Setup:
    """A penalty that fades as the table grows, and a stop once validation no longer improves."""
    rows = len(data.train)
    deep = rows >= 2000 or data.n_inputs <= 3  # on few inputs, one layer is slow to learn many bends
    hidden = (Layer(64, "relu"), Layer(32, "relu")) if deep else (Layer(64, "relu"),)
    l1 = min(0.005, float(f"{0.2 / rows:.1g}"))  # L1 rather than L2, since it shuts out useless columns
    settings = Settings(loss=loss, learning_rate=0.003, batch_size=32 if rows < 20_000 else 128, l1=l1)
    patience = min(100, max(5, 30_000 // rows))
    return Setup(layers=(*hidden, output), settings=settings, epochs=2000, patience=patience)


def configure(
    setup: Setup,
    *,
    tuned: bool = False,
    hidden: Sequence[int | Layer] | None = None,
    activation: str | None = None,
    output_activation: str | None = None,
    epochs: int | None = None,
    **settings: Any,
) -> Setup:
    """Apply the choices that are not None. What they leave open follows them.

    Another optimizer brings its own usual learning rate, unless the setup's rate was `tuned` by a preset.
    """
    settings = {name: value for name, value in settings.items() if value is not None}
    if unknown := settings.keys() - Settings.__dataclass_fields__:
        known = ", ".join(
            ["hidden", "activation", "output_activation", "epochs", *Settings.__dataclass_fields__]
        )
        raise InputError(f"Unknown setting {min(unknown)!r}. Choose from: {known}.")

    if hidden is not None and (isinstance(hidden, str) or not isinstance(hidden, Sequence)):
        raise InputError(f"hidden is {hidden!r:.40}. Give a list of sizes, such as [8, 8].")

    model = setup.hidden[0] if setup.hidden else Layer(1)
    layers = [h if isinstance(h, Layer) else replace(model, neurons=h) for h in hidden or []]
    layers = list(setup.hidden) if hidden is None else layers
    if activation:
        layers = [replace(layer, activation=activation) for layer in layers]
    chosen = setup.but(layers=(*layers, setup.output)).with_settings(**settings)

    if chosen.settings.optimizer != setup.settings.optimizer:
        optimizer = OPTIMIZERS[chosen.settings.optimizer]
        usual = {} if tuned else {"learning_rate": optimizer.default_rate}
        if not 0 < optimizer.default_momentum == OPTIMIZERS[setup.settings.optimizer].default_momentum:
            usual["momentum"] = optimizer.default_momentum  # else it means the same to both, and stays
        chosen = chosen.with_settings(**(usual | settings))
    if epochs is not None:
        chosen = chosen.but(epochs=epochs, patience=None)
    if output_activation is None:
        return chosen.output_suited_to_loss()
    chosen = chosen.with_layer(-1, activation=output_activation)
    return chosen if "loss" in settings else chosen.loss_suited_to_output()


def carried_over(setup: Setup, old: Dataset, new: Dataset) -> Setup:
    """Keep a setup for other data. The output layer and loss change only if the kind of answer does."""
    output, loss = natural_output(new)
    if output.activation != natural_output(old)[0].activation:
        if loss == "mse":  # any squared error will do, and another kind would change the size of every step
            wanted = (setup.settings.loss, default_setup(new).settings.loss, loss)
            loss = next(name for name in wanted if not LOSSES[name].output)
        setup = setup.with_layer(-1, activation=output.activation).with_settings(loss=loss)
    if new.preparation.kind != "image":
        setup = setup.with_settings(shift=0.0, rotation=0.0)
    return setup.with_layer(-1, neurons=new.n_outputs)
