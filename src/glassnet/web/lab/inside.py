"""What the Neuron, Maths and Landscape tabs remember while they are closed. A lesson can set and check it."""

from dataclasses import dataclass, field

from glassnet.insight.fields import Range
from glassnet.insight.landscape import Roll
from glassnet.insight.perceptron import Logbook
from glassnet.insight.weights import Weight


@dataclass
class NeuronTab:
    threshold: bool = False  # whether the bias is shown as a threshold
    drags: int = 0  # how often the dividing line has been moved
    logbook: Logbook = field(default_factory=Logbook)


@dataclass
class MathsTab:
    mode: str = "stages"  # stages, chain or sizes
    stage: int = 0  # a position in `stages(network)`
    seen: set[str] = field(default_factory=set)  # the kinds of stage and the other modes that have been shown
    item: int = 1  # the number of the item that was last chosen here
    answer: float = 0.0  # the class or value taken as right for an input that has none
    page: int = 0
    unfolded: str = ""
    nudging: bool = False
    practising: bool = False  # "I'll calculate it"
    settled: set[tuple[str, float]] = field(default_factory=set)  # lines that were answered or given up on
    right_answers: int = 0
    factors_selected: int = 0


@dataclass
class LandscapeTab:
    weights: tuple[Weight, ...] = ()  # across, and up if there are two
    along_one: bool = False
    rolling: bool = True  # whether a click lets the chosen weights roll downhill
    ranges: tuple[Range, ...] = ()
    fixed: bool = False  # after a click or a zoom, the ranges no longer follow the training path
    zooms: int = 0
    clicks: int = 0
    rolls: list[Roll] = field(default_factory=list)  # those on the present landscape, oldest first
    shape: tuple[object, object, tuple[Weight, ...]] | None = None  # the data, layers and weights last shown
    fingerprint: object = None  # of the landscape that the rolls were made on
    followed: tuple[int, int, int] | None = None  # the last selection in the drawing that was taken up
    restart: tuple[object, int, list[float]] | None = None  # the last click's trainer, step and point
