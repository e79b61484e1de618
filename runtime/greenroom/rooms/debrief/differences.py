"""What was changed for a replay, and what then came out differently."""

from collections import Counter
from itertools import groupby
from typing import Any

from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.rooms.debrief.played import PlayedScene
from greenroom.rooms.debrief.reviews import Review

_NOTICEABLE_TICKS = TICKS_PER_SECOND  # A shorter difference is the same feeling, coming a little sooner or later.
_SLIGHT_ACTIONS = "approach", "avoid"


def changed_lines(before: PlayedScene, after: PlayedScene) -> list[dict[str, Any]]:
    return [
        {"line": old.id, "was": old.emotion, "now": new.emotion}
        for old, new in zip(before.lines, after.lines, strict=True)
        if old.emotion != new.emotion
    ]


def changed_feelings(before: Review, after: Review, vocabulary: Vocabulary) -> list[dict[str, Any]]:
    """For each role and pair of emotions, how long it showed one in place of the other. The longest come first.

    `time` is the start of the longest such stretch.
    """
    ticks, longest = Counter[tuple[str, str, str]](), dict[tuple[str, str, str], tuple[int, int]]()
    for role in (row["role"] for row in before.timeline):
        start = 0
        for (was, now), stretch in groupby(zip(before.shown_by_tick(role), after.shown_by_tick(role), strict=False)):
            length, key = len(list(stretch)), (role, was, now)
            if was != now and length >= _NOTICEABLE_TICKS:
                ticks[key] += length
                longest[key] = max(longest.get(key, (0, 0)), (length, start), key=lambda each: each[0])
            start += length
    return [
        {
            "role": role,
            "was": was,
            "now": now,
            "family": vocabulary.family(now),
            "seconds": total / TICKS_PER_SECOND,
            "time": longest[role, was, now][1] / TICKS_PER_SECOND,
        }
        for (role, was, now), total in ticks.most_common()
    ]


def changed_deeds(before: Review, after: Review) -> list[dict[str, Any]]:
    """Those that are done in only one of the two, the slight ones last. `now` is true if that is the changed one."""
    found: list[dict[str, Any]] = [
        {**deed._asdict(), "now": review is after, "time": time}
        for review, other in ((after, before), (before, after))
        for deed, time in review.deeds.items()
        if deed not in other.deeds
    ]
    return sorted(found, key=lambda each: (each["action"] in _SLIGHT_ACTIONS, each["time"]))
