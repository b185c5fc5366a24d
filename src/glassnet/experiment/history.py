"""Loss and accuracy over a run, in bounded memory however long it lasts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glassnet.engine.loop import Row, history_spacing
from glassnet.errors import InputError
from glassnet.svg import curves_svg

COLUMNS = tuple(Row.__annotations__)


class History:
    """One row per kept epoch: evenly spaced ones, about 500 at most, and the latest.

    The training figures are means over the epoch's batches. The others are fresh passes at its end.
    """

    def __init__(self) -> None:
        self._rows = np.empty((0, len(COLUMNS)))  # replaced but never changed, so other threads can read it

    def __len__(self) -> int:
        return len(self._rows)

    def _repr_svg_(self) -> str:
        return curves_svg(self.series())

    def extend(self, rows: NDArray[np.float64]) -> None:
        """Add later epochs (rows x COLUMNS), and thin out the earlier ones."""
        if not len(rows):
            return
        *later, latest = rows.tolist()
        self.truncate(int(rows[0, 0]) - 1)
        earlier, spacing = self._rows, history_spacing(latest[0])
        # While the spacing stays the same, all the earlier rows but the last are known to lie on it.
        settled = len(earlier) - 1 if len(earlier) and history_spacing(int(earlier[-1, 0])) == spacing else 0
        kept = [row for row in earlier[settled:].tolist() + later if row[0] % spacing == 0]
        self._rows = np.concatenate([earlier[:settled], [*kept, latest]])

    def truncate(self, epoch: int) -> None:
        """Forget everything after `epoch`."""
        if len(self._rows) and self._rows[-1, 0] > epoch:
            self._rows = self._rows[self._rows[:, 0] <= epoch]

    def series(self) -> dict[str, NDArray[Any]]:
        """An array for each of COLUMNS. A part or an accuracy that does not exist is NaN."""
        series: dict[str, NDArray[Any]] = dict(zip(COLUMNS, self._rows.T.copy(), strict=True))
        return series | {"epoch": series["epoch"].astype(np.int64)}

    def copy(self) -> "History":
        twin = History()
        twin._rows = self._rows
        return twin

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
        history._rows = np.column_stack(columns).astype(np.float64)
        return history
