"""A run's choices in words, and what differs between two runs."""

from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Layer
from glassnet.experiment.runs import Recipe
from glassnet.experiment.setup import Setup


def choices_of(recipe: Recipe, setup: Setup) -> dict[str, str]:
    """Everything that was chosen for a run, by its name on screen."""
    settings, init, source = setup.settings, setup.init, recipe.source
    choices = {
        "data": source.about.name,
        "validation set": recipe.validation and recipe.validation.about.name,
        **{_option_name(name): value for name, value in recipe.options if name in source.adjustable},
        "hidden layers": [layer.neurons for layer in setup.hidden],
        "activation": list(dict.fromkeys(map(_activation, setup.hidden))),
        "output": _activation(setup.output),
        "first weights": "{:g} to {:g}".format(*init.weights)
        if init.kind == "uniform"
        else init.kind.title(),
        "first biases": "{:g} to {:g}".format(*init.biases),
        **{name.replace("_", " "): value for name, value in vars(settings).items()},
        "optimizer": OPTIMIZERS[settings.optimizer].title,
        "loss": LOSSES[settings.loss].title,
        "batch size": settings.batch_size or "all",
    }
    return {name: _written(value) for name, value in choices.items()}


def differences(before: tuple[Recipe, Setup], after: tuple[Recipe, Setup]) -> list[str]:
    """Each as "name old → new". A run on another dataset differs in too much to list."""
    old, new = choices_of(*before), choices_of(*after)
    changed = [name for name in new if name in old and old[name] != new[name]]
    if "data" in changed:
        return [f"data {old['data']} → {new['data']}"]
    edited = ["edited data"] if before[0].source.hash != after[0].source.hash else []
    return [*edited, *(f"{name} {old[name]} → {new[name]}" for name in changed)]


def _option_name(name: str) -> str:
    return "data seed" if name == "seed" else name.replace("_", " ")


def _activation(layer: Layer) -> str:
    slope = f" {layer.slope:g}" if layer.activation == "prelu" else ""
    return layer.activation + slope + ("" if layer.bias else " without bias")


def _written(value: object) -> str:
    match value:
        case bool():
            return "on" if value else "off"
        case float():
            return f"{value:g}"
        case dict():
            return _written([f"{name}: {kind}" for name, kind in value.items()])
        case list() | tuple():
            return ",".join(map(_written, value)) or "none"
    return "none" if value is None else str(value)
