"""When each line of a transcript is said."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from greenroom.base.timing import speaking_seconds
from greenroom.content.transcripts.cues import Cue

FIRST_LINE_AT, _BETWEEN_LINES = 0.5, 0.4
_LONGEST_SILENCE = 30.0  # Times of day may be hours apart, and nobody wants to watch that.
_LONG_SILENCE = 10.0
_FASTEST_READING = 30  # characters a second
_HOUR = 3600


def kind_of_times(cues: list[Cue]) -> Literal["elapsed", "gaps", "unused", "none"]:
    first = next((cue.stamp for cue in cues if cue.stamp), None)
    if first is None:
        return "none"
    if first.exact or (not first.of_day and first.seconds < (_HOUR if first.has_hours else 60)):
        return "elapsed"
    return "gaps" if any(cue.stamp and cue.stamp.has_hours for cue in cues) else "unused"


def written_times(cues: list[Cue]) -> Iterator[float]:
    """Time since the start is kept as written. Times of day give only the gaps, and to the minute not even those."""
    elapsed = kind_of_times(cues) == "elapsed"
    at, free_at, before = 0.0, FIRST_LINE_AT, None
    for cue in cues:
        stamp = cue.stamp
        if stamp and elapsed:
            at = stamp.seconds
        elif stamp and stamp.has_hours and before and stamp.seconds > before.seconds:
            at += min(stamp.seconds - before.seconds, _LONGEST_SILENCE)
        else:
            at = free_at
        before = stamp
        free_at = at + _length(cue) + _BETWEEN_LINES
        yield round(at, 3)


def closed_up(cues: list[Cue]) -> list[Cue]:
    """The cues with no times, in the order that their times gave them."""
    if kind_of_times(cues) == "elapsed":
        cues = [cue for _, cue in _in_order(cues)]
    return untimed([cue for cue in cues if cue.text or "emotion" in cue.fields])


def untimed(cues: list[Cue]) -> list[Cue]:
    return [
        Cue(cue.line, cue.speaker, cue.text, fields={key: each for key, each in cue.fields.items() if key != "seconds"})
        for cue in cues
    ]


def seconds_taken(text: str, fields: Mapping[str, Any]) -> float:
    """From the start of a line to the start of the next, at speaking pace."""
    return float(fields.get("seconds", speaking_seconds(text))) + _BETWEEN_LINES


def faults_of_pace(cues: list[Cue]) -> list[str]:
    """Where the written times leave long silences, or too little time to read."""
    timed = [(at, cue) for at, cue in _in_order(cues) if cue.text]
    silences, hurried, free_at = [], [], 0.0
    for index, (at, cue) in enumerate(timed):
        if at - free_at > _LONG_SILENCE:
            silences.append((at - free_at, cue.line))
        free_at = max(free_at, at + _length(cue))
        following = timed[index + 1][0] if index + 1 < len(timed) else float("inf")
        if cue.fields.get("seconds", following - at) < len(cue.text) / _FASTEST_READING:
            hurried.append(cue.line)
    faults = []
    if silences:
        seconds, line = max(silences)
        others = f", and {len(silences) - 1:,} more of over {_LONG_SILENCE:g} s" if len(silences) > 1 else ""
        faults.append(f"a silence of {seconds:,.0f} s before line {line}{others}")
    if hurried:
        others = f" and {len(hurried) - 1:,} more" if len(hurried) > 1 else ""
        faults.append(f"too little time to read line {hurried[0]}{others}")
    return faults


def _in_order(cues: list[Cue]) -> list[tuple[float, Cue]]:
    return sorted(zip(written_times(cues), cues, strict=True), key=lambda each: each[0])


def _length(cue: Cue) -> float:
    return float(cue.fields.get("seconds", speaking_seconds(cue.text)))
