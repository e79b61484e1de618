"""A class, and each staging of its rooms, says whether characters may touch."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    for table in ("classes", "stagings"):
        op.add_column(table, sa.Column("touch", sa.Boolean, nullable=False, server_default=sa.false()))
