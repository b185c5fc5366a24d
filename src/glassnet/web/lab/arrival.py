"""Which run a tab gets when it arrives: its own, a copy, or one that its address asks for.

The query may name `experiment`, `draft` or `link` (an id), `dataset` (an id or a bundled name) or `lesson`.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.dataset import Source
from glassnet.errors import InputError
from glassnet.experiment.address import read_address
from glassnet.experiment.defaults import lab_setup
from glassnet.experiment.experiment import Experiment
from glassnet.service.live import edits
from glassnet.service.live.snapshots import experiment_of
from glassnet.service.live.workbench import Desk, Workbench
from glassnet.service.refusals import Busy, NotFound, Unreadable
from glassnet.web.page import Page

FIRST_DATASET = "circle"


@dataclass(frozen=True)
class Arrival:
    """What the browser knows. `known` says that the fragment is just this tab's own, written earlier."""

    bench: str | None
    duplicate: bool
    fragment: str
    known: bool


def source_named(page: Page, name: str) -> Source:
    """A bundled dataset by its name, or a stored one by its id."""
    return bundled(name) if name in BUNDLED else page.services.datasets.open(page.token, name)


def welcome(page: Page, arrival: Arrival, query: Mapping[str, str]) -> tuple[Workbench, str]:
    """The tab's workbench, and the reason if what its address asked for could not be had."""
    complaint = ""
    try:
        if opened := _opened(page, query):
            return opened, ""
    except Busy:
        raise
    except InputError as error:
        complaint = str(error)
    try:
        earlier = _earlier(page, arrival)
    except Unreadable as error:
        earlier, complaint = None, str(error)
    bench = earlier or _fresh(page)
    try:
        if "dataset" in query:
            edits.choose_source(bench, source_named(page, query["dataset"]))
            edits.adopt_preset(bench, None)
        elif arrival.fragment and not (arrival.known and earlier):
            edits.open_address(bench, read_address(arrival.fragment))
    except InputError as error:
        complaint = str(error)
    if earlier is None:
        bench.undo.past.clear()
    return bench, complaint


def _opened(page: Page, query: Mapping[str, str]) -> Workbench | None:
    if "experiment" in query:
        snapshot, entry = page.services.experiments.open(page.token, query["experiment"])
        return page.site.benches.create(
            page.token, experiment_of(snapshot), Desk(saved_as=(entry.id, entry.version))
        )
    if "draft" in query:
        return page.site.benches.resume(page.token, query["draft"])
    if "link" in query:
        return page.site.benches.create(page.token, experiment_of(page.services.links.open(query["link"])[0]))
    return None


def _earlier(page: Page, arrival: Arrival) -> Workbench | None:
    if arrival.bench:
        with suppress(NotFound):
            take = page.site.benches.fork if arrival.duplicate else page.site.benches.resume
            return take(page.token, arrival.bench)
    return None


def _fresh(page: Page) -> Workbench:
    source = bundled(FIRST_DATASET)
    data = source.dataset(source.default_options)
    return page.site.benches.create(page.token, Experiment(data, lab_setup(data)), stored=True)
