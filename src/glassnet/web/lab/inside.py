"""What the Neuron, Maths and Landscape tabs remember while they are closed."""

from dataclasses import dataclass, field

from glassnet.insight.fields import Range
from glassnet.insight.landscape import Roll
from glassnet.insight.maths.stages import Stage
from glassnet.insight.perceptron import Logbook
from glassnet.insight.weights import Weight


@dataclass
class NeuronTab:
    threshold: bool = False  # whether the bias is shown as a threshold
    logbook: Logbook = field(default_factory=Logbook)


@dataclass
class MathsTab:
    mode: str = "stages"  # stages, chain or sizes
    stage: int = 0  # a position in `stages(network)`
    item: int = 1  # the number of the item that was last chosen here
    answer: float = 0.0  # the class or value taken as right for an input that has none
    page: int = 0
    unfolded: str = ""
    nudging: bool = False
    practising: bool = False  # "I'll calculate it"
    settled: set[tuple[str, float]] = field(default_factory=set)  # lines that were answered or given up on

    def stage_in(self, stages: list[Stage]) -> Stage:
        """The network may have lost layers since the stage was chosen."""
        return stages[min(self.stage, len(stages) - 1)]


@dataclass
class LandscapeTab:
    weights: tuple[Weight, ...] = ()  # across, and up if there are two
    along_one: bool = False
    rolling: bool = True  # whether a click lets the chosen weights roll downhill
    ranges: tuple[Range, ...] = ()
    fixed: bool = False  # after a click or a zoom, the ranges no longer follow the training path
    zooms: int = 0
    rolls: list[Roll] = field(default_factory=list)  # those on the present landscape, oldest first
    shape: tuple[object, object, tuple[Weight, ...]] | None = None  # the data, layers and weights last shown
    fingerprint: object = None  # of the landscape that the rolls were made on
    followed: tuple[int, int, int] | None = None  # the last selection in the drawing that was taken up
    restart: tuple[object, int, list[float]] | None = None  # the last click's trainer, step and point
