"""Backups: one SQLite file with every table, whichever kind of database it comes from or goes to."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from glassnet.errors import InputError
from glassnet.storage.database import Database, sqlite_url
from glassnet.storage.models import OwnerRow, Row


def back_up(database: Database, file: Path) -> None:
    """Copy one consistent moment, while others go on writing. The file appears only once it is complete."""
    if file.exists():
        raise InputError(f"{file} exists already. Give the backup a new file name.")
    try:
        with TemporaryDirectory(dir=file.parent) as folder:
            partial = Path(folder, "backup")
            partial.touch(mode=0o600)  # it holds password hashes and private data
            with (
                closing(Database(sqlite_url(partial))) as copy,
                database.reading() as old,
                copy.writing() as new,
            ):
                _copy_rows(old, new)
            partial.replace(file)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Choose another place.") from None


def restore(database: Database, file: Path, replace: bool = False) -> None:
    """Put a backup in the place of all that the database holds, in one transaction."""
    with TemporaryDirectory() as folder:
        scratch = Path(folder, "backup")  # an older backup is brought up to date here, not where it lies
        _copy_checked(file, scratch)
        with (
            closing(Database(sqlite_url(scratch))) as backup,
            backup.reading() as old,
            database.writing() as new,
        ):
            if not replace and new.scalar(select(OwnerRow.id).limit(1)):
                raise InputError(
                    "The database already holds work. Add --replace to discard it for the backup."
                )
            for table in reversed(Row.metadata.sorted_tables):
                new.execute(delete(table))
            _copy_rows(old, new)


def _copy_rows(old: Session, new: Session) -> None:
    for table in Row.metadata.sorted_tables:
        at_a_time = 1 if table.name in ("blobs", "works") else 500  # their rows can be very large
        for rows in old.execute(select(table).execution_options(yield_per=at_a_time)).mappings().partitions():
            new.execute(insert(table), [dict(row) for row in rows])


def _copy_checked(file: Path, scratch: Path) -> None:
    if not file.is_file():
        raise InputError(f"There is no file {file}. Expected one made by glassnet backup.")
    try:
        with closing(sqlite3.connect(file)) as original, closing(sqlite3.connect(scratch)) as copy:
            original.backup(copy)
            copy.execute("SELECT version_num, fingerprint FROM alembic_version, logins LIMIT 1")
            whole = copy.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        whole = False
    if not whole:
        raise InputError(f"{file} is damaged or is not a backup. Expected a file made by glassnet backup.")
