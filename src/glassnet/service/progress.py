"""How far each student has come in the lessons."""

from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from glassnet.service.identity import active_owner, identify
from glassnet.storage.database import Database
from glassnet.storage.models import ProgressRow


@dataclass(frozen=True)
class Bookmark:
    """The step that was open last, and those whose goal was reached. Steps count from 0."""

    step: int = 0
    done: frozenset[int] = frozenset()


class Progress:
    def __init__(self, database: Database) -> None:
        self._database = database

    def bookmarks(self, token: str) -> dict[str, Bookmark]:
        """By the lesson's name, for each that was begun."""
        with self._database.reading() as session:
            rows = _rows_of(session, identify(session, token).owner)
            return {row.lesson: Bookmark(row.step, frozenset(row.done)) for row in rows}

    def note(self, token: str, lesson: str, step: int, done: bool = False) -> None:
        """This step is open now. One that was done stays done."""
        with self._database.writing() as session:
            _merge(session, active_owner(session, token).id, lesson, step, [step] if done else [])


def adopt_progress(session: Session, guest: str, user: str) -> None:
    """Add what a guest has done to a user's progress. The user goes on where the guest was."""
    for row in _rows_of(session, guest):
        _merge(session, user, row.lesson, row.step, row.done)


def _rows_of(session: Session, owner: str) -> list[ProgressRow]:
    return list(session.scalars(select(ProgressRow).where(ProgressRow.owner_id == owner)))


def _merge(session: Session, owner: str, lesson: str, step: int, done: list[int]) -> None:
    row = session.get(ProgressRow, (owner, lesson)) or ProgressRow(owner_id=owner, lesson=lesson, done=[])
    row.step, row.done = step, sorted({*row.done, *done})
    session.add(row)
