"""The Code tab: the network as NumPy and as PyTorch code, and the files that take it elsewhere."""

import asyncio
from collections.abc import Callable
from functools import partial

from glassnet.experiment.file import SUFFIX, to_bytes
from glassnet.export.onnx_file import to_onnx
from glassnet.service.live.workbench import Workbench
from glassnet.service.names import file_name
from glassnet.web.components.exports import Code
from glassnet.web.feeds.code import code_of
from glassnet.web.lab.lab import Lab
from glassnet.web.transfers import send_file
from glassnet.web.widgets import box, button, text

PYTORCH = "pytorch"  # the desk's switch between the two scripts
SCRIPTS = {
    False: ("NumPy", "Predicts with the present weights, and needs NumPy alone."),
    True: ("PyTorch", "Trains the same network anew. Unless the data is large, the script holds it."),
}


def code_panel(lab: Lab) -> None:
    with box("code-panel"):
        code = Code()
        lab.bind(code, lambda: {"pytorch": lab.is_on(PYTORCH)})
        with box("stack"):
            _script_choice(lab)
            _script_tools(lab, code)
            text("Take it elsewhere", "eyebrow", "h3")
            with box("line"):
                help = (
                    "All the data, with weights, history and notes. The Library and the command line open it."
                )
                save = partial(_download, lab, SUFFIX, _experiment_file)
                button("Experiment file", save, icon="download", help=help)
                help = "The trained model, for other languages, phones and web pages."
                button("ONNX", partial(_download, lab, ".onnx", _onnx_file), icon="download", help=help)


def _script_choice(lab: Lab) -> None:
    def show(pytorch: bool) -> None:
        shown = lab.bench.desk.shown - {PYTORCH}
        lab.bench.arrange(shown=shown | {PYTORCH} if pytorch else shown)

    with box("line", role="group", aria_label="Library"):
        for pytorch, (name, summary) in SCRIPTS.items():
            chip = button(name, lab.doing(show, pytorch), "chip", help=summary)
            lab.bind(chip, lambda pytorch=pytorch: {"aria-pressed": lab.is_on(PYTORCH) == pytorch})  # type: ignore[misc]
    caption = text("", "soft small")
    lab.watch(lambda: SCRIPTS[lab.is_on(PYTORCH)][1], caption.set_text, caption)


def _script_tools(lab: Lab, code: Code) -> None:
    async def copy() -> None:
        code.run_method("copy", (await asyncio.to_thread(_script, lab.bench)).decode())

    async def download() -> None:
        await _download(lab, "_train.py" if lab.is_on(PYTORCH) else "_predict.py", _script)

    with box("line"):
        button("Copy", copy, icon="copy", help="Copy the whole script, with all its numbers.")
        button("Download", download, icon="download", help="Save the whole script, with all its numbers.")


async def _download(lab: Lab, ending: str, make: Callable[[Workbench], bytes]) -> None:
    if content := await lab.fetch(make, lab.bench):
        send_file(lab, file_name(lab.bench.experiment.name, ending), content)


def _script(bench: Workbench) -> bytes:
    with bench.holding() as experiment:
        return code_of(bench.view, experiment.name, PYTORCH in bench.desk.shown).encode()


def _onnx_file(bench: Workbench) -> bytes:
    with bench.holding() as experiment:
        return to_onnx(experiment.model)


def _experiment_file(bench: Workbench) -> bytes:
    with bench.holding() as experiment:
        return to_bytes(experiment)
