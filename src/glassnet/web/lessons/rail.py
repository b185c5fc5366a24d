"""The rail beside the Lab, or the sheet below it: one step of a lesson, from the guess to the explanation."""

from functools import partial

from glassnet.service.live.tutor import Tutor
from glassnet.web.components.control import number
from glassnet.web.lab.lab import Lab
from glassnet.web.lessons.goal import Goal
from glassnet.web.widgets import box, button, link, text


def rail(lab: Lab, tutor: Tutor) -> None:
    def position() -> object:
        place = lab.bench.desk.place
        return place and (place.lesson, place.step)

    lab.section(position, lambda: Rail(lab, tutor).build() if position() else None)


def prose(content: str, classes: str = "") -> None:
    """Paragraphs between empty lines, with **bold** words. All else is plain text."""
    for paragraph in content.strip().split("\n\n"):
        with box(classes, "p"):
            for position, words in enumerate(paragraph.split("**")):
                text(words, tag="b" if position % 2 else "span")


def _recap(summary: str, *passages: str) -> None:
    with box("recap soft", "details"):
        text(summary, tag="summary")
        with box("stack"):
            for passage in passages:
                prose(passage)


class Rail:
    """One step. It is built anew for the next."""

    def __init__(self, lab: Lab, tutor: Tutor) -> None:
        self.lab, self.tutor = lab, tutor
        self.lesson, self.step, self._place = tutor.lesson, tutor.step, tutor.place
        self.hinting = self.folded = False

    def phase(self) -> str:
        """The desk may have moved on to another step, just before this rail is replaced."""
        place = self.lab.bench.desk.place
        if place and (place.lesson, place.step) == (self._place.lesson, self._place.step):
            self._place = place
        return "predict" if self._place.guess is None else "explain" if self._place.reached else "try"

    def build(self) -> None:
        lab = self.lab
        self._clear_page()
        with box("card rail", "aside", aria_label="Lesson") as frame:
            self._header()
            with box(aria_live="polite", classes="rail-pages"):
                lab.section(self.phase, self._page)
            lab.section(lambda: self.phase() == "predict", self._goal)
            lab.section(self.phase, self._actions, "line rail-actions")
            lab.section(lambda: self._place.reached, self._steps, "steps")
        lab.bind(frame, lambda: {"data-phase": self.phase(), "data-folded": self.folded})
        lab.bind(frame, lambda: {"data-covered": self._covered(), "data-few": bool(lab.bench.desk.hidden)})

    def _covered(self) -> str:
        """Nothing while everything is shown."""
        return " ".join(self.step.covered) if self.phase() == "predict" and self.lab.bench.desk.hidden else ""

    def _clear_page(self) -> None:
        """What the page itself remembers would otherwise linger from the last step."""
        lab = self.lab
        lab.selected_weight, lab.hidden_layer, lab.brush, lab.predicting = None, None, "try", ""
        lab.maths.mode, lab.maths.stage, lab.maths.nudging = self.step.maths, 0, False
        lab.neuron.threshold, lab.landscape.rolling = False, True

    def _toggle(self, name: str) -> None:
        setattr(self, name, not getattr(self, name))
        self.lab.refresh()

    def _header(self) -> None:
        with box(tag="header"):
            with box("grow"):
                text(f"{self.lesson.title} · {self._place.step + 1}/{len(self.lesson.steps)}", "eyebrow")
                text(self.step.title, tag="h2")
            help = "Fold the lesson away to see more of the Lab, or unfold it."
            fold = button(
                "Fold the lesson",
                partial(self._toggle, "folded"),
                "quiet fold",
                icon="more",
                bare=True,
                help=help,
            )
            self.lab.bind(fold, lambda: {"aria-expanded": not self.folded})
            help = "Leave the lesson and see the whole Lab. Your progress is kept."
            button(
                "Leave the lesson",
                self.lab.doing(self.tutor.leave),
                "quiet",
                icon="close",
                bare=True,
                help=help,
            )

    def _page(self) -> None:
        with box("rail-text stack", tabindex=0, role="group", aria_label="Lesson text", data_heir=True):
            {"predict": self._predict, "try": self._try, "explain": self._explain}[self.phase()]()

    def _predict(self) -> None:
        prose(self.step.intro)
        with box("stack guesses", role="group", aria_label="Your guess"):
            text("Predict", "eyebrow", "h3")
            prose(self.step.question, "question")
            for position, guess in enumerate(self.step.guesses):
                button(guess, self.lab.doing(self.tutor.answer, guess=position))

    def _try(self) -> None:
        text("Try", "eyebrow", "h3")
        prose(self.step.task)
        for check in self.step.goal:
            if check.typed:
                help = "Two or three digits are enough. Press Enter to check it."
                number(
                    check.label, lambda: self._place.typed, lambda n: self.tutor.answer(typed=n), help=help
                )
        self.lab.section(
            lambda: self.hinting, lambda: prose(self.step.hint, "note hint") if self.hinting else None
        )
        _recap("Read the introduction again", self.step.intro, self.step.question)

    def _explain(self) -> None:
        step = self.step
        guess = dict(enumerate(step.guesses)).get(self._place.guess or 0)
        if guess == step.answer:
            prose(f"Goal reached, and you guessed right: **{guess}**", "note good")
        else:
            prose(f"Goal reached. You guessed “{guess}”. The answer: **{step.answer}**", "note good")
        text("Why", "eyebrow", "h3")
        prose(step.explain)
        _recap("Read the step again", step.intro, step.question, step.task)

    def _goal(self) -> None:
        if self.phase() == "predict":
            return
        checks = [check.model_dump(mode="json", exclude_defaults=True) for check in self.step.goal]
        goal, bench = Goal(), self.lab.bench
        goal.props.update(look=self.step.look, tab=self.step.look_tab)

        def ask() -> dict[str, object]:
            """The end of a comparison changes no weight, so it has to change the question."""
            return {
                "feed": "goal",
                "checks": checks,
                "comparing": bench.comparison and bench.comparison.running,
            }

        self.lab.bind(goal, lambda: {"ask": ask()})
        self.lab.on(goal, "reached", partial(self.tutor.reach, self._place.lesson, self._place.step))

    def _actions(self) -> None:
        lab, tutor, following = self.lab, self.tutor, self._place.step + 1
        if self.phase() == "try":
            hint = button("Hint", partial(self._toggle, "hinting"), help="A nudge in the right direction.")
            lab.bind(hint, lambda: {"aria-pressed": self.hinting})
            button(
                "Show me", lab.doing(tutor.show_me), help="Solve this step in the Lab. Undo takes it back."
            )
        elif self.phase() == "explain" and following < len(self.lesson.steps):
            button("Next step", lab.doing(tutor.go, following), "primary grow")
        elif self.phase() == "explain" and (name := tutor.shelf.after(self._place.lesson)):
            button(
                "Next lesson",
                lab.doing(tutor.open, name),
                "primary grow",
                help=tutor.shelf.lesson(name).title,
            )
        elif self.phase() == "explain":
            link("All lessons", "/lessons", "btn primary grow")
        if self.phase() != "predict":
            help = "Set the Lab up for this step again. What you trained is kept under Runs."
            button(
                "Set up again", lab.doing(tutor.start_over), "quiet push", icon="reset", bare=True, help=help
            )

    def _steps(self) -> None:
        for position, step in enumerate(self.lesson.steps):
            done = position in self.tutor.done(self._place.lesson)
            button(
                str(position + 1),
                self.lab.doing(self.tutor.go, position),
                "quiet" + " done" * done,
                help=step.title,
                aria_label=f"Step {position + 1}: {step.title}" + ", done" * done,
                aria_current="step" if position == self._place.step else None,
            )
