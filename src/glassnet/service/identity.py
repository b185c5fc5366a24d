"""Who is behind a token.

Every browser holds one random token, and only its fingerprint is stored. A token with a login row is a
user's, or has ended. Any other is a guest's, and leaves no row until the guest saves something.
"""

import hashlib
import re
import secrets
import time
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from glassnet.service.refusals import LoggedOut
from glassnet.storage.models import LoginRow, OwnerRow

DAY = 24 * 60 * 60
TOKEN_SECONDS = 400 * DAY  # the longest that browsers keep a cookie
LOGIN_SECONDS = 90 * DAY


@dataclass(frozen=True)
class Who:
    owner: str  # the same in all of a user's browsers
    name: str | None  # None for a guest


def new_token() -> str:
    return secrets.token_urlsafe(32)


def is_token(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9_-]{43}", text) is not None


def fingerprint(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


_HAS_ENDED = LoginRow.owner_id.is_(None) | (
    LoginRow.created < bindparam("oldest", callable_=lambda: time.time() - LOGIN_SECONDS)
)
_LOGIN = (
    select(LoginRow.owner_id, _HAS_ENDED.label("ended"), OwnerRow.name)
    .select_from(LoginRow)
    .outerjoin(OwnerRow)
    .where(LoginRow.fingerprint == bindparam("fingerprint"))
)


def ended_among(session: Session, tokens: Iterable[str]) -> list[str]:
    """The fingerprints of those that have ended."""
    known = LoginRow.fingerprint.in_([fingerprint(token) for token in tokens])
    return list(session.scalars(select(LoginRow.fingerprint).where(known, _HAS_ENDED)))


def identify(session: Session, token: str) -> Who:
    """Raises LoggedOut if the token has ended."""
    if not is_token(token):
        raise LoggedOut("This browser sent no valid cookie. Allow cookies for this site and reload the page.")
    login = session.execute(_LOGIN, {"fingerprint": fingerprint(token)}).first()
    if login is None:
        return Who(fingerprint(token), None)
    if login.ended:
        raise LoggedOut("The login of this tab has ended. Reload the page to go on.")
    return Who(login.owner_id, login.name)


def active_owner(session: Session, token: str) -> OwnerRow:
    """The row of whoever is about to store something. A guest's is made now."""
    who = identify(session, token)
    owner = session.get(OwnerRow, who.owner) or OwnerRow(id=who.owner)
    owner.active = time.time()
    session.add(owner)
    session.flush()
    return owner
