"""The item that the Maths tab works through: one of the data's, or the input that is being tried."""

import numpy as np

from glassnet.data.preparation import Array
from glassnet.errors import InputError
from glassnet.service.live.view import Probe, View
from glassnet.web.components.control import choice, number
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button


def item_probe(view: View, item: int) -> Probe | None:
    """Items go by their number in the source. Where parts share a number, the training part has it."""
    for part in view.data.parts.values():
        for at in np.flatnonzero(part.rows == item - 1)[:1]:
            return Probe(part.raw[at], f"item {item}", part.targets[at])
    return None


def item_number(lab: Lab, view: View) -> int | None:
    """None if the tried input is not the item that was chosen here."""
    if view.chosen_probe is None:
        return int(view.data.train.rows[0]) + 1
    item = view.once(("item", lab.maths.item), lambda: item_probe(view, lab.maths.item))
    return lab.maths.item if item and np.array_equal(item.raw, view.probe.raw, equal_nan=True) else None


def known_probe(lab: Lab, view: View) -> Probe:
    """The tried input, with its targets if it is an item."""
    item = item_number(lab, view) if view.probe.targets is None else None
    return (item and item_probe(view, item)) or view.probe


def targets_of(lab: Lab, view: View) -> Array:
    """The item's own, or else what the student says is right."""
    preparation, known = view.data.preparation, known_probe(lab, view).targets
    if known is not None:
        return known
    if preparation.class_names:
        return np.asarray(preparation.targets_of(np.array([_answer_class(lab)]))[0])
    return np.array(
        [(lab.maths.answer - target.shift) / target.scale for target in preparation.targets], np.float32
    )


def _answer_class(lab: Lab) -> int:
    return int(lab.maths.answer) % len(lab.data.preparation.class_names)


def item_controls(lab: Lab) -> None:
    def numbers() -> Array:
        return np.unique(np.concatenate([part.rows + 1 for part in lab.data.parts.values()]))

    def choose(item: int) -> None:
        if (probe := item_probe(lab.bench.view, item)) is None:
            raise InputError(
                f"Item {item} is not in use. The items run from {numbers()[0]} to {numbers()[-1]:,}."
            )
        lab.maths.item = item
        lab.bench.try_input(probe)

    def following() -> None:
        items = numbers()
        choose(
            int(items[np.searchsorted(items, item_number(lab, lab.bench.view) or 0, "right") % len(items)])
        )

    with box("line fields item-choice"):
        help = "The item to work through. An input that you try in the result takes its place."
        number("Item", lambda: item_number(lab, lab.bench.view), choose, whole=True, help=help).classes(
            "narrow"
        )
        button("Another item", lab.doing(following), "quiet", icon="right", bare=True)
    lab.section(
        lambda: (known_probe(lab, lab.bench.view).targets is None, lab.data.preparation), lambda: _answer(lab)
    )


def _answer(lab: Lab) -> None:
    if known_probe(lab, lab.bench.view).targets is not None:
        return

    def put(answer: float) -> None:
        lab.maths.answer = answer

    help = "A loss needs a target, and your own input has none. Say what the network should answer."
    if names := lab.data.preparation.class_names:
        choice("Right answer", dict(enumerate(names)), lambda: _answer_class(lab), put, help=help)
    else:
        number("Right answer", lambda: lab.maths.answer, put, help=help).classes("narrow")
