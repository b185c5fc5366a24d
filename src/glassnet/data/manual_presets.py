"""Presets as a dataset's JSON file writes them, and what those from other software need to work here."""

import math
from dataclasses import asdict, replace
from typing import Any

from glassnet.data.manual_schema import InitKeys, LayerKeys, PresetKeys, TrainingKeys
from glassnet.data.options import Preset
from glassnet.engine.settings import Init, Layer, Settings, check_architecture
from glassnet.errors import InputError, errors_in


def read_preset(keys: PresetKeys, n_inputs: int, n_outputs: int) -> Preset | None:
    """The recipe in these keys, if they hold one."""
    if not (keys.layers or keys.init or keys.training_settings):
        return None
    training = keys.training_settings
    layers = _read_layers(keys.layers, n_inputs, n_outputs) if keys.layers else None
    with errors_in("init"):
        init = Init(keys.init.kind.lower(), keys.init.weights, keys.init.biases) if keys.init else None
    with errors_in("trainingSettings"):
        settings = _read_settings(training) if training else None
    epochs = training.max_iterations if training else None
    return Preset(name=keys.preset_name, layers=layers, init=init, settings=settings, epochs=epochs)


def _read_layers(layers: list[LayerKeys], n_inputs: int, n_outputs: int) -> tuple[Layer, ...]:
    if len(layers) < 2:
        raise InputError("layers has one entry. List the input layer, any hidden ones and the output layer.")
    for number, expected, what in ((1, n_inputs, "inputs"), (len(layers), n_outputs, "labels")):
        if (found := layers[number - 1].neurons) != expected:
            raise InputError(
                f"layer {number}, neurons is {found}, but each item has {expected} {what}. Make them equal."
            )
    read = []
    for number, layer in enumerate(layers[1:], 2):
        if layer.activation is None:
            raise InputError(f'layer {number}, activation is missing. Add one, such as "sigmoid".')
        with errors_in(f"layer {number}"):
            read.append(Layer(layer.neurons, layer.activation.strip().lower(), layer.bias, layer.slope))
    with errors_in("layers"):
        check_architecture(n_inputs, read)
    return tuple(read)


def _read_settings(keys: TrainingKeys) -> Settings:
    values = keys.model_dump(exclude={"max_iterations"})
    values |= {"optimizer": keys.optimizer.strip().lower(), "loss": keys.loss.strip().lower()}
    if values["optimizer"] == "adam":
        values["learning_rate"] = keys.learning_rate or Settings.learning_rate  # 0 stands for "not set"
    return Settings(**values)


def adapt_preset(preset: Preset, n_outputs: int) -> tuple[Preset, list[str]]:
    """Make a preset from the manual's software mean here what it meant there. Also returns notes.

    That software's `sce` applies a softmax of its own to any output. After a softmax output that makes
    two, and the loss for K classes cannot fall below ln(1 + (K - 1)/e), so its files stop above that floor.
    """
    settings, layers = preset.settings, preset.layers
    if settings is None or settings.loss != "sce":
        return preset, []
    if n_outputs == 1:
        raise InputError(
            'trainingSettings, loss is "sce", which needs two or more labels per item. Use "mse".'
        )
    if layers and layers[-1].activation != "softmax":
        note = f"The preset's output was changed from {layers[-1].activation} to softmax, which sce needs."
        return preset.but(layers=(*layers[:-1], replace(layers[-1], activation="softmax"))), [note]
    floor = math.log(1 + (n_outputs - 1) / math.e)
    if settings.min_error < floor:
        return preset, []
    lowered = settings.min_error - floor
    note = (
        f"minError was lowered from {settings.min_error:g} to {lowered:.3g}. The file was made for software "
        f"that applies softmax twice, where the loss cannot fall below {floor:.3g}."
    )
    return preset.but(settings=replace(settings, min_error=lowered)), [note]


def write_preset(preset: Preset, n_inputs: int) -> PresetKeys:
    """The keys for a recipe: those that the manual asks for, and the others where they matter."""
    values: dict[str, object] = {} if preset.name == Preset().name else {"preset_name": preset.name}
    if preset.layers:
        layers = [
            LayerKeys(**_worth_writing(layer, Layer(1), "neurons activation bias")) for layer in preset.layers
        ]
        values["layers"] = [LayerKeys(neurons=n_inputs), *layers]
    if preset.init:
        values["init"] = InitKeys(**asdict(preset.init))
    if preset.settings:
        settings = _worth_writing(preset.settings, Settings(), "optimizer loss learning_rate min_error")
        values["training_settings"] = TrainingKeys(**settings, max_iterations=preset.epochs)
    return PresetKeys.model_validate(values)


def _worth_writing(value: Layer | Settings, default: Layer | Settings, always: str) -> dict[str, Any]:
    usual = asdict(default)
    return {key: held for key, held in asdict(value).items() if key in always.split() or held != usual[key]}
