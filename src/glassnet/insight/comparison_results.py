"""What a comparison finds: a trial for each candidate and seed, and their medians, ranked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import numpy as np

from glassnet.data.dataset import PART_NAMES, Dataset
from glassnet.data.preparation import Array
from glassnet.data.tables import write_csv
from glassnet.engine.settings import require_whole
from glassnet.experiment.score import Score
from glassnet.insight.comparison_candidates import Candidate

MOST_SEEDS = 10_000
CURVE_POINTS = 100


@dataclass(frozen=True, eq=False)
class Trial:
    """One candidate, trained from one seed. `curve` is the ranking loss over time: epochs, then losses."""

    seed: int
    stopped: str
    converged: bool
    epochs: int
    seconds: float
    scores: dict[str, Score]
    curve: tuple[Array, Array]

    def value(self, part: str, measure: str) -> float:
        """A score that overflowed counts as the worst there is."""
        value = getattr(self.scores[part], measure)
        if value is not None and math.isfinite(value):
            return float(value)
        return math.inf if measure in ("loss", "mse") else -math.inf


@dataclass(frozen=True, eq=False)
class Result:
    """A candidate with its finished trials, of which there is at least one."""

    candidate: Candidate
    parameters: int
    trials: Sequence[Trial]

    def median(self, part: str, measure: str = "loss") -> float:
        return median(trial.value(part, measure) for trial in self.trials)

    def spread(self, part: str, measure: str = "loss") -> tuple[float, float]:
        """The ends of the middle half of the seeds."""
        values = sorted(trial.value(part, measure) for trial in self.trials)
        quarter = len(values) // 4
        return values[quarter], values[-1 - quarter]

    def middle_trial(self, part: str) -> Trial:
        return sorted(self.trials, key=lambda trial: trial.value(part, "loss"))[(len(self.trials) - 1) // 2]

    @property
    def converged(self) -> float:
        """The share of the seeds."""
        return sum(trial.converged for trial in self.trials) / len(self.trials)

    @property
    def diverged(self) -> int:
        return sum(trial.stopped == "diverged" for trial in self.trials)

    @property
    def seconds(self) -> float:
        return median(trial.seconds for trial in self.trials)

    def score(self, part: str) -> Score | None:
        """The medians over the seeds, each measure by itself."""
        if (first := self.trials[0].scores.get(part)) is None:
            return None
        measures = ("loss", "mse", "r2") if first.accuracy is None else ("loss", "accuracy")
        return Score(first.items, notes=(), **{measure: self.median(part, measure) for measure in measures})

    def curve(self) -> tuple[Array, Array]:
        """The median ranking loss over the epochs. A trial that stopped early stays at its last loss."""
        curves = [trial.curve for trial in self.trials if len(trial.curve[0])]
        if not curves:
            return np.empty(0), np.empty(0)
        epochs = max((epochs for epochs, _ in curves), key=lambda epochs: epochs[-1])
        return epochs, np.median([np.interp(epochs, *curve) for curve in curves], axis=0)

    def as_dict(self) -> dict[str, Any]:
        """The JSON form."""
        parts: dict[str, Any] = dict.fromkeys(PART_NAMES)
        for part in PART_NAMES:
            if score := self.score(part):
                ends = [end if math.isfinite(end) else None for end in self.spread(part)]
                parts[part] = score.as_dict() | {"loss_spread": ends}
        return {
            **self.candidate.varied,
            "hidden": [int(layer.neurons) for layer in self.candidate.setup.hidden],
            "parameters": self.parameters,
            **parts,
            "seeds": len(self.trials),
            "converged": self.converged,
            "diverged": self.diverged,
            "seconds": self.seconds,
        }


def ranking_part(data: Dataset) -> str:
    """Never the test part: a winner chosen by it would look better than it is."""
    return "train" if data.validation is None else "validation"


def _cell(value: float, form: str) -> str:
    """Seeds that diverged may leave no number."""
    return format(value, form) if math.isfinite(value) else "–"


def _spread_cell(low: float, high: float) -> str:
    if math.isfinite(high):
        return f"{low:.2g} to {high:.2g}"
    return f"{low:.2g} and up" if math.isfinite(low) else "–"


@dataclass(eq=False)
class Comparison:
    """Fills as its trials come in, and can be read meanwhile. Indexing and iterating give `results`."""

    data: Dataset
    candidates: Sequence[Candidate]
    seeds: int
    trials: list[tuple[int, Trial]] = field(default_factory=list)  # each with its candidate's position

    def __post_init__(self) -> None:
        require_whole("The number of seeds", self.seeds, 1, MOST_SEEDS)

    @property
    def tasks(self) -> list[tuple[int, int]]:
        """Each candidate's position with each seed. Seed by seed, so that early results already compare."""
        first = self.candidates[0].setup.settings.seed
        return [(at, first + n) for n in range(self.seeds) for at in range(len(self.candidates))]

    @property
    def total(self) -> int:
        return self.seeds * len(self.candidates)

    @property
    def ranking(self) -> str:
        """How the results are ranked, as a sentence."""
        if ranking_part(self.data) == "validation":
            return "Ranked by median validation loss, never by the test."
        return "This data has no validation part, so the ranking is by median training loss, which rewards memorising."

    def result_at(self, position: int) -> Result | None:
        """Of the candidate at that position, once it has a trial."""
        trials = sorted((trial for at, trial in self.trials if at == position), key=lambda trial: trial.seed)
        if not trials:
            return None
        return Result(self.candidates[position], self.candidates[position].parameters(self.data), trials)

    @property
    def results(self) -> list[Result]:
        """Best first. Of two equals, the smaller network wins."""
        results = filter(None, map(self.result_at, range(len(self.candidates))))
        return sorted(results, key=lambda r: (r.median(ranking_part(self.data)), r.parameters))

    def __getitem__(self, rank: int) -> Result:
        return self.results[rank]

    def __len__(self) -> int:
        return len(self.results)

    def table(self) -> tuple[list[str], list[list[str]]]:
        """A header and a row for each result, for people to read."""
        ranked, classes = ranking_part(self.data), self.data.preparation.task == "classification"
        title = "Training" if ranked == "train" else "Validation"
        name, measure, form = ("accuracy", "accuracy", ".1%") if classes else ("R²", "r2", ".3f")
        tested = self.data.test is not None
        header = ["Rank", "Candidate", f"{title} loss", "Middle half", f"{title} {name}"]
        header += [*(["Test loss", f"Test {name}"] if tested else []), "Converged", "Parameters", "Seconds"]
        rows = []
        for rank, result in enumerate(self.results, 1):
            row = [str(rank), result.candidate.label, _cell(result.median(ranked), ".3g")]
            row += [_spread_cell(*result.spread(ranked)), _cell(result.median(ranked, measure), form)]
            if tested:
                row += [_cell(result.median("test"), ".3g"), _cell(result.median("test", measure), form)]
            converged = f"{sum(trial.converged for trial in result.trials)} of {len(result.trials)}"
            converged += f", {result.diverged} diverged" if result.diverged else ""
            rows.append([*row, converged, f"{result.parameters:,}", f"{result.seconds:.2g}"])
        return header, rows

    def __str__(self) -> str:
        header, rows = self.table()
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows)]
        return "\n".join([*lines, self.ranking])

    def csv(self) -> str:
        """One row for each trial, in the order of the ranking."""
        measures = (
            ("loss", "accuracy") if self.data.preparation.task == "classification" else ("loss", "mse", "r2")
        )
        columns = [(part, measure) for part in self.data.parts for measure in measures]
        header = ["rank", "candidate", "parameters", "seed", "epochs", "stopped", "converged", "seconds"]
        rows: list[list[Any]] = [
            [
                *(rank, result.candidate.label, result.parameters),
                *(trial.seed, trial.epochs, trial.stopped, trial.converged, trial.seconds),
                *(trial.scores[part].as_dict()[measure] for part, measure in columns),
            ]
            for rank, result in enumerate(self.results, 1)
            for trial in result.trials
        ]
        return write_csv([*header, *map("_".join, columns)], rows)
