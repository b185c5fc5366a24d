"""Takes every lesson by keyboard alone and by touch alone, as its tasks say: `./run bench lessons [NAME ...]`."""

import sys
import time

from tests.browsing import chromium
from tests.hands import Finger, Keys
from tests.lesson_tasks import LESSONS, take_step
from tests.serving import serving


def main(names: list[str]) -> None:
    with serving() as server, chromium() as browser:
        for name in names or LESSONS:
            for hand in (Keys, Finger):
                began, (width, height) = time.perf_counter(), hand.SIZE
                page = browser.new_page(
                    viewport={"width": width, "height": height},
                    has_touch=hand.TOUCH,
                    is_mobile=hand.TOUCH,
                    reduced_motion="reduce",
                )
                page.goto(f"{server.url}/?lesson={name}")
                for position, step in enumerate(LESSONS[name].steps):
                    if position:
                        hand(page).press("Next step")
                    take_step(hand(page), step)
                page.close()
                print(f"{name}, {hand.__name__}: finished in {time.perf_counter() - began:.0f} s", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
