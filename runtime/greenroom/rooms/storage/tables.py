"""The database as it is now. A change here needs a migration, and a test compares the two."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, ForeignKey, Integer, MetaData, Table, Text
from sqlalchemy import UniqueConstraint as Unique
from sqlalchemy.types import TypeEngine

from greenroom.rooms.records import Alert, Line, Pupil, Record, Room, SchoolClass, Staging, Step

metadata = MetaData()


def _required(**columns: type[TypeEngine[Any]]) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name, kind in columns.items()]


def _optional(**columns: type[TypeEngine[Any]]) -> list[Column[Any]]:
    return [Column(name, kind) for name, kind in columns.items()]


def _id() -> Column[int]:
    return Column("id", BigInteger, primary_key=True, autoincrement=False)


def _class_id() -> Column[int]:
    return Column("class_id", BigInteger, ForeignKey("classes.id", ondelete="CASCADE"), nullable=False, index=True)


settings = Table("settings", metadata, Column("name", Text, primary_key=True), *_required(value=Text))
teachers = Table(
    "teachers",
    metadata,
    _id(),
    *_required(name=Text, retention_days=Integer, shared=JSON),
    *_optional(token_digest=Text, printed_token=Text),
)
classes = Table(
    "classes",
    metadata,
    _id(),
    *_required(name=Text, code=Text, scenario=JSON, created=Double, locked=Boolean, hostile=Boolean, touch=Boolean),
    Column("teacher_id", BigInteger, nullable=False, info={"written_once": True}),
    *_required(assistant=Text, projected=Text),
    *_optional(media=Text, projected_room=BigInteger),
)
rooms = Table(
    "rooms",
    metadata,
    _id(),
    _class_id(),
    *_required(number=Integer, set=Text, cast=JSON, phase=Text, tick=Integer, muted=JSON),
)
pupils = Table(
    "pupils",
    metadata,
    _id(),
    _class_id(),
    *_required(number=Integer, token_digest=Text, step=Text, look=JSON),
    *_optional(room_id=BigInteger, role=Text),
    Unique("room_id", "role", name="one_pupil_in_a_seat"),
)
lines = Table(
    "lines",
    metadata,
    Column("room_id", BigInteger, primary_key=True, autoincrement=False),
    Column("key", Text, primary_key=True),
    _class_id(),
    *_required(id=BigInteger, at=Double, tick=Integer, place=Text, kind=Text, player=Text, text=Text),
    *_required(
        emotion=Text, intensity=Double, corrected=Boolean, hidden=Boolean, approved=Boolean, acknowledged=Boolean
    ),
    *_optional(pupil_id=BigInteger, role=Text, addressee=Text, confidence=Double),
)
stagings = Table(
    "stagings",
    metadata,
    _id(),
    _class_id(),
    *_required(room_id=BigInteger, tick=Integer, set=Text, hostile=Boolean, looks=JSON, touch=Boolean),
)
alerts = Table(
    "alerts",
    metadata,
    _id(),
    _class_id(),
    *_required(at=Double, kind=Text, message=Text, urgent=Boolean, dismissed=Boolean),
    *_optional(room_id=BigInteger, role=Text, pupil_id=BigInteger, line_id=BigInteger, pupil_number=Integer),
)
steps = Table(
    "steps",
    metadata,
    _id(),
    _class_id(),
    *_required(room_id=BigInteger, at=Double, tick=Integer, kind=Text, reason=Text, text=Text, status=Text),
    *_optional(role=Text, pupil_id=BigInteger),
)

TABLES: dict[type[Record], Table] = {
    SchoolClass: classes,
    Room: rooms,
    Pupil: pupils,
    Line: lines,
    Staging: stagings,
    Alert: alerts,
    Step: steps,
}
