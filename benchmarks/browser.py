"""The Lab's speed in headless Chromium: `./run bench browser`."""

import statistics

from playwright.sync_api import Page

from tests.browsing import chromium
from tests.serving import serving
from tests.visiting import epoch, field, press

DEEP = "#dataset=spiral&networkShape=8,8,8,8,8,8"
SECONDS = 4

# Counts how often each picture is repainted, and notes when.
COUNT_PAINTS = """
window.paints = {network: [], map: []};
const reset = CanvasRenderingContext2D.prototype.reset;
CanvasRenderingContext2D.prototype.reset = function () {
  const picture = this.canvas.closest("[data-picture]")?.dataset.picture;
  if (!this.canvas.previousElementSibling) paints[picture]?.push(performance.now());
  reset.call(this);
};
window.one = (selector) => document.querySelector(selector);
window.scoreCell = (row, column) => document.querySelectorAll(".scores tbody tr")[row].cells[column];
window.timeUntil = async (act, done) => {
  const began = performance.now();
  act();
  while (!done(began) && performance.now() < began + 20000) await new Promise(requestAnimationFrame);
  return performance.now() - began;
};
"""


def open_lab(page: Page, address: str, pace: str) -> None:
    page.goto("about:blank")
    page.goto(f"/{address}")
    field(page, "Pace").select_option(label=pace)
    page.get_by_text("Ready.").wait_for()
    page.wait_for_timeout(500)


def while_playing(page: Page, address: str, pace: str) -> str:
    open_lab(page, address, pace)
    press(page, "Play")
    page.wait_for_timeout(500)
    look = "[performance.now(), paints.network.length, paints.map.length, +one('.counter output').value]"
    before = page.evaluate(look)
    page.wait_for_timeout(1000 * SECONDS)
    milliseconds, networks, maps, epochs = (
        now - then for now, then in zip(page.evaluate(look), before, strict=True)
    )
    press(page, "Pause")
    return f"{1000 * min(networks, maps) / milliseconds:.0f} frames/s, {1000 * epochs / milliseconds:,.0f} epochs/s"


def spiral_seconds(page: Page, seed: int) -> float:
    """From Play until the screen shows 95% on the test part, with the preset's network."""
    open_lab(page, "#data=spiral", "Full speed")
    page.evaluate(f"location.hash = location.hash.replace('seed=0', 'seed={seed}')")
    page.wait_for_timeout(500)
    assert epoch(page).inner_text() == "0"
    script = "timeUntil(() => one('.play').click(), () => parseFloat(scoreCell(2, 2).innerText) >= 95)"
    return float(page.evaluate(script)) / 1000


def edit_milliseconds(page: Page, address: str) -> list[float]:
    """From typing a bias until the loss has changed and the network and any map are repainted."""
    open_lab(page, address, "Watchable")
    page.locator(".neuron").last.click()
    field(page, "Bias").wait_for()
    script = """(value) => {
      const input = document.querySelector("[aria-label=Bias]"), loss = scoreCell(0, 1).innerText;
      const act = () => Object.assign(input, {value}).dispatchEvent(new Event("input"));
      const painted = (began) => [paints.network, paints.map].every((times) => !times.length || times.at(-1) > began);
      return timeUntil(act, (began) => scoreCell(0, 1).innerText !== loss && painted(began));
    }"""
    waits = []
    for value in range(1, 11):
        page.wait_for_timeout(150)
        waits.append(page.evaluate(script, value / 5))
    return waits


def main() -> None:
    with serving() as server, chromium() as browser:
        page = browser.new_page(base_url=server.url, viewport={"width": 1366, "height": 768})
        page.add_init_script(COUNT_PAINTS)
        for name, address in (("Circle, 4-2", "#data=circle"), ("Spiral, 6 x 8", DEEP)):
            for pace in ("Watchable", "Full speed"):
                print(f"{name}, {pace.lower()}: {while_playing(page, address, pace)}")
        seconds = [spiral_seconds(page, seed) for seed in range(5)]
        print(
            f"Spiral to 95% on test: {statistics.median(seconds):.2f} s, worst of 5 seeds {max(seconds):.2f} s"
        )
        for name, address in (("6 x 8", DEEP), ("MNIST", "#data=mnist")):
            waits = edit_milliseconds(page, address)
            print(
                f"An edit shows, {name}: {statistics.median(waits):.0f} ms, worst of 10 {max(waits):.0f} ms"
            )


if __name__ == "__main__":
    main()
