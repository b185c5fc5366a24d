"""How long a user waits, at the usual size and ten times that: `./run bench interfaces [SCENE[:1|:10]...]`.

The usual sizes are a 784-96-10 network on the MNIST sample, and a messy table of 10,000 rows and 20 columns.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page

import glassnet as gn
from benchmarks.tables import make_csv
from glassnet.engine.warmup import warm_up
from glassnet.export.numpy_code import numpy_script
from glassnet.export.onnx_file import to_onnx
from tests.browsing import chromium
from tests.serving import environment, serving
from tests.visiting import button, epoch, field, press

WIDTH, ROWS = 96, 10_000
PATIENCE_SECONDS = 60


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"  {what:42}{time.perf_counter() - began:7.3f} s", flush=True)


def shown(locator: Locator) -> None:
    """Playwright's own waiting looks only twice a second after a while."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not locator.first.is_visible():
        assert time.monotonic() < deadline, f"Gave up waiting for {locator}"
        time.sleep(0.01)


def time_press(page: Page, what: str, name: str, result: Locator) -> None:
    shown(target := button(page, name).last)
    with timed(what):
        target.dispatch_event("click")
        shown(result)


def time_visit(page: Page, what: str, address: str, result: Locator) -> None:
    with timed(what):
        page.goto(address, wait_until="commit")
        shown(result)


def time_download(page: Page, what: str, name: str) -> None:
    shown(target := button(page, name).last)
    with timed(what):
        with page.expect_download() as started:
            target.dispatch_event("click")
        started.value.path()


def drawn_lab(page: Page) -> Locator:
    return page.locator(".scores tbody td")


@contextmanager
def visiting() -> Iterator[Page]:
    with serving() as server, chromium() as browser:
        yield browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
        assert "Traceback" not in server.log, server.log


def time_command(what: str, *arguments: object) -> None:
    command = [sys.executable, "-m", "glassnet", *map(str, arguments)]
    with timed(what):
        subprocess.run(command, env=environment(), capture_output=True, check=True)


def start(_scale: int, folder: Path) -> None:
    """From the command, with a browser that is open already."""
    time_command("--help", "--help")
    with chromium() as browser:
        for which in ("First", "Later"):
            page, began = browser.new_page(), time.perf_counter()
            with serving(
                wait=False, data_dir=folder / "data", env={"NUMBA_CACHE_DIR": str(folder)}
            ) as server:
                page.goto(server.url)
                answered = time.perf_counter() - began
                shown(drawn_lab(page))
                print(
                    f"  {which} start: a page {answered:.2f} s, the Lab {time.perf_counter() - began:.2f} s"
                )
                page.close()


def pages(_scale: int, _folder: Path) -> None:
    with visiting() as page:
        time_visit(page, "Lab, nothing in the browser's cache", "/", drawn_lab(page))
        time_visit(page, "Lessons", "/lessons", page.get_by_role("heading", level=1))
        time_visit(page, "Data", "/data", button(page, "Import a file"))
        time_visit(page, "Library", "/library", field(page, "Search"))
        time_visit(page, "Lab again", "/", drawn_lab(page))
        with timed("Open the list of datasets"):
            page.locator(".chooser").dispatch_event("click")
            shown(mnist := page.get_by_role("dialog").get_by_role("button", name="MNIST"))
        with timed("Switch to MNIST"):
            mnist.first.dispatch_event("click")
            shown(button(page, "Photo"))


def look_inside(page: Page) -> None:
    time_press(page, "Step one epoch", "Step", epoch(page).filter(has_text="1"))
    time_press(page, "Maths", "Maths", page.locator(".working li"))
    time_press(page, "Maths, chain rule", "Chain rule", button(page, "Check by nudging"))
    time_press(page, "Landscape", "Landscape", page.get_by_text("are held still"))
    time_press(page, "Predict", "Predict", field(page, "Predictions").get_by_role("button"))


