"""How well the default setup learns real tables, beside scikit-learn's defaults on the same prepared rows.

Each figure is the mean over eight splits of the test accuracy, or of R² for regression.
"""

import warnings

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neural_network import MLPClassifier, MLPRegressor

import glassnet as gn
from glassnet.data.dataset import Dataset, Part, Source
from glassnet.data.tables import BUNDLED, Table

SPLITS = 8


def tables() -> dict[str, Source]:
    found = {name: load() for name, load in BUNDLED.items()}
    for name in ("iris", "wine", "breast_cancer", "diabetes", "digits"):
        bunch = getattr(datasets, f"load_{name}")()
        rows = np.column_stack([bunch.data, bunch.target]).tolist()
        found[name] = Table.from_rows(name, [[*bunch.feature_names, "target"], *rows])
    return found


def scores(data: Dataset) -> list[float]:
    """Glassnet, the linear model and the MLP."""
    assert data.test is not None
    regression = data.preparation.task == "regression"

    def answers(part: Part) -> np.ndarray:
        return part.targets[:, 0] if regression else data.preparation.classify(part.targets)

    experiment = gn.Experiment(data, seed=data.options.seed)
    experiment.run()
    ours = experiment.scores()["test"]
    peers = (
        [Ridge(), MLPRegressor(random_state=0)]
        if regression
        else [LogisticRegression(), MLPClassifier(random_state=0)]
    )
    fitted = [peer.fit(data.train.inputs, answers(data.train)) for peer in peers]
    theirs = [peer.score(data.test.inputs, answers(data.test)) for peer in fitted]
    return [ours.r2 if regression else ours.accuracy, *theirs]


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print(f"{'table':14}{'Glassnet':>9}{'linear':>9}{'MLP':>9}")
    for name, table in tables().items():
        means = np.mean([scores(gn.load(table, seed=seed)) for seed in range(SPLITS)], axis=0)
        print(f"{name:14}" + "".join(f"{mean:9.3f}" for mean in means))


if __name__ == "__main__":
    main()
