"""Choosing a dataset: the bundled ones as pictures, then one's own and the public ones."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from itertools import groupby

from glassnet.data.bundled import BUNDLED
from glassnet.data.dataset import Dataset
from glassnet.data.downloads import is_downloaded
from glassnet.experiment.defaults import default_setup, lab_setup
from glassnet.service.live import edits
from glassnet.web.components.drawing import Thumbnails
from glassnet.web.components.modal import Modal
from glassnet.web.data.downloading import download_dialog
from glassnet.web.lab.arrival import source_named
from glassnet.web.lab.data_dots import dots_of
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button, link, text

REGRESSION = ("reg-plane", "reg-gauss", "wave", "parabola", "steps")


def title_of(data: Dataset) -> str:
    return BUNDLED[data.name].title if data.source.bundled and data.name in BUNDLED else data.name


def thumbnails(
    lab: Lab, names: Sequence[str], choose: Callable[[str], Awaitable[None]], titled: bool = False
) -> None:
    """If a link hides the choice of problem, only sets of the present kind are offered."""
    if not lab.shows("problem"):
        names = [
            name for name in names if (name in REGRESSION) == (lab.data.preparation.task == "regression")
        ]
    sets = [
        {"name": n, "title": BUNDLED[n].title, "summary": BUNDLED[n].summary, "dots": dots_of(n)}
        for n in names
    ]
    pictures = Thumbnails()
    pictures.props.update(sets=sets, titled=titled)
    pictures.on("choose", lambda event: choose(event.args))
    lab.bind(pictures, lambda: {"chosen": lab.data.name if lab.data.source.bundled else ""})


async def choose_dataset(lab: Lab, name: str) -> None:
    """By bundled name or stored id. The data's own setup is then offered, unless the network already is it."""
    if (
        name in BUNDLED
        and BUNDLED[name].downloaded
        and not is_downloaded(name)
        and not await download_dialog(name)
    ):
        return

    def choose() -> None:
        edits.choose_source(lab.bench, source_named(lab, name))
        usual = lab_setup(lab.data, default_setup(lab.bench.experiment.given_data))
        differs = usual.with_settings(seed=lab.setup.settings.seed) != lab.setup
        lab.offer = (lab.data.source, lab.setup) if differs else None

    await lab.do(choose)


async def data_chooser(lab: Lab) -> None:
    names = [name for name, entry in BUNDLED.items() if not entry.validation_only]
    stored = await asyncio.to_thread(lab.services.datasets.list, lab.token)
    await asyncio.to_thread(lambda: [dots_of(name) for name in names if not BUNDLED[name].downloaded])

    async def choose(name: str) -> None:
        with lab.client:
            dialog.close()
            await choose_dataset(lab, name)

    with Modal("Choose a dataset", wide=True) as dialog:
        with box("line"):
            for entry in stored:
                if not entry.summary.get("validation_only"):
                    button(entry.name, partial(choose, entry.id))
            link("Bring your own data", "/data", "btn primary icon-upload")
        with box("groups"):
            for group, members in groupby(names, lambda name: BUNDLED[name].group):
                with box("stack"):
                    text(group, "eyebrow", "h3")
                    here = list(members)
                    absent = [name for name in here if BUNDLED[name].downloaded]
                    thumbnails(lab, [name for name in here if name not in absent], choose, titled=True)
                    for name in absent:
                        button(
                            BUNDLED[name].title,
                            partial(choose, name),
                            icon="download",
                            help=BUNDLED[name].summary,
                        )
