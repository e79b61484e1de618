"""What pages are told of a replay, and of the printed summary. All of it may be shown to a class."""

import asyncio

from greenroom.rooms import debrief
from greenroom.rooms.debrief import differences, sides
from greenroom.rooms.debrief.summary import room_summary
from greenroom.rooms.lesson import Lesson
from greenroom.stage.frames.labels import FAMILY_COLOURS
from greenroom.web.classroom.replays import Prepared, Replay, Reviewer
from greenroom.web.classroom.views import View, line_view


def debrief_view(number: int, replay: Replay, prepared: Prepared, reader: int | None) -> View:
    """`reader` is a pupil's id, or None for the director."""
    played, review, role = prepared.played, prepared.review, replay.viewpoint
    return {
        "replay": number,
        "stage": f"stages/replay-{number}/",
        "room": replay.room_id,
        "duration": replay.duration,
        "questions": played.scenario.questions,
        "lines": [line_view(replay.lesson.register, line, reader) for line in played.lines],
        "speakers": debrief.speakers(played),
        "timeline": review.timeline,
        # How a character stands to the others may be a secret of their card.
        "relationships": [] if role else debrief.relationships(played),
        "colours": FAMILY_COLOURS,
        "side": sides.side_of(role, played, prepared.aims, review) if role else None,
        "differences": _differences(replay, prepared),
    }


def _differences(replay: Replay, prepared: Prepared) -> View | None:
    if (before := prepared.unchanged) is None:
        return None
    return {
        **replay.changes.model_dump(mode="json", include={"everyone", "pairs"}),
        "lines": differences.changed_lines(before.played, prepared.played),
        "feelings": differences.changed_feelings(before.review, prepared.review, replay.lesson.register.vocabulary),
        "deeds": differences.changed_deeds(before.review, prepared.review),
    }


async def summary_view(lesson: Lesson, reviewer: Reviewer) -> View:
    """One room at a time, so that pupils who ask for a replay meanwhile do not wait for them all."""
    rooms: dict[int, tuple[debrief.PlayedScene, View]] = {}
    while stale := _first_stale(lesson, rooms):
        room_id, played = stale
        summary = await asyncio.to_thread(room_summary, played, await reviewer.review(played))
        rooms[room_id] = played, {"room": room_id, "name": lesson.register.room(room_id).name, **summary}
    return {"rooms": [rooms[room_id][1] for room_id in lesson.register.rooms if room_id in rooms]}


def _first_stale(
    lesson: Lesson, done: dict[int, tuple[debrief.PlayedScene, View]]
) -> tuple[int, debrief.PlayedScene] | None:
    """A room that is still to do, or one with a line that has been hidden since it was done."""
    register = lesson.register
    for room in (each for each in register.rooms.values() if each.id in register.stagings):
        played = debrief.played_scene(register, room, debrief.Changes())
        kept = {line.id for line in played.lines}
        if room.id not in done or any(line.id not in kept for line in done[room.id][0].lines):
            return room.id, played
    return None
