"""Accuracy and peak memory on all of MNIST, with each preset of 28×28 images.

    python -m benchmarks.full_mnist [FOLDER] [SEEDS]

FOLDER holds the four IDX files. Without it, `mnist-full` is downloaded. Memory is read on Linux and macOS.
"""

import resource
import sys

import glassnet as gn
from benchmarks.presets import score, trained


def main(place="mnist-full", seeds="3"):
    data = gn.load(place)
    for preset in data.about.presets:
        found = [f"{score(trained(data, seed, preset), 'test'):.2%}" for seed in range(int(seeds))]
        print(f"{preset.name}, {preset.epochs} epochs: {', '.join(found)}")
    unit = 1 if sys.platform == "darwin" else 1024
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6:.0f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
