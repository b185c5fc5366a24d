"""The controls that a step can ask for. The Lab leaves out the others, by these names."""

from collections.abc import Iterable

TRANSPORT = ("play", "step", "reset")
SETTINGS_WINDOW = ("shuffle", "penalty", "stopping", "first-weights")  # the others are in the toolbar too
SETTINGS = ("pace", "optimizer", "rate", "momentum", "batch", "loss", *SETTINGS_WINDOW)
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
    """A control brings along what it sits in."""
    hidden = frozenset(CONTROLS).difference(wanted)
    if not hidden.issuperset(DATA):
        hidden -= {"data"}
    return hidden | {"settings"} if hidden.issuperset(SETTINGS_WINDOW) else hidden
