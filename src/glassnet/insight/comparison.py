"""Comparing networks fairly: each is trained from the same seeds, on this machine's cores or on a cluster."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.experiment.experiment import Experiment
from glassnet.experiment.score import baseline, skill
from glassnet.insight.comparison_candidates import Candidate, candidates_for, combinations
from glassnet.insight.comparison_results import CURVE_POINTS, Comparison, Trial, ranking_part

CONVERGED_SKILL = 0.9  # of the way from guessing to a perfect fit
SLICE_SECONDS = 0.1  # how long a trial may take to notice that it is no longer wanted

Submit = Callable[[Candidate, int], Future[Trial | None]]


def compare(
    data: Dataset,
    hidden: Sequence[Sequence[int]] | None = None,
    *,
    activations: Sequence[str] | None = None,
    learning_rates: Sequence[float] | None = None,
    sizes: Sequence[int] | None = None,
    optimizers: Sequence[str] | None = None,
    seeds: int = 5,
    scheduler: str | None = None,
    progress: Callable[[Comparison], None] | None = None,
    **choices: Any,
) -> Comparison:
    """Train every combination of the listed values from `seeds` seeds, and rank them by validation loss.

    `choices` are what all candidates share, as for `Experiment`. `scheduler` is the address of a Dask
    cluster. `progress` is called after every trial.
    """
    topologies = hidden and [list(layers) if isinstance(layers, Sequence) else [layers] for layers in hidden]
    lists: dict[str, Any] = {
        "hidden": topologies,
        "activation": activations,
        "size": sizes,
        "optimizer": optimizers,
    }
    variations = combinations(lists | {"learning_rate": learning_rates})
    candidates = candidates_for(data, Experiment(data, **choices).setup, variations, **choices)
    comparison = Comparison(data, candidates, seeds)
    with _pool(data, scheduler) as submit:
        positions = {submit(candidates[at], seed): at for at, seed in comparison.tasks}
        for future in as_completed(positions):
            if trial := future.result():
                comparison.trials.append((positions[future], trial))
            if progress:
                progress(comparison)
    return comparison


def _pool(data: Dataset, scheduler: str | None) -> AbstractContextManager[Submit]:
    if scheduler is None:
        return _local_pool(data)
    from glassnet.insight.comparison_cluster import cluster_pool

    return cluster_pool(data, scheduler)


@contextmanager
def _local_pool(data: Dataset) -> Iterator[Submit]:
    """Threads are enough, since the engine trains without Python's global lock."""
    pool, unwanted = ThreadPoolExecutor(os.cpu_count()), threading.Event()
    try:
        yield lambda candidate, seed: pool.submit(run_trial, data, candidate, seed, unwanted.is_set)
    finally:  # also on Ctrl-C
        unwanted.set()
        pool.shutdown(cancel_futures=True)


def run_trial(
    data: Dataset, candidate: Candidate, seed: int, unwanted: Callable[[], bool] = lambda: False
) -> Trial | None:
    """A whole trial, or None if it became unwanted on the way."""
    for trial in trial_in_slices(data, candidate, seed, SLICE_SECONDS):
        if trial or unwanted():
            break
    return trial


def trial_in_slices(data: Dataset, candidate: Candidate, seed: int, seconds: float) -> Iterator[Trial | None]:
    """Yields None after each slice of training, and the trial at the end."""
    experiment = Experiment(candidate.data_from(data), candidate.setup.with_settings(seed=seed))
    while not (stopped := experiment.advance(experiment.setup.epochs, seconds=seconds)):
        yield None
    scores, series = experiment.scores(), experiment.history.series()
    guessing = baseline(experiment.data, experiment.data.train)
    if experiment.setup.settings.min_error:
        converged = stopped in ("min-error", "converged")
    else:
        converged = stopped != "diverged" and skill(scores["train"], guessing) >= CONVERGED_SKILL
    thinned = slice(None, None, -(len(series["epoch"]) // CURVE_POINTS + 1))  # backwards, to keep the last
    epochs, losses = (series[name][thinned][::-1].copy() for name in ("epoch", f"{ranking_part(data)}_loss"))
    yield Trial(seed, stopped, converged, experiment.epoch, experiment.seconds, scores, (epochs, losses))
