import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, text

from glassnet.errors import InputError
from glassnet.service.config import Config
from glassnet.service.identity import new_token
from glassnet.service.services import Services
from glassnet.storage.database import Database, StorageFailed, sqlite_url
from glassnet.storage.models import Row
from tests.serving import environment
from tests.stores import everything, rows, snapshot, source

PRELUDE = """
import sys
from glassnet.service.config import Config
from glassnet.service.services import Services
from glassnet.service.works import Snapshot
config, token = Config(data_dir=sys.argv[1], database_url=sys.argv[2]), sys.argv[3]
"""


def child(code, *arguments):
    command = [sys.executable, "-u", "-c", PRELUDE + code, *map(str, arguments)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment())


def test_the_migrations_build_exactly_the_models(services):
    with services.database.reading() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_server_default": True})
        assert compare_metadata(context, Row.metadata) == []


def test_sqlite_is_set_up_to_survive_a_power_cut(tmp_path):
    with (
        closing(Database(sqlite_url(tmp_path / "odd name?#%.sqlite"))) as database,
        database.reading() as session,
    ):
        pragmas = [
            session.scalar(text(f"PRAGMA {name}")) for name in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert pragmas == ["wal", 2, 1] and (tmp_path / "odd name?#%.sqlite").exists()


def test_processes_that_start_together_share_one_set_of_tables(tmp_path, database_url, make_services):
    code = "print(); input(); Services(config).experiments.save(token, None, Snapshot('mine', b''))"
    token = new_token()
    with ExitStack() as stack:
        children = [stack.enter_context(child(code, tmp_path, database_url, token)) for _ in range(3)]
        for process in children:
            process.stdout.readline()
        for process in children:
            print(file=process.stdin, flush=True)
    assert [process.returncode for process in children] == [0, 0, 0]
    assert len(make_services().experiments.list(token)) == 3


def test_after_kill_9_every_confirmed_save_is_whole(tmp_path, database_url, make_services):
    code = """
services = Services(config)
for number in range(250):
    file = bytes([number]) * 300_000
    services.drafts.save(token, "tab", Snapshot(str(number), file))
    print(services.experiments.save(token, None, Snapshot(str(number), file))[0])
"""
    token = new_token()
    with child(code, tmp_path, database_url, token) as process:
        confirmed = [process.stdout.readline().strip() for _ in range(20)]
        process.kill()
        confirmed += process.stdout.read().split()
    services = make_services()
    stored = {
        entry.id: services.experiments.open(token, entry.id)[0] for entry in services.experiments.list(token)
    }
    draft, _ = services.drafts.open(token, "tab")
    assert set(confirmed) <= set(stored) and int(draft.name) >= len(confirmed) - 1
    assert all(saved.file == bytes([int(saved.name)]) * 300_000 for saved in [*stored.values(), draft])
    assert services.accounts.usage(token).used_bytes == 300_000 * (len(stored) + 1)


def test_a_full_database_says_so_damages_nothing_and_recovers(make_services, tmp_path):
    services, token, data = make_services(database_url=None), new_token(), source(items=100_000)
    id, version = services.experiments.save(token, None, snapshot())
    before, pages = everything(services), 100
    event.listen(
        services.database.engine, "checkout", lambda raw, *_: raw.execute(f"PRAGMA max_page_count = {pages}")
    )
    with pytest.raises(StorageFailed, match="disk is full"):
        services.experiments.save(token, id, snapshot(sources=[data]), version)
    assert everything(services) == before
    pages = 100_000
    services.experiments.save(token, id, snapshot(sources=[data]), version)
    assert make_services(database_url=None).experiments.open(token, id)[0].sources[0].hash == data.hash


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_write_that_the_system_cuts_short_damages_nothing(tmp_path):
    code = """
import resource
services = Services(config)
id, version = services.experiments.save(token, None, Snapshot("kept", b"small"))
resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))
try:
    services.experiments.save(token, id, Snapshot("lost", bytes(1_000_000)), version)
except ValueError as error:
    print(error)
services.close()
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    Services(config)
except ValueError as error:
    print(error)
"""
    file = tmp_path / "glassnet.sqlite"
    with child(code, tmp_path, f"sqlite:///{file}", new_token()) as process:
        at_saving, at_starting = process.stdout.read().splitlines()
    assert "disk is full" in at_saving and "disk is full" in at_starting
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert connection.execute("SELECT name, file FROM works").fetchall() == [("kept", b"small")]


def test_postgres_may_drop_its_connections_at_any_moment(postgres_url, tmp_path):
    with closing(Services(Config(data_dir=tmp_path, database_url=postgres_url))) as services:
        token = new_token()
        services.drafts.save(token, "tab", snapshot())
        with pytest.raises(StorageFailed, match="cannot reach"), services.database.writing() as session:
            session.execute(text("DELETE FROM works"))
            session.execute(text("SELECT pg_terminate_backend(pg_backend_pid())"))
        assert services.drafts.open(token, "tab")[0].file == b"weights"


def test_a_reader_sees_one_moment(services):
    count = text("SELECT count(*) FROM works")
    with services.database.reading() as session:
        assert session.scalar(count) == 0
        services.experiments.save(new_token(), None, snapshot())
        assert session.scalar(count) == 0
    assert len(rows(services, "works")) == 1


def test_a_database_from_a_newer_version_is_refused(services, make_services):
    with services.database.writing() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer Glassnet"):
        make_services()


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    file = tmp_path / "notes.txt"
    file.write_text("my notes " * 100)
    with pytest.raises(InputError, match=r"notes\.txt: file is not a database"):
        Database(sqlite_url(file))
    assert file.read_text() == "my notes " * 100


@pytest.mark.parametrize(
    "url", ["not a url", "mysql://me:hunter2@localhost/x", "sqlite://", "postgresql://h:port/x"]
)
def test_a_wrong_url_gets_an_example_and_no_password_is_shown(url):
    with pytest.raises(InputError, match="postgresql://user") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)
