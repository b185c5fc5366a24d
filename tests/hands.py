"""Using a page by keyboard alone or by touch alone. Controls are found by the names that a student reads."""

from playwright.sync_api import expect

from tests.visiting import button, epoch

# Positive if the element comes after the focus in the page, negative if before, and 0 if it has the focus.
AHEAD = "element => [0, 0, 1, 0, -1][element.compareDocumentPosition(document.activeElement) & 6]"
OPTION = "(menu, title) => [...menu.options].findIndex(option => option.text === title) - menu.selectedIndex"


class Hand:
    def __init__(self, page):
        self.page = page

    def field(self, label):
        return self.page.get_by_label(label, exact=True).locator("visible=true").last

    def press(self, *names):
        for name in names:
            self.use(button(self.page, name).last)

    def follow(self, name):
        self.use(self.page.get_by_role("link", name=name, exact=True))

    def type(self, label, value):
        self.enter(self.field(label))
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(str(value))
        self.page.keyboard.press("Enter")

    def see(self, words):
        expect(self.page.get_by_text(words).locator("visible=true").first).to_be_visible()

    def watch(self, epochs):
        """Wait until the counter has come this far."""
        shown = "document.querySelector('.counter output').textContent.replaceAll(',', '')"
        self.page.wait_for_function(f"+{shown} >= {epochs}")

    def play(self):
        """Press Play, and wait until it stops by itself."""
        self.press("Play")
        self.watch(1)
        expect(button(self.page, "Play")).to_be_visible()

    def reset(self, name="Reset"):
        self.press(name)
        expect(epoch(self.page)).to_have_text("0")


class Keys(Hand):
    SIZE, TOUCH = (1366, 768), False

    def enter(self, target):
        """With Tab, or with Shift+Tab if it lies behind."""
        expect(target).to_be_visible()
        element = target.element_handle()
        for _ in range(150):
            if not (ahead := element.evaluate(AHEAD)):
                return
            self.page.keyboard.press("Tab" if ahead > 0 else "Shift+Tab")
        raise AssertionError(f"The keyboard does not get to {target}")

    def open(self, part):
        """A wide screen shows every part at once."""

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def arrows(self, across, down):
        self.keys(*["ArrowRight" if across > 0 else "ArrowLeft"] * abs(across))
        self.keys(*["ArrowDown" if down > 0 else "ArrowUp"] * abs(down))

    def use(self, target):
        self.enter(target)
        self.keys("Enter")

    def tick(self, label):
        self.enter(self.field(label))
        self.keys("Space")

    def choose(self, label, title):
        self.enter(self.field(label))
        self.arrows(0, self.field(label).evaluate(OPTION, title))

    def pick(self, group, name):
        """One of a group of buttons that is a single stop for Tab."""
        self.enter(self.page.locator(f"{group} button[tabindex='0']"))
        target, focus = button(self.page, name), self.page.locator(":focus")
        for _ in range(20):
            there, here = target.bounding_box(), focus.bounding_box()
            if there == here:
                return self.keys("Enter")
            self.arrows(*((there[axis] > here[axis]) - (there[axis] < here[axis]) for axis in "xy"))
        raise AssertionError(f"The arrow keys do not get to {name}")

    def drag(self, handle, across, down):
        """By shares of the picture's side."""
        self.enter(button(self.page, handle))
        self.arrows(round(across * 40), round(down * 40))

    def point(self, surface, across):
        self.enter(self.page.locator(surface))
        self.arrows(round((across - 0.5) * 24), 0)
        self.keys("Enter")

    def draw(self, corners):
        """One stroke on the pad, in fourteenths of its side."""
        self.enter(self.page.locator(".pad"))
        for at, (start, end) in enumerate(zip([(7, 7), *corners], corners, strict=False)):
            for step in range(abs(end[1] - start[1]) or 1):
                self.arrows((end[0] - start[0]) * (step == 0), (end[1] > start[1]) - (end[1] < start[1]))
            self.keys(*["Space"] * (at == 0))


class Finger(Hand):
    SIZE, TOUCH = (390, 780), True

    def use(self, target):
        target.tap()

    def enter(self, target):
        self.use(target)

    def tick(self, label):
        self.use(self.field(label))

    def choose(self, label, title):
        self.field(label).tap(trial=True)  # the menu itself is the phone's own
        self.field(label).select_option(label=title)

    def open(self, part):
        self.press(part)

    def follow(self, name):
        self.press("Pages")
        super().follow(name)

    def pick(self, _group, name):
        self.press(name)

    def _box(self, target):
        target.tap(trial=True)
        return target.bounding_box()

    def _swipe(self, places):
        touches = self.page.context.new_cdp_session(self.page)
        for at, (x, y) in enumerate(places):
            kind = "touchMove" if at else "touchStart"
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        self.page.wait_for_timeout(200)  # or it is a fling, which swallows the next tap
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def drag(self, handle, across, down):
        box = self._box(button(self.page, handle))
        side = button(self.page, handle).locator("..").bounding_box()["width"]
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self._swipe([(x + across * side * part / 5, y + down * side * part / 5) for part in range(6)])

    def point(self, surface, across):
        box = self._box(self.page.locator(surface))
        self.page.locator(surface).tap(position={"x": (0.1 + 0.9 * across) * box["width"], "y": 60})

    def draw(self, corners):
        box = self._box(self.page.locator(".pad"))
        self._swipe(
            [(box["x"] + x / 14 * box["width"], box["y"] + y / 14 * box["width"]) for x, y in corners]
        )
