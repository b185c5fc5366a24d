"""Fixtures for stored work. Each test runs on SQLite, and on PostgreSQL too if a server is named."""

import os
import uuid

import numpy as np
import pytest

from glassnet.service.config import Config, Quotas
from glassnet.service.identity import new_token

POSTGRES = os.environ.get("GLASSNET_TEST_DATABASE_URL")
PASSWORD = "correct horse"


@pytest.fixture
def postgres_url():
    """The URL of an empty schema of this test's own."""
    from sqlalchemy import make_url

    if not POSTGRES:
        pytest.skip("Set GLASSNET_TEST_DATABASE_URL to test on PostgreSQL")
    import psycopg

    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        url = make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={schema}"})
        yield url.render_as_string(hide_password=False)
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"] if POSTGRES else ["sqlite"])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'glassnet.sqlite'}"


@pytest.fixture
def make_services(tmp_path, database_url):
    """Each call opens the same database anew, with nothing in memory, as another process would."""
    from glassnet.service.services import Services

    made = []

    def make(quotas=None, **settings):
        settings = {"data_dir": tmp_path, "database_url": database_url} | settings
        made.append(Services(Config(quotas=Quotas(**quotas or {}), **settings)))
        return made[-1]

    yield make
    for services in made:
        services.close()


@pytest.fixture
def services(make_services):
    return make_services()


def register(services, name):
    return services.accounts.register(new_token(), name, PASSWORD)


def source(name="points", seed=0, items=20):
    """Random items, which do not compress: about 8 bytes each."""
    from glassnet.data.items import ItemSet
    from glassnet.service.blobs import renamed

    inputs = np.random.default_rng(seed).random((items, 2), dtype=np.float32)
    return renamed(ItemSet.from_arrays(inputs, (np.arange(items) % 2)[:, None]), name)


def snapshot(name="first try", file=b"weights", sources=(), **summary):
    from glassnet.service.works import Snapshot

    return Snapshot(name, file, sources, summary)


def rows(services, table):
    """A table's content, read past the services."""
    from sqlalchemy import text

    with services.database.reading() as session:
        return session.execute(text(f"SELECT * FROM {table} ORDER BY 1, 2")).all()


def everything(services):
    return {
        table: rows(services, table) for table in ("owners", "logins", "blobs", "datasets", "works", "uses")
    }


def age(services, table, column, days):
    """Make every row of a table look older."""
    from sqlalchemy import text

    with services.database.writing() as session:
        session.execute(text(f"UPDATE {table} SET {column} = {column} - {days * 86400}"))
