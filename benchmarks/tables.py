"""Time from a CSV file's bytes to a dataset that is ready to train, and the memory that it takes.

    python -m benchmarks.tables [ROWS ...]

The yardstick is the standard library's `csv` module, which only cuts the same file into cells.
"""

import csv
import io
import sys
import threading
import time

import numpy as np
import psutil

from glassnet.data.tables import read_table

DISTINCT_ROWS = 20_000
FORMS = ("plain", "messy")


def make_csv(rows: int, form: str) -> bytes:
    """20 columns. The messy form has decimal commas, thousands marks, a currency, gaps and categories."""
    random = np.random.default_rng(0)
    lines = []
    for values in random.normal(0, 2000, (DISTINCT_ROWS, 20)).tolist():
        if form == "plain":
            lines.append(",".join(f"{value:.3f}" for value in values))
        else:
            amounts = [f"{v:_.2f} €".replace(".", ",").replace("_", ".") if v < 4000 else "" for v in values]
            towns = [("Bonn", "Köln", "Ulm")[int(value) % 3] for value in values[:4]]
            lines.append(";".join(towns + amounts[4:]))
    header = ("," if form == "plain" else ";").join(f"x{i}" for i in range(20))
    return "\n".join([header, *(lines[i % DISTINCT_ROWS] for i in range(rows))]).encode()


def measure(content: bytes) -> tuple[float, float]:
    """Seconds, and the process's peak megabytes."""
    process, done, sizes = psutil.Process(), threading.Event(), []

    def watch() -> None:
        while not done.wait(0.05):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    start = time.perf_counter()
    read_table("benchmark.csv", content).dataset()
    seconds = time.perf_counter() - start
    done.set()
    return seconds, max(sizes, default=process.memory_info().rss) / 1e6


def yardstick(content: bytes, separator: str) -> float:
    start = time.perf_counter()
    for _ in csv.reader(io.TextIOWrapper(io.BytesIO(content), "utf-8", newline=""), delimiter=separator):
        pass
    return time.perf_counter() - start


def main() -> None:
    print(f"{'form':6}{'rows':>11}{'file MB':>9}{'seconds':>9}{'x csv':>7}{'peak MB':>9}")
    for rows in map(int, sys.argv[1:] or ["100000", "1000000"]):
        for form in FORMS:
            content = make_csv(rows, form)
            seconds, peak = measure(content)
            ratio = seconds / yardstick(content, "," if form == "plain" else ";")
            print(f"{form:6}{rows:11,}{len(content) / 1e6:9.0f}{seconds:9.2f}{ratio:7.1f}{peak:9.0f}")


if __name__ == "__main__":
    main()
