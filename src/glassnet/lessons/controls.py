"""The controls that a step can ask for. The Lab leaves out the others, by these names."""

from collections.abc import Iterable

TRANSPORT = ("play", "step", "reset")
SETTINGS = (
    "pace",
    "optimizer",
    "rate",
    "momentum",
    "batch",
    "loss",
    "shuffle",
    "penalty",
    "stopping",
    "first-weights",
)
DATA = (
    "data",
    "dataset",
    "presets",
    "data-settings",
    "noise",
    "split",
    "classes",
    "size",
    "remedies",
    "regenerate",
)
NETWORK = ("layers", "neurons", "activation", "features")
RESULT = (
    "test-points",
    "discretise",
    "zoom-out",
    "try",
    "paint",
    "hidden-space",
    "photo",
    "teach",
    "off-centre",
)
TABS = ("predict", "neuron", "maths", "landscape", "runs", "code", "notes")
NEURON = ("perceptron", "neuron-graph")
CURVES = ("log", "accuracy", "timeline", "diagnosis")
EXAMPLES = ("one-neuron", "valleys")  # buttons in the tabs that replace the data and the network
CONTROLS = (*EXAMPLES, *TRANSPORT, *SETTINGS, *DATA, *NETWORK, *RESULT, *TABS, *NEURON, *CURVES)


def hidden_except(wanted: Iterable[str]) -> frozenset[str]:
    """A control brings along what it sits in. On a phone, every training setting is behind the Settings button."""
    hidden = frozenset(CONTROLS).difference(wanted)
    if not hidden.issuperset(DATA):
        hidden -= {"data"}
    return hidden | {"settings"} if hidden.issuperset(SETTINGS) else hidden
