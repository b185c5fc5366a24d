"""Remakes the pictures of the docs from the running Lab: `./run bench screenshots`."""

from pathlib import Path

from playwright.sync_api import Page, expect

from tests.browsing import chromium
from tests.serving import serving
from tests.visiting import press

FOLDER = Path(__file__).parents[1] / "docs" / "pictures"


def lab(page: Page) -> None:
    layers = "layer=8:tanh&layer=8:tanh&layer=6:tanh&layer=1:tanh"
    page.goto(f"/#data=spiral&{layers}&learning_rate=0.005&batch_size=25&epochs=600")
    press(page, "Play")
    expect(page.get_by_text("Stopped")).to_be_visible()


def digit(page: Page) -> None:
    page.goto("/#data=mnist")
    press(page, "Play")
    expect(page.get_by_text("Stopped")).to_be_visible()
    pad = page.locator(".pad").bounding_box()
    for x, y in [
        (0.3, 0.25),
        (0.5, 0.17),
        (0.68, 0.27),
        (0.48, 0.47),
        (0.72, 0.62),
        (0.55, 0.83),
        (0.28, 0.76),
    ]:
        page.mouse.move(pad["x"] + x * pad["width"], pad["y"] + y * pad["height"], steps=4)
        page.mouse.down()
    page.mouse.up()
    page.mouse.move(0, 0)


def maths(page: Page) -> None:
    network = "layer=2:sigmoid&layer=1:sigmoid&init.kind=uniform&init.weights=1,1"
    page.goto(f"/#data=height-weight&{network}&optimizer=sgd&learning_rate=0.1&batch_size=1")
    press(page, "Maths")
    press(page, "Chain rule")
    page.mouse.move(0, 0)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with serving() as server, chromium() as browser:
        for scene in (lab, digit, maths):
            page = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
            scene(page)
            page.wait_for_timeout(1000)
            page.screenshot(path=FOLDER / f"{scene.__name__}.png", full_page=True)


if __name__ == "__main__":
    main()
