"""A study's settings, its participants, and the pages that they have answered."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "settings", sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
    )
    op.create_table(
        "participants",
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("token_digest", sa.Text, nullable=False, unique=True),
        sa.Column("later_digest", sa.Text, unique=True),
        sa.Column("recruit_id", sa.Text),
        sa.Column("recruit_digest", sa.Text, unique=True),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("group", "rotation", "order")),
        sa.Column("plan", sa.JSON, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("pages_done", "failed_checks")),
        sa.Column("automated", sa.Boolean, nullable=False),
        *(sa.Column(name, sa.Double, nullable=False) for name in ("started_at", "active_at")),
    )
    op.create_table(
        "submissions",
        sa.Column("participant", sa.Integer, sa.ForeignKey("participants.number"), primary_key=True),
        sa.Column("page", sa.Integer, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("answers", "viewing")),
    )
