"""The Curves tab: loss or accuracy over the run, the present scores, and the timeline."""

from glassnet.web.components.chart import Chart
from glassnet.web.components.exports import SavePicture
from glassnet.web.components.live import Scores, Timeline
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box


def curves_panel(lab: Lab) -> None:
    def ask() -> dict[str, object]:
        return {
            "feed": "curves",
            "measure": "accuracy" if lab.is_on("accuracy") else "loss",
            "log": lab.is_on("log"),
        }

    with box("curves"):
        lab.bind(Chart("Each part's loss or accuracy over the epochs"), lambda: {"ask": ask()})
        with box("stack"):
            Scores()
            with box("line switches"):
                lab.display_switch(
                    "log", "Log scale", "Spread out small losses, so that late progress shows."
                )
                accuracy = lab.display_switch(
                    "accuracy", "Plot accuracy", "The share of items answered right, in place of the loss."
                )
                lab.optional("accuracy", accuracy, lambda: lab.data.preparation.class_names)
                lab.optional("pictures", SavePicture("curves", ".chart"))
            lab.on(lab.optional("timeline", Timeline()), "scrub", lab.bench.scrub, throttle=0.05)
