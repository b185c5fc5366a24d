"""The Neuron, Maths and Landscape tabs in a browser."""

import re

from playwright.sync_api import expect

from tests.visiting import button, field, press, type_in

ALICE = "/#data=height-weight&layer=2:sigmoid&layer=1:sigmoid&init.kind=uniform&init.weights=1,1"


def first_value(page):
    return page.locator(".working .value").first


def go_to(page, stage):
    field(page, "Stage").select_option(label=stage)


def test_both_worked_rows_on_screen(visit):
    page = visit(ALICE)
    press(page, "Maths")
    for scaling, (x, h1, output, gradient) in {
        "Typed shifts": ("−2", "0.047426", "0.523695", "0.021470"),
        "Subtract the mean": ("−8.25", "0.00004540", "0.500023", "0.00009362"),
    }.items():
        press(page, "Data settings")
        field(page, "Scaling").select_option(label=scaling)
        page.keyboard.press("Escape")
        press(page, "Stage by stage")
        go_to(page, "1. Inputs")
        expect(first_value(page)).to_have_text(x)
        press(page, "Next stage")
        press(page, "Next stage")
        expect(first_value(page)).to_have_text(h1)
        go_to(page, "5. Activations: output layer")
        expect(first_value(page)).to_have_text(output)
        press(page, "Chain rule")
        expect(first_value(page)).to_have_text(gradient)
        press(page, "Check by nudging")
        expect(page.locator(".nudge .value").nth(2)).to_have_text(gradient)
        expect(page.get_by_text("The two agree.")).to_be_visible()
        press(page, "Check by nudging")

    drawing = page.locator("[data-picture=network]")
    unlit = drawing.evaluate("canvas => canvas.toDataURL()")
    page.locator("button.piece").nth(2).click()
    expect(page.get_by_text("the weight hidden 1.1 → output")).to_be_visible()
    page.wait_for_function(
        "([canvas, old]) => canvas.toDataURL() !== old", arg=[drawing.element_handle(), unlit]
    )

    field(page, "I'll calculate it").check()
    expect(page.locator(".working .value")).to_have_count(0)
    type_in(page, "Your answer", "-0.0000936")
    expect(page.get_by_text("not the sign")).to_be_visible()
    type_in(page, "Your answer", "9.36e-5")
    expect(first_value(page)).to_have_text("0.00009362")


def test_selecting_a_wire_brings_up_its_chain_rule(visit):
    page = visit(ALICE, has_touch=True)
    press(page, "Maths")
    start, end = (button(page, name).bounding_box() for name in ("Hidden layer 1, neuron 2", "Output"))
    page.touchscreen.tap(
        (start["x"] + start["width"] + end["x"]) / 2, (start["y"] + end["y"] + start["height"]) / 2
    )
    chosen = field(page, "Weight").locator(":checked")
    expect(chosen).to_have_text("hidden 1.2 → output")
    press(page, "Curves")
    field(page, "Bias").focus()
    press(page, "Show the chain rule")
    expect(chosen).to_have_text("bias of output")


def test_maths_on_images_folds_and_holds_its_moment(visit):
    page = visit("/#data=mnist&layer=128:relu&layer=10:softmax&loss=sce")
    press(page, "Neuron")
    label = page.locator(".neuron-sum .entry").first.get_attribute("aria-label")
    type_in(page, label, 0)
    expect(page.locator(".neuron-sum tr").filter(has=field(page, label)).locator("td").last).to_have_text("0")
    press(page, "Maths")
    type_in(page, "Item", 7)
    press(page, "Next stage")
    terms = page.locator(".working li").first.locator("button.piece")
    expect(terms).to_have_count(6)
    page.locator(".fold").first.click()
    expect(terms).not_to_have_count(6)
    press(page, "Play")
    expect(page.get_by_text("For item 7, with the weights at epoch 0. Training has gone on")).to_be_visible()
    press(page, "Chain rule")
    expect(page.get_by_text("all 10 paths")).to_be_visible()
    expect(page.get_by_text("with the weights at epoch 0. Training has gone on")).to_be_visible()
    press(page, "Catch up")
    expect(page.get_by_text(re.compile(r"at epoch ([1-9]|0, batch).* Training has gone on"))).to_be_visible()
    press(page, "Pause")
    expect(
        page.get_by_text(re.compile(r"For item 7, with the weights at epoch ([1-9]|0, batch)"))
    ).to_be_visible()


def test_one_neuron_by_hand_and_by_rule(visit):
    page = visit()
    press(page, "Neuron")
    field(page, "Activation").select_option(label="Step")
    expect(page.get_by_text("only in a network of one neuron")).to_be_visible()
    press(page, "One neuron on OR")
    expect(button(page, "Next item")).to_be_visible()
    for label, value in (("Weight of x₁", 1), ("Weight of x₂", 1), ("Bias", -1.5)):
        type_in(page, label, value)
    expect(page.get_by_text("2 of 4 right.")).to_be_visible()
    field(page, "Show the bias as a threshold").check()
    expect(field(page, "Threshold")).to_have_value("1.5")
    press(page, "Try item 4")
    expect(field(page, "Sum")).to_have_text("0.5")
    expect(field(page, "Neuron's output")).to_have_text("1")

    button(page, "Shift the line").hover()
    place = button(page, "Shift the line").bounding_box()
    page.mouse.down()
    page.mouse.move(place["x"] - 50, place["y"] + 70, steps=4)
    page.mouse.up()
    expect(page.get_by_text("4 of 4 right.")).to_be_visible()
    for _ in range(20):
        page.keyboard.press("ArrowUp")
    expect(page.get_by_text("2 of 4 right.")).to_be_visible()

    type_in(page, "Rate, 0 to 1", 2)
    expect(page.get_by_text("above 0, up to 1")).to_be_visible()
    type_in(page, "Rate, 0 to 1", 0.5)
    press(page, "Next item")
    press(page, "Next item")
    expect(page.get_by_text("Weight of x₂: 1 + 0.5 × (1 − 0) × 1 = 1.5")).to_be_visible()
    press(page, "Play")
    expect(page.get_by_text("the weights have stopped changing").last).to_be_visible()
    press(page, "One neuron on XOR")
    for _ in range(9):
        press(page, "Whole epoch")
    expect(page.get_by_text("The rule goes round in circles")).to_be_visible()
    field(page, "Pace").select_option(label="2 epochs a second")
    press(page, "Play")
    expect(page.get_by_text(re.compile(r"After epoch 1\d the weights"))).to_be_visible()
    expect(button(page, "Pause")).to_be_visible()


def test_two_starts_on_the_landscape_end_in_two_minima(visit):
    page = visit()
    press(page, "Landscape")
    expect(page.get_by_text("are held still, as they were at epoch 0")).to_be_visible()
    press(page, "Play")
    expect(page.get_by_text(re.compile("as they were at epoch [1-9]"))).to_be_visible()
    press(page, "Pause")
    press(page, "Example with several valleys")
    expect(page.get_by_text("this is the whole landscape")).to_be_visible()
    picture = page.locator("[data-picture=landscape]")
    picture.click(position={"x": 0.6 * picture.bounding_box()["width"], "y": 170})
    expect(page.get_by_text(re.compile(r"came to rest .* at \(1, 0\)"))).to_be_visible()
    for key in ["ArrowRight"] * 5 + ["Enter"]:
        picture.press(key)
    expect(page.get_by_text(re.compile(r"came to rest .* at \(2\.2\d, .* loss 0\.7"))).to_be_visible()
    press(page, "Undo")
    expect(page.get_by_text(re.compile(r"training items is .* at \(1, 0\)"))).to_be_visible()
