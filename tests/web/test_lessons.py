"""A sample of the lessons in a browser. benchmarks/lessons.py takes them all."""

from playwright.sync_api import expect

from tests.hands import Finger, Keys
from tests.lesson_tasks import LESSONS, TASKS, take_step
from tests.visiting import button, field


def test_every_step_has_a_task_for_the_browser():
    assert list(TASKS) == [step.title for lesson in LESSONS.values() for step in lesson.steps]


def test_the_line_the_rule_and_the_weights_by_keyboard_alone(visit):
    page = visit("/lessons", reduced_motion="reduce")
    keys = Keys(page)
    keys.follow("Start: A neuron")
    for number in (2, 4, 6):
        step = LESSONS["neuron"].steps[number - 1]
        keys.press(f"Step {number}: {step.title}")
        take_step(keys, step)
    keys.press("Next lesson")
    expect(page.get_by_role("heading", name="XOR, with help")).to_be_visible()
    keys.press("Yes")
    expect(button(page, "Hint")).to_be_visible()
    expect(field(page, "Lesson text")).to_be_focused()  # and not the button that leaves the lesson
    page.reload()
    keys.press("Take me there")
    expect(page.locator(".part.net :focus")).to_have_count(1)
    expect(button(page, "Feature x₁²")).to_have_count(0)
    for part in (".rail", ".toolbar", ".part.net", ".part.result", ".curves"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)

    expect(field(page, "Optimizer")).to_be_hidden()
    keys.press("Leave the lesson")
    expect(field(page, "Optimizer")).to_be_visible()
    keys.follow("Lessons")
    expect(page.get_by_text("3 of 6 steps")).to_be_visible()


def test_a_setting_and_the_landscape_by_touch_alone_on_a_phone(visit):
    page = visit("/?lesson=optimizers", size=Finger.SIZE, has_touch=True, is_mobile=True)
    finger, steps = Finger(page), LESSONS["optimizers"].steps
    finger.press("Step 2: Steps too large")
    take_step(finger, steps[1])
    finger.press("Next step", "Step 6: The wrong valley")
    take_step(finger, steps[5])
    finger.press("Fold the lesson", "Network")
    expect(page.locator(".landscape-picture")).to_be_hidden()
    finger.press("Take me there")
    expect(page.locator(".landscape-picture .surface")).to_be_in_viewport(ratio=0.99)
    moved = "button => { const before = scrollY; button.focus(); return scrollY - before; }"
    assert button(page, "Play").evaluate(moved) == 0  # the toolbar is in view already
    finger.press("Fold the lesson")
    finger.press("Next step")
    expect(page.get_by_role("heading", name=steps[6].title)).to_be_visible()
    finger.press(steps[6].guesses[0], "Hint")
    expect(page.get_by_text(steps[6].hint)).to_be_in_viewport(ratio=0.99)
    finger.press("Show me")
    finger.see("The answer:")
    expect(button(page, "Settings")).to_be_hidden()
    finger.press("Show everything")
    expect(button(page, "Settings")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
