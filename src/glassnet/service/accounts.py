"""Registering, logging in and out, and leaving. Each of these replaces the browser's token."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from glassnet.service.blobs import collect_blobs
from glassnet.service.config import Config
from glassnet.service.identity import Who, ended_among, fingerprint, identify, new_token
from glassnet.service.limits import allowance, recount
from glassnet.service.names import clean_name, free_name, name_key, new_id
from glassnet.service.passwords import hash_password, is_password
from glassnet.service.progress import adopt_progress
from glassnet.service.refusals import Conflict, NotAllowed
from glassnet.service.throttle import Throttle
from glassnet.storage.database import Database
from glassnet.storage.models import DatasetRow, LoginRow, OwnerRow, WorkRow

LONGEST_USER_NAME = 40
WRONG_LOGIN = "The user name or the password is wrong. If you forgot it, ask whoever runs this server."

Listener = Callable[[str, str | None], None]


@dataclass(frozen=True)
class Usage:
    used_bytes: int
    allowed_bytes: int


class Accounts:
    def __init__(self, database: Database, config: Config) -> None:
        self._database, self._config = database, config
        self._listeners: list[Listener] = []
        # Guesses count against a name, never an address alone: a whole class may share one address.
        self._guesses_from_address = Throttle(attempts=10, seconds=60)
        self._guesses_from_anywhere = Throttle(attempts=30, seconds=60)
        self._registrations = Throttle(attempts=500, seconds=600)

    def listen(self, listener: Listener) -> None:
        """Call `listener(fingerprint(old_token), new_token)` whenever this process ends a token.

        `new_token` is None unless the same browser's work goes on under a new one. Move the work to it,
        but never a connection: whoever holds the old token must not gain the new login.
        """
        self._listeners.append(listener)

    def announce_ended(self, tokens: Iterable[str]) -> None:
        """Tell the listeners which of these tokens have ended, by age or in another process too."""
        with self._database.reading() as session:
            ended = ended_among(session, tokens)
        self._announce(ended, None)

    def who(self, token: str) -> Who:
        with self._database.reading() as session:
            return identify(session, token)

    def usage(self, token: str) -> Usage:
        with self._database.reading() as session:
            who = identify(session, token)
            used = session.scalar(select(OwnerRow.used_bytes).where(OwnerRow.id == who.owner))
        return Usage(used or 0, allowance(self._config.quotas, who.name))

    def register(self, token: str, name: str, password: str, address: str = "") -> str:
        """Make an account and log in. Returns the browser's new token."""
        if not self._config.registration_open:
            raise NotAllowed("Registration is closed on this server. Ask whoever runs it for an account.")
        user = new_user(name, password)
        with self._database.writing() as session:
            add_user(session, user)
            self._registrations.attempt(address)
            successor, moved = _enter(session, token, user)
        self._announce([fingerprint(token)], successor if moved else None)
        return successor

    def log_in(self, token: str, name: str, password: str, address: str = "") -> str:
        """Returns the browser's new token."""
        checked = self._check_password(name, password, address)
        with self._database.writing() as session:
            successor, moved = _enter(session, token, _unchanged(session, checked))
        self._announce([fingerprint(token)], successor if moved else None)
        return successor

    def log_out(self, token: str) -> str:
        """Returns a new guest's token. A guest keeps the token it has, and with that its work."""
        with self._database.writing() as session:
            login = session.get(LoginRow, fingerprint(token))
            if login is None:
                return token
            login.owner_id = None
        self._announce([fingerprint(token)], None)
        return new_token()

    def change_password(self, token: str, password: str, new_password: str, address: str = "") -> str:
        """End all of the user's logins. Returns a new one for this browser."""
        checked = self._check_password(self._user_name(token), password, address)
        new_hash = hash_password(new_password)
        with self._database.writing() as session:
            user = _unchanged(session, checked)
            user.password_hash = new_hash
            ended = end_logins(session, user)
            successor = _new_login(session, user)
        self._announce([fingerprint(token)], successor)
        self._announce(ended - {fingerprint(token)}, None)
        return successor

    def delete(self, token: str, password: str, address: str = "") -> str:
        """Remove the account and all that it stored. Returns a new guest's token."""
        checked = self._check_password(self._user_name(token), password, address)
        with self._database.writing() as session:
            ended = remove_owner(session, _unchanged(session, checked))
        self._announce(ended, None)
        return new_token()

    def _user_name(self, token: str) -> str:
        if name := self.who(token).name:
            return name
        raise NotAllowed("This needs an account. Log in first.")

    def _check_password(self, name: str, password: str, address: str) -> OwnerRow:
        """Hashing is slow, so it runs outside any transaction."""
        key = name_key(clean_name(name, "user name", LONGEST_USER_NAME))
        self._guesses_from_address.attempt((key, address))
        self._guesses_from_anywhere.attempt(key)
        with self._database.reading() as session:
            user = find_user(session, name)
        if not is_password(password, user.password_hash if user else None) or user is None:
            raise NotAllowed(WRONG_LOGIN)
        self._guesses_from_address.forgive((key, address))
        self._guesses_from_anywhere.forgive(key)
        return user

    def _announce(self, fingerprints: Iterable[str], successor: str | None) -> None:
        for ended in fingerprints:
            for listener in self._listeners:
                listener(ended, successor)