def keep(page: Page, private: bool) -> None:
    time_press(page, "Code", "Code", field(page, "NumPy code").filter(has_text="def predict"))
    time_download(page, "Export NumPy", "Download")
    time_download(page, "Export ONNX", "ONNX")
    time_download(page, "Export the experiment", "Experiment file")
    press(page, "Save")
    shown(page.get_by_role("dialog"))
    time_press(page, "Save", "Save", page.get_by_text("Saved as"))
    if private:
        press(page, "Share")
    time_press(page, "Share", "Share with the data" if private else "Share", field(page, "Address"))
    report = field(page, "Address").input_value()
    time_visit(page, "Open the report", report, page.get_by_role("link", name="Continue from here"))


def network(scale: int, _folder: Path) -> None:
    with visiting() as page:
        address = f"/#data=mnist&layer={WIDTH * scale}:relu&layer=10:softmax&loss=sce"
        time_visit(page, "Open the Lab", address, drawn_lab(page))
        look_inside(page)
        keep(page, private=False)


def table(scale: int, folder: Path) -> None:
    (file := folder / "table.csv").write_bytes(make_csv(ROWS * scale, "messy"))
    with visiting() as page:
        page.goto("/data")
        with timed("Import"):
            field(page, "Import a file").set_input_files(file)
            shown(field(page, "Target"))
        time_press(page, "Store it and open the Lab", "Save and train", drawn_lab(page))
        look_inside(page)
        with timed("Predict a file"):
            field(page, "Predict a file").set_input_files(file)
            shown(field(page, "Score").filter(has_text=f"{ROWS * scale:,} items"))
        time_download(page, "Download the predictions", "CSV")
        keep(page, private=True)


def commands(scale: int, folder: Path) -> None:
    (file := folder / "table.csv").write_bytes(make_csv(ROWS * scale, "messy"))
    model = folder / "model.glassnet"
    time_command("Table: train 5 epochs", "train", file, "--epochs", 5, "--out", model)
    time_command("Table: predict", "predict", model, file, "--csv")
    time_command(
        "Network: train 1 epoch", "train", "mnist", "--hidden", WIDTH * scale, "--epochs", 1, "--out", model
    )
    time_command("Network: evaluate", "evaluate", model, "mnist")
    time_command("Network: export NumPy", "export", model, folder / "model.py")
    time_command("Network: export ONNX", "export", model, folder / "model.onnx")


def python(scale: int, folder: Path) -> None:
    """In a process that has loaded the engine."""
    (file := folder / "table.csv").write_bytes(make_csv(ROWS * scale, "messy"))
    warm_up()
    for name, source, hidden, epochs in (("Table", file, [16], 5), ("Network", "mnist", [WIDTH * scale], 1)):
        with timed(f"{name}: load"):
            data = gn.load(source)
        with timed(f"{name}: train to epoch {epochs}"):
            experiment = gn.Experiment(data, hidden=hidden)
            experiment.run(epochs)
        with timed(f"{name}: predict"):
            experiment.model.predict(file if source is file else data.train.raw)
        with timed(f"{name}: save"):
            experiment.save(folder / "model.glassnet")
        with timed(f"{name}: export NumPy"):
            numpy_script(experiment.model)
        with timed(f"{name}: export ONNX"):
            to_onnx(experiment.model)


SCENES: dict[str, Callable[[int, Path], None]] = {
    scene.__name__: scene for scene in (start, pages, network, table, commands, python)
}


def main() -> None:
    for wish in sys.argv[1:] or SCENES:
        name, _, only = wish.partition(":")
        if name not in SCENES or only not in ("", "1", "10"):
            sys.exit(
                f"There is no scene {wish!r}. Choose from {', '.join(SCENES)}, each with :1, :10 or neither."
            )
        for scale in [int(only)] if only else [1] if name in ("start", "pages") else [1, 10]:
            print(f"{name}:{scale}", flush=True)
            with TemporaryDirectory() as folder:
                SCENES[name](scale, Path(folder))


if __name__ == "__main__":
    main()
