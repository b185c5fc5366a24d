"""Progress in lessons."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "progress",
        sa.Column("owner_id", sa.String, nullable=False),
        sa.Column("lesson", sa.String, nullable=False),
        sa.Column("step", sa.Integer, nullable=False),
        sa.Column("done", sa.JSON, nullable=False),
        sa.PrimaryKeyConstraint("owner_id", "lesson", name="pk_progress"),
        sa.ForeignKeyConstraint(["owner_id"], ["owners.id"], name="fk_progress_owner_id", ondelete="CASCADE"),
    )
