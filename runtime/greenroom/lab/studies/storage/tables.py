"""The tables as the latest migration leaves them."""

import sqlalchemy as sa

metadata = sa.MetaData()

settings = sa.Table(
    "settings", metadata, sa.Column("name", sa.Text, primary_key=True), sa.Column("value", sa.Text, nullable=False)
)
participants = sa.Table(
    "participants",
    metadata,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("token_digest", sa.Text, nullable=False, unique=True),
    sa.Column("later_digest", sa.Text, unique=True),  # of the latest other browser that gave their recruiting id
    sa.Column("recruit_id", sa.Text),
    sa.Column("recruit_digest", sa.Text, unique=True),  # It outlasts a withdrawal, so that nobody takes part twice.
    *(sa.Column(name, sa.Integer, nullable=False) for name in ("group", "rotation", "order")),
    sa.Column("plan", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    *(sa.Column(name, sa.Integer, nullable=False) for name in ("pages_done", "failed_checks")),
    sa.Column("automated", sa.Boolean, nullable=False),
    *(sa.Column(name, sa.Double, nullable=False) for name in ("started_at", "active_at")),
)
submissions = sa.Table(
    "submissions",
    metadata,
    sa.Column("participant", sa.Integer, sa.ForeignKey("participants.number"), primary_key=True),
    sa.Column("page", sa.Integer, primary_key=True),
    sa.Column("at", sa.Double, nullable=False),
    *(sa.Column(name, sa.JSON, nullable=False) for name in ("answers", "viewing")),
)
