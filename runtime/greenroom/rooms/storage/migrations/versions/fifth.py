"""A class has an assistant director, with its steps, and says what its projector shows."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4"


def upgrade() -> None:
    op.add_column("classes", sa.Column("assistant", sa.Text, nullable=False, server_default="off"))
    op.add_column("classes", sa.Column("projected", sa.Text, nullable=False, server_default="code"))
    op.add_column("classes", sa.Column("projected_room", sa.BigInteger))
    op.create_table(
        "steps",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "class_id", sa.BigInteger, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("room_id", sa.BigInteger, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("tick", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("kind", "reason", "text", "status")),
        sa.Column("role", sa.Text),
        sa.Column("pupil_id", sa.BigInteger),
    )
