"""Measures of what the network makes of one input."""

from glassnet.data.preparation import Array
from glassnet.data.tables import raw_rows
from glassnet.lessons.measures.registry import Subject, Value, measure, yes_or_no
from glassnet.lessons.scene import Scene


def _row(scene: Scene, of: Subject) -> Array:
    """The subject's own input, else the one that is being tried."""
    if of.input is not None:
        return raw_rows(scene.data.preparation, [list(of.input)])[0]
    if scene.tried is None:
        raise LookupError
    return scene.tried[None]


@measure(".4g")
def output(scene: Scene, of: Subject) -> Value:
    return scene.model.predict_raw(_row(scene, of))[0].outputs[of.neuron - 1]


@measure()
def activation(scene: Scene, of: Subject) -> Value:
    layers = scene.model.network.activations(scene.data.preparation.encode(_row(scene, of)))
    return float(layers[of.layer - 1][0, of.neuron - 1])


@measure()
def answer(scene: Scene, of: Subject) -> Value:
    return scene.model.predict_raw(_row(scene, of))[0].label


@measure("g")
def tried(scene: Scene, of: Subject) -> Value:
    """The tried input's value number `source`."""
    return float(f"{_row(scene, of)[0, of.source - 1]:.6g}")


@measure()
def new_input(scene: Scene, of: Subject) -> Value:
    """Whether the tried input is none of the data's own."""
    row = scene.tried
    if row is None or not row.any():
        return "no"
    return yes_or_no(not any((part.raw == row).all(axis=1).any() for part in scene.data.parts.values()))
