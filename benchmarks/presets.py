"""How each bundled preset does over many seeds.

    python -m benchmarks.presets [SEEDS] [NAME...]

A seed draws the points, the first weights and the order of the items.
"""

import sys
import time
from dataclasses import replace

import numpy as np

import glassnet as gn

# The score that a part must reach: accuracy, or R² for regression.
GOALS = {
    **{name: {"train": 0.99, "test": 0.95} for name in ["circle", "quadrants", "gauss", "moons", "blobs"]},
    **{name: {"train": 0.95, "test": 0.95} for name in ["spiral", "spiral3", "reg-gauss", "steps"]},
    **{name: {"train": 0.99, "test": 0.98} for name in ["reg-plane", "wave", "parabola"]},
    **{name: {"train": 1} for name in ["or", "and", "xor", "height-weight", "dice"]},
    "greater-than": {"validation": 0.97},  # how it does on the test pairs is the question it poses
    "numbers": {"train": 1, "validation": 0.9},
    "letters": {"train": 1, "validation": 0.8},
    "mnist": {"test": 0.94},
}


def trained(data, seed=0, preset=None, epochs=None):
    """A trainer that has run a preset: the dataset's first, unless another is given."""
    preset = preset or data.about.presets[0]
    network = gn.Network(data.n_inputs, preset.layers, seed, preset.init or gn.Init())
    trainer = gn.Trainer(network, data, replace(preset.settings, seed=seed))
    trainer.run(epochs=epochs or preset.epochs)
    return trainer


def score(trainer, part_name):
    part = trainer.data.parts[part_name]
    accuracy = trainer.score(part)[1]
    if accuracy is not None:
        return accuracy
    return 1 - np.mean((trainer.net.predict(part.inputs) - part.targets) ** 2) / part.targets.var()


def scores(name, seeds, **choices):
    """Seeds x the parts that have a goal."""
    trainers = (trained(gn.load(name, seed=seed), seed, **choices) for seed in range(seeds))
    return np.array([[score(trainer, part) for part in GOALS[name]] for trainer in trainers])


def successes(name, found):
    return int((found >= np.array(list(GOALS[name].values())) - 1e-6).all(axis=1).sum())


def main(seeds="30", *names):
    for name in names or GOALS:
        start = time.perf_counter()
        found = scores(name, int(seeds))
        seconds = (time.perf_counter() - start) / int(seeds)
        medians = ", ".join(
            f"{part} {m:.3f}" for part, m in zip(GOALS[name], np.median(found, 0), strict=True)
        )
        print(f"{name:14} {successes(name, found):3} of {seeds}   {seconds:5.2f} s a run   median {medians}")


if __name__ == "__main__":
    main(*sys.argv[1:])
