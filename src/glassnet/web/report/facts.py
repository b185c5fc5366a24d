"""The report's tables: the setup, the scores and the runs."""

from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.runs import Run
from glassnet.experiment.score import baseline
from glassnet.experiment.setup import Setup
from glassnet.web.feeds.progress import PARTS

Table = tuple[list[str], list[list[object]]]  # the header and the rows


def layers_line(setup: Setup) -> str:
    return " → ".join(f"{layer.neurons} {layer.activation}" for layer in setup.layers)


def settings_of(experiment: Experiment) -> dict[str, str]:
    """Those that are off are left out."""
    settings = experiment.setup.settings
    numbers = {"Learning rate": settings.learning_rate, "L1 penalty": settings.l1, "L2 penalty": settings.l2}
    if OPTIMIZERS[settings.optimizer].uses_momentum:
        numbers["Momentum"] = settings.momentum
    return {
        "Weights and biases": f"{experiment.network.n_parameters:,}",
        "Loss": LOSSES[settings.loss].title,
        "Optimizer": OPTIMIZERS[settings.optimizer].title,
        **{name: f"{value:g}" for name, value in numbers.items() if value},
        "Batch size": str(settings.batch_size or "all"),
        "Seed": str(settings.seed),
    }


def scores_table(experiment: Experiment, current: Run) -> Table:
    data = experiment.data
    rows: list[list[object]] = [
        [PARTS[name][0], f"{score.items:,}", f"{score.loss:.4g}", score, baseline(data, data.parts[name])]
        for name, score in current.scores.items()
    ]
    guess = "Always the commonest class" if data.preparation.class_names else "Always the mean"
    return ["Part", "Items", "Loss", "Score", guess], rows


def runs_table(runs: list[Run]) -> Table:
    """The last run is the one that the report shows."""
    parts = [name for name in PARTS if any(name in run.scores for run in runs)]
    rows: list[list[object]] = [
        [
            f"{run.number} (shown)" if run is runs[-1] else run.number,
            run.recipe.source.about.name,
            layers_line(run.setup),
            f"{OPTIMIZERS[run.setup.settings.optimizer].title}, {run.setup.settings.learning_rate:g}",
            f"{run.epoch:,}",
            *(run.scores.get(name, "–") for name in parts),
        ]
        for run in runs
    ]
    return ["Run", "Data", "Layers", "Optimizer, rate", "Epochs", *(PARTS[name][0] for name in parts)], rows
