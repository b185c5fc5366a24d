"""What the import screen shows of a table. Each guess in it can be overruled through `DataOptions`."""

from glassnet.data.options import ColumnKind
from glassnet.data.preparation import Task
from glassnet.records import Record


class ColumnPreview(Record):
    """One column. `DataOptions.columns` sets its kind by its name."""

    name: str
    kind: ColumnKind
    reason: str  # why it is set aside, such as "holds dates or times"
    gaps: int
    categories: tuple[str, ...]  # the first few


class Preview(Record):
    """A table as it would be read under some options."""

    header: bool
    skip_rows: int
    columns: tuple[ColumnPreview, ...]
    rows: tuple[tuple[str, ...], ...]  # the first few, one cell for each column
    target: str
    task: Task
    notes: tuple[str, ...]
    problems: tuple[str, ...]  # what must be changed before the table can be trained on
