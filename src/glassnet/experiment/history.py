"""Loss and accuracy over a run, in bounded memory however long it lasts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glassnet.engine.loop import HISTORY_ROWS, Row, history_spacing
from glassnet.errors import InputError
from glassnet.svg import curves_svg

COLUMNS = tuple(Row.__annotations__)
Rows = NDArray[np.float64]


class History:
    """One row per kept epoch: evenly spaced ones, about 500 at most, and the latest.

    The training figures are means over the epoch's batches. The others are fresh passes at its end.
    """

    def __init__(self) -> None:
        # The earlier rows, and the latest if there is one. They are written once and never changed, so other
        # threads can read them, and copies share them.
        self._rows: tuple[Rows, list[list[float]]] = np.empty((0, len(COLUMNS))), []
        self._room, self._spacing = self._rows[0], 0  # where the earlier ones go on, while the spacing lasts

    def __len__(self) -> int:
        earlier, last = self._rows
        return len(earlier) + len(last)

    def _repr_svg_(self) -> str:
        return curves_svg(self.series())

    def extend(self, rows: Rows) -> None:
        """Add later epochs (rows x COLUMNS), and thin out the earlier ones."""
        if not len(rows):
            return
        *later, latest = rows.tolist()
        self.truncate(int(rows[0, 0]) - 1)
        (earlier, last), spacing = self._rows, history_spacing(latest[0])
        if spacing != self._spacing:
            earlier = earlier[earlier[:, 0] % spacing == 0]
            self._room, self._spacing = np.empty((HISTORY_ROWS, len(COLUMNS))), spacing
            self._room[: len(earlier)] = earlier
        kept = [row for row in last + later if row[0] % spacing == 0]
        for position, row in enumerate(kept, len(earlier)):
            self._room[position] = row
        self._rows = self._room[: len(earlier) + len(kept)], [latest]

    def truncate(self, epoch: int) -> None:
        """Forget everything after `epoch`."""
        if (last := self._rows[1]) and last[0][0] > epoch:
            rows = self._table()
            self._replace(rows[rows[:, 0] <= epoch])

    def series(self) -> dict[str, NDArray[Any]]:
        """An array for each of COLUMNS. A part or an accuracy that does not exist is NaN."""
        series: dict[str, NDArray[Any]] = dict(zip(COLUMNS, self._table().T.copy(), strict=True))
        return series | {"epoch": series["epoch"].astype(np.int64)}

    def copy(self) -> "History":
        twin = History()
        twin._rows = self._rows
        return twin

    def _table(self) -> Rows:
        earlier, last = self._rows
        return np.concatenate([earlier, last]) if last else earlier

    def _replace(self, rows: Rows) -> None:
        self._rows, self._spacing = (rows[:-1], rows[-1:].tolist()), 0

    def state(self) -> dict[str, NDArray[Any]]:
        """Arrays to save."""
        return self.series()

    @classmethod
    def from_state(cls, state: Mapping[str, NDArray[Any]]) -> "History":
        columns = [np.asarray(state.get(name)) for name in COLUMNS]
        epochs = columns[0]
        fits = all(c.ndim == 1 and c.shape == epochs.shape and c.dtype.kind in "iuf" for c in columns)
        if not fits or epochs.dtype.kind == "f" or (np.diff(epochs, prepend=0) <= 0).any():
            raise InputError(
                f"The saved history is damaged. It needs {', '.join(COLUMNS)}, equally long, in epoch order."
            )
        history = cls()
        history._replace(np.column_stack(columns).astype(np.float64))
        return history
