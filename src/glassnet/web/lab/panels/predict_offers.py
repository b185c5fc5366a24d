"""What the Predict tab can be asked about: the data's parts, an uploaded file, and other data of the same shape."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from glassnet.data.dataset import Dataset, Source
from glassnet.data.load import read_sources
from glassnet.data.preparation import Preparation
from glassnet.data.tables import Table
from glassnet.data.tables.plan import find_name
from glassnet.data.wording import counted
from glassnet.errors import InputError
from glassnet.experiment.model import PICTURE_SUFFIXES, Model
from glassnet.insight.answer_files import questions_in, questions_in_pictures
from glassnet.insight.answers import Questions
from glassnet.service.reading import read_apart
from glassnet.web.feeds.progress import PARTS
from glassnet.web.lab.arrival import source_named
from glassnet.web.lab.data_settings import validation_sets_for
from glassnet.web.page import Page
from glassnet.web.transfers import Files

FILE = "the file"  # a key that no part, bundled name or stored id can be


class Offer(NamedTuple):
    title: str
    questions: Callable[[Model], Questions]


def offer_of_files(files: Files, trained_on: Source) -> Offer:
    """Reading a large file's columns takes a while, so it is done again only for another preparation."""
    read: Callable[[Model], Questions]
    encoding = trained_on.origin.encoding if isinstance(trained_on, Table) else None
    if all(name.lower().endswith(PICTURE_SUFFIXES) for name in files):
        read = partial(questions_in_pictures, files=files)
    elif len(sources := read_apart(sum(map(len, files.values())), read_sources, files, encoding)) == 1:
        read = partial(questions_in, source=sources[0])
    else:
        raise InputError(f"These are {len(sources)} datasets. Choose one, or several pictures.")
    latest: tuple[Preparation, Questions] | None = None

    def questions(model: Model) -> Questions:
        nonlocal latest
        if latest is None or latest[0] != model.preparation:
            latest = model.preparation, read(model)
        return latest[1]

    return Offer(next(iter(files)) if len(files) == 1 else counted(len(files), "file"), questions)


def offers_for(page: Page, data: Dataset, model: Model, file: Offer | None) -> dict[str, Offer]:
    """By key: the parts, then the file and the other datasets that fit the model."""

    def part(name: str, _model: Model) -> Questions:
        return Questions.of_part(data, name)

    def other(name: str, model: Model) -> Questions:
        return questions_in(model, source_named(page, name))

    offers = {name: Offer(f"{PARTS[name][0]} part", partial(part, name)) for name in data.parts}
    if file:
        with suppress(InputError):
            file.questions(model)
            offers[FILE] = file
    for name, title in validation_sets_for(data.preparation).items():
        offers[name] = Offer(title, partial(other, name))
    for stored in page.services.datasets.list(page.token):
        if _fits(stored.summary, data.preparation) and stored.hash != data.source.hash:
            offers[stored.id] = Offer(stored.name, partial(other, stored.id))
    return offers


def _fits(summary: dict[str, Any], preparation: Preparation) -> bool:
    """Whether a stored dataset has the same shape, as far as its listing tells."""
    if "columns" in summary:
        return all(find_name(field.name, summary["columns"]) for field in preparation.fields[:20])
    return summary.get("inputs") == len(preparation.fields) and summary["task"] == preparation.task
