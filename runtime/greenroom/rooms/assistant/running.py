"""The job that has the assistant look at every room now and then."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from functools import partial

from greenroom.base.errors import GreenroomError
from greenroom.rooms.assistant import steps
from greenroom.rooms.school import School

log = logging.getLogger("greenroom")

_LOOKING_SECONDS = 1.0


async def assist(school: School, online: Callable[[], Iterable[int | None]]) -> None:
    """`online` gives the ids of the pupils who have a page open."""
    while True:
        await asyncio.sleep(_LOOKING_SECONDS)
        # A pupil's disclosure may have been made in the class before this one.
        present = set(online()) - {each.pupil_id for each in school.alerts.open.values() if each.withholds_line}
        for lesson in [each for each in school.lessons.values() if each.audience]:
            for room_id in list(lesson.register.rooms):
                decide = partial(steps.decide, lesson, room_id, present, school.new_id)
                try:
                    if decide():  # First without waiting for the class's turn, since there is seldom anything to do.
                        await school.change(lesson, decide)
                except GreenroomError:
                    pass  # The room is full, or nothing can be stored, which the pages show.
                except Exception:
                    log.exception("The assistant director failed")  # The lesson goes on.
            await asyncio.sleep(0)
