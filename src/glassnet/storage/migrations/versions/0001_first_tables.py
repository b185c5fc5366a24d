"""Owners, logins, blobs, datasets and works."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_accounts()
    _create_datasets()
    _create_works()


def _create_accounts() -> None:
    op.create_table(
        "owners",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("name", sa.String),
        sa.Column("name_key", sa.String),
        sa.Column("password_hash", sa.String),
        sa.Column("used_bytes", sa.BigInteger, nullable=False),
        sa.Column("active", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_owners"),
        sa.UniqueConstraint("name_key", name="uq_owners_name_key"),
    )
    op.create_table(
        "logins",
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("owner_id", sa.String, index=True),
        sa.Column("created", sa.Double, nullable=False),
        sa.PrimaryKeyConstraint("fingerprint", name="pk_logins"),
        sa.ForeignKeyConstraint(["owner_id"], ["owners.id"], name="fk_logins_owner_id", ondelete="SET NULL"),
    )


def _create_datasets() -> None:
    op.create_table(
        "blobs",
        sa.Column("hash", sa.String, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("hash", name="pk_blobs"),
    )
    op.create_table(
        "datasets",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner_id", sa.String, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("name_key", sa.String, nullable=False),
        sa.Column("public_key", sa.String),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("changed", sa.Double, nullable=False),
        sa.Column("blob_hash", sa.String, nullable=False, index=True),
        sa.Column("source_hash", sa.String, nullable=False),
        sa.Column("summary", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_datasets"),
        sa.UniqueConstraint("owner_id", "name_key", name="uq_datasets_owner_id_name_key"),
        sa.UniqueConstraint("public_key", name="uq_datasets_public_key"),
        sa.ForeignKeyConstraint(["owner_id"], ["owners.id"], name="fk_datasets_owner_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["blob_hash"], ["blobs.hash"], name="fk_datasets_blob_hash"),
    )


def _create_works() -> None:
    op.create_table(
        "works",
        sa.Column("id", sa.String, nullable=False),
        sa.Column("owner_id", sa.String, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("tab", sa.String),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("changed", sa.Double, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("summary", sa.JSON, nullable=False),
        sa.Column("file", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_works"),
        sa.UniqueConstraint("owner_id", "tab", name="uq_works_owner_id_tab"),
        sa.ForeignKeyConstraint(["owner_id"], ["owners.id"], name="fk_works_owner_id", ondelete="CASCADE"),
    )
    op.create_table(
        "uses",
        sa.Column("work_id", sa.String, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("blob_hash", sa.String, nullable=False, index=True),
        sa.PrimaryKeyConstraint("work_id", "position", name="pk_uses"),
        sa.ForeignKeyConstraint(["work_id"], ["works.id"], name="fk_uses_work_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["blob_hash"], ["blobs.hash"], name="fk_uses_blob_hash"),
    )
