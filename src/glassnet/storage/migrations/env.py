"""Alembic's entry point. `Database` hands it a connection that already holds the write lock.

A migration's file name starts with its revision, and revisions count up: 0001, 0002 and so on.
"""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
