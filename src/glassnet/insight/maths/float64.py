"""One item's loss in float64, whose 16 digits can show the effect of a tiny nudge. The engine keeps about 7."""

from collections.abc import Callable

import numpy as np

from glassnet.data.preparation import Array
from glassnet.engine.activations import activation_of
from glassnet.engine.expression import Expression
from glassnet.engine.losses import Loss
from glassnet.insight.maths.moment import Moment
from glassnet.insight.weights import Weight

# The operations of `engine.expression`, from which every activation is built.
IN_NUMPY: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "div": np.divide,
    "pow": np.power,
    "neg": np.negative,
    "exp": np.exp,
    "log": np.log,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    "tanh": np.tanh,
    "sigmoid": lambda a: 1 / (1 + np.exp(-a)),
    "relu": lambda a: np.maximum(a, 0),
    "softplus": lambda a: np.logaddexp(0, a),
    "min": np.minimum,
    "max": np.maximum,
    "sign": np.sign,
    "positive": lambda a: np.heaviside(a, 0),
    "step": lambda a: np.heaviside(a, 1),
}


def evaluate(tree: Expression, x: Array) -> Array:
    if not tree.args:
        return x if tree.op == "x" else np.full_like(x, tree.value)
    return IN_NUMPY[tree.op](*[evaluate(arg, x) for arg in tree.args])


def log_softmax(z: Array) -> Array:
    logs: Array = z - np.logaddexp.reduce(z)
    return logs


def loss_terms(loss: Loss, z: Array, y: Array, t: Array) -> Array:
    """What stands behind the Σ in the loss's formula, for each output. Logarithms come from the sums z."""
    z, y, t = (values.astype(np.float64) for values in (z, y, t))
    if loss.output == "softmax":
        terms: Array = t * log_softmax(z)
    elif loss.output == "sigmoid":
        terms = -t * np.logaddexp(0, -z) - (1 - t) * np.logaddexp(0, z)
    else:
        terms = (y - t) ** 2
    return terms


def nudged_loss(moment: Moment, weight: Weight, nudge: float) -> float:
    """The item's loss if `weight` were larger by `nudge`."""
    net, a = moment.net, moment.inputs[0].astype(np.float64)
    for index, layer in enumerate(net.layers):
        z = a @ net.weights[index] + net.biases[index] * layer.bias
        if index == weight.layer:
            z[weight.neuron] += nudge * (1 if weight.is_bias else a[weight.source])
        tree = activation_of(layer).expression
        a = evaluate(tree, z) if tree else np.exp(log_softmax(z))
    terms = loss_terms(moment.loss, z, a, moment.targets)
    total = float(terms.mean() if moment.loss.mean_over_outputs else terms.sum())
    return -total if moment.loss.output else total / 2 if moment.loss.name == "half-sse" else total
