"""How much arithmetic a workload holds, and how much one core can do."""

import time

import numpy as np

import glassnet as gn
from benchmarks.engine_workloads import Workload
from glassnet.engine.kernels.compiler import emitted, kernel
from glassnet.engine.kernels.emit import LANES, Variable, Vector, loop

CHAINS = 12  # independent sums: enough to keep every multiply-add unit busy


@emitted
def _chains(rounds: int, factor: float) -> float:
    sums = [Variable(Vector.of(chain)) for chain in range(CHAINS)]
    for _ in loop(0, rounds):
        for total in sums:
            total.value = total.value * factor + factor
    return sum(total.value for total in sums)


@kernel
def _spin(rounds: int, factor: float) -> float:
    return _chains(rounds, factor)


def peak_multiply_adds() -> float:
    """A second, on vectors of the engine's width that never leave the registers."""
    rounds, times = 10_000_000, []
    for _ in range(5):
        start = time.perf_counter()
        _spin(rounds, 0.5)
        times.append(time.perf_counter() - start)
    return rounds * CHAINS * LANES / min(times)


def multiply_adds(work: Workload) -> tuple[float, float]:
    """In one item's matrix products after five epochs: all, and those with a non-zero left factor."""
    net = work.network()
    gn.Trainer(net, gn.Dataset(work.inputs, work.targets), work.settings).run(5)
    shares = [np.mean(values != 0) for values in (work.inputs, *net.activations(work.inputs))]
    dense = needed = 0.0
    for index, weights in enumerate(net.weights):
        dense += weights.size * (3 if index else 2)
        needed += weights.size * (2 * shares[index] + (shares[index + 1] if index else 0))
    return dense, needed
