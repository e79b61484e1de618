"""The messages for a deed whose people are known, and what they change in the room."""

from collections.abc import Iterator

from greenroom.content.scenes.places import FLOOR
from greenroom.content.transcripts.directions.beats import Message
from greenroom.content.transcripts.directions.deeds import Deed, prop_in
from greenroom.content.transcripts.directions.room import KNEES, OWN_CHAIR, Room

NOT_UNDERSTOOD = "was not understood"
TOUCHES = ("handshake", "hug", "high_five", "push", "comfort", "give")
MUTUAL = ("handshake", "hug", "high_five")


class NotActedError(Exception):
    """A deed cannot be done. Its text says why, and follows the direction's words."""


def messages_for(deed: Deed, who: str, other: str | None, room: Room) -> list[Message]:
    """If it cannot be done, the room is as it was."""
    if deed.does in TOUCHES:
        if other is None:
            raise NotActedError("does not say with whom")
        return list(_touch(deed, who, other, room))
    return list(_ALONE[deed.does](deed, who, other, room))


def _message(kind: str, who: str, **fields: object) -> Message:
    return {"type": kind, "character": who, **fields}


def _sit(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    on, was_on = room.seat_for(who, deed.thing, other), room.resting.get(who, KNEES)
    if was_on != KNEES and (on == was_on or on not in room.places_called(deed.thing)[:1]):
        return
    if on is None:
        raise NotActedError("needs a seat, and the set has none free")
    room.rest(who, on)
    yield _message("posture", who, posture="sit", **({} if on == OWN_CHAIR else {"on": on}))


def _stand(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    if room.resting.pop(who, None):
        yield _message("posture", who, posture="stand")


def _kneel(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    if room.resting.get(who) != KNEES:
        yield from _stand(deed, who, other, room)
        room.resting[who] = KNEES
        yield _message("posture", who, posture="kneel")


def _go(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    target = other or _place(deed, room)
    if room.near.get(who) == target:
        return
    room.resting.pop(who, None)
    room.go(who, target)
    yield _message("move", who, to=target, **({"manner": "run"} if deed.runs else {}))


def _look(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    if other is None and (prop := prop_in(deed.thing)) in ("phone", "letter", "book"):
        yield from _hold(who, prop, room)
    else:
        yield _message("look", who, target=other or _place(deed, room))


def _point(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    yield _message("gesture", who, clip="point", target=other or _place(deed, room))


def _act(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    assert deed.acting
    if deed.acting.emotion:
        yield _message("emotion", who, emotion=deed.acting.emotion, intensity=deed.acting.intensity)
    if deed.acting.clip:
        yield _message("gesture", who, clip=deed.acting.clip, **({"target": other} if other else {}))
    elif other:
        yield _message("look", who, target=other)


def _take(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    prop = prop_in(deed.thing) or room.holding.get(other or who)
    if prop is None:
        raise NotActedError("names none of the props")
    holders = [name for name, held in room.holding.items() if held == prop and name != who]
    giver = other or (holders[0] if len(holders) == 1 and deed.thing.startswith("the ") else None)
    if giver and room.holding.get(who) != prop:
        yield from _touch(Deed("give", thing=prop), giver, who, room)
    else:
        yield from _hold(who, prop, room)


def _put_down(deed: Deed, who: str, other: str | None, room: Room) -> Iterator[Message]:
    if who not in room.holding or prop_in(deed.thing) not in (None, room.holding[who]):
        raise NotActedError("puts down something that is not held")
    yield from _hold(who, None, room)


def _hold(who: str, prop: str | None, room: Room) -> Iterator[Message]:
    if room.holding.pop(who, None) != prop:
        yield _message("hold", who, prop=prop)
    room.holding |= {who: prop} if prop else {}


def _touch(deed: Deed, who: str, other: str, room: Room) -> Iterator[Message]:
    if deed.does == "push" and other in room.resting:
        raise NotActedError("pushes someone who is not standing")
    if deed.does == "give":
        prop = prop_in(deed.thing) or room.holding.get(who)
        if prop is None:
            raise NotActedError("names none of the props")
        yield from _hold(who, prop, room)
        yield from _hold(other, None, room)
        room.holding[other] = room.holding.pop(who)
    if deed.does in MUTUAL and who in room.resting and other not in room.resting:
        who, other = other, who  # The one who is standing does the walking.
    if other in room.at_table and room.open_floor:  # Nobody could reach them there.
        room.resting.pop(other, None)
        room.go(other, None)
        yield _message("move", other, to=room.open_floor)
    for name in (who, other) if deed.does == "hug" else (who,):
        yield from _stand(deed, name, None, room)
    room.go(who, None)
    yield _message("interact", who, action=deed.does, **{"with": other})


def _place(deed: Deed, room: Room) -> str:
    found = [name for name in room.places_called(deed.thing) if name != FLOOR]
    if not found:
        raise NotActedError("names nobody and nothing that is in the set")
    return found[0]


_ALONE = {
    "sit": _sit,
    "stand": _stand,
    "kneel": _kneel,
    "go": _go,
    "look": _look,
    "address": _look,
    "point": _point,
    "act": _act,
    "take": _take,
    "put_down": _put_down,
}
