"""`glassnet datasets`."""

from glassnet.cli.options import Json
from glassnet.cli.terminal import as_json, print_table


def datasets(json: Json = False) -> None:
    """List the datasets that come with Glassnet."""
    from glassnet.data.bundled import BUNDLED

    rows = [{"name": entry.name, "kind": entry.group, "summary": entry.summary} for entry in BUNDLED.values()]
    if json:
        print(as_json(rows))
    else:
        print_table([list(row.values()) for row in rows], "<<<")
