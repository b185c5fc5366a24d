"""The right of the Lab. It follows the data: a curve or a map, a grid, a pad, or a form."""

from glassnet.insight.fields import plane_inputs
from glassnet.web.lab.by_hand import by_hand
from glassnet.web.lab.lab import Lab
from glassnet.web.lab.plane import plane, plane_tools
from glassnet.web.widgets import box, text


def result_part(lab: Lab) -> None:
    def kind() -> object:
        preparation = lab.data.preparation
        fields = (
            plane_inputs(preparation)
            or preparation.matrix
            or [(f.name, f.categories) for f in preparation.fields]
        )
        return preparation.kind, fields

    def build() -> None:
        on_plane = plane_inputs(lab.data.preparation)
        with box(tag="header"):
            text("3 Result", "eyebrow", "h2")
            if on_plane:
                plane_tools(lab)
        with box("result-body"):
            (plane if on_plane else by_hand)(lab)

    with box("card part result", "section", aria_label="Result"):
        lab.section(kind, build)
