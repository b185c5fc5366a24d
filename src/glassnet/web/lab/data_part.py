"""The left of the Lab: choosing data, adopting its presets, and its most used options."""

from collections.abc import Iterable
from functools import partial

from nicegui.element import Element

from glassnet.data.options import Preset
from glassnet.experiment.defaults import default_setup
from glassnet.service.live import edits
from glassnet.service.live.snapshots import shape_of
from glassnet.web.components.control import slider, switch
from glassnet.web.lab.data_chooser import choose_dataset, data_chooser, thumbnails, title_of
from glassnet.web.lab.data_info import data_info, summary_line
from glassnet.web.lab.data_settings import data_option, data_settings
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.save_data import save_data_button
from glassnet.web.widgets import box, button, text

AT_HAND = (
    "circle",
    "quadrants",
    "gauss",
    "spiral",
    "moons",
    "blobs",
    "reg-plane",
    "reg-gauss",
    "wave",
    "xor",
    "dice",
    "mnist",
)
SHARES = tuple(tenths / 10 for tenths in range(1, 10))
SIZES = (20, 50, 100, 200, 500, 1000, 2000, 4000, 8000)


def data_part(lab: Lab) -> None:
    with lab.optional("data", box("card part data", "section", aria_label="Data")):
        with box(tag="header"):
            text("1 Data", "eyebrow", "h2")
            button("About this data", lambda: data_info(lab), "quiet", icon="info", bare=True)
            more = button("Data settings", lambda: data_settings(lab), "quiet", icon="settings", bare=True)
            lab.optional("data-settings", more)
        with lab.optional("dataset", box("stack")):
            lab.section(
                lambda: lab.shows("problem"), lambda: thumbnails(lab, AT_HAND, partial(choose_dataset, lab))
            )
            chooser = button(
                "", lambda: data_chooser(lab), "chooser", icon="more", help="All the datasets, your own too."
            )
            lab.watch(lambda: title_of(lab.data), chooser.set_text, chooser)
            lab.bind(chooser, lambda: {"aria-label": f"Dataset: {title_of(lab.data)}"})
        lab.optional("presets", lab.section(lambda: _open_offer(lab), lambda: _offer(lab)))
        lab.section(lambda: lab.data.source, lambda: _options(lab))
        save_data_button(lab)


def _open_offer(lab: Lab) -> object:
    """Training, or any other choice of network, settings or data, declines the offer."""
    if lab.offer != (lab.data.source, lab.setup) or lab.bench.playing or lab.bench.view.trainer.steps:
        lab.offer = None
    return lab.offer


def _offer(lab: Lab) -> None:
    """After a change of data. Declining, or just going on, keeps the network as it is."""
    if not lab.offer:
        return
    presets = lab.data.about.presets
    preset: Preset | None = presets[0] if presets else None
    layers = default_setup(lab.bench.experiment.given_data).layers
    shape = shape_of(lab.data.n_inputs, layers)

    def answer(architecture: bool, settings: bool) -> None:
        if architecture or settings:
            edits.adopt_preset(lab.bench, None, architecture, settings)
        lab.offer = None

    with box("note good offer", role="group", aria_label="Preset"):
        text(
            f"This data's preset is a {shape} network." if preset else f"A {shape} network suits this data.",
            "small",
        )
        with box("line"):
            button("Use preset", lab.doing(answer, True, True), "primary chip")
            button("Keep mine", lab.doing(answer, False, False), "chip")
            button("Network only", lab.doing(answer, True, False), "quiet chip")
            button("Settings only", lab.doing(answer, False, True), "quiet chip")


def _options(lab: Lab) -> None:
    adjustable = lab.data.source.adjustable
    if "noise" in adjustable:
        help = "How far the points stray from their shape."
        lab.optional("noise", _slider(lab, "noise", "Noise", range(0, 55, 5), "{:g}", help))
        help = "The share of the points that it trains on. The rest are held out, for validation and test."
        lab.optional("split", _slider(lab, "train_share", "Training share", SHARES, "{:.0%}", help))
    if "classes" in adjustable:
        help = "One output neuron for each."
        lab.optional("classes", _slider(lab, "classes", "Classes", range(2, 9), "{}", help))
    if "equal_pairs" in adjustable:
        help = "Fewer pairs outline the border less well."
        lab.optional("size", _slider(lab, "size", "Training pairs", SIZES, "{:,}", help))
        help = "Random pairs are never equal, so the network never meets that case."
        lab.optional("remedies", switch("Add pairs with a = b", *data_option(lab, "equal_pairs"), help=help))
        help = "Shrink each test pair into the range that the network trained on."
        lab.optional(
            "remedies", switch("Rescale the test pairs", *data_option(lab, "rescale_test"), help=help)
        )
    if "size" in adjustable:
        anew = lab.doing(lambda: edits.set_options(lab.bench, seed=edits.new_seed()))
        help = "Draw new random points."
        lab.optional("regenerate", button("Regenerate", anew, "quiet", icon="shuffle", help=help))
    else:
        summary = text("", "soft small")
        lab.watch(lambda: summary_line(lab.data), summary.set_text, summary)
        text(lab.data.about.description, "small description")


def _slider(lab: Lab, name: str, label: str, usual: Iterable[float], form: str, help: str) -> Element:
    get, put = data_option(lab, name)
    stops = set(usual)

    def count_stops() -> int:
        stops.add(get())  # a link can bring a value between them
        return len(stops)

    return lab.section(count_stops, lambda: slider(label, stops, form, get, put, help=help))
