"""Two small real tables that come with Glassnet."""

from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files

from glassnet.data.dataset import About, Source
from glassnet.data.tables.table import Table, read_table

TABLES = (
    About(
        name="penguins",
        description="Tell three species of penguin apart by their island, sex and four measurements.",
        credit="Palmer penguins, collected by Kristen Gorman and the Palmer Station LTER, and published by "
        "Allison Horst, Alison Hill and Kristen Gorman. CC0. The year is left out and the species put last.",
    ),
    About(
        name="auto-mpg",
        description="Predict how many miles a car of 1970 to 1982 goes on a gallon of fuel.",
        credit="Auto MPG, R. Quinlan (1993), UCI Machine Learning Repository, doi:10.24432/C5859H. "
        "CC BY 4.0. Six cars of unknown horsepower are left out, the columns reordered, "
        "and years and origins spelled out.",
    ),
)


@cache
def _load(about: About) -> Table:
    read = read_table(about.name, (files(__name__) / f"{about.name}.csv").read_bytes())
    table = Table(read.grid, read.origin.but(about=about))
    table.bundled = True
    return table


BUNDLED: dict[str, Callable[[], Source]] = {about.name: partial(_load, about) for about in TABLES}
