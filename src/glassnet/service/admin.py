"""The teacher's side. It asks for no token, so only the command line and the server itself may call it."""

import secrets
import time
from dataclasses import dataclass

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from glassnet.service.accounts import add_user, end_logins, find_user, new_user, remove_owner
from glassnet.service.blobs import collect_blobs
from glassnet.service.config import DRAFT_DAYS
from glassnet.service.datasets import remove_dataset
from glassnet.service.identity import DAY, TOKEN_SECONDS
from glassnet.service.limits import recount
from glassnet.service.names import name_key
from glassnet.service.passwords import hash_password
from glassnet.service.refusals import NotFound
from glassnet.storage.database import Database
from glassnet.storage.models import DatasetRow, LoginRow, OwnerRow, WorkRow


@dataclass(frozen=True)
class User:
    name: str
    used_bytes: int
    active: float  # the last login or save, in seconds since 1970


class Admin:
    def __init__(self, database: Database) -> None:
        self._database = database

    def users(self) -> list[User]:
        with self._database.reading() as session:
            rows = session.scalars(
                select(OwnerRow).where(OwnerRow.name.is_not(None)).order_by(OwnerRow.name_key)
            )
            return [User(str(row.name), row.used_bytes, row.active) for row in rows]

    def add_user(self, name: str) -> str:
        """Returns the new user's password. This works while registration is closed."""
        password = _random_password()
        user = new_user(name, password)
        with self._database.writing() as session:
            add_user(session, user)
        return password

    def reset_password(self, name: str) -> str:
        """End the user's logins. Returns the new password."""
        password = _random_password()
        hashed = hash_password(password)
        with self._database.writing() as session:
            user = _user(session, name)
            user.password_hash = hashed
            end_logins(session, user)
        return password

    def remove_user(self, name: str) -> None:
        with self._database.writing() as session:
            remove_owner(session, _user(session, name))

    def remove_guests(self, idle_days: float) -> int:
        """Delete the work of the guests who have saved nothing for so long. Returns how many they were."""
        idle = (OwnerRow.name.is_(None), OwnerRow.active <= time.time() - idle_days * DAY)
        with self._database.writing() as session:
            removed = session.scalars(delete(OwnerRow).where(*idle).returning(OwnerRow.id)).all()
            collect_blobs(session)
        return len(removed)

    def remove_public_dataset(self, name: str) -> None:
        with self._database.writing() as session:
            row = session.scalar(select(DatasetRow).where(DatasetRow.public_key == name_key(name)))
            if row is None:
                raise NotFound(f"No public dataset is named {name!r}. The Data page lists them.")
            remove_dataset(session, row)

    def tidy(self) -> None:
        """Forget old drafts, and tokens that no browser holds any more."""
        now = time.time()
        old_drafts = delete(WorkRow).where(WorkRow.kind == "draft", WorkRow.changed < now - DRAFT_DAYS * DAY)
        with self._database.writing() as session:
            session.execute(delete(LoginRow).where(LoginRow.created < now - TOKEN_SECONDS))
            for owner_id in set(session.scalars(old_drafts.returning(WorkRow.owner_id))):
                recount(session, session.get_one(OwnerRow, owner_id))
            collect_blobs(session)


def _user(session: Session, name: str) -> OwnerRow:
    if user := find_user(session, name):
        return user
    raise NotFound(f"No user is named {name!r}. See who there is with: glassnet users list")


def _random_password() -> str:
    """Twelve characters that are hard to mistake for one another when read out or copied by hand."""
    groups = ("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(3))
    return "-".join(groups)
