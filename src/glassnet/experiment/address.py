"""A setup as the part of a web address after the `#`, and back."""

from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import parse_qs, urlencode

from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.dataset import Dataset
from glassnet.data.options import DataOptions
from glassnet.engine.settings import Init, Layer, Settings
from glassnet.errors import InputError, require_choice
from glassnet.experiment.defaults import lab_setup
from glassnet.experiment.playground import from_playground
from glassnet.experiment.setup import Setup
from glassnet.records import plain_errors

MAX_LENGTH = 20_000
LIST_OPTIONS = ("features", "shifts", "items")


@dataclass(frozen=True)
class Address:
    """`shown` names the display switches that are on, and `hidden` the controls that are left out."""

    data: Dataset
    setup: Setup
    shown: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()


def write_address(address: Address) -> str:
    """Only bundled data is named: one's own data, and its column names, travel by Share."""
    data, setup = address.data, address.setup
    pairs: dict[str, Any] = {"data": data.name if data.source.bundled else "own"}
    if data.source.bundled:
        usual = dict(data.source.default_options)
        changed = {name: value for name, value in data.options if value != usual[name]}
        columns = changed.pop("columns", {})
        pairs |= {f"data.{name}": _text(value) for name, value in changed.items()}
        pairs |= {f"column.{name}": kind for name, kind in columns.items()}
    pairs["layer"] = [_layer_text(layer) for layer in setup.layers]
    pairs |= {f"init.{name}": _text(v) for name, v in asdict(setup.init).items() if v != getattr(Init, name)}
    pairs |= {name: _text(v) for name, v in asdict(setup.settings).items() if v != getattr(Settings, name)}
    pairs |= {"seed": setup.settings.seed, "epochs": setup.epochs, "patience": setup.patience}
    pairs |= {"show": _text(sorted(address.shown)) or None, "hide": _text(sorted(address.hidden)) or None}
    return urlencode(
        {key: value for key, value in pairs.items() if value is not None}, doseq=True, safe=",:()*"
    )


def read_address(text: str) -> Address:
    """Read one of our addresses or a Playground link, whole or from its `#` on. Unknown keys are ignored."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"The link has {len(text):,} characters. The limit is {MAX_LENGTH:,}.")
    lists = parse_qs(text.strip().rpartition("#")[2], keep_blank_values=True)
    values = {key: found[-1] for key, found in lists.items()}
    if "data" not in values:
        return Address(*from_playground(values))
    if values["data"] == "own":
        raise InputError("This address was made with its author's own data, which only a Share link carries.")
    require_choice("dataset", values["data"], BUNDLED)
    source = bundled(values["data"])
    with plain_errors():
        data = source.dataset(_options(source.default_options, values))
        layers = [_layer(text) for text in lists.get("layer", [])]
        base = {"layers": layers, "init": {}, "settings": {}} if layers else lab_setup(data).model_dump()
        setup = _setup(values, base)
    shown, hidden = (frozenset(_items(values.get(key, ""))) for key in ("show", "hide"))
    return Address(data, setup, shown, hidden)


def _text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return ",".join(map(_text, value))
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _items(text: str) -> list[str]:
    return text.split(",") if text else []


def _prefixed(values: dict[str, str], prefix: str) -> dict[str, str]:
    return {key.removeprefix(prefix): value for key, value in values.items() if key.startswith(prefix)}


def _layer_text(layer: Layer) -> str:
    slope = [] if layer.slope == Layer.slope else [layer.slope]
    return ":".join(map(str, [layer.neurons, layer.activation, *slope, *([] if layer.bias else ["nobias"])]))


def _layer(text: str) -> dict[str, Any]:
    words = text.removesuffix(":nobias").split(":")
    return dict(
        zip(("neurons", "activation", "slope"), words, strict=False), bias=not text.endswith(":nobias")
    )


def _options(usual: DataOptions, values: dict[str, str]) -> DataOptions:
    given = {
        name: text for name, text in _prefixed(values, "data.").items() if name in DataOptions.model_fields
    }
    changes: dict[str, Any] = {
        name: _items(t) if name in LIST_OPTIONS else t or None for name, t in given.items()
    }
    return usual.but(**changes | {"columns": _prefixed(values, "column.") or usual.columns})


def _setup(values: dict[str, str], base: dict[str, Any]) -> Setup:
    """The fields of `base`, with those that the address names in their place."""
    init = {
        name: text if name == "kind" else _items(text) for name, text in _prefixed(values, "init.").items()
    }
    settings = {name: text for name, text in values.items() if name in Settings.__dataclass_fields__}
    limits: dict[str, str] = {name: values[name] for name in ("epochs", "patience") if name in values}
    return Setup.model_validate(
        base | limits | {"init": base["init"] | init, "settings": base["settings"] | settings}
    )
