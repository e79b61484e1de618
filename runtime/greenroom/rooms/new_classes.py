"""What a new class is made of: its name, its join code, its rooms and the pupils that it takes over."""

import re
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Any

from greenroom.base.schema import fold
from greenroom.content.scenes.scenarios import Scenario
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.phases import ROOM
from greenroom.rooms.records import Cast, Line, Pupil, Record, Room, SchoolClass

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None can be mistaken for another.
_CODE_LENGTH = 6
_NOT_YET_SEATED: dict[str, Any] = {"place": "green_room", "tick": 0, "addressee": None}


@dataclass(frozen=True, slots=True)
class NewClass:
    """Its records, and in `left` the changes to the class that its pupils come from."""

    head: SchoolClass
    rooms: list[Room]
    pupils: list[Pupil]
    whispers: list[Line]
    left: list[Record]


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))


def unused_name(wanted: str, others: Iterable[SchoolClass]) -> str:
    """A second "9B" is "9B (2)", and one that follows on from that is "9B (3)"."""
    taken = {fold(head.name) for head in others}
    stem = re.sub(r" \(\d{1,3}\)$", "", wanted)
    names = chain([wanted], (f"{stem} ({number})" for number in count(2)))
    return next(name for name in names if fold(name) not in taken)


def new_room(room_id: int, class_id: int, number: int, scenario: Scenario) -> Room:
    cast: dict[str, Cast] = {role: "ai" if card.bit_part else "open" for role, card in scenario.cards.items()}
    return Room(room_id, class_id, number, scenario.scene.set, cast)


def new_class(
    head: SchoolClass, scenario: Scenario, rooms: int, bring: Lesson | None, new_id: Callable[[], int]
) -> NewClass:
    """The pupils of `bring` move to it, with their join code, and choose their roles afresh."""
    made = [new_room(new_id(), head.id, number + 1, scenario) for number in range(rooms)]
    if bring is None:
        return NewClass(head, made, [], [], [])
    register, old = bring.register, bring.register.head
    cut = [
        replace(room, phase=ROOM.after(room.phase, "cut"), tick=bring.tick(room))
        for room in register.rooms.values()
        if ROOM.allows(room.phase, "cut")
    ]
    pupils = [
        Pupil(each.id, head.id, each.number, each.token_digest)
        for each in register.pupils.values()
        if each.step != "removed"
    ]
    whispers = [
        replace(line, id=new_id(), class_id=head.id, room_id=made[0].id, **_NOT_YET_SEATED)
        for pupil in pupils
        for line in register.unread_whispers(pupil.id)
        if line.player != "assistant"
    ]
    following = replace(head, code=old.code, locked=old.locked, hostile=old.hostile, touch=old.touch)
    return NewClass(following, made, pupils, whispers, [replace(old, code=head.code, locked=True), *cut])
