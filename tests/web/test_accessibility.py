"""Every page, tab and dialog: axe-core finds nothing serious, and on a phone everything fits and can be tapped."""

from pprint import pformat

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from glassnet.web.lab.tabs import PANELS
from tests.visiting import epoch, press

TOO_SMALL = """() => [...document.querySelectorAll("button, a[href], select, input, textarea, summary")]
  .filter((control) => control.checkVisibility({visibilityProperty: true}) && !control.closest("p, .unseen"))
  .map((control) => [control, (control.closest("label") ?? control).getBoundingClientRect()])
  .filter(([, box]) => Math.min(box.width, box.height) < 43.5)
  .map(([control, box]) => `${control.ariaLabel ?? control.textContent}: ${box.width} x ${box.height}`)"""


def screens(page):
    """Walks the site, and yields each screen's name once it stands."""

    def settled(name):
        page.wait_for_timeout(350)
        return name

    def dialog(opener):
        press(page, opener)
        expect(page.get_by_role("dialog")).to_be_visible()
        yield settled(opener)
        page.keyboard.press("Escape")

    for action in ("Step", "Reset", "Step"):
        press(page, action)
    expect(epoch(page)).to_have_text("1")
    for tab in PANELS:
        press(page, tab)
        yield settled(tab)
    for tab, openers in {
        "Data": ["About this data", "Data settings", "Dataset: Circle"],
        "Network": ["Hidden layer 1: Tanh", "Hidden layer 1, neuron 1", "Settings", "Save"],
    }.items():
        if page.get_by_role("button", name=tab, exact=True).is_visible():
            press(page, tab)
        for opener in openers:
            yield from dialog(opener)
    for name in ("dice", "mnist", "penguins"):
        page.goto(f"/?dataset={name}")
        press(page, "Predict")
        yield settled(name)
    press(page, "Share")
    report = page.get_by_role("dialog").locator("a[href*='/report/']").get_attribute("href")
    yield settled("Share")
    for path in (report, "/data", "/library", "/lessons"):
        page.goto(path)
        expect(page.get_by_role("heading", level=1)).to_be_attached()
        yield settled(path)
    page.locator("a[href*='lesson=']").first.click()
    expect(epoch(page)).to_be_visible()
    yield settled("A lesson")


def serious_findings(page):
    if page.evaluate("!window.axe"):
        page.evaluate(Axe().axe_script)
    found = page.evaluate("async () => (await axe.run({resultTypes: ['violations']})).violations")
    return [
        f"{v['id']}: {v['nodes'][0]['html'][:150]}" for v in found if v["impact"] in ("serious", "critical")
    ]


def test_on_a_laptop_in_the_light_theme(visit):
    page = visit()
    faults = {name: found for name in screens(page) if (found := serious_findings(page))}
    assert not faults, pformat(faults)


def test_on_a_phone_in_the_dark_theme(visit):
    page = visit(size=(390, 844), has_touch=True, is_mobile=True, color_scheme="dark")
    faults = {}
    for name in screens(page):
        too_wide = page.evaluate("document.documentElement.scrollWidth") > 390
        if found := serious_findings(page) + page.evaluate(TOO_SMALL) + ["scrolls sideways"] * too_wide:
            faults[name] = found
    assert not faults, pformat(faults)
