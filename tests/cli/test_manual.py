"""The manual's examples, run in order, its links and its list of options."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
import typer

from glassnet.cli import app
from tests.idx_files import idx
from tests.samples import write_cars, write_digit, write_table

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def examples_in(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def write_the_files_that_they_name():
    write_cars(Path("cars.csv"))
    write_cars(Path("new-cars.csv"), 5, seed=1)
    write_table(Path("houses.csv"), ["zip", "rooms", "price"], [[n % 3, n % 5, 900 * n] for n in range(30)])
    write_digit(Path("seven.png"))
    for name in ("shapes.json", "more.json"):
        Path(name).write_text(dict(examples_in(DOCS / "data.md"))["json"], encoding="utf-8")
    Path("emnist").mkdir()
    Path("emnist/train-images-idx3-ubyte").write_bytes(idx(np.zeros((5001, 4, 4), np.uint8)))
    Path("emnist/train-labels-idx1-ubyte").write_bytes(idx(np.arange(5001).astype(np.uint8) % 3))


@pytest.mark.parametrize("page", ["../README", "command-line", "python", "export", "data", "tables"])
def test_the_examples_run(glassnet, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    write_the_files_that_they_name()
    names, commands = {}, []
    for language, code in examples_in(DOCS / f"{page}.md"):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            for _, *arguments in (shlex.split(line, comments=True) for line in code.splitlines()):
                if arguments not in ([], ["test"]):  # the Lab, and these tests
                    commands.append(arguments)
                    status, _, error = glassnet(*arguments)
                    assert status == 0, error
    assert names or commands


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def test_every_option_of_train_is_listed():
    first_cells = re.findall(r"^\| (`--[^|]*)", (DOCS / "command-line.md").read_text(encoding="utf-8"), re.M)
    options = {option.opts[0] for option in typer.main.get_command(app).commands["train"].params}
    assert set(re.findall(r"--[\w-]+", " ".join(first_cells))) - {"--csv"} == options - {"data"}
