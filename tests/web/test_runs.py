from playwright.sync_api import expect

from tests.visiting import button, epoch, field, press, type_in


def test_keeping_runs_then_comparing_and_adopting(visit):
    page = visit()
    press(page, "Runs")
    expect(page.get_by_text("No run is kept yet")).to_be_visible()
    press(page, "Step")
    press(page, "Reset")
    type_in(page, "Learning rate", 0.3)
    expect(page.get_by_role("cell", name="learning rate 0.1 → 0.3")).to_be_visible()
    press(page, "Step")
    now = page.get_by_role("row").filter(has_text="Now").get_by_role("cell")
    expect(now.nth(1)).to_have_text("1")
    expect(now.nth(4)).to_contain_text("%")
    assert field(page, "Kept runs").evaluate("table => table.scrollWidth === table.clientWidth")
    press(page, "Restore run 1")
    expect(epoch(page)).to_have_text("1")

    press(page, "Many seeds")
    type_in(page, "Values", "2; many")
    expect(page.get_by_role("alert")).to_contain_text("Put semicolons between them")
    type_in(page, "Values", "1; 5")
    type_in(page, "Epochs", 90_000)
    press(page, "Compare")
    press(page, "Cancel")
    expect(page.get_by_text("Stopped:")).to_be_visible()
    type_in(page, "Epochs", 100)
    press(page, "Compare")
    expect(page.get_by_text("Finished: 20 of 20 runs")).to_contain_text("not saved")
    expect(page.get_by_role("group", name="Results").get_by_role("row").nth(1)).to_contain_text("10 of 10")
    with page.expect_download() as download:
        press(page, "CSV")
    assert len(download.value.path().read_text().splitlines()) == 21
    press(page, "Adopt 5")
    expect(page.get_by_text("1 hidden layer", exact=True)).to_be_visible()
    expect(button(page, "Compare")).to_be_visible()
    expect(field(page, "Values")).to_have_value("1; 5")
