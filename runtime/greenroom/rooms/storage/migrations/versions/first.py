"""The first version."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "settings",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "classes",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("scenario", sa.JSON, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("hostile", sa.Boolean, nullable=False),
        sa.Column("media", sa.Text),
    )
    op.create_table(
        "rooms",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "class_id", sa.BigInteger, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("set", sa.Text, nullable=False),
        sa.Column("cast", sa.JSON, nullable=False),
        sa.Column("phase", sa.Text, nullable=False),
        sa.Column("tick", sa.Integer, nullable=False),
        sa.Column("muted", sa.JSON, nullable=False),
    )
    op.create_table(
        "pupils",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "class_id", sa.BigInteger, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("token_digest", sa.Text, nullable=False),
        sa.Column("step", sa.Text, nullable=False),
        sa.Column("look", sa.JSON, nullable=False),
        sa.Column("room_id", sa.BigInteger),
        sa.Column("role", sa.Text),
        sa.UniqueConstraint("room_id", "role", name="one_pupil_in_a_seat"),
    )
    op.create_table(
        "lines",
        sa.Column("room_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column(
            "class_id", sa.BigInteger, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("id", sa.BigInteger, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("tick", sa.Integer, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("player", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("emotion", sa.Text, nullable=False),
        sa.Column("intensity", sa.Double, nullable=False),
        sa.Column("corrected", sa.Boolean, nullable=False),
        sa.Column("hidden", sa.Boolean, nullable=False),
        sa.Column("pupil_id", sa.BigInteger),
        sa.Column("role", sa.Text),
        sa.Column("addressee", sa.Text),
        sa.Column("confidence", sa.Double),
    )
    op.create_table(
        "stagings",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "class_id", sa.BigInteger, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("room_id", sa.BigInteger, nullable=False),
        sa.Column("tick", sa.Integer, nullable=False),
        sa.Column("set", sa.Text, nullable=False),
        sa.Column("hostile", sa.Boolean, nullable=False),
        sa.Column("looks", sa.JSON, nullable=False),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column(
            "class_id", sa.BigInteger, sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("urgent", sa.Boolean, nullable=False),
        sa.Column("dismissed", sa.Boolean, nullable=False),
        sa.Column("room_id", sa.BigInteger),
        sa.Column("role", sa.Text),
        sa.Column("pupil_id", sa.BigInteger),
        sa.Column("line_id", sa.BigInteger),
    )
