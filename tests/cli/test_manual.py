"""The manual's examples, run in order, and its list of options."""

import re
import shlex
from pathlib import Path

import pytest
import typer

from glassnet.cli import app
from tests.samples import write_cars, write_digit

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["command-line.md", "python.md", "export.md"])
def test_the_examples_run(glassnet, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    write_cars(Path("cars.csv"))
    write_cars(Path("new-cars.csv"), 5, seed=1)
    write_digit(Path("seven.png"))
    examples = re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(encoding="utf-8"), re.M | re.S)
    assert len(examples) >= 3
    names = {}
    for language, code in examples:
        if language == "python":
            exec(code, names)
        else:
            for line in code.splitlines():
                status, _, error = glassnet(*shlex.split(line)[1:])
                assert status == 0, error


def test_every_option_of_train_is_listed():
    first_cells = re.findall(r"^\| (`--[^|]*)", (DOCS / "command-line.md").read_text(encoding="utf-8"), re.M)
    options = {option.opts[0] for option in typer.main.get_command(app).commands["train"].params}
    assert set(re.findall(r"--[\w-]+", " ".join(first_cells))) - {"--csv"} == options - {"data"}
