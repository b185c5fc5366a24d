"""The experiment as Python code."""

from glassnet.experiment.file import SUFFIX
from glassnet.export.numpy_code import numpy_script
from glassnet.export.pytorch_code import pytorch_script
from glassnet.service.live.view import View
from glassnet.service.names import file_name
from glassnet.web.feeds.registry import Ask, Look, feed


def code_of(view: View, name: str, pytorch: bool, brief: bool = False) -> str:
    """`name` is the experiment's."""
    if pytorch:
        return pytorch_script(view.model, view.setup, view.data, file_name(name, SUFFIX), brief)
    return numpy_script(view.model, brief)


@feed("code", live=False)
def code(look: Look, ask: Ask) -> str:
    """Sent after every edit, and whenever training pauses or stops."""
    return code_of(look.view, look.bench.experiment.name, bool(ask["pytorch"]), brief=True)
