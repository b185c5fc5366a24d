"""Time the engine beside its peers on one core.

python -m benchmarks.engine                         everything, in a few minutes
python -m benchmarks.engine spiral random:0-4 --peers jax
python -m benchmarks.engine --cpu haswell           as compiled for a plain AVX2 CPU
"""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import psutil

if TYPE_CHECKING:
    from benchmarks.engine_workloads import Workload

TRAINING = ("spiral", "deep", "compare", "mnist-online", "mnist-adam", "mnist-wide")
ROUNDS = 3


def use_one_core(cpu: str | None) -> None:
    """Before NumPy, Numba or a peer loads: they all read their settings as they are imported."""
    for name in [name for name in os.environ if name.startswith("OPENBLAS")]:
        del os.environ[name]
    os.environ |= {"OMP_NUM_THREADS": "1", "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false"}
    if cpu:
        os.environ |= {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": ""}
    if hasattr(psutil.Process, "cpu_affinity"):
        psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[-1:])


def seconds_for(work: Callable[[], object], repeats: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(repeats):
        work()
    return (time.perf_counter() - start) / repeats


def race(work: "Workload", peers: list[str], seconds: float) -> tuple[float, float]:
    """Print each contender's best round and its first epoch's loss. Returns our speed and the best peer's."""
    from benchmarks.engine_peers import PEERS, glassnet

    made = {"glassnet": glassnet(work)} | {name: PEERS[name](work) for name in peers}
    contenders = {name: train for name, train in made.items() if train}
    losses = {name: train(1) for name, train in contenders.items()}
    once = {name: seconds_for(partial(train, 1)) for name, train in contenders.items()}
    speeds = {name: len(work.inputs) / once[name] for name in contenders}
    for _ in range(ROUNDS):  # in turns, so that a slow spell of the machine hits everyone
        for name, train in contenders.items():
            if once[name] < max(seconds, 10 * min(once.values())):  # one far behind needs no more rounds
                epochs = max(1, round(seconds * speeds[name] / len(work.inputs)))
                speeds[name] = max(
                    speeds[name], epochs * len(work.inputs) / seconds_for(partial(train, epochs))
                )
    ours, best = (
        speeds["glassnet"],
        max((speeds[name] for name in peers if name in speeds), default=float("nan")),
    )
    figures = "  ".join(f"{name} {speeds[name]:,.0f}/s (loss {losses[name]:.4f})" for name in contenders)
    print(f"{ours / best:5.1f}x" if len(contenders) > 1 else "", f" {work.name}: {figures}", flush=True)
    if any(abs(loss / losses["glassnet"] - 1) > 0.02 for loss in losses.values()):
        raise SystemExit("The losses differ by over 2%, so the contenders did not do the same work.")
    return ours, best


def random_shapes(span: str, peers: list[str], seconds: float) -> None:
    from benchmarks.engine_workloads import random_shape

    first, last = map(int, (span or "0-19").split("-"))
    results = [race(random_shape(index), peers, seconds / 3) for index in range(first, last + 1)]
    if peers:
        ratios = [ours / best for ours, best in results]
        print(f"{statistics.geometric_mean(ratios):5.1f}x  geometric mean; the lowest is {min(ratios):.1f}x")


def prediction() -> None:
    import numpy as np

    import glassnet as gn
    from benchmarks.engine_peers import onnx_predictor
    from benchmarks.engine_workloads import named

    work = named("mnist-adam")
    net = work.network()
    gn.Trainer(net, gn.Dataset(work.inputs, work.targets), work.settings).run(3)
    peer = onnx_predictor(net)
    for images, repeats in ((gn.load("mnist").train.inputs, 3), (work.inputs[:1], 3000)):
        np.testing.assert_allclose(net.predict(images), peer(images), atol=1e-5)
        rounds = [
            [seconds_for(partial(each, images), repeats) for each in (net.predict, peer)] for _ in range(5)
        ]
        ours, theirs = np.min(rounds, axis=0) * 1e6
        print(
            f"{theirs / ours:5.1f}x  predict {len(images)}: glassnet {ours:.1f}, onnxruntime {theirs:.1f} µs"
        )


def new_network(peers: list[str]) -> None:
    """From nothing to 1,000 epochs, with every library already imported and used on another network."""
    from benchmarks.engine_peers import PEERS, glassnet
    from benchmarks.engine_workloads import named, tiny

    work, times = tiny(), {}
    for name, make in ({"glassnet": glassnet} | {name: PEERS[name] for name in peers}).items():
        if used := make(named("spiral")):
            used(1)
            start = time.perf_counter()
            loss = make(work)(1000)
            times[name] = time.perf_counter() - start, loss
    figures = "  ".join(
        f"{name} {spent * 1e3:,.1f} ms (loss {loss:.4f})" for name, (spent, loss) in times.items()
    )
    ours = times.pop("glassnet")[0]
    print(f"{min(times.values(), default=[float('nan')])[0] / ours:5.1f}x  new 2-2-1 network: {figures}")


def dead_relus() -> None:
    """Half the neurons are killed after one epoch, so their optimizer memories decay towards zero."""
    import glassnet as gn
    from benchmarks.engine_workloads import named

    work = named("mnist-adam")
    trainer = gn.Trainer(work.network(), gn.Dataset(work.inputs, work.targets), work.settings)
    trainer.run(1)
    trainer.net.biases[0][::2] = -1000
    early = min(seconds_for(partial(trainer.run, steps=100)) for _ in range(5))
    trainer.run(steps=100_000)  # by then v has shrunk past 1e-38
    late = min(seconds_for(partial(trainer.run, steps=100)) for _ in range(5))
    print(f"{early / late:5.2f}x  dead ReLUs: speed after {trainer.steps:,} steps, against the start")


def share_of_peak(work: "Workload", items_a_second: float) -> None:
    from benchmarks.engine_peak import multiply_adds, peak_multiply_adds

    peak = peak_multiply_adds()
    dense, needed = (count * items_a_second / peak for count in multiply_adds(work))
    print(f"        of a peak {2 * peak / 1e9:.0f} GFLOP/s: {dense:.0%} counting zeros, {needed:.0%} without")


def main() -> None:
    everything = [*TRAINING, "random", "predict", "new", "dead"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=everything, help=", ".join(everything))
    parser.add_argument("--peers", nargs="*", default=["jax", "pytorch", "sklearn"])
    parser.add_argument("--seconds", type=float, default=0.3, help="the length of one round")
    parser.add_argument("--cpu", help="the CPU that Numba compiles for")
    options = parser.parse_args()
    use_one_core(options.cpu)
    from benchmarks.engine_workloads import named

    others = {"predict": prediction, "new": partial(new_network, options.peers), "dead": dead_relus}
    for name in options.workloads:
        if name in TRAINING:
            speed, _ = race(work := named(name), options.peers, options.seconds)
            if name == "mnist-wide":
                share_of_peak(work, speed)
        elif name.startswith("random"):
            random_shapes(name.partition(":")[2], options.peers, options.seconds)
        elif name in others:
            others[name]()
        else:
            parser.error(f"Unknown workload {name!r}. Choose from: {', '.join(everything)}.")


if __name__ == "__main__":
    main()
