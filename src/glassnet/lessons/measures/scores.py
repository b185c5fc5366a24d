"""Measures of one part of the data: its size, and how well the model does on it."""

from glassnet.data.dataset import Part
from glassnet.lessons.measures.registry import SHARE, WHOLE, Subject, Value, measure
from glassnet.lessons.scene import Scene


def _part(scene: Scene, of: Subject) -> Part:
    return scene.data.parts[of.part]


@measure()
def loss(scene: Scene, of: Subject) -> Value:
    return scene.model.score(_part(scene, of)).loss


@measure(SHARE)
def accuracy(scene: Scene, of: Subject) -> Value:
    return scene.model.score(_part(scene, of)).accuracy


@measure(WHOLE)
def right(scene: Scene, of: Subject) -> Value:
    score = scene.model.score(_part(scene, of))
    return None if score.accuracy is None else round(score.accuracy * score.items)


@measure(".3f")
def r2(scene: Scene, of: Subject) -> Value:
    return scene.model.score(_part(scene, of)).r2


@measure(WHOLE)
def items(scene: Scene, of: Subject) -> Value:
    """Of the class `name`, if one is given."""
    part = _part(scene, of)
    counts = dict(zip(scene.data.preparation.class_names, scene.data.class_counts(part), strict=True))
    return counts[of.name] if of.name else len(part)
