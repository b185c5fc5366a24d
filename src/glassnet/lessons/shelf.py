"""Reading lessons: those that come with Glassnet, and a teacher's own from a folder."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from pydantic import ValidationError

from glassnet.errors import InputError
from glassnet.lessons.lesson import Lesson
from glassnet.lessons.setting_up import changed_by, starting_point
from glassnet.records import complaint

FOLDER = Path(__file__).parent / "files"
LARGEST_FILE = 1_000_000  # bytes
ONE_OF = {"steps": "step", "goal": "goal", "claims": "claim", "solution": "solution"}


@dataclass(frozen=True)
class Shelf:
    """The lessons by name, in the order of their files, and a line about each file that could not be read."""

    lessons: dict[str, Lesson]
    problems: list[str]

    def lesson(self, name: str) -> Lesson:
        if name not in self.lessons:
            raise InputError(f"There is no lesson called {name[:60]!r}. The Lessons page lists them.")
        return self.lessons[name]

    def after(self, name: str) -> str | None:
        names = list(self.lessons)
        return dict(pairwise(names)).get(name)


def read_shelf(own: Path | None = None) -> Shelf:
    """The bundled lessons, then one's own. One that is named like a bundled lesson takes its place."""
    return read_folders([FOLDER, own] if own else [FOLDER])


def read_folders(folders: Sequence[Path]) -> Shelf:
    """A file is read again once it has changed."""
    shelf = Shelf({}, [])
    for folder in folders:
        for file in sorted(folder.glob("[!.]*.toml")):
            found = (
                _read_once(file, file.stat().st_mtime_ns) if file.is_file() else f"{file.name} is not a file."
            )
            if isinstance(found, str):
                shelf.problems.append(found)
            else:
                shelf.lessons[re.sub(r"^\d+-(?=.)", "", file.stem)] = found
    return shelf


@lru_cache(maxsize=256)
def _read_once(file: Path, changed: int) -> Lesson | str:
    try:
        return read_lesson(file)
    except InputError as error:
        return f"{file.name}: {error}"


def read_lesson(file: Path) -> Lesson:
    try:
        if file.stat().st_size > LARGEST_FILE:
            raise InputError(f"It is larger than {LARGEST_FILE:,} bytes. Make its datasets smaller.")
        lesson = Lesson.model_validate(tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"It cannot be read as TOML in UTF-8. {error}") from None
    except ValidationError as report:
        raise InputError(complaint(report, ONE_OF, always_placed=True)) from None
    for number, step in enumerate(lesson.steps, 1):
        try:
            changed_by(step.setup, *starting_point(lesson, step.setup))
        except (InputError, TypeError) as error:
            raise InputError(f"step {number}, setup: {error}") from None
    return lesson
