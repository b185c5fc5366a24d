"""Leading one tab through the lessons, and noting how far its student has come."""

from typing import Any

from glassnet.errors import InputError
from glassnet.lessons.controls import hidden_except
from glassnet.lessons.lesson import Lesson, Move, Place, Step
from glassnet.lessons.scene import is_own_table
from glassnet.lessons.shelf import read_shelf
from glassnet.service.live.lesson_moves import make_moves, scene_of
from glassnet.service.live.snapshots import snapshot_of
from glassnet.service.live.workbench import Workbench
from glassnet.service.progress import Bookmark
from glassnet.service.services import Services


class Tutor:
    """Make it and call it off the event loop. The place is on the tab's desk, so it outlasts a reload."""

    def __init__(self, services: Services, bench: Workbench) -> None:
        self._services, self._bench = services, bench
        self.shelf = read_shelf(services.config.lessons_dir)
        self._bookmarks = services.progress.bookmarks(bench.token)
        place = bench.desk.place
        if place and not (place.lesson in self.shelf.lessons and place.step < len(self.lesson.steps)):
            self.leave()  # its file has been removed or shortened

    @property
    def place(self) -> Place:
        if self._bench.desk.place is None:
            raise InputError("The lesson has been closed. Open it again from the Lessons page.")
        return self._bench.desk.place

    @property
    def lesson(self) -> Lesson:
        return self.shelf.lesson(self.place.lesson)

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.place.step]

    def done(self, lesson: str) -> frozenset[int]:
        return self._bookmarks.get(lesson, Bookmark()).done

    def open(self, name: str) -> str | None:
        """Go on where the student was. A tab that is amid one of its steps stays as it is."""
        steps, place = self.shelf.lesson(name).steps, self._bench.desk.place
        if place and place.lesson == name and not place.reached:
            return None
        bookmark = self._bookmarks.get(name, Bookmark())
        number = bookmark.step + (bookmark.step in bookmark.done)
        return self._enter(name, number if number < len(steps) else 0)

    def go(self, number: int) -> str | None:
        return self._enter(self.place.lesson, number)

    def _enter(self, name: str, number: int) -> str | None:
        bench, lesson = self._bench, self.shelf.lesson(name)
        told = self._put_own_work_away(lesson.steps[number].setup)
        with bench.holding():
            everything = bench.desk.place is not None and not bench.desk.hidden
            make_moves(bench, lesson, [lesson.steps[number].setup])
            bench.arrange(place=Place(lesson=name, step=number))
            self.show_everything(everything)
        self._note(done=False)
        return told

    def _put_own_work_away(self, coming: Move) -> str | None:
        """Any run is kept under Runs, but only for so long. Work on one's own data goes into the Library too."""
        taught = {source.hash for lesson in self.shelf.lessons.values() for source in lesson.sources.values()}
        with self._bench.holding() as experiment:
            source = experiment.data.source
            if self._bench.desk.place is None and not len(experiment.history) and not experiment.untouched:
                experiment.runs = [
                    *experiment.runs,
                    experiment.current_run(),
                ]  # weights that were set by hand
            staying = coming.keep_own_table and is_own_table(experiment.data)
            if source.bundled or source.hash in taught or staying:
                return None
            snapshot = snapshot_of(experiment)
        self._services.experiments.save(self._bench.token, None, snapshot)
        return f"Your work on {source.about.name} is saved in the Library."

    def show_everything(self, everything: bool) -> None:
        """Or only what the step needs. The choice holds for the following steps too."""
        wanted = {*self.step.controls, (self.step.setup.tab or "").lower()}
        self._bench.arrange(hidden=frozenset() if everything else hidden_except(wanted))

    def answer(self, **answers: Any) -> None:
        """The student's `guess`, or the number that they `typed`."""
        self._bench.arrange(place=self.place.but(**answers))

    def reach(self, lesson: str, number: int) -> None:
        """The goal has been seen to hold. It stays reached, even if training moves on."""
        place = self._bench.desk.place
        if place and (place.lesson, place.step, place.reached) == (lesson, number, False):
            self._note(done=True)
            self.answer(reached=True)

    def start_over(self) -> None:
        make_moves(self._bench, self.lesson, [self.step.setup])

    def show_me(self) -> None:
        show_solution(self._bench, self.lesson, self.step)

    def leave(self) -> None:
        self._bench.arrange(place=None, hidden=frozenset())

    def _note(self, done: bool) -> None:
        progress, token = self._services.progress, self._bench.token
        progress.note(token, self.place.lesson, self.place.step, done)
        self._bookmarks = progress.bookmarks(token)


def show_solution(bench: Workbench, lesson: Lesson, step: Step) -> None:
    """From the step's setup, since the student may have changed anything."""
    make_moves(bench, lesson, [step.setup, *step.solution], watched=True)
    for check in step.goal:
        if check.typed and bench.desk.place:
            value = check.value(scene_of(bench, bench.view))
            bench.arrange(place=bench.desk.place.but(typed=value and float(f"{value:.4g}")))
