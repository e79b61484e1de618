"""A line with its reading. What the simulation needs goes into the event's fields, so a replay reads nothing."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field

from greenroom.content.protocol.events import Say, Tone
from greenroom.content.protocol.readings import Affect
from greenroom.language.line_reading import LineReading, read_line

_KIND_EMOTIONS = ("gratitude", "admiration", "happy_for", "pity")


class AnalysedSay(Say):
    """A `say` event that carries its reading. The reading is never stored, and no sender can supply one."""

    reading: Annotated[LineReading, Field(exclude=True)]


def with_reading(say: Say, reading: LineReading) -> AnalysedSay:
    fields: dict[str, Any] = dict(say) | {"reading": reading}
    return AnalysedSay.model_construct(set(say.model_fields_set), **fields)


def analysed(say: Say, cast: Iterable[str]) -> AnalysedSay:
    """The line is read only if it has not been, or if the cast has changed since."""
    if isinstance(say, AnalysedSay) and say.reading.holds_for(say.character, cast):
        return say
    return with_reading(say, read_line(say.text, say.character, cast))


def with_emotion(say: Say, cast: Iterable[str]) -> Say:
    """A line that gives its own emotion is left as it is."""
    if say.emotion is not None:
        return say
    say = analysed(say, cast)
    affect = say.reading.affect
    read: dict[str, Any] = {"emotion": affect.emotion, "confidence": affect.confidence}
    if say.intensity is None:
        read["intensity"] = affect.intensity
    if say.to is None and say.reading.called:
        read["to"] = say.reading.called
    return say.model_copy(update=read)


def with_tone(say: Say, cast: Iterable[str]) -> Say:
    """How it treats whoever it is aimed at. A line that gives its own tone is left as it is."""
    if say.tone is not None:
        return say
    say = analysed(say, cast)
    reading = say.reading
    read: dict[str, Any] = {"tone": "plain" if reading.about_outsider else _tone(reading.affect)}
    about = reading.spoken_of or (None if say.to else reading.called)
    if read["tone"] != "plain" and say.about is None and about:
        read["about"] = about
    return say.model_copy(update=read)


def _tone(affect: Affect) -> Tone:
    if affect.act in ("insult", "threat"):
        return affect.act
    if affect.politeness == "rude":
        return "rudeness"
    if affect.act in ("encouragement", "affection") or (affect.emotion in _KIND_EMOTIONS and affect.intensity >= 0.5):
        return "kindness"
    return "apology" if affect.emotion == "remorse" else "plain"