def find_user(session: Session, name: str) -> OwnerRow | None:
    return session.scalar(select(OwnerRow).where(OwnerRow.name_key == name_key(name)))


def new_user(name: str, password: str) -> OwnerRow:
    """A row for `add_user`. This hashes the password, so call it before taking the write lock."""
    name = clean_name(name, "user name", LONGEST_USER_NAME)
    hashed = hash_password(password)
    return OwnerRow(id=new_id(), name=name, name_key=name_key(name), password_hash=hashed, active=time.time())


def add_user(session: Session, user: OwnerRow) -> None:
    if find_user(session, str(user.name)):
        raise Conflict(f"The user name {user.name!r} is taken. Choose another, or log in if it is yours.")
    session.add(user)
    session.flush()


def end_logins(session: Session, user: OwnerRow) -> set[str]:
    """Returns the fingerprints of the tokens that ended."""
    ending = update(LoginRow).where(LoginRow.owner_id == user.id).values(owner_id=None)
    return set(session.scalars(ending.returning(LoginRow.fingerprint)))


def remove_owner(session: Session, owner: OwnerRow) -> set[str]:
    """Delete an owner with all that it stored. Returns the fingerprints of the tokens that ended."""
    ended = end_logins(session, owner)
    session.delete(owner)
    collect_blobs(session)
    return ended


def _unchanged(session: Session, checked: OwnerRow) -> OwnerRow:
    """The user whose password was just checked, unless it was changed or removed in the meantime."""
    user = session.get(OwnerRow, checked.id)
    if user is None or user.password_hash != checked.password_hash:
        raise NotAllowed(WRONG_LOGIN)
    return user


def _new_login(session: Session, user: OwnerRow) -> str:
    token = new_token()
    user.active = time.time()
    session.add(LoginRow(fingerprint=fingerprint(token), owner_id=user.id, created=time.time()))
    return token


def _enter(session: Session, token: str, user: OwnerRow) -> tuple[str, bool]:
    """Swap `token` for a login. Returns the new token, and whether the old one's work is now this user's."""
    login = session.get(LoginRow, fingerprint(token))
    moved = login is None or login.owner_id == user.id
    if guest := session.get(OwnerRow, fingerprint(token)):
        _adopt(session, guest, user)
    session.merge(LoginRow(fingerprint=fingerprint(token), owner_id=None, created=time.time()))
    return _new_login(session, user), moved


def _adopt(session: Session, guest: OwnerRow, user: OwnerRow) -> None:
    """Give the user all that the guest made, even beyond the quota: logging in never loses work."""
    taken = set(session.scalars(select(DatasetRow.name_key).where(DatasetRow.owner_id == user.id)))
    for dataset in session.scalars(select(DatasetRow).where(DatasetRow.owner_id == guest.id)).all():
        dataset.name = free_name(dataset.name, taken)
        dataset.owner_id, dataset.name_key = user.id, name_key(dataset.name)
        taken.add(dataset.name_key)
    guest_tabs = session.scalars(select(WorkRow.tab).where(WorkRow.owner_id == guest.id)).all()
    session.execute(delete(WorkRow).where(WorkRow.owner_id == user.id, WorkRow.tab.in_(guest_tabs)))
    session.execute(update(WorkRow).where(WorkRow.owner_id == guest.id).values(owner_id=user.id))
    adopt_progress(session, guest.id, user.id)
    remove_owner(session, guest)
    recount(session, user)
