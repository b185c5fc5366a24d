"""The Lessons page: what each lesson is about, and how far the visitor has come in it."""

import asyncio
from urllib.parse import urlencode

from glassnet.lessons.lesson import Lesson
from glassnet.lessons.shelf import read_shelf
from glassnet.service.progress import Bookmark
from glassnet.web.masthead import masthead
from glassnet.web.page import Page, Site
from glassnet.web.widgets import box, link, text

WELCOME = (
    "A lesson runs beside the Lab. In each step you make a guess, try it on a real network, see what happens "
    "and read why. You need no more than school maths, and you can stop at any time: your place is kept."
)


async def lessons_page(site: Site) -> None:
    page = Page(site)
    masthead("Lessons")
    shelf = await asyncio.to_thread(read_shelf, page.services.config.lessons_dir)
    bookmarks = await asyncio.to_thread(page.services.progress.bookmarks, page.token)
    unfinished = [
        name for name, lesson in shelf.lessons.items() if not _is_finished(lesson, bookmarks.get(name))
    ]
    with box("sheet stack roomy course"):
        text("Lessons", tag="h1")
        text(WELCOME, "soft welcome")
        for problem in shelf.problems:
            text(f"A lesson is left out. {problem}", "note warn", role="alert")
        with box("stack", "ol"):
            for number, (name, lesson) in enumerate(shelf.lessons.items(), 1):
                _card(number, name, lesson, bookmarks.get(name), is_next=[name] == unfinished[:1])


def _is_finished(lesson: Lesson, bookmark: Bookmark | None) -> bool:
    return bookmark is not None and bookmark.done.issuperset(range(len(lesson.steps)))


def _card(number: int, name: str, lesson: Lesson, bookmark: Bookmark | None, is_next: bool) -> None:
    count, finished = len(lesson.steps), _is_finished(lesson, bookmark)
    done = [bookmark is not None and step in bookmark.done for step in range(count)]
    with box("card lesson-card" + " finished" * finished, "li"):
        text(str(number), "badge", "span", aria_hidden=True)
        with box("stack grow"):
            text(lesson.title, tag="h2")
            text(lesson.summary, "soft")
        with box("stack"):
            action = "Again" if finished else "Continue" if bookmark else "Start"
            address = "/?" + urlencode({"lesson": name})
            link(action, address, "btn primary" if is_next else "btn", aria_label=f"{action}: {lesson.title}")
            with box("ticks", aria_hidden=True):
                for is_done in done:
                    box("done" * is_done, "i")
            text(f"{sum(done)} of {count} steps", "soft small")
