"""The secret that cookies are signed with."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "install",
        sa.Column("secret", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("secret", name="pk_install"),
    )
