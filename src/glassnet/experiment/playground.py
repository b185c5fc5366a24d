"""Links of TensorFlow Playground, read into the same data settings, network and training."""

import math
import zlib

from glassnet.data.bundled import bundled
from glassnet.data.dataset import Dataset
from glassnet.data.features import FEATURES
from glassnet.engine.settings import Init, Layer, Settings
from glassnet.errors import InputError, require_choice
from glassnet.experiment.setup import Setup

DEFAULTS = {
    "problem": "classification",
    "dataset": "circle",
    "regDataset": "reg-plane",
    "noise": "0",
    "percTrainData": "50",
    "networkShape": "4,2",
    "activation": "tanh",
    "learningRate": "0.03",
    "batchSize": "10",
    "regularization": "none",
    "regularizationRate": "0",
    "seed": "0",
    "showTestData": "false",
    "discretize": "false",
    "initZero": "false",
} | {key: str(key in ("x", "y")).lower() for key in FEATURES}

DATASETS = {"circle": "circle", "xor": "quadrants", "gauss": "gauss", "spiral": "spiral"}
SWITCHES = {"showTestData": "test-points", "discretize": "discretise"}
CONTROLS = SWITCHES | {
    "playButton": "play",
    "stepButton": "step",
    "resetButton": "reset",
    "learningRate": "rate",
    "activation": "activation",
    "regularization": "penalty",
    "regularizationRate": "penalty-rate",
    "problem": "problem",
    "dataset": "dataset",
    "percTrainData": "split",
    "noise": "noise",
    "batchSize": "batch",
    "numHiddenLayers": "layers",
}


def from_playground(given: dict[str, str]) -> tuple[Dataset, Setup, frozenset[str], frozenset[str]]:
    """The data, the setup, the display switches that are on and the hidden controls."""
    if not any(key.removesuffix("_hide") in DEFAULTS | CONTROLS for key in given):
        raise InputError(
            "That is neither a Glassnet nor a Playground link. Copy the whole address, with its # part."
        )
    link = DEFAULTS | {
        key: text.strip() for key, text in given.items() if text.strip() or key == "networkShape"
    }
    require_choice("problem", link["problem"], ("classification", "regression"))
    require_choice("regularization", link["regularization"], ("none", "L1", "L2"))
    regression = link["problem"] == "regression"
    seed = zlib.crc32(link["seed"].encode()) % 1_000_000

    data = _dataset(link, regression, seed)
    sizes = [_number("networkShape", size) for size in link["networkShape"].split(",") if size.strip()]
    hidden = [Layer(int(size), link["activation"]) for size in sizes]
    penalty = _number("regularizationRate", link["regularizationRate"])
    setup = Setup(
        layers=(*hidden, Layer(1, "linear" if regression else "tanh")),
        init=Init("uniform", (0, 0), (0, 0))
        if link["initZero"] == "true"
        else Init("uniform", (-0.5, 0.5), (0.1, 0.1)),
        settings=Settings(
            optimizer="sgd",
            loss="half-sse",
            learning_rate=_number("learningRate", link["learningRate"]),
            batch_size=int(_number("batchSize", link["batchSize"])),
            shuffle=False,
            seed=seed,
            l1=penalty if link["regularization"] == "L1" else 0.0,
            l2=penalty if link["regularization"] == "L2" else 0.0,
        ),
    )
    shown = frozenset(name for key, name in SWITCHES.items() if link[key] == "true")
    return (
        data,
        setup,
        shown,
        frozenset(name for key, name in CONTROLS.items() if link.get(f"{key}_hide") == "true"),
    )


def _dataset(link: dict[str, str], regression: bool, seed: int) -> Dataset:
    if regression:
        require_choice("regDataset", link["regDataset"], ("reg-plane", "reg-gauss"))
    else:
        require_choice("dataset", link["dataset"], DATASETS)
    features = tuple(key for key in FEATURES if link[key] == "true")
    if not features:
        raise InputError("The link switches every input off. Set x=true or y=true in it.")
    source = bundled(link["regDataset"] if regression else DATASETS[link["dataset"]])
    options = source.default_options.but(
        seed=seed,
        noise=_number("noise", link["noise"]),
        train_share=_number("percTrainData", link["percTrainData"]) / 100,
        features=features,
    )
    return source.dataset(options)


def _number(key: str, text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise InputError(f"The link has {key}={text[:40]}, where a number belongs.")
    return number
