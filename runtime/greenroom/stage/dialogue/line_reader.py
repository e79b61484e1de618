"""Reading a stage's lines in turn. What the simulation needs goes into each event, so a replay reads nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from greenroom.base import limits
from greenroom.base.schema import fold
from greenroom.content.protocol.events import Say, Tone
from greenroom.content.scenes.scene import Scene
from greenroom.language import reader
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast

_KIND_EMOTIONS = ("gratitude", "admiration", "happy_for", "pity")
_LIKELY = 0.5  # A guess at a person is acted on from this confidence.


class ReadSay(Say):
    """A `say` event that carries its reading. No sender can supply one, and no recording holds it."""

    reading: Annotated[Reading, Field(exclude=True)]


@dataclass(frozen=True, slots=True)
class Wanted:
    """What a scene wants read from its lines."""

    cast: Cast
    emotion: bool = False
    tone: bool = False
    everything: bool = False  # for its AI actors

    def of(self, say: Say) -> bool:
        return self.everything or (self.emotion and say.emotion is None) or (self.tone and say.tone is None)


class LineReader:
    """Keeps the history of one stage's conversation, and reads each line in the light of it."""

    def __init__(self, history: Sequence[Reading] = ()) -> None:
        self.history = list(history)

    def read(self, say: Say, wanted: Wanted) -> Say:
        """The line with whatever it left out filled in. It joins the history."""
        if not isinstance(say, ReadSay) and wanted.of(say):
            say = with_reading(say, self.reading_of(say, wanted.cast))
        reading = say.reading if isinstance(say, ReadSay) else reader.unread(say.text, say.character, say.to)
        self.remember(reading, say.emotion)
        if wanted.emotion and say.emotion is None:
            say = say.model_copy(update=_manner(say, reading))
        elif wanted.tone and say.tone is None:  # Its tone is from its words alone, as a scene's trace relies on.
            reading = reader.read_line(reading.text, say.character, wanted.cast, to=say.to)
        return say.model_copy(update=_tone(say, reading)) if wanted.tone and say.tone is None else say

    def reading_of(self, say: Say, cast: Cast) -> Reading:
        if isinstance(say, ReadSay):
            return say.reading
        return reader.read_line(say.text[: limits.TEXT_CHARACTERS], say.character, cast, self.history, say.to)

    def remember(self, reading: Reading, emotion: str | None) -> None:
        """`emotion` is the one that its speaker gave, if any."""
        self.history = reader.remembered(self.history, reader.with_feeling(reading, emotion))

    def forget(self, text: str) -> None:
        self.history = [each for each in self.history if each.text != text]


def cast_in(scene: Scene, names: Iterable[str]) -> Cast:
    """An AI actor's role says what else it answers to."""
    return Cast.of(names, {member.name: member.actor.called for member in scene.cast if member.actor})


def with_reading(say: Say, reading: Reading) -> ReadSay:
    fields: dict[str, Any] = dict(say) | {"reading": reading}
    return ReadSay.model_construct(set(say.model_fields_set), **fields)


def without_guesses_at(say: Say, is_absent: Callable[[str], bool]) -> Say:
    """A line must not be refused because someone whom the reader picked has since gone."""
    if not isinstance(say, ReadSay):
        return say
    gone = [field for field in ("to", "about") if (name := getattr(say, field)) and is_absent(name)]
    return say.model_copy(update=dict.fromkeys(gone)) if gone else say


def _manner(say: Say, reading: Reading) -> dict[str, Any]:
    affect = reading.affect
    read: dict[str, Any] = {"emotion": affect.emotion, "confidence": affect.confidence}
    if say.intensity is None:
        read["intensity"] = affect.intensity
    if say.to is None and reading.to and reading.to_confidence >= _LIKELY:
        read["to"] = reading.to
    return read


def _tone(say: Say, reading: Reading) -> dict[str, Any]:
    """How it treats whoever it is aimed at, and who that is if it is not `to`."""
    tone, about = _tone_of(reading), reading.to if reading.is_named and not say.to else None
    # A line that gave its own emotion is aimed only at someone whom it names, so its trace does not hang on a guess.
    may_guess = say.confidence is not None or reading.about is None or fold(reading.about) in fold(say.text)
    if reading.purpose in ("attack", "comfort") and reading.about_confidence >= _LIKELY and may_guess:
        tone, about = tone if reading.about else "plain", reading.about
    is_needed = tone != "plain" and say.about is None and about not in (None, say.to)
    return {"tone": tone, **({"about": about} if is_needed else {})}


def _tone_of(reading: Reading) -> Tone:
    affect = reading.affect
    if affect.act == "insult" or affect.act == "threat":
        return affect.act
    if affect.politeness == "rude" and reading.purpose != "banter":
        return "rudeness"
    if affect.act in ("encouragement", "affection") or (affect.emotion in _KIND_EMOTIONS and affect.intensity >= 0.5):
        return "kindness"
    return "apology" if affect.emotion == "remorse" else "plain"
