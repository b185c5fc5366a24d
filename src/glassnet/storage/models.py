"""The tables. A change here needs a migration in `migrations/versions`; a test compares the two.

Times are seconds since 1970. Large columns come last, so that SQLite lists a row without reading them.
"""

from typing import Any

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, MetaData, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )


class InstallRow(Row):
    """The one row that tells this install from any other."""

    __tablename__ = "install"

    secret: Mapped[str] = mapped_column(primary_key=True)


class OwnerRow(Row):
    """A user, or a guest's browser. A guest has no name, and its id is the fingerprint of its token."""

    __tablename__ = "owners"

    id: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    name_key: Mapped[str | None] = mapped_column(unique=True)
    password_hash: Mapped[str | None]
    used_bytes: Mapped[int] = mapped_column(BigInteger, default=0)
    active: Mapped[float] = mapped_column(Double)


class LoginRow(Row):
    """A token that belongs to a user. Without an owner it has ended, and is remembered so as to refuse it."""

    __tablename__ = "logins"

    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    owner_id: Mapped[str | None] = mapped_column(ForeignKey("owners.id", ondelete="SET NULL"), index=True)
    created: Mapped[float] = mapped_column(Double)


class BlobRow(Row):
    """A packed source. It never changes, and goes when no dataset or work refers to it."""

    __tablename__ = "blobs"

    hash: Mapped[str] = mapped_column(primary_key=True)
    size: Mapped[int] = mapped_column(BigInteger)
    content: Mapped[bytes] = mapped_column(deferred=True)


class DatasetRow(Row):
    """A name for a blob. It is unique among its owner's names and, once public, among public names."""

    __tablename__ = "datasets"
    __table_args__ = (UniqueConstraint("owner_id", "name_key"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    owner_id: Mapped[str] = mapped_column(ForeignKey("owners.id", ondelete="CASCADE"))
    name: Mapped[str]
    name_key: Mapped[str]
    public_key: Mapped[str | None] = mapped_column(unique=True)  # `name_key` while public
    version: Mapped[int]
    changed: Mapped[float] = mapped_column(Double)
    blob_hash: Mapped[str] = mapped_column(ForeignKey("blobs.hash"), index=True)
    source_hash: Mapped[str]
    summary: Mapped[dict[str, Any]] = mapped_column(JSON)

    owner: Mapped[OwnerRow] = relationship(lazy="joined", viewonly=True)
    blob: Mapped[BlobRow] = relationship(lazy="joined", viewonly=True)


class UseRow(Row):
    """One source of a work, under the name that it had there."""

    __tablename__ = "uses"

    work_id: Mapped[str] = mapped_column(ForeignKey("works.id", ondelete="CASCADE"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    blob_hash: Mapped[str] = mapped_column(ForeignKey("blobs.hash"), index=True)


class WorkRow(Row):
    """An experiment file without its data: a named save, a tab's draft or a shared link."""

    __tablename__ = "works"
    __table_args__ = (UniqueConstraint("owner_id", "tab"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    owner_id: Mapped[str] = mapped_column(ForeignKey("owners.id", ondelete="CASCADE"))
    kind: Mapped[str]  # "experiment", "draft" or "link"
    tab: Mapped[str | None]  # drafts only
    name: Mapped[str]
    version: Mapped[int]
    changed: Mapped[float] = mapped_column(Double)
    size: Mapped[int] = mapped_column(BigInteger)
    summary: Mapped[dict[str, Any]] = mapped_column(JSON)
    file: Mapped[bytes] = mapped_column(deferred=True)

    uses: Mapped[list[UseRow]] = relationship(
        order_by=UseRow.position, cascade="all, delete-orphan", passive_deletes=True
    )


class ProgressRow(Row):
    """How far someone has come in one lesson. Steps count from 0."""

    __tablename__ = "progress"

    owner_id: Mapped[str] = mapped_column(ForeignKey("owners.id", ondelete="CASCADE"), primary_key=True)
    lesson: Mapped[str] = mapped_column(primary_key=True)
    step: Mapped[int]  # the one that was open last
    done: Mapped[list[int]] = mapped_column(JSON)
