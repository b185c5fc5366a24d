"""The tabs below the network. A panel exists only while it is open."""

from collections.abc import Callable

from glassnet.web.components.live import Status
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.panels.code import code_panel
from glassnet.web.lab.panels.curves import curves_panel
from glassnet.web.lab.panels.landscape import landscape_panel
from glassnet.web.lab.panels.maths import maths_panel
from glassnet.web.lab.panels.neuron import neuron_panel
from glassnet.web.lab.panels.notes import notes_panel
from glassnet.web.lab.panels.predict import predict_panel
from glassnet.web.lab.panels.runs import runs_panel
from glassnet.web.widgets import box, button

PANELS: dict[str, Callable[[Lab], object]] = {
    "Curves": curves_panel,
    "Predict": predict_panel,
    "Neuron": neuron_panel,
    "Maths": maths_panel,
    "Landscape": landscape_panel,
    "Runs": runs_panel,
    "Code": code_panel,
    "Notes": notes_panel,
}
PHONE_TABS = ("Data", "Network")  # these parts always show on wider screens


def tabs(lab: Lab) -> None:
    """A link or a lesson can leave a tab out by its name in lower case."""

    def open_panel() -> str:
        return tab if (tab := lab.bench.desk.tab) in PANELS and lab.shows(tab.lower()) else "Curves"

    def build_panel() -> None:
        lab.lit_wires = ()
        PANELS[open_panel()](lab)

    with box("card tabs", "section", aria_label="Details"):
        with box("tab-bar"):
            with box("tab-list", role="group", aria_label="Views"):
                for name in (*PHONE_TABS, *PANELS):
                    classes = "quiet phone-only" if name in PHONE_TABS else "quiet"
                    tab = lab.optional(
                        name.lower(), button(name, lab.doing(lab.bench.arrange, tab=name), classes)
                    )
                    lab.bind(tab, lambda name=name: {"aria-pressed": lab.bench.desk.tab == name})  # type: ignore[misc]
            Status()
        lab.section(open_panel, build_panel, "tab-panel")
