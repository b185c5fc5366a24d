"""What a comparison tries: candidates that differ from one setup in a few things."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import Field

from glassnet.data.dataset import Dataset
from glassnet.engine.activations import ACTIVATIONS, Activation
from glassnet.engine.optimizers import OPTIMIZERS, Optimizer
from glassnet.engine.settings import check_architecture, count_parameters, require_whole
from glassnet.errors import InputError, require_choice
from glassnet.experiment.defaults import configure, default_setup
from glassnet.experiment.setup import Setup
from glassnet.records import Record

Varied = Literal["hidden", "activation", "learning_rate", "size", "optimizer"]


@dataclass(frozen=True)
class Candidate:
    """`varied` holds what sets it apart from the others. With a `size`, it trains on so many items only."""

    setup: Setup
    size: int | None = None
    varied: dict[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return ", ".join(_written(name, value) for name, value in self.varied.items())

    def data_from(self, data: Dataset) -> Dataset:
        """The validation and test parts stay as they are, so that the scores compare."""
        if self.size is None:
            return data
        first = data.options.items[0] if data.options.items else 0
        options = data.options.but(items=(first, first + self.size))
        return data.source.dataset(options, data.validation_source)

    def parameters(self, data: Dataset) -> int:
        return count_parameters(data.n_inputs, self.setup.layers)


def _written(name: str, value: Any) -> str:
    match name:
        case "hidden":
            return ",".join(map(str, value)) or "no hidden layer"
        case "learning_rate":
            return f"rate {value:g}"
        case "size":
            return "1 item" if value == 1 else f"{value:,} items"
        case "optimizer":
            return OPTIMIZERS[value].title
    return str(value)


def candidates_for(
    data: Dataset, setup: Setup, variations: Sequence[Mapping[str, Any]], **shared: Any
) -> list[Candidate]:
    """One candidate for each variation of `setup`. `shared` choices hold for all, unless they are varied."""
    candidates = []
    for varied in variations:
        choices = shared | dict(varied)
        size = choices.pop("size", None)
        if size is not None:
            require_whole("The training-set size", size, 1, len(data.train))
        chosen = configure(setup, **choices)
        rate = {"learning_rate": chosen.settings.learning_rate} if "optimizer" in varied else {}
        candidate = Candidate(chosen, size, {**varied, **rate})
        check_architecture(data.n_inputs, candidate.setup.layers)
        if "activation" in varied and not candidate.setup.hidden:
            raise InputError(
                "Activations are compared in the hidden layers, and there is none. Add one first."
            )
        if candidate not in candidates:
            candidates.append(candidate)
    return candidates


def combinations(lists: Mapping[str, Sequence[Any] | None]) -> list[dict[str, Any]]:
    """Every way to take one value from each list that is given."""
    given = {name: values for name, values in lists.items() if values is not None and len(values)}
    if not given:
        raise InputError(
            "There is nothing to compare. Give hidden layers, activations, learning rates, sizes or optimizers."
        )
    return [dict(zip(given, values, strict=True)) for values in product(*given.values())]


# As typed in the Lab or written in a lesson


@dataclass(frozen=True)
class Kind:
    """One thing that can be varied. `read` turns one typed value into a variation."""

    title: str
    example: str
    read: Callable[[str], dict[str, Any]]


def _hidden(text: str) -> dict[str, Any]:
    return {"hidden": [] if text.lower() in ("0", "none") else [int(part) for part in text.split(",")]}


def _name_of(text: str, registry: Mapping[str, Activation | Optimizer]) -> str:
    """What the Lab's menus call a thing stands for its name, in any letter case."""
    names = {word.lower(): name for name, entry in registry.items() for word in (name, entry.title)}
    return names.get(text.lower(), text)


def _activation(text: str) -> dict[str, Any]:
    return {"activation": _name_of(text, ACTIVATIONS)}


def _optimizer(text: str) -> dict[str, Any]:
    """Its name, then its learning rate if that is not the usual one."""
    words, *rate = re.split(r"\s+(?=[-.\d])", text, maxsplit=1)
    name = _name_of(words, OPTIMIZERS)
    require_choice("optimizer", name, OPTIMIZERS)
    return {"optimizer": name, **(_rate(*rate) if rate else {"learning_rate": OPTIMIZERS[name].default_rate})}


def _rate(text: str) -> dict[str, Any]:
    return {"learning_rate": float(text.replace(",", "."))}


KINDS: dict[Varied, Kind] = {
    "hidden": Kind("Hidden layers", "none; 2; 4; 8; 4,4", _hidden),
    "activation": Kind("Activations", "linear; sigmoid; tanh; relu", _activation),
    "learning_rate": Kind("Learning rates", "0.001; 0.01; 0.1; 1", _rate),
    "size": Kind("Training-set sizes", "20; 50; 200", lambda text: {"size": int(text.replace(",", ""))}),
    "optimizer": Kind(
        "Optimizers: a race", "sgd 0.03; sgdm 0.03; nesterov 0.03; rmsprop 0.01; adam 0.01", _optimizer
    ),
}


class Plan(Record):
    """A comparison as it is typed: `values` are separated by semicolons."""

    vary: Varied = "hidden"
    values: Annotated[str, Field(max_length=1000)] = KINDS["hidden"].example
    seeds: Annotated[int, Field(ge=1, le=50)] = 10
    epochs: Annotated[int, Field(ge=1, le=10**6)] | None = None  # None for `usual_epochs`

    def variations(self) -> list[dict[str, Any]]:
        kind, typed = KINDS[self.vary], [text.strip() for text in self.values.split(";") if text.strip()]
        try:
            if typed:
                return [kind.read(text) for text in typed]
        except InputError:
            raise
        except ValueError:
            pass
        raise InputError(f"The values are {self.values[:60]!r}. Put semicolons between them: {kind.example}")

    def candidates(self, data: Dataset, setup: Setup) -> list[Candidate]:
        if self.epochs or not setup.epochs:
            setup = configure(setup, epochs=self.epochs or usual_epochs(data, setup))
        return candidates_for(data, setup, self.variations())


def usual_epochs(data: Dataset, setup: Setup) -> int | None:
    """A setup that trains until it is paused needs an end to be compared."""
    return setup.epochs or default_setup(data).epochs


def example_values(vary: Varied, data: Dataset) -> str:
    """Values to begin with, which suit the size of the data."""
    if vary == "size":
        return "; ".join(map(str, sorted({max(1, len(data.train) // share) for share in (20, 5, 2, 1)})))
    return "none; 16; 64; 32,32" if vary == "hidden" and data.n_inputs > 8 else KINDS[vary].example
