"""Connections and transactions, on SQLite or PostgreSQL.

Writers take turns, across threads and processes, on both. So a service can check a name, a version or a
quota and then act on the answer. Readers never wait, and each sees one consistent moment.
"""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic_core import to_json
from sqlalchemy import URL, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlalchemy.orm import Session

from glassnet.errors import InputError

MIGRATIONS = Path(__file__).with_name("migrations")
WAIT_SECONDS = 30  # for another process's write
WRITE_LOCK = int.from_bytes(b"glassnet")  # PostgreSQL names its advisory locks by number


class StorageFailed(InputError):
    """The database could not do it. The transaction is undone, so what was stored before is whole."""


class Database:
    """An open database with up-to-date tables."""

    def __init__(self, url: str | URL) -> None:
        self.engine = _engine_for(url)
        self.is_sqlite = self.engine.name == "sqlite"
        self._turn = threading.Lock()  # threads queue here, which is quicker than polling the database's lock
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with _plain_failures(), Session(self.engine) as session:
            start = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            session.execute(text(start))
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        """All or nothing, and on the disk by the time the block is left."""
        with self._turn, _plain_failures(), Session(self.engine, expire_on_commit=False) as session:
            start = "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({WRITE_LOCK})"
            session.execute(text(start))
            yield session
            session.commit()

    def close(self) -> None:
        self.engine.dispose()

    def _migrate(self) -> None:
        revisions = sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/*.py"))
        try:
            with self.writing() as session:
                is_new = not inspect(session.connection()).has_table("alembic_version")
                found = None if is_new else session.scalar(text("SELECT version_num FROM alembic_version"))
                if found is None or found in revisions[:-1]:
                    _upgrade(session)
        except (StorageFailed, DatabaseError) as error:
            cause = getattr(error, "orig", error.__cause__)
            reason = "the disk is full. Free some space." if _is_full(cause) else str(cause).splitlines()[0]
            raise StorageFailed(f"Cannot open the database {self.engine.url}: {reason}") from None
        if found and found not in revisions:
            raise InputError(f"A newer Glassnet wrote the database {self.engine.url}. Upgrade to open it.")


def _upgrade(session: Session) -> None:
    from alembic import command, config  # slow to import, and most starts have nothing to upgrade

    settings = config.Config(attributes={"connection": session.connection()})
    settings.set_main_option("script_location", "glassnet.storage:migrations")
    command.upgrade(settings, "head")


def sqlite_url(file: Path) -> URL:
    return URL.create("sqlite", database=str(file))


def _engine_for(url: str | URL) -> Engine:
    expected = "Expected a database URL such as postgresql://user:password@host/name."
    try:
        url = make_url(url)
    except (ArgumentError, ValueError):
        raise InputError(f"The database URL cannot be read. {expected}") from None
    if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
        engine = create_engine(url, json_serializer=_json, connect_args={"timeout": WAIT_SECONDS})
        event.listen(engine, "connect", _set_up_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise InputError(f"Glassnet cannot keep its data in {url}. {expected}")
    try:
        return create_engine(
            url.set(drivername="postgresql+psycopg"),
            json_serializer=_json,
            pool_pre_ping=True,
            connect_args={"connect_timeout": 10, "client_encoding": "utf8"},
        )
    except ModuleNotFoundError:
        raise InputError(
            'PostgreSQL needs its driver. Install it with: pip install "psycopg[binary]"'
        ) from None


def _json(value: Any) -> str:
    """JSON with null for NaN, which a diverged run's summary holds and PostgreSQL refuses."""
    return to_json(value, inf_nan_mode="null").decode()


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `reading` and `writing` begin the transactions themselves
    _switch_to_wal(connection)
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_size_limit = 67108864")


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock that this needs, so two processes on a new file must retry."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _is_full(driver_error: object) -> bool:
    code = getattr(driver_error, "sqlite_errorname", None) or getattr(driver_error, "sqlstate", None)
    return code in ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE", "53100")


@contextmanager
def _plain_failures() -> Iterator[None]:
    try:
        yield
    except OperationalError as error:
        if _is_full(error.orig):
            cause = "The server's disk is full. Try again once whoever runs it has freed some space."
        else:
            cause = "The server cannot reach its database just now. Try again in a moment."
        raise StorageFailed(f"{cause} Work saved earlier is safe.") from error.orig
