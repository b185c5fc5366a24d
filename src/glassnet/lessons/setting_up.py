"""What a lesson's move makes of the data and the setup."""

from dataclasses import replace

from glassnet.data.dataset import Dataset
from glassnet.experiment.address import read_address
from glassnet.experiment.defaults import carried_over, configure, default_setup
from glassnet.experiment.setup import Setup
from glassnet.lessons.lesson import Lesson, Move
from glassnet.lessons.scene import is_own_table

Choice = tuple[Dataset, Setup]


def starting_point(lesson: Lesson, move: Move, present: Dataset | None = None) -> Choice:
    """The data and setup that a move with `data` or an `address` starts from."""
    if move.address is not None:
        address = read_address(move.address)
        return address.data, address.setup
    if move.keep_own_table and present and is_own_table(present):
        return present, default_setup(present)
    source = lesson.source(move.data or "")
    data = source.dataset(source.default_options)
    return data, default_setup(data)


def changed_by(move: Move, data: Dataset, setup: Setup) -> Choice:
    if move.options:
        old, data = data, data.source.dataset(data.options.but(**move.options), data.validation_source)
        setup = carried_over(setup, old, data)
    setup = configure(setup, **move.choices)
    if move.bias is not None:
        setup = setup.but(layers=tuple(replace(layer, bias=move.bias) for layer in setup.layers))
    return data, setup.but(init=move.init or setup.init)
