"""The Lab put together. It is built once the browser has said which run is this tab's."""

import asyncio

from nicegui import ui
from nicegui.element import Element
from nicegui.events import GenericEventArguments

from glassnet.errors import InputError
from glassnet.experiment.address import Address, read_address, write_address
from glassnet.service.live import edits
from glassnet.service.live.tutor import Tutor
from glassnet.service.refusals import Busy
from glassnet.web.components.live import Tab
from glassnet.web.lab.arrival import Arrival, welcome
from glassnet.web.lab.data_part import data_part
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.network_part import network_part
from glassnet.web.lab.result_part import result_part
from glassnet.web.lab.saving import save_button
from glassnet.web.lab.saving_links import share_button
from glassnet.web.lab.tabs import tabs
from glassnet.web.lab.toolbar import toolbar
from glassnet.web.lessons.arriving import tutor_for
from glassnet.web.lessons.rail import rail
from glassnet.web.masthead import masthead
from glassnet.web.page import Site
from glassnet.web.widgets import box, button, text


def lab_page(site: Site) -> None:
    lab = Lab(site)
    actions = masthead("Lab")
    text("Lab", "unseen", "h1")
    with box("lab") as body:
        text("Opening the Lab…", "empty grow", role="status")
    tab = Tab()
    tab.props["remembered"] = True

    async def arrive(event: GenericEventArguments) -> None:
        if hasattr(lab, "bench"):
            return
        try:
            bench, complaint = await asyncio.to_thread(
                welcome, lab, Arrival(**event.args), lab.client.request.query_params
            )
        except InputError as refusal:
            with body.clear():
                _turned_away(refusal)
            return
        lab.attach(bench)
        tutor = await tutor_for(lab)
        with actions:
            _actions(lab, tutor)
        with body.clear():
            if tutor:
                rail(lab, tutor)
            _bench(lab)
        lab.bind(tab, lambda: {"bench": bench.id, "fragment": _fragment(lab)})
        lab.tell(complaint, "bad")

    tab.on("arrive", arrive)
    lab.on(tab, "address", lambda link: edits.open_address(lab.bench, read_address(link)))
    lab.on(tab, "undo", lambda: lab.bench.travel(back=True))
    lab.on(tab, "redo", lambda: lab.bench.travel(back=False))


def _fragment(lab: Lab) -> str:
    view, desk = lab.bench.view, lab.bench.desk
    hidden = frozenset() if desk.place else desk.hidden  # what a lesson leaves out stays with the lesson
    return view.once("fragment", lambda: write_address(Address(view.data, view.setup, desk.shown, hidden)))


def _turned_away(refusal: InputError) -> None:
    with box("empty grow stack roomy", role="alert"):
        text("The Lab is busy" if isinstance(refusal, Busy) else "The Lab cannot open", tag="h2")
        text(str(refusal))
        with box():
            button("Try again", ui.navigate.reload, "primary")


def _show_everything(lab: Lab, tutor: Tutor | None) -> None:
    """In a lesson it is always there, and can be switched off again."""
    bench = lab.bench

    def switch() -> None:
        if tutor and bench.desk.place:
            tutor.show_everything(bool(bench.desk.hidden))
        else:
            bench.arrange(hidden=frozenset())

    help = "Show the controls that a lesson or a link has left out."
    everything = button("Show everything", lab.doing(switch), "quiet", icon="settings", help=help)
    lab.optional("everything", everything, lambda: bench.desk.hidden or bench.desk.place)
    lab.bind(everything, lambda: {"aria-pressed": not bench.desk.hidden})


def _actions(lab: Lab, tutor: Tutor | None) -> None:
    bench = lab.bench
    _show_everything(lab, tutor)
    undo = button(
        "Undo",
        lab.doing(bench.travel, back=True),
        "quiet",
        icon="undo",
        help="Take back the last edit (Ctrl+Z).",
    )
    redo = button("Redo", lab.doing(bench.travel, back=False), "quiet", icon="redo", bare=True)
    lab.bind(undo, lambda: {"aria-disabled": not bench.undo.past})
    lab.bind(redo, lambda: {"aria-disabled": not bench.undo.future})
    save_button(lab)
    share_button(lab)


def _bench(lab: Lab) -> Element:
    with box("bench") as grid:
        toolbar(lab)
        data_part(lab)
        network_part(lab)
        result_part(lab)
        tabs(lab)
    lab.bind(grid, lambda: {"data-tab": lab.bench.desk.tab})
    return grid
