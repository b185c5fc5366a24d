"""The topology study on "is a > b?": nine networks, 20 seeds each, 20 epochs of 8,000 pairs.

python benchmarks/comparison.py
"""

import os
import time

import glassnet as gn
from glassnet.engine.warmup import warm_up

TOPOLOGIES = [[1], [1, 1], [2, 2], [6], [10], [4, 4], [6, 6], [12, 12], [4, 4, 4]]

warm_up()
began = time.perf_counter()
comparison = gn.compare(gn.load("greater-than"), TOPOLOGIES, seeds=20)
seconds = time.perf_counter() - began
training = sum(trial.seconds for _, trial in comparison.trials)
print(comparison)
print(
    f"{comparison.total} runs in {seconds:.1f} s on {os.cpu_count()} cores, with {training:.1f} s of training."
)
