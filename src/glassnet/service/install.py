"""The secret of one install. It lives in the database, so its processes share it and a backup holds it."""

import secrets

from sqlalchemy import select

from glassnet.storage.database import Database
from glassnet.storage.models import InstallRow


def install_secret(database: Database) -> str:
    """The first call on a database makes it."""
    with database.writing() as session:
        row = session.scalar(select(InstallRow)) or InstallRow(secret=secrets.token_hex(32))
        session.add(row)
    return row.secret
