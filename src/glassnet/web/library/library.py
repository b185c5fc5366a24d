"""The Library as its shelves see it: a page with the visitor's stored things, and what can be done with them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from glassnet.experiment.file import SUFFIX, ExperimentFile, to_bytes
from glassnet.service.accounts import Usage
from glassnet.service.datasets import DatasetEntry
from glassnet.service.live.edits import check_size
from glassnet.service.live.keeping import add_experiment
from glassnet.service.live.snapshots import experiment_of
from glassnet.service.names import file_name
from glassnet.service.works import Entry, PrivateWorks
from glassnet.web.page import Page
from glassnet.web.transfers import Files


@dataclass(frozen=True)
class Stock:
    """What matches the search."""

    search: str
    experiments: Sequence[Entry]
    drafts: Sequence[Entry]  # only those that differ from every saved experiment
    datasets: Sequence[DatasetEntry]
    links: Sequence[Entry]
    usage: Usage


class Library(Page):
    """Its methods use the database, so call them off the event loop."""

    stock: Stock

    def look(self, search: str) -> None:
        services, token = self.services, self.token
        self.stock = Stock(
            search,
            services.experiments.list(token, search),
            services.drafts.unsaved(token, search),
            [entry for entry in services.datasets.list(token, search) if entry.mine],
            services.links.list(token, search),
            services.accounts.usage(token),
        )

    def change(self, action: Callable[..., object], *args: object) -> None:
        """Call a service with the visitor's token, then look again: a refusal may mean that the page was stale."""
        try:
            action(self.token, *args)
        finally:
            self.look(self.stock.search)

    def upload(self, files: Files) -> str:
        """Every file is checked before any is stored."""
        experiments = [ExperimentFile(name, content).experiment() for name, content in files.items()]
        for experiment in experiments:
            check_size(experiment.setup, experiment.data)
        try:
            names = [add_experiment(self.services.experiments, self.token, each) for each in experiments]
        finally:
            self.look(self.stock.search)
        return f"Added “{names[0]}”." if len(names) == 1 else f"Added {len(names)} experiments."

    def file_of(self, works: PrivateWorks, id: str) -> tuple[str, bytes]:
        """A file name and the experiment file."""
        experiment = experiment_of(works.open(self.token, id)[0])
        return file_name(experiment.name, SUFFIX), to_bytes(experiment)
