"""A lesson as its TOML file describes it. docs/lessons.md explains every field."""

import json
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, field_validator, model_validator

from glassnet.data.bundled import bundled
from glassnet.data.dataset import Source
from glassnet.data.manual import read_json
from glassnet.data.tables import read_table
from glassnet.engine.settings import Init
from glassnet.errors import InputError, require_choice
from glassnet.insight.comparison_candidates import Plan
from glassnet.lessons.checks import Check
from glassnet.lessons.controls import CONTROLS, TABS
from glassnet.records import Record

MOST_CHECKS = 6  # in one goal
Text = Annotated[str, Field(min_length=1, max_length=3000)]
Title = Annotated[str, Field(min_length=1, max_length=80)]


class Move(Record):
    """Something done in the Lab: a step's setup, or a part of its solution. The fields apply in this order."""

    # Starting anew
    address: str | None = None
    data: str | None = None
    keep_own_table: bool = False  # a table of the student's own takes the place of `data`

    # Changing things
    options: dict[str, JsonValue] = Field(default_factory=dict)  # fields of DataOptions
    choices: dict[str, Any] = Field(default_factory=dict)  # as for Experiment
    bias: bool | None = None  # of every layer
    init: Init | None = None
    reset: bool = False
    weights: tuple[float, ...] | None = None  # layer by layer: the weights row by row, then the biases

    # The desk
    tab: str | None = None
    pace: str | None = None
    switches: frozenset[str] | None = None
    plan: Plan | None = None

    # Acting
    input: tuple[float | str, ...] | None = None
    picture: tuple[str, ...] | None = None  # rows of text, where a # is ink
    train: Annotated[int, Field(ge=0, le=10**6)] = 0
    compare: bool = False

    @field_validator("choices")
    @classmethod
    def _hidden_is_a_list(cls, choices: dict[str, Any]) -> dict[str, Any]:
        if not isinstance(hidden := choices.get("hidden", []), list):
            raise InputError(f"hidden is {hidden!r}. Give a list of sizes, such as [4, 2].")
        return choices

    @field_validator("tab")
    @classmethod
    def _known_tab(cls, tab: str) -> str:
        require_choice("tab", tab.lower(), ("curves", *TABS))
        return tab.title()


class Claim(Check):
    """A check on something that the text `says`. It is made once the step is solved and the moves `after` are made."""

    says: Text
    unsolved: bool = False  # begin from the step's setup instead
    after: tuple[Move, ...] = ()


class Step(Record):
    """Predict (`question`), try (`task`), see (`goal`), explain."""

    title: Title
    intro: Text
    question: Text
    guesses: Annotated[tuple[Text, ...], Field(min_length=2, max_length=5)]
    answer: Text
    task: Text
    hint: Text
    explain: Text
    controls: frozenset[str] = frozenset()
    look: Literal["data", "network", "result", "tabs", "line", "rule"] = "result"  # brought into view
    maths: Literal["stages", "chain", "sizes"] = "stages"  # the view that the Maths tab opens with
    covered: tuple[Literal["tab", "network"], ...] = ()  # what would give the answer away before the guess
    setup: Move
    goal: Annotated[tuple[Check, ...], Field(min_length=1, max_length=MOST_CHECKS)]
    solution: Annotated[tuple[Move, ...], Field(min_length=1)]
    claims: tuple[Claim, ...] = ()

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for control in sorted(self.controls):
            require_choice("control", control, CONTROLS)
        if self.answer not in self.guesses:
            raise InputError(f"The answer is {self.answer!r}. Give one of the guesses, word for word.")
        if (self.setup.data is None) == (self.setup.address is None):
            raise InputError(
                "The setup needs either data or an address, so that the step can open by itself."
            )
        if not any(check.bounded for check in self.goal) or not all(check.label for check in self.goal):
            raise InputError(
                "Give each check of the goal a label, and one at least a bound such as at_least."
            )
        for claim in self.claims:
            if claim.says not in self.text or not claim.bounded:
                raise InputError(f"The claim {claim.says!r} needs a bound, and words from the step's text.")
        return self

    @property
    def look_tab(self) -> str | None:
        """The tab that `look` may lie behind. The data and the network have tabs on a phone."""
        if self.look in ("data", "network"):
            return self.look.title()
        return None if self.look == "result" else self.setup.tab or "Curves"

    @property
    def text(self) -> str:
        """All that the step says, on one line."""
        parts = (self.intro, self.question, self.answer, self.task, self.hint, self.explain)
        return " ".join(" ".join(parts).split())


class Lesson(Record):
    """`datasets` holds the lesson's own data by name: the keys of a dataset's JSON file, or the text of a table."""

    title: Title
    summary: Text
    datasets: dict[str, dict[str, JsonValue] | str] = Field(default_factory=dict)
    steps: Annotated[tuple[Step, ...], Field(min_length=1, max_length=30)]

    @cached_property
    def sources(self) -> dict[str, Source]:
        return {
            name: read_table(name, content.encode())
            if isinstance(content, str)
            else read_json(name, json.dumps(content))
            for name, content in self.datasets.items()
        }

    def source(self, name: str) -> Source:
        return self.sources[name] if name in self.sources else bundled(name)


class Place(Record):
    """Where a tab is in a lesson. Steps count from 0."""

    lesson: str
    step: int
    guess: int | None = None
    typed: float | None = None
    reached: bool = False
