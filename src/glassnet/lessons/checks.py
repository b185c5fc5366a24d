"""A check: a measure of the Lab with the bounds that it must keep. Goals and claims are made of these."""

import math
from decimal import Decimal
from typing import Self

from pydantic import model_validator

from glassnet.errors import InputError, require_choice
from glassnet.lessons.measures import MEASURES, Subject, Value
from glassnet.lessons.scene import Scene

TYPED_TOLERANCE = 0.03  # as a share of the right answer: two digits are enough
SMALLEST_PLAIN = 1e-7  # smaller numbers are written with an exponent


class Check(Subject):
    """A measure, what it is taken of, and the bounds that it must keep. Without bounds it is only shown."""

    measure: str
    label: str = ""

    at_least: float | None = None
    at_most: float | None = None
    equals: float | str | None = None
    typed: bool = False  # the student finds the value and types it

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        require_choice("measure", self.measure, MEASURES)
        return self

    @property
    def bounded(self) -> bool:
        return self.typed or (self.at_least, self.at_most, self.equals) != (None, None, None)

    def value(self, scene: Scene) -> Value:
        """The student may have changed anything, so what is asked for need not exist."""
        try:
            value = MEASURES[self.measure].read(scene, self)
        except (LookupError, InputError):
            return None
        return None if isinstance(value, float) and not math.isfinite(value) else value

    def holds(self, value: Value, typed: float | None = None) -> bool:
        if value is None or isinstance(value, str):
            return value is not None and value == self.equals
        if self.typed:
            return typed is not None and math.isclose(typed, value, rel_tol=TYPED_TOLERANCE)
        return (
            (self.at_least is None or value >= self.at_least)
            and (self.at_most is None or value <= self.at_most)
            and self.equals in (None, value)
        )

    def written(self, value: Value) -> str:
        if value is None or isinstance(value, str):
            return value or "–"
        written = format(value, MEASURES[self.measure].form)
        if "e-" in written and abs(value) >= SMALLEST_PLAIN:
            written = format(Decimal(written), "f")
        return written.replace(".0%", "%").replace("-", "−")

    @property
    def wanted(self) -> str:
        """The bounds, for the screen."""
        low, high = self.written(self.at_least), self.written(self.at_most)
        if self.at_least is not None:
            return f"≥ {low}" if self.at_most is None else f"{low} to {high}"
        if self.at_most is not None:
            return f"≤ {high}"
        return "" if self.equals is None else self.written(self.equals)
