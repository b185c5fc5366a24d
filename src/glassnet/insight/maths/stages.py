"""The stages of one training step, in the order in which they happen."""

from collections.abc import Callable
from typing import NamedTuple

from glassnet.engine.network import Network
from glassnet.insight.maths import backward, forward
from glassnet.insight.maths.moment import Moment
from glassnet.insight.maths.sheet import Focus, Sheet
from glassnet.insight.maths.update import update
from glassnet.insight.weights import layer_name

KINDS: dict[str, tuple[str, Callable[[Moment, int, Focus], Sheet]]] = {
    "inputs": ("Inputs", forward.inputs),
    "sums": ("Sums", forward.sums),
    "activations": ("Activations", forward.activations),
    "loss": ("Loss", forward.loss),
    "errors": ("Error signals", backward.errors),
    "gradients": ("Gradients", backward.gradients),
    "update": ("Update", update),
}


class Stage(NamedTuple):
    kind: str
    layer: int = 0

    def title(self, net: Network) -> str:
        title = KINDS[self.kind][0]
        return title if self.kind in ("inputs", "loss") else f"{title}: {layer_name(net, self.layer)}"

    def sheet(self, moment: Moment, focus: Focus) -> Sheet:
        return KINDS[self.kind][1](moment, self.layer, focus)


def stages(net: Network) -> list[Stage]:
    layers = range(len(net.layers))
    return [
        Stage("inputs"),
        *[Stage(kind, layer) for layer in layers for kind in ("sums", "activations")],
        Stage("loss"),
        *[Stage(kind, layer) for layer in reversed(layers) for kind in ("errors", "gradients")],
        *[Stage("update", layer) for layer in layers],
    ]
