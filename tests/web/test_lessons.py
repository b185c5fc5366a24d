from playwright.sync_api import expect

from glassnet.lessons.shelf import read_shelf
from tests.visiting import button, field

LESSONS = read_shelf().lessons
FOCUS_IS_EARLIER = 2  # a bit of compareDocumentPosition
NAMES = {
    "red": "Weight of red",
    "round": "Weight of round",
    "x1": "Weight of x₁",
    "x2": "Weight of x₂",
    "bias": "Bias",
}


def tab_to(page, target):
    """With Tab, or with Shift+Tab if it lies behind."""
    expect(target).to_be_visible()
    element = target.element_handle()
    for _ in range(120):
        position = element.evaluate("element => element.compareDocumentPosition(document.activeElement)")
        if not position:
            return
        page.keyboard.press("Tab" if position & FOCUS_IS_EARLIER else "Shift+Tab")
    raise AssertionError("The keyboard does not get there")


def test_a_whole_lesson_by_keyboard_alone(visit):
    page = visit("/lessons")

    def enter(target):
        tab_to(page, target)
        page.keyboard.press("Enter")

    def set_weights(**values):
        for name, value in values.items():
            tab_to(page, page.get_by_role("spinbutton", name=NAMES[name], exact=True))
            page.keyboard.type(f"{value}\n")

    def epochs(count):
        for done in range(1, count + 1):
            enter(button(page, "Whole epoch"))
            expect(page.get_by_label("Epoch", exact=True)).to_have_text(str(done))

    tasks = [
        lambda: set_weights(red=0.5, round=0.6),
        lambda: set_weights(bias=-0.2),
        lambda: set_weights(bias=-1.2),
        lambda: epochs(4),
        lambda: epochs(6),
        lambda: set_weights(x1=8, x2=8, bias=-4),
    ]
    enter(page.get_by_role("link", name="Start: A neuron"))
    for number, (step, task) in enumerate(zip(LESSONS["neuron"].steps, tasks, strict=True)):
        expect(page.get_by_role("heading", name=step.title)).to_be_visible()
        enter(button(page, step.answer))
        if number == 2:
            page.reload()
        expect(page.get_by_role("table", name="Goal")).to_contain_text(step.goal[0].label)
        expect(page.get_by_text("Goal reached")).to_have_count(0)
        enter(button(page, "Take me there"))
        expect(page.locator(".tab-panel :focus")).to_have_count(1)
        task()
        expect(page.get_by_text("you guessed right")).to_be_visible()
        enter(button(page, "Next step" if number < 5 else "Next lesson"))
    expect(page.get_by_role("heading", name="XOR, with help")).to_be_visible()
    for part in (".rail", ".toolbar", ".part.net", ".part.result", ".curves"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    expect(field(page, "Optimizer")).to_be_hidden()
    enter(button(page, "Leave the lesson"))
    expect(field(page, "Optimizer")).to_be_visible()
    enter(page.get_by_role("link", name="Lessons"))
    expect(page.get_by_text("6 of 6 steps")).to_be_visible()


def test_a_whole_lesson_by_touch_alone_on_a_phone(visit):
    page = visit("/?lesson=hidden-layers", size=(390, 780), has_touch=True, is_mobile=True)

    def tap(*names):
        for name in names:
            button(page, name).last.tap()

    def grow():
        """The step has opened the network's tab, in the room above the sheet."""
        expect(page.locator(".part.net")).to_be_visible()
        page.wait_for_function("document.querySelector('.part.net').getBoundingClientRect().top < 150")
        network, sheet = page.locator(".part.net header").bounding_box(), page.locator(".rail").bounding_box()
        assert 0 < network["y"] < sheet["y"] - 250 and sheet["y"] + sheet["height"] <= 781
        tap("Add a hidden layer")
        tap("Play")

    def wider():
        for count in (2, 3):
            tap("Add a neuron to Hidden layer 1")
            expect(page.locator(".layer-head .stepper b")).to_have_text(str(count))
        tap("Play")

    tasks = [grow, lambda: tap("Hint", "Show me"), wider, *[lambda: tap("Show me")] * 3]
    for number, (step, task) in enumerate(zip(LESSONS["hidden-layers"].steps, tasks, strict=True)):
        expect(page.get_by_role("heading", name=step.title)).to_be_visible()
        tap(next(guess for guess in step.guesses if guess != step.answer))
        task()
        expect(page.get_by_text("The answer:")).to_be_visible()
        if number < 5:
            tap("Next step")
    expect(button(page, "Settings")).to_be_hidden()
    tap("Show everything")
    expect(button(page, "Settings")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
