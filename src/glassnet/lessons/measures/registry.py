"""What a measure is, and the table of them all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from glassnet.lessons.scene import Scene
from glassnet.records import Record

Value = float | str | None  # None where there is nothing to measure, such as a part that does not exist
Count = Annotated[int, Field(ge=1)]


class Subject(Record):
    """What a measure is taken of. Each reads the fields that it needs. Layers and neurons count from 1."""

    part: Literal["train", "validation", "test"] = "train"
    name: str = ""
    input: tuple[float | str, ...] | None = None
    layer: Count = 1
    source: Annotated[int, Field(ge=0)] = 1  # 0 is the bias
    neuron: Count = 1


@dataclass(frozen=True)
class Measure:
    read: Callable[[Scene, Subject], Value]
    form: str


MEASURES: dict[str, Measure] = {}
NUMBER, WHOLE, SHARE = ".3g", ",.0f", ".1%"


def measure(form: str = NUMBER) -> Callable[[Callable[[Scene, Subject], Value]], Measure]:
    """Register the function below, under its name with hyphens. `form` is how its value is written."""

    def register(read: Callable[[Scene, Subject], Value]) -> Measure:
        return MEASURES.setdefault(read.__name__.replace("_", "-"), Measure(read, form))

    return register


def yes_or_no(condition: object) -> str:
    return "yes" if condition else "no"
