"""Small data as a user would have it, for the tests of experiments, exports, commands and the manual."""

import csv
import json

import numpy as np
from PIL import Image

import glassnet as gn

HOSTILE = '"""\'\\{0}[bold]<b>\x9b31m\u202e#'  # text that must stay text in code, a terminal and HTML
BONUS = {"Fiat": 0, "Audi": 9000, "Volvo": 5000}


def write_table(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def write_cars(path, count=200, seed=0):
    """Prices that follow from the make, the year and the distance, which has gaps."""
    random = np.random.default_rng(seed)
    makes, years = random.choice(list(BONUS), count), random.integers(2010, 2024, count)
    distances = random.integers(5_000, 150_000, count)
    rows = [
        [make, year, price_of(make, year, km), "" if row % 20 == 7 else km]
        for row, (make, year, km) in enumerate(zip(makes, years, distances, strict=True))
    ]
    return write_table(path, ["make", "year", "price", "km"], rows)


def price_of(make, year, km):
    return 20_000 + BONUS[make] + 1_500 * (year - 2010) - km // 20


def write_hostile(path):
    """A column, a category and a class all named HOSTILE, and a class that looks like a formula."""
    rows = [[n % 7, [HOSTILE, "b"][n % 2], [HOSTILE, "=1+1", "c"][n % 3]] for n in range(30)]
    return write_table(path, [HOSTILE, "kind", "class"], rows)


def write_digit(path):
    """The first test digit of MNIST, a 7, large and dark on light."""
    pixels = gn.load("mnist").test.inputs[0].reshape(28, 28)
    Image.fromarray((255 - 255 * pixels).astype(np.uint8)).resize((300, 300)).save(path)
    return path


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)
