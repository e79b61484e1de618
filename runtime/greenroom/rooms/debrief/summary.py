"""What the printed summary says of one room. Paper gets left about, so it names no pupil and tells of no alert."""

from collections import Counter
from itertools import pairwise
from typing import Any

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import NEUTRAL
from greenroom.rooms.debrief.played import PlayedScene, speakers
from greenroom.rooms.debrief.reviews import Review, commonest
from greenroom.rooms.records import Line

_STRETCHES = 24  # into which a scene is divided, for a strip of colours that is legible at any length
_EFFECT_TICKS = 4 * TICKS_PER_SECOND


def room_summary(played: PlayedScene, review: Review) -> dict[str, Any]:
    shown = {role: review.shown_by_tick(role) for role in played.roles}
    by_people = {line.role for line in played.lines if line.player != "ai"}
    roles = [
        each
        | {
            "ai": bool(each["lines"]) and each["role"] not in by_people,
            "emotion": _main(shown[each["role"]]),
            "families": _strip(review, each["role"], shown[each["role"]]),
        }
        for each in speakers(played)
        if each["role"] in shown
    ]
    turn = _most_moving(played.lines, shown)
    moment = turn and {"role": turn.role, "text": turn.text, "time": turn.tick / TICKS_PER_SECOND}
    return {"duration": review.recording.duration, "lines": len(played.lines), "roles": roles, "moment": moment}


def _main(shown: list[str]) -> str:
    return next((emotion for emotion, _ in commonest(shown)), NEUTRAL)


def _strip(review: Review, role: str, shown: list[str]) -> list[str]:
    families = {span["emotion"]: span["family"] for span in review.spans(role)}
    edges = [len(shown) * number // _STRETCHES for number in range(_STRETCHES + 1)]
    stretches = (Counter(families.get(each, NEUTRAL) for each in shown[a:b]) for a, b in pairwise(edges))
    return [each.most_common(1)[0][0] if each else NEUTRAL for each in stretches]


def _most_moving(lines: list[Line], shown: dict[str, list[str]]) -> Line | None:
    """The line, of those that people wrote, after which the others showed new feelings for longest."""

    def effect(line: Line) -> int:
        others = (each for role, each in shown.items() if role != line.role)
        return sum(
            emotion not in (NEUTRAL, each[line.tick - 1])
            for each in others
            for emotion in each[line.tick : line.tick + _EFFECT_TICKS]
        )

    return max((line for line in lines if line.player != "ai" and effect(line)), key=effect, default=None)
