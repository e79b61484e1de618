"""Alerts keep their pupil's number, flagged lines can be approved, and whispers are acknowledged."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    for name in ("approved", "acknowledged"):
        op.add_column("lines", sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("alerts", sa.Column("pupil_number", sa.Integer))
    # Or every whisper of a class that is still open would appear again.
    op.execute("UPDATE lines SET acknowledged = TRUE WHERE kind = 'whisper'")
    op.execute("UPDATE alerts SET pupil_number = (SELECT number FROM pupils WHERE pupils.id = alerts.pupil_id)")
