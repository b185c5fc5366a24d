"""The Lab, used in a real browser."""

import math
import random
import re

import pytest
from playwright.sync_api import expect

from tests.visiting import button, epoch, field, press, type_in


def score(page, part="Training", column=1):
    return (
        page.get_by_role("table", name="Scores").get_by_role("row", name=part).get_by_role("cell").nth(column)
    )


def drawn(page, picture):
    return page.locator(f"[data-picture={picture}]").evaluate(
        "e => (e.querySelector('canvas') ?? e).toDataURL()"
    )


def until_redrawn(page, picture, before):
    page.wait_for_function(
        "([e, before]) => (e.querySelector('canvas') ?? e).toDataURL() !== before",
        arg=[page.locator(f"[data-picture={picture}]").element_handle(), before],
    )


def choose(page, title):
    page.get_by_role("button", name="Dataset:").click()
    page.get_by_role("dialog").get_by_role("button", name=title, exact=True).click()


def network(page):
    return page.get_by_role("img", name="A network of")


def test_a_first_visit_trains_the_circle_without_scrolling_or_asking_other_hosts(visit, site):
    page = visit("about:blank")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/")
    expect(epoch(page)).to_have_text("0")
    untrained = drawn(page, "map")
    press(page, "Play")
    expect(score(page)).to_have_text("100.0%")
    press(page, "Pause")
    expect(page.get_by_text("Paused.")).to_be_visible()
    assert drawn(page, "map") != untrained
    assert page.evaluate("document.documentElement.scrollHeight") <= 768
    assert asked and all(url.startswith((site.url, "data:")) for url in asked)

    reached = int(epoch(page).inner_text())
    press(page, "Step")
    expect(epoch(page)).to_have_text(str(reached + 1))
    field(page, "Timeline").fill("0")
    expect(epoch(page)).to_have_text("0")
    page.get_by_role("button", name="Best:").click()
    expect(epoch(page)).not_to_have_text("0")
    press(page, "Reset")
    expect(epoch(page)).to_have_text("0")
    expect(page.get_by_text("Previous run")).to_be_visible()


