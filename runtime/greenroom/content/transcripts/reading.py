"""From a transcript file of any kind to timed `say` messages."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Any

from greenroom.base.timing import speaking_seconds
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts import directions
from greenroom.content.transcripts.cues import Cue
from greenroom.content.transcripts.plain import read_plain
from greenroom.content.transcripts.subtitles import read_subtitles
from greenroom.content.transcripts.tables import is_table, read_table

ENDINGS = (".txt", ".text", ".md", ".log", ".srt", ".vtt", ".csv", ".tsv")
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\ufeff]|\x1b\\[[0-9;]*m")  # and a terminal's colours
_LINE_BREAK = re.compile("[\x0b\x85\u2028\u2029]")  # as word processors write it
_SUBTITLE_TIMING = re.compile(r"^ *\d[\d:.,]+ *--> *\d", re.MULTILINE)
_FIRST_LINE_AT, _BETWEEN_LINES = 0.5, 0.4
_LONGEST_SILENCE = 30.0  # Times of day may be hours apart, and nobody wants to watch that.
_HOUR = 3600


def transcript_messages(
    text: str, ending: str, cast: Roster | None, vocabulary: Vocabulary
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Line numbers and messages. `cast` is None when the transcript itself decides who is there."""
    text = _LINE_BREAK.sub("\n", _INVISIBLE.sub("", text))
    cues = _cues(unicodedata.normalize("NFC", text), ending, cast)
    present = Roster(cue.speaker for cue in cues) if cast is None else cast
    for cue in cues:
        cue.text, inline = directions.separate(cue.text.strip(), vocabulary)
        if emotion := directions.emotion_in(cue.directions + inline, vocabulary):
            cue.fields.setdefault("emotion", emotion)
        to = directions.addressee_in(cue.directions + inline, present)
        if to and not (cue.speaker in present and present.find(cue.speaker) == to):
            cue.fields.setdefault("to", to)
    for cue, at in zip(cues, _times(cues), strict=True):
        if cue.text:
            yield cue.line, {"type": "say", "character": cue.speaker, "text": cue.text, "at": at, **cue.fields}
        elif "emotion" in cue.fields:
            feeling = {key: value for key, value in cue.fields.items() if key != "to"}
            yield cue.line, {"type": "emotion", "character": cue.speaker, "at": at, **feeling}


def _cues(text: str, ending: str, cast: Roster | None) -> list[Cue]:
    if not text.strip():
        return []
    if ending in (".srt", ".vtt") or _SUBTITLE_TIMING.search(text):
        return read_subtitles(text, cast)
    if ending in (".csv", ".tsv") or is_table(text[:10_000]):
        return read_table(text)
    return read_plain(text, cast)


def _times(cues: list[Cue]) -> Iterator[float]:
    """Time since the start is kept as written. Times of day give only the gaps, and to the minute not even those."""
    first = next((cue.stamp for cue in cues if cue.stamp), None)
    starts_near_zero = first is not None and first.seconds < (_HOUR if first.has_hours else 60)
    elapsed = first is not None and (first.exact or (starts_near_zero and not first.of_day))
    at, free_at, before = 0.0, _FIRST_LINE_AT, None
    for cue in cues:
        stamp = cue.stamp
        if stamp and elapsed:
            at = stamp.seconds
        elif stamp and stamp.has_hours and before and stamp.seconds > before.seconds:
            at += min(stamp.seconds - before.seconds, _LONGEST_SILENCE)
        else:
            at = free_at
        before = stamp
        free_at = at + cue.fields.get("seconds", speaking_seconds(cue.text)) + _BETWEEN_LINES
        yield round(at, 3)
