"""The steps that a room calls for: cooling a row, bringing someone in, the next turn, and a prompt."""

import re
from collections import Counter
from collections.abc import Iterator
from time import time

from greenroom.base.schema import display_name
from greenroom.rooms.assistant.situation import Row, Situation
from greenroom.rooms.assistant.wording import passages, wording
from greenroom.rooms.records import Step, StepKind

# Seconds on stage.
_OPENING_AFTER = 30
_BETWEEN_WHISPERS = 120  # to one pupil
_ATTACKS_ALONE = 3  # From this many, a row is one person's doing.
_ROUNDED_TO = 5


def proposals(situation: Situation) -> Iterator[Step]:
    """The most useful comes first. None of them has an id."""
    if situation.is_near_disclosure or situation.hushed_by:
        return
    if situation.row:
        yield from _cool(situation, situation.row)
    elif not _has_begun(situation) and not _tried(situation, "prompt"):
        yield from _open(situation)
    elif situation.stalled_for:
        yield from _move_on(situation)
    else:
        yield from _include(situation)
        for role in sorted(filter(situation.is_silent, situation.pupils), key=situation.quiet_for, reverse=True):
            yield from _prompt(situation, role)


def turns_left(situation: Situation) -> list[str]:
    """Not one that the teacher has refused, nor one that names a part which this room lacks."""
    register = situation.register
    turns = [each for each in register.scenario.turns if each.strip()] or wording().steps["stalled"].says
    absent = [display_name(role) for role in register.scenario.cards if not register.player(situation.room, role)]
    used = {each.text for each in _tried(situation, "turn")}
    return [
        turn
        for turn in turns
        if turn not in used and not any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", turn) for name in absent)
    ]


def is_unheeded(situation: Situation, kind: StepKind) -> bool:
    """Whether no pupil has spoken since the last step of that kind. More of them would only nag."""
    given = [each for each in situation.steps if each.kind == kind and situation.register.is_standing(each)]
    return bool(given) and not any(each.is_pupils and each.line.tick > given[-1].tick for each in situation.said)


def _cool(situation: Situation, row: Row) -> Iterator[Step]:
    """Someone who only answers back is never singled out, unless there was nothing to answer."""
    is_one_sided = len(set(row.harsh)) == 1 and not situation.sides.was_attacked(row.harsh[0])
    for role, count in Counter(row.harsh if is_one_sided else row.attacks).most_common(1):
        if count >= _ATTACKS_ALONE and _may_whisper_to(situation, role):
            yield from _step(situation, "cool", "attacks", role, to=role, count=count)
    names = _listed([display_name(role) for role in dict.fromkeys(row.harsh)])
    yield from _step(situation, "cool", "row", count=len(row.harsh), names=names)


def _include(situation: Situation) -> Iterator[Step]:
    """It whispers to someone who could answer, so that nobody is named as ignored in front of the room."""
    for role in situation.pupils:
        said = situation.unanswered(role)
        if not said or said.is_troubled or situation.sides.is_aggressor(role) or _has_disclosed(situation, role):
            continue
        sides, asked = situation.sides, said.called
        others = (each for each in situation.pupils if each != role and _may_whisper_to(situation, each))
        able = [each for each in others if not (sides.is_aggressor(each) or sides.most_hurt == each)]
        if asked and asked in able:
            yield from _step(situation, "include", "unanswered", role, asked, other=display_name(asked))
        elif able:
            yield from _step(situation, "include", "ignored", role, min(able, key=situation.quiet_for))


def _open(situation: Situation) -> Iterator[Step]:
    """A bully would begin with an attack, and it is too much to ask of a victim, so they come last."""
    cards = situation.register.scenario.cards
    if situation.age(situation.room) >= _OPENING_AFTER:
        for role in sorted(situation.pupils, key=lambda role: cards[role].side is not None):
            yield from _prompt(situation, role, "opening")


def _move_on(situation: Situation) -> Iterator[Step]:
    """The next turn. If the last was no help, or there is none, it prompts the quietest pupil, once."""
    if not is_unheeded(situation, "turn") and (turns := turns_left(situation)):
        reason = wording().steps["stalled"].reason.format(time=_duration(situation.stalled_for))
        yield _new(situation, "turn", reason, turns[0])
    elif not is_unheeded(situation, "prompt"):
        for role in sorted(situation.pupils, key=situation.quiet_for, reverse=True):
            yield from _prompt(situation, role)


def _prompt(situation: Situation, role: str, words: str = "silent") -> Iterator[Step]:
    if situation.sounded_troubled(role) or not _may_whisper_to(situation, role):
        return
    card = situation.register.scenario.cards[role]
    quoted = passages(card.brief)
    caller = situation.caller_of(role)
    if not quoted:
        words = "silent_with_no_card"
    elif card.side == "bully" or situation.sides.is_aggressor(role):
        words = "silent_bully"
    elif situation.was_attacked(role):
        words = "silent_and_attacked"
    elif caller and not _tried(situation, "prompt", role):
        words = "silent_and_spoken_to"
    blanks = {
        "card": quoted[len(_tried(situation, "prompt", role)) % len(quoted)] if quoted else "",
        "time": _duration(situation.quiet_for(role)),
        "other": display_name(caller or ""),
    }
    yield from _step(situation, "prompt", words, role, role, **blanks)


def _has_begun(situation: Situation) -> bool:
    return any(each.player == "actor" and each.place == "stage" for each in situation.lines)


def _has_disclosed(situation: Situation, role: str) -> bool:
    """Such a pupil is left to the teacher for the rest of the class."""
    return any(alert.pupil_id == situation.pupils[role].id for alert in situation.register.grave.values())


def _may_whisper_to(situation: Situation, role: str) -> bool:
    if role not in situation.pupils or _has_disclosed(situation, role):
        return False
    pupil_id = situation.pupils[role].id
    theirs = (each for each in situation.steps if each.pupil_id == pupil_id and each.status == "sent")
    is_too_soon = any(situation.age(each) < _BETWEEN_WHISPERS for each in theirs)
    return not (is_too_soon or situation.register.unread_whispers(pupil_id))


def _tried(situation: Situation, kind: StepKind, *about: str | None) -> list[Step]:
    """The steps that were sent or refused, about anyone unless a role, or None for the room, is given."""
    tried = [each for each in situation.steps if each.kind == kind and each.status != "lapsed"]
    return [each for each in tried if not about or each.role in about]


def _step(
    situation: Situation, kind: StepKind, words: str, role: str | None = None, to: str | None = None, **blanks: object
) -> Iterator[Step]:
    """Nothing, if its words have run out, or the teacher has refused or undone the like."""
    tried, written = _tried(situation, kind, role), wording().steps[words]
    if len(tried) < len(written.says) and all(map(situation.register.is_standing, tried)):
        blanks["name"] = display_name(role or "")
        yield _new(
            situation, kind, written.reason.format(**blanks), written.says[len(tried)].format(**blanks), role, to
        )


def _new(
    situation: Situation, kind: StepKind, reason: str, text: str, role: str | None = None, to: str | None = None
) -> Step:
    room, pupil_id = situation.room, situation.pupils[to].id if to else None
    return Step(0, room.class_id, room.id, time(), situation.tick, kind, reason, text, "suggested", role, pupil_id)


def _duration(seconds: float) -> str:
    return f"{seconds // 60:.0f} minutes" if seconds >= 120 else f"{seconds - seconds % _ROUNDED_TO:.0f} seconds"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
