"""What components can ask the frame socket for. Importing a module registers its feeds."""

from glassnet.web.feeds import code, goal, landscape, network, neuron, plane, prediction, progress, runs  # noqa: F401
from glassnet.web.feeds.registry import FEEDS

__all__ = ["FEEDS"]
