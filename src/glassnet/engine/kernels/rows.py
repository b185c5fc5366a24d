"""One row of a matrix, for emitted code that needs a sum or a maximum along it."""

import math
from collections.abc import Callable
from operator import add
from typing import cast

from glassnet.engine.kernels.compiler import emitted
from glassnet.engine.kernels.emit import (
    FLOAT_BYTES,
    FLOATS,
    HALVINGS,
    LANES,
    Variable,
    Vector,
    as_vector,
    first_lanes,
    load,
    loop,
    shuffle,
    store,
    where,
)  # fmt: skip
from glassnet.engine.kernels.functions import maximum, minimum
from glassnet.engine.kernels.matrix import Matrix


class Row:
    """`row[j]` is the vector that starts at column j. A sum or maximum comes back in every lane."""

    def __init__(self, matrix: Matrix, item: int) -> None:
        self._address, self._columns = matrix.address + item * matrix.stride * FLOAT_BYTES, matrix.columns

    def __getitem__(self, j: int) -> Vector:
        return load(self._address, j)

    def fill(self, value_at: Callable[[int], Vector]) -> None:
        for j in loop(0, self._columns, LANES):
            store(self._address, j, where(first_lanes(self._columns - j), value_at(j), 0))

    def sum(self) -> Vector:
        return self._fold(add, 0, self.__getitem__)

    def dot(self, other: "Row") -> Vector:
        return self._fold(add, 0, lambda j: self[j] * other[j])

    def max(self) -> Vector:
        return self._fold(maximum, -math.inf, self.__getitem__)

    def argmax(self) -> Vector:
        """The column of the first largest value."""
        largest, lanes = self.max(), Vector(FLOATS([float(lane) for lane in range(LANES)]))
        return self._fold(
            minimum, math.inf, lambda j: where(self[j] < largest, math.inf, lanes + as_vector(j))
        )

    def _fold(
        self, join: Callable[[Vector, Vector], Vector], neutral: float, value_at: Callable[[int], Vector]
    ) -> Vector:
        running = Variable(Vector.of(neutral))
        for j in loop(0, self._columns, LANES):
            running.value = join(running.value, where(first_lanes(self._columns - j), value_at(j), neutral))
        result: Vector = running.value
        for distance in reversed(HALVINGS):
            result = join(result, shuffle(result, result, [lane ^ distance for lane in range(LANES)]))
        return result


def for_each_item(function: Callable[..., None]) -> Callable[..., None]:
    """Turn a function of rows into an emitted function of whole matrices."""

    def on_matrices(*matrices: Matrix) -> None:
        for item in loop(0, matrices[0].rows):
            function(*[Row(matrix, item) for matrix in matrices])

    on_matrices.__annotations__ = dict.fromkeys(function.__annotations__, Matrix) | {"return": None}
    return emitted(on_matrices)


@emitted
def count_same_winners(first: Matrix, second: Matrix) -> float:
    """In how many rows the two matrices have their largest value in the same column."""
    count = Variable(Vector.of(0))
    for item in loop(0, first.rows):
        count.value += where(Row(first, item).argmax().differs(Row(second, item).argmax()), 0, 1)
    return cast(float, count.value)
