"""Measures of the network, its settings and how far it has trained."""

import numpy as np

from glassnet.engine.trace import Trace, trace
from glassnet.experiment.differences import choices_of
from glassnet.experiment.runs import Recipe
from glassnet.insight.maths.backward import layer_gradient_sizes
from glassnet.insight.weights import Weight
from glassnet.lessons.measures.registry import WHOLE, Subject, Value, measure, yes_or_no
from glassnet.lessons.scene import Scene, is_own_table


def _first_item(scene: Scene) -> Trace:
    train = scene.data.train
    return trace(scene.model.network, train.inputs[:1], train.targets[:1], scene.setup.settings)


def _weight(of: Subject) -> Weight:
    return Weight(of.layer - 1, of.source - 1, of.neuron - 1)


@measure(WHOLE)
def epoch(scene: Scene, of: Subject) -> Value:
    return scene.epoch


@measure()
def trained(scene: Scene, of: Subject) -> Value:
    return yes_or_no(scene.epoch and not scene.playing)


@measure(WHOLE)
def inputs(scene: Scene, of: Subject) -> Value:
    return scene.data.n_inputs


@measure(WHOLE)
def neurons(scene: Scene, of: Subject) -> Value:
    return sum(layer.neurons for layer in scene.setup.hidden)


@measure(WHOLE)
def parameters(scene: Scene, of: Subject) -> Value:
    return scene.model.network.n_parameters


@measure()
def choice(scene: Scene, of: Subject) -> Value:
    """A setting or data option, as the Runs tab names and writes it."""
    return choices_of(Recipe.of(scene.data), scene.setup)[of.name]


@measure()
def switch(scene: Scene, of: Subject) -> Value:
    return yes_or_no(of.name in scene.switches)


@measure()
def own_table(scene: Scene, of: Subject) -> Value:
    return yes_or_no(is_own_table(scene.data))


@measure()
def weight(scene: Scene, of: Subject) -> Value:
    return _weight(of).read(scene.model.network)


@measure()
def first_loss(scene: Scene, of: Subject) -> Value:
    """Of the first training item."""
    return _first_item(scene).loss


@measure()
def gradient(scene: Scene, of: Subject) -> Value:
    """Of the first training item's loss."""
    return _weight(of).gradient(_first_item(scene))


@measure(".2g")
def gradient_size(scene: Scene, of: Subject) -> Value:
    """As the Maths tab gives it."""
    return layer_gradient_sizes(scene.model.network, scene.data.train, scene.setup.settings)[0][of.layer - 1]


@measure(WHOLE)
def distinct_neurons(scene: Scene, of: Subject) -> Value:
    """How many neurons of a layer differ in their weights."""
    return len(np.unique(scene.model.network.weights[of.layer - 1].round(3).T + 0.0, axis=0))
