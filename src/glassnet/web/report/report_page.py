"""The report: the Lab's own drawings of a shared snapshot, on a workbench that cannot be changed."""

import asyncio
from datetime import UTC, datetime

from nicegui import ui
from nicegui.element import Element

from glassnet.data.wording import counted
from glassnet.insight.fields import plane_inputs
from glassnet.service.live.snapshots import experiment_of, shape_of
from glassnet.service.live.view import Probe
from glassnet.service.live.workbench import Desk
from glassnet.service.works import Entry
from glassnet.web.components.chart import Chart
from glassnet.web.components.live import NetworkDrawing, Tab
from glassnet.web.lab.by_hand import by_hand
from glassnet.web.lab.data_chooser import title_of
from glassnet.web.lab.data_info import item_counts, sample_items, summary_line
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.network_part import DRAWING_CONTROLS
from glassnet.web.lab.panels.predict import predict_panel
from glassnet.web.lab.plane import plane
from glassnet.web.masthead import masthead
from glassnet.web.page import Site
from glassnet.web.report import facts
from glassnet.web.widgets import box, button, link, notes_list, table, text


class Report(Lab):
    link = ""  # its id, once the report is open
    entry: Entry
    scores: facts.Table
    runs: facts.Table

    def open(self, id: str) -> None:
        """All the slow work, to be done off the event loop."""
        snapshot, self.entry = self.services.links.open(id)
        experiment = experiment_of(snapshot)
        current = experiment.current_run()
        self.scores = facts.scores_table(experiment, current)
        self.runs = facts.runs_table([*experiment.runs, current])
        self.bench = self.site.benches.exhibit(self.token, experiment, Desk(hidden={"teach"}))
        self.client.on_delete(lambda: self.site.benches.discard(self.bench))
        if plane_inputs(self.data.preparation):
            self.bench.try_input(Probe(self.data.train.raw[0]))

    def end(self) -> None:
        super().end()
        if self.link:
            self.site.benches.discard(self.bench)


async def report_page(site: Site, id: str) -> None:
    report = Report(site)
    await asyncio.to_thread(report.open, id)
    report.link, experiment = id, report.bench.experiment
    masthead("Report")
    ui.page_title(f"{experiment.name} · Glassnet")
    ui.add_head_html('<meta name="robots" content="noindex">')
    Tab().props["bench"] = report.bench.id
    with box("sheet stack report", "article"):
        _heading(report)
        if experiment.notes.strip():
            with _section("Notes"):
                text(experiment.notes.strip(), "written")
        with box("halves"):
            with _section("Predict"), box("result-body"):
                (plane if plane_inputs(report.data.preparation) else by_hand)(report)
            _curves(report)
        with _section("Scores"):
            table(*report.scores, "Scores of each part")
        with _section("Predictions"):
            predict_panel(report)
        _network(report)
        _data(report)
        if experiment.runs:
            with _section("Runs").classes("long"):
                table(*report.runs, "The runs of this experiment")


def _section(title: str) -> Element:
    with box("card stack", "section", aria_label=title) as section:
        text(title, "eyebrow", "h2")
    return section


def _heading(report: Report) -> None:
    entry, data, epoch = report.entry, report.data, report.bench.experiment.epoch
    day = datetime.fromtimestamp(entry.changed, UTC)
    with box("line", "header"):
        with box("title wrap"):
            text(entry.name, tag="h1")
            text(
                f"A {shape_of(data.n_inputs, report.setup.layers)} network on {title_of(data)}, "
                f"after {counted(epoch, 'epoch')}. Shared on {day.day} {day:%B %Y}.",
                "soft",
            )
        button("Print", help="Print this report, or save it as a PDF.").on(
            "click", js_handler="() => window.print()"
        )
        help = "Open your own copy in the Lab, with these weights. The report stays as it is."
        link("Continue from here", f"/?link={entry.id}", "btn primary", data_help=help)


def _curves(report: Report) -> None:
    with _section("Curves"):
        if not len(report.bench.experiment.history):
            text("This network has not been trained yet.", "empty")
            return
        for measure in ("loss", "accuracy") if report.data.preparation.class_names else ("loss",):
            ask = {"feed": "curves", "measure": measure, "log": False}
            Chart(f"Each part's {measure} over the epochs", ask=ask)


def _network(report: Report) -> None:
    with _section("Network"):
        NetworkDrawing().props["locked"] = list(DRAWING_CONTROLS)
        with box("facts", "dl"):
            for name, value in facts.settings_of(report.bench.experiment).items():
                with box():
                    text(name, "soft small", "dt")
                    text(value, "number", "dd")


def _data(report: Report) -> None:
    data = report.data
    with _section("Data"):
        text(f"{title_of(data)}: {summary_line(data)}. {data.about.description}", "wrap")
        notes_list(data.notes)
        item_counts(data)
        if not plane_inputs(data.preparation):
            sample_items(data)
        if data.about.credit:
            text(data.about.credit, "soft small wrap")
