"""The map or curve of data with one or two inputs, and trying, painting and erasing on it."""

from functools import partial

import numpy as np

from glassnet.data.items import MOST_PAINTED_CLASSES
from glassnet.service.live import painting
from glassnet.service.live.view import Probe
from glassnet.web.components.control import choice
from glassnet.web.components.exports import SavePicture
from glassnet.web.components.live import Answer, Plane
from glassnet.web.feeds.plane import window_of
from glassnet.web.lab.by_hand_form import form_fields
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, button


def plane_tools(lab: Lab) -> None:
    def look_through(layer: int | None) -> None:
        lab.hidden_layer, lab.brush = layer, "try"

    def space() -> None:
        layers: dict[int | None, str] = {n: f"Hidden layer {n + 1}" for n in range(len(lab.setup.hidden))}
        help = "See the points and the grid as a hidden layer sees them. Training bends them until a line splits them."
        menu = choice(
            "Space",
            {None: "Input space", **layers},
            lambda: _hidden_layer(lab),
            look_through,
            help=help,
            unlabelled=True,
        )
        lab.optional("hidden-space", menu, lambda: layers)

    def switch_brush() -> None:
        """Points are painted in the input space."""
        lab.hidden_layer, lab.brush = None, 0 if lab.brush == "try" else "try"

    lab.section(lambda: len(lab.setup.hidden), space)
    paint = button(
        "Paint points",
        lab.doing(switch_brush),
        "quiet",
        icon="pen",
        bare=True,
        help="Paint or erase your own points.",
    )
    lab.bind(lab.optional("paint", paint), lambda: {"aria-pressed": lab.brush != "try"})
    lab.optional("pictures", SavePicture("map", ".plane"))


def _hidden_layer(lab: Lab) -> int | None:
    return lab.hidden_layer if lab.hidden_layer in range(len(lab.setup.hidden)) else None


def plane(lab: Lab) -> None:
    drawing = Plane()
    lab.bind(
        drawing,
        lambda: {
            "held-out": lab.is_on("test-points") or _zoomed_out(lab),
            "discrete": lab.is_on("discretise"),
            "wide": _zoomed_out(lab),
            "painting": lab.brush != "try",
            "hidden-layer": _hidden_layer(lab),
        },
    )
    lab.on(drawing, "touch", partial(_touch, lab), throttle=0.03)
    lab.section(
        lambda: (
            lab.brush != "try",
            lab.bench.view.chosen_probe is None,
            lab.data.preparation.class_names,
            lab.data.source.adjustable,
            len(lab.data.parts),
        ),
        lambda: _brushes(lab) if lab.brush != "try" else _switches(lab),
    )


def _zoomed_out(lab: Lab) -> bool:
    return lab.is_on("zoom-out") and "rescale_test" in lab.data.source.adjustable


def _switches(lab: Lab) -> None:
    with box("line switches"):
        if len(lab.data.parts) > 1:
            lab.display_switch(
                "test-points", "Test points", "Also show the held-out points, with a dark rim."
            )
        if len(lab.data.preparation.fields) == 2:
            sharp = lab.display_switch(
                "discretise", "Discretise", "Show only which side wins, not by how much."
            )
            lab.bind(sharp, lambda: {"hidden": _hidden_layer(lab) is not None})
        if "rescale_test" in lab.data.source.adjustable:
            lab.display_switch("zoom-out", "Zoom out", "Show the far wider range of the test pairs.")
        if lab.bench.view.chosen_probe is None:
            first = Probe(lab.data.train.raw[0])
            help = "Type an input, or just click the map."
            lab.optional("try", button("Try", lab.doing(lab.bench.try_input, first), "chip", help=help))
    if lab.bench.view.chosen_probe is not None:
        with box("tried"):
            form_fields(lab)
            button("Stop trying", lab.doing(lab.bench.try_input, None), "quiet", icon="close", bare=True)
        Answer().props["compact"] = True


def _brushes(lab: Lab) -> None:
    preparation = lab.data.preparation
    names = list(preparation.class_names) or (["Low", "High"] if len(preparation.fields) == 2 else ["Point"])
    more = (
        ["New class"]
        if 0 < len(preparation.class_names) < MOST_PAINTED_CLASSES and len(preparation.fields) == 2
        else []
    )

    if isinstance(lab.brush, int) and lab.brush >= len(names + more):  # it was a class of other data
        lab.brush = 0
    with box("line switches brushes", role="group", aria_label="Brush"):
        for brush, name in [*enumerate(names + more), ("erase", "Erase")]:
            chip = button(name, lab.doing(setattr, lab, "brush", brush), "chip")
            lab.bind(chip, lambda brush=brush: {"aria-pressed": lab.brush == brush})  # type: ignore[misc]
        button(
            "Clear",
            lab.doing(painting.clear, lab.bench),
            "quiet chip",
            help="Remove all the points but one. Undo brings them back.",
        )


def _touch(lab: Lab, across: float, up: float) -> None:
    bench, wide = lab.bench, _zoomed_out(lab)
    if isinstance(lab.brush, int):
        painting.paint(bench, lab.brush, across, up, wide)
    elif lab.brush == "erase":
        painting.erase(bench, across, up, wide)
    else:
        point = window_of(bench.view, wide).point(across, up)
        bench.try_input(Probe(np.array(point[: len(lab.data.preparation.fields)])))
