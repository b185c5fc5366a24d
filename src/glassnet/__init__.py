"""Glassnet: build, train and open up small neural networks.

The public names load on first use, so that `glassnet --help` does not wait for the compiler.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Dataset": "data.dataset",
    "Experiment": "experiment.experiment",
    "Init": "engine.settings",
    "InputError": "errors",
    "Layer": "engine.settings",
    "Model": "experiment.model",
    "Network": "engine.network",
    "Settings": "engine.settings",
    "Trainer": "experiment.trainer",
    "compare": "insight.comparison",
    "load": "data.load",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'glassnet' has no attribute {name!r}")
    return getattr(import_module(f"glassnet.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
