"""The datasets that come with Glassnet, in teaching order. Listing them loads nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from threading import RLock

from glassnet.data import tables
from glassnet.data.bundled import points, stored
from glassnet.data.dataset import Source
from glassnet.data.downloads import DOWNLOADS
from glassnet.errors import require_choice


@dataclass(frozen=True)
class Entry:
    """A bundled dataset as a menu shows it."""

    name: str
    title: str
    summary: str
    group: str
    read: Callable[[str], Source]  # given the name

    @property
    def downloaded(self) -> bool:
        """Whether its files come by download. `downloads.is_downloaded` says if they have come yet."""
        return self.name in DOWNLOADS

    @property
    def validation_only(self) -> bool:
        return self.name.endswith(stored.VALIDATION_SUFFIX)


_points = partial(Entry, group="Points", read=points.SOURCES.__getitem__)
_curve = partial(Entry, group="Curves", read=points.SOURCES.__getitem__)
_logic = partial(Entry, group="Logic", read=stored.read_items)
_grid = partial(Entry, group="Grids", read=stored.read_items)
_images = partial(Entry, group="Images", read=stored.read_download)
_table = partial(Entry, group="Tables", read=lambda name: tables.BUNDLED[name]())

_ENTRIES = [
    _points("circle", "Circle", "A disc inside a ring"),
    _points("quadrants", "Quadrants", "Four squares in two classes"),
    _points("gauss", "Two clouds", "One straight line splits them"),
    _points("spiral", "Spiral", "Two arms wound around each other"),
    _points("moons", "Moons", "Two hooked half circles"),
    _points("blobs", "Blobs", "From two to eight classes"),
    _points("spiral3", "Triple spiral", "Three arms, three classes"),
    _points("reg-plane", "Plane", "Regression on a tilted plane"),
    _points("reg-gauss", "Peaks and pits", "Regression on six cones"),
    _curve("wave", "Wave", "Fit a sine wave"),
    _curve("parabola", "Parabola", "Fit a single bend"),
    _curve("steps", "Steps", "Fit a staircase"),
    _logic("or", "OR", "One neuron is enough"),
    _logic("and", "AND", "The same neuron with another bias"),
    _logic("xor", "XOR", "Needs a hidden layer"),
    _logic("height-weight", "Height and weight", "Four people, for backpropagation by hand"),
    _logic("greater-than", "a > b", "Tested outside its training range", read=points.SOURCES.__getitem__),
    _grid("dice", "Dice", "Six faces on a 3×3 grid"),
    _grid("numbers", "Numbers", "The digits on a 5×3 grid"),
    _grid("numbers-validation", "Numbers: validation", "Other spellings of the digits"),
    _grid("letters", "Letters", "A to Z on a 5×5 grid"),
    _grid("letters-validation", "Letters: validation", "Other spellings of the letters"),
    _images("mnist", "MNIST", "10,000 handwritten digits", read=stored.read_mnist_sample),
    _images("mnist-full", "Full MNIST", "60,000 handwritten digits, a 12 MB download"),
    _images("fashion-mnist", "Fashion-MNIST", "60,000 pictures of clothes, a 31 MB download"),
    _table("penguins", "Penguins", "Tell three species apart by their measurements"),
    _table("auto-mpg", "Fuel economy", "Predict a car's miles per gallon"),
]
BUNDLED = {entry.name: entry for entry in _ENTRIES}
_reading = {name: RLock() for name in BUNDLED}


def bundled(name: str) -> Source:
    """A bundled source, read once however many ask at the same moment. This never downloads."""
    require_choice("dataset", name, BUNDLED)
    with _reading[name]:
        return _read(name)


@cache
def _read(name: str) -> Source:
    return BUNDLED[name].read(name)
