"""What happens by itself: stages tick, the AI actor speaks, and alerts are raised."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from time import monotonic

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.base.timing import TICK
from greenroom.content.protocol.events import Say
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Record
from greenroom.rooms.requests import chat_lines
from greenroom.rooms.school import School

log = logging.getLogger("greenroom")

_LOOKING_SECONDS = 1.0


async def keep_time(school: School) -> None:
    """It never waits for the store, so a slow disk does not stop the picture."""
    while True:
        began = monotonic()
        for lesson in [each for each in school.lessons.values() if each.audience]:
            for room_id in list(lesson.register.rooms):
                try:
                    lesson.room_stage(lesson.register.room(room_id)).advance()
                except Exception:
                    log.exception("A room's stage failed")  # The other rooms play on.
                await asyncio.sleep(0)
        await asyncio.sleep(max(began + TICK - monotonic(), TICK / 10))


async def keep_records(school: School) -> None:
    looked = monotonic()
    while True:
        await asyncio.sleep(TICK)
        if looking := monotonic() - looked > _LOOKING_SECONDS:
            looked = monotonic()
        for lesson in list(school.lessons.values()):
            for room in [each for each in lesson.register.rooms.values() if each.phase == "playing"]:
                if looking and lesson.audience:
                    lesson.look_for_the_quiet(room)
                    school.show_alerts(lesson)
                for message in lesson.room_stage(room).take_ai_lines():
                    with suppress(GreenroomError):  # It is muted, has lost the part, or cannot be stored.
                        await school.change(
                            lesson, partial(_ai_line, lesson, room.id, f"ai:{school.new_id()}", message)
                        )
        if looking or (school.writer.has_unsaved and not school.fault):
            with suppress(GreenroomError):  # The pages show the fault.
                await school.catch_up()


def _ai_line(lesson: Lesson, room_id: int, key: str, message: object) -> list[Record]:
    if any(alert.kind == "self_harm" and alert.room_id == room_id for alert in lesson.register.alerts.values()):
        return []  # A bully's next taunt must not follow such words. The teacher's dismissal lets it speak again.
    return [chat_lines.spoken(lesson, lesson.register.room(room_id), key, "ai", validate(Say, message))]