def test_small_screens_need_no_scrolling_and_no_name_is_cut_off(visit):
    page = visit("/#data=penguins", size=(1280, 650))
    expect(score(page, "Guessing")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") == 650
    for size in ((1920, 940), (1366, 657)):
        before = drawn(page, "network")
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        until_redrawn(page, "network", before)
        assert not network(page).evaluate(
            """(canvas) => [0, canvas.width - 1].some((x) => {
                const edge = new OffscreenCanvas(1, canvas.height).getContext("2d");
                edge.drawImage(canvas, -x, 0);
                return edge.getImageData(0, 0, 1, canvas.height).data.some(Boolean);
            })"""
        )
        assert page.evaluate("document.documentElement.scrollHeight") == size[1]
    press(page, "Blobs")
    expect(field(page, "Classes")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") == 657
    page.set_viewport_size({"width": 740, "height": 1000})
    field(page, "Optimizer").select_option(label="SGD with momentum")
    expect(field(page, "Momentum")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 740


def test_the_first_network_fits_a_phone_and_its_steppers_do_not_overlap(visit):
    page = visit(size=(390, 780), has_touch=True)
    press(page, "Network")
    more = button(page, "Add a neuron to Hidden layer 1").bounding_box()
    fewer = button(page, "Remove a neuron from Hidden layer 2").bounding_box()
    assert more["width"] >= 44 and more["x"] + more["width"] <= fewer["x"] + 0.1
    assert page.locator(".network .scroll-x").evaluate("e => e.scrollWidth === e.clientWidth")


def test_a_run_belongs_to_its_tab_and_its_address_shares_only_the_setup(visit):
    page = visit()
    press(page, "Add a neuron to Hidden layer 1")
    for _ in range(3):
        press(page, "Step")
    expect(epoch(page)).to_have_text("3")
    loss = score(page, column=0)
    page.reload()
    expect(epoch(page)).to_have_text("3")
    expect(loss).to_have_text(re.compile(r"\d"))

    other = visit(page.url, beside=page)
    expect(network(other)).to_have_accessible_name("A network of 2, 5, 2, 1 neurons")
    expect(epoch(other)).to_have_text("0")
    for _ in range(3):
        press(other, "Step")
    expect(score(other, column=0)).to_have_text(loss.inner_text())

    with page.context.expect_page() as opened:  # as with "Duplicate tab", the session storage goes along
        page.evaluate("window.open(location.href)")
    twin = opened.value
    expect(epoch(twin)).to_have_text("3")
    press(twin, "Step")
    expect(epoch(twin)).to_have_text("4")
    expect(epoch(page)).to_have_text("3")


def test_the_screen_has_every_number_needed_to_recompute_the_network_by_hand(visit):
    page = visit("/#data=xor&layer=2:tanh&layer=1:sigmoid&init.biases=-1,1")
    press(page, "Try")
    type_in(page, "x₁", 0.5)
    type_in(page, "x₂", -2)
    expect(field(page, "x₁")).to_have_value("0.5")

    def by_hand(neuron, names, inputs):
        press(page, neuron)
        inspector = page.get_by_role("dialog", name=neuron)
        values = [float(inspector.get_by_label(f"Weight from {name}").input_value()) for name in names]
        total = sum(map(math.prod, zip(values, inputs, strict=True))) + float(
            field(inspector, "Bias").input_value()
        )
        assert float(inspector.locator("b").first.inner_text()) == pytest.approx(total, abs=2e-3)
        page.keyboard.press("Escape")
        expect(inspector).to_be_hidden()
        return total

    hidden = [math.tanh(by_hand(f"Hidden layer 1, neuron {n}", ["x₁", "x₂"], [0.5, -2])) for n in (1, 2)]
    output = 1 / (1 + math.exp(-by_hand("Output", ["neuron 1", "neuron 2"], hidden)))
    shown = re.search(r"output (\S+)", page.get_by_role("group", name="Prediction").inner_text())[1]
    assert float(shown) == pytest.approx(output, abs=2e-3)


def test_a_weight_edited_by_keyboard_shows_in_loss_and_map_and_can_be_undone(visit):
    page = visit()
    expect(score(page, column=0)).to_have_text(re.compile(r"\d"))
    loss, picture = score(page, column=0).inner_text(), drawn(page, "map")
    button(page, "Feature x₁").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(field(page, "Weight from neuron 1")).to_be_focused()
    field(page, "Weight from neuron 1").fill("4")
    expect(score(page, column=0)).not_to_have_text(loss)
    until_redrawn(page, "map", picture)
    page.keyboard.press("Escape")
    expect(button(page, "Output")).to_be_focused()
    page.keyboard.press("Control+z")
    expect(score(page, column=0)).to_have_text(loss)


def test_a_formula_is_checked_in_place_and_kept_in_the_address(visit):
    page = visit()
    press(page, "Hidden layer 1: Tanh")
    field(page, "Activation").select_option(label="Your own formula")
    type_in(page, "f(x) =", "__import__('os')")
    expect(page.get_by_role("alert")).to_contain_text("character 1")
    expect(field(page, "f(x) =")).to_have_value("__import__('os')")
    type_in(page, "f(x) =", "sin(x)+x")
    expect(page.get_by_role("alert")).to_be_hidden()
    expect(page).to_have_url(re.compile(re.escape("layer=4:sin(x)%2Bx")))


def test_a_playground_link_opens_with_its_controls_hidden_and_divergence_is_explained(visit):
    page = visit(
        "/#problem=regression&learningRate=3&batchSize=1&networkShape=4&activation=linear&noise_hide=true"
    )
    expect(field(page, "Learning rate")).to_have_value("3")
    expect(field(page, "Noise")).to_be_hidden()
    press(page, "Play")
    expect(page.get_by_text("Diverged")).to_contain_text("learning rate")
    expect(button(page, "Play")).to_be_visible()
    press(page, "Show everything")
    expect(field(page, "Noise")).to_be_visible()

    page.evaluate("location.hash = 'dataset=spiral&networkShape=3&xSquared=true'")
    expect(network(page)).to_have_accessible_name("A network of 3, 3, 1 neurons")


def test_the_playgrounds_menus_take_one_move_and_an_offer_never_outstays_its_data(visit):
    page = visit()
    field(page, "Activations").select_option(label="ReLU")
    expect(button(page, "Hidden layer 2: ReLU")).to_be_visible()
    field(page, "Optimizer").select_option(label="Nesterov")
    page.get_by_label("Usual values").first.select_option("0.003")
    field(page, "Regularisation").select_option(label="L2")
    expect(page).to_have_url(re.compile(r"layer=4:relu.*learning_rate=0.003.*l2=0.003"))
    press(page, "Spiral")
    expect(button(page, "Use preset")).to_be_visible()
    expect(field(page, "Noise")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") <= 768
    page.evaluate("location.hash = 'dataset=spiral&noise=7&learningRate='")
    expect(field(page, "Noise")).to_have_attribute("aria-valuetext", "7")
    expect(button(page, "Use preset")).to_be_hidden()


def test_a_weight_typed_while_it_trains_replaces_the_number_and_then_moves_on(visit):
    page = visit("/#data=circle&layer=4:tanh&layer=1:tanh&optimizer=sgd&learning_rate=0.001")
    press(page, "Play")
    press(page, "Output")
    weight = field(page, "Weight from neuron 1")
    expect(weight).not_to_have_value(weight.input_value())
    page.keyboard.type("-7", delay=150)
    expect(weight).to_have_value("-7")
    page.keyboard.press("Enter")
    expect(weight).to_have_value(re.compile(r"^-[4-7]\.\d"))


def stumble(page, rng):
    """Use whichever control chance picks, without waiting for the last one's answer."""
    dialog = page.locator("dialog[open]").count()
    if dialog and rng.random() < 0.3:
        return page.keyboard.press("Escape")
    within = "dialog[open]" if dialog else ":is(.toolbar, .part, .curves)"
    found = page.locator(f"{within} :is(button, select, input:not([type=file]), .surface):visible")
    found.evaluate_all(
        """(all, [which, x, y, typed]) => {
            const usable = all.filter((e) => !/Dataset:|MNIST|Save|Photo/.test(e.ariaLabel + e.textContent));
            const control = usable[Math.floor(which * usable.length)];
            if (!control) return;
            const { left, top, width, height } = control.getBoundingClientRect();
            const place = { bubbles: true, clientX: left + x * width, clientY: top + y * height, detail: 1 };
            if (control.matches("select")) control.selectedIndex = Math.floor(x * control.length);
            else if (control.matches("[type=range]")) control.value = Math.round(x * control.max);
            else if (control.matches("[type=number]")) control.value = isNaN(typed) ? "" : typed;
            else if (control.matches("input:not([type=checkbox])")) control.value = typed;
            else return ["pointermove", "click"].map((name) => control.dispatchEvent(new PointerEvent(name, place)));
            for (const name of ["input", "change"]) control.dispatchEvent(new Event(name, { bubbles: true }));
        }""",
        [rng.random(), rng.random(), rng.random(), rng.choice(["", "0", "-1", "3", "0.5", "1e30", "x"])],
    )
    return page.wait_for_timeout(rng.choice([0, 0, 80]))


def test_a_quick_random_walk_over_the_controls_breaks_nothing(visit):
    page, rng = visit(), random.Random(0)
    press(page, "Play")
    for _ in range(30):
        stumble(page, rng)
    page.reload()
    press(page, "Reset")
    expect(epoch(page)).to_have_text("0")


def test_painting_a_new_class_widens_the_network(visit):
    page = visit()
    press(page, "Paint points")
    press(page, "New class")
    expect(button(page, "New class")).to_have_attribute("aria-pressed", "true")
    page.locator("[data-picture=map]").click(position={"x": 80, "y": 40})
    expect(network(page)).to_have_accessible_name("A network of 2, 4, 2, 3 neurons")
    expect(page.get_by_role("application", name="under 251 points")).to_be_visible()
    press(page, "Erase")
    page.locator("[data-picture=map]").click(position={"x": 80, "y": 40})
    expect(page.get_by_role("application", name="under 250 points")).to_be_visible()


def test_a_die_drawn_on_the_grid_is_recognised_and_declining_a_preset_keeps_the_network(visit):
    page = visit()
    choose(page, "Numbers")
    press(page, "Keep mine")
    expect(network(page)).to_have_accessible_name("A network of 15, 4, 2, 10 neurons")
    press(page, "Data settings")
    expect(field(page, "Validation set").locator("option")).to_have_text(
        ["The data's own", "Numbers: validation"]
    )
    page.keyboard.press("Escape")
    choose(page, "Dice")
    expect(network(page)).to_have_accessible_name("A network of 9, 4, 2, 6 neurons")
    press(page, "Use preset")
    field(page, "Pace").select_option(label="Full speed")
    press(page, "Play")
    expect(page.get_by_text("Stopped")).to_be_visible()
    press(page, "Clear")
    expect(button(page, "Row 2, column 2")).to_have_attribute("aria-pressed", "false")
    for cell in ("1, column 1", "1, column 3", "3, column 1", "3, column 3"):
        press(page, f"Row {cell}")
    expect(page.locator(".verdict")).to_have_text("4")


def test_a_digit_drawn_by_finger_on_a_phone_is_recognised_and_the_page_does_not_scroll(visit):
    page = visit("/#data=mnist", size=(390, 700), has_touch=True, is_mobile=True)
    button(page, "Play").tap()
    expect(page.get_by_text("Stopped")).to_be_visible(timeout=60_000)
    pad, finger = page.locator(".pad").bounding_box(), page.context.new_cdp_session(page)
    seven = [
        (0.55, 0.98),
        (0.62, 0.85),
        (0.7, 0.7),
        (0.8, 0.55),
        (0.65, 0.55),
        (0.5, 0.55),
    ]  # small, low, upwards
    for position, (x, y) in enumerate(seven):
        points = [{"x": pad["x"] + x * pad["width"], "y": pad["y"] + y * pad["height"]}]
        finger.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if position else "touchStart", "touchPoints": points},
        )
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".verdict")).to_have_text("7")
    expect(page.get_by_role("img", name="The prepared image")).to_be_visible()
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, 390]
