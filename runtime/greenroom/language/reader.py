"""The one reader of lines. It gives the speaker's feeling, whom the line is for, what it does and what others feel."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.language import networks
from greenroom.language.affect import NO_WORDS, affect_of
from greenroom.language.analysis import Analysis, analyse
from greenroom.language.context.history_features import people_features, talk_features
from greenroom.language.context.line_features import line_features
from greenroom.language.emotions import KIND_OF, NEUTRAL
from greenroom.language.heads import AIMED_PURPOSES, PURPOSES, ROLES
from greenroom.language.networks import likeliest
from greenroom.language.others_feelings import others_feelings
from greenroom.language.purposes import plausible_purposes, says_you, speaks_of_nobody_but
from greenroom.language.readings import Affect, Reading
from greenroom.language.words import spelling
from greenroom.language.words.cast import Cast

REMEMBERED_LINES = 30
_LIKELY, _INFERRED, _STATED = 0.5, 0.6, 0.9
NOT_READ = Affect(NEUTRAL, 0.0, _STATED, 0.0, "neutral", "statement", ())


@dataclass(frozen=True, slots=True)
class Question:
    """A line to read, and all that is known before reading it."""

    text: str
    speaker: str  # Empty for a line that stands alone.
    cast: Cast
    history: Sequence[Reading] = ()
    to: str | None = None  # Whom its sender says it is for.

    @property
    def people(self) -> list[str | None]:
        """Whom it could be for or about. The first is nobody in the cast."""
        return [None, *(name for name in self.cast.names if self.speaker and name != self.speaker)]


def warm_up() -> None:
    """Load the rules and the networks now, so that the first line does not wait for them."""
    spelling.guessable()
    detect("Hello there")


def detect(text: str, names: Sequence[str] = ()) -> Affect:
    """For a line with no speaker and no history."""
    return read_line(text, "", Cast.of(names)).affect


def read_line(text: str, speaker: str, cast: Cast, history: Sequence[Reading] = (), to: str | None = None) -> Reading:
    """`history` is the readings of the lines before it, with the latest last."""
    if len(text) > limits.TEXT_CHARACTERS:
        limit = f"over the limit of {limits.TEXT_CHARACTERS:,}"
        raise GreenroomError(f"the text has {len(text):,} characters, {limit}; split it into shorter lines")
    return _read(Question(text, speaker, cast, tuple(history[-REMEMBERED_LINES:]), to))


def unread(text: str, speaker: str, to: str | None = None) -> Reading:
    """For the history, when nothing needs to be read from a line.

    It passes for a plain remark. The context network has never seen confidences of 0, and takes them for trouble.
    """
    to_confidence = _INFERRED if to is None else 1.0
    return Reading(speaker, text, NOT_READ, to, to_confidence, to is not None, purpose_confidence=_STATED)


def with_feeling(reading: Reading, emotion: str | None) -> Reading:
    """For the history, when the speaker has said what they feel."""
    if emotion not in KIND_OF or emotion == reading.affect.emotion:
        return reading
    return replace(reading, affect=replace(reading.affect, emotion=emotion, confidence=_STATED))


def remembered(history: Sequence[Reading], latest: Reading) -> list[Reading]:
    return [*history[1 - REMEMBERED_LINES :], latest]


@lru_cache(maxsize=256)
def _read(question: Question) -> Reading:
    """Voices ask about the same few lines ahead on every tick."""
    return answer(question, analyse(question.text, question.cast))


def features(question: Question, analysis: Analysis) -> tuple[Floats, Floats]:
    """The context network's inputs. The last column of the second marks whom the line is known to be for."""
    text, speaker, people, history = question.text, question.speaker, question.people, question.history
    cast = question.cast if speaker else Cast()
    of_line = np.concatenate([line_features(analysis, not speaker), talk_features(speaker, cast, history)])
    to = people[1] if len(people) == 2 else question.to or _called(question, analysis)
    is_known = np.array([to is not None and name == to for name in people], np.float32)
    return of_line, np.column_stack([people_features(analysis, text, speaker, people, cast, history), is_known])


def answer(question: Question, analysis: Analysis) -> Reading:
    people, verdicts = question.people, networks.weigh(*features(question, analysis))
    to, to_confidence = likeliest(people, verdicts.to)
    roles = zip(analysis.line.mentions, analysis.roles[:, ROLES.index("to")], strict=True)
    named = [name for mention, chance in roles if chance > _LIKELY for name in mention.names]
    is_named = to is not None and to in (question.to, _called(question, analysis), *named)
    affect = affect_of(analysis, verdicts, is_alone=not question.speaker, has_history=bool(question.history))
    reading = Reading(question.speaker, question.text, affect, to, to_confidence, is_named)
    if affect in NO_WORDS:
        return reading
    purposes = plausible_purposes(reading, analysis.line, question.history, verdicts.purpose)
    purpose, confidence = likeliest(PURPOSES, purposes)
    about, about_confidence = likeliest(people, verdicts.about) if purpose in AIMED_PURPOSES else (None, 0.0)
    if purpose in ("attack", "banter", "comfort") and speaks_of_nobody_but(to, analysis.line):
        if is_named and says_you(analysis.line):
            about, about_confidence = to, to_confidence
        elif purpose == "attack" and to is None and about:  # As in "so stupid", it is said to its victim.
            reading = replace(reading, to=about, to_confidence=min(confidence, about_confidence, _INFERRED))
    return replace(
        reading,
        purpose=purpose,
        purpose_confidence=confidence,
        about=about,
        about_confidence=about_confidence,
        others=others_feelings(analysis, people, reading.to, about, verdicts.ascribed_to),
    )


def _called(question: Question, analysis: Analysis) -> str | None:
    """The one person whose name is set off by commas or an @, or is as plainly called. No history outweighs that."""
    line, chances = analysis.line, analysis.roles[:, ROLES.index("to")]
    plain = (
        each for each, chance in zip(line.mentions, chances, strict=True) if line.is_set_off(each) or chance > _STATED
    )
    names = {name for each in plain for name in each.names} - {question.speaker}
    return names.pop() if len(names) == 1 else None
