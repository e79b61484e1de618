"""Each class belongs to a teacher. The one link that there was becomes the first teacher's, with every class."""

import hashlib
import secrets

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    teachers = op.create_table(
        "teachers",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("retention_days", sa.Integer, nullable=False),
        sa.Column("shared", sa.JSON, nullable=False),
        sa.Column("token_digest", sa.Text),
        sa.Column("printed_token", sa.Text),
    )
    op.add_column("classes", sa.Column("teacher_id", sa.BigInteger, nullable=False, server_default="1"))
    settings = {row.name: row.value for row in op.get_bind().execute(sa.text("SELECT name, value FROM settings"))}
    token = settings.get("director") or secrets.token_urlsafe(24)
    first = {"id": 1, "name": "director", "retention_days": int(settings.get("retention_days", 30)), "shared": []}
    op.bulk_insert(
        teachers, [first | {"token_digest": hashlib.sha256(token.encode()).hexdigest(), "printed_token": token}]
    )
    op.execute("DELETE FROM settings WHERE name IN ('director', 'retention_days')")
