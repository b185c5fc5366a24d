"""The Notes tab: the experiment's name and the student's own words, kept as they are typed."""

from functools import partial

from glassnet.service.live.keeping import set_name, set_notes
from glassnet.web.components.control import entry
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, text


def notes_panel(lab: Lab) -> None:
    bench = lab.bench
    with box("notes"):
        with box("stack"):
            help = "Its title in the Library and on a report."
            entry(
                "Experiment name",
                lambda: bench.experiment.name,
                partial(set_name, bench),
                eager=True,
                help=help,
            )
            text(
                "Both are kept as you type, and go with the experiment when you save or share it.",
                "soft small",
            )
        entry(
            "Notes",
            lambda: bench.experiment.notes,
            partial(set_notes, bench),
            "textarea",
            eager=True,
            placeholder="What did you try? What did you expect, and what happened?",
            help="Plain text. Readers of your report see it at the top.",
        )
