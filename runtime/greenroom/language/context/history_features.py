"""What the context network is told of the talk so far, and of each person whom the line could be for."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.language.analysis import Analysis
from greenroom.language.emotions import KIND_OF, KINDS
from greenroom.language.heads import PURPOSES
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast, name_index
from greenroom.language.words.stems import stems

_LATEST = 4  # So many lines are told of one by one.
_SOON_FORGOTTEN, _LONG_REMEMBERED = 0.7, 0.93  # What is left of a line's weight after each later one.
_DEEDS = ("attack", "banter", "protest", "defend", "comfort", "report")
_GIST = len(PURPOSES) + len(KINDS) + 5
_WELL_WRITTEN = re.compile(r"[A-Z].*[.!?]")


def talk_features(speaker: str, cast: Cast, history: Sequence[Reading]) -> Floats:
    """The latest lines, the speaker's own last one, and what the speaker has done and suffered."""
    latest = [*history[::-1][:2], None, None][:2]
    own_age, own = _last(history, speaker)
    deeds = np.zeros((3, len(PURPOSES)))
    for age, line in enumerate(reversed(history)):
        whose = 0 if line.speaker == speaker else 1 if speaker == (line.about or line.to) else 2
        deeds[whose, PURPOSES.index(line.purpose)] += line.purpose_confidence * _LONG_REMEMBERED**age
    general = [not history, 1 / max(len(cast.names) - 1, 1), speaker in name_index(cast).titled, own_age]
    gists = [_gist(line, speaker) for line in (*latest, own)]
    return np.concatenate([general, *gists, np.tanh(deeds.ravel() / 2)], dtype=np.float32)


def people_features(
    analysis: Analysis, text: str, speaker: str, people: Sequence[str | None], cast: Cast, history: Sequence[Reading]
) -> Floats:
    """A row for each of `people`. None stands for everyone, or for someone who is not here."""
    involved = {name for line in history for name in (line.speaker, line.to, line.about)}
    of_a_stranger = _in_history("", text, speaker, ())
    titled = name_index(cast).titled
    rows = [
        [
            name is None,
            name in titled,
            *_mentioned(name, analysis),
            *(_in_history(name, text, speaker, history) if name in involved else of_a_stranger),
        ]
        for name in people
    ]
    return np.array(rows, np.float32)


def _gist(line: Reading | None, speaker: str) -> list[float]:
    if line is None:
        return [0.0] * _GIST
    kind = KIND_OF.get(line.affect.emotion)
    return [
        *(line.purpose_confidence * (each == line.purpose) for each in PURPOSES),
        *(line.affect.confidence * (each == kind) for each in KINDS),
        line.affect.act == "question",
        line.speaker == speaker,
        line.to_confidence * (line.to == speaker),
        line.to_confidence * (line.to is None),
        line.about_confidence * (line.about == speaker),
    ]


def _last(history: Sequence[Reading], name: str | None) -> tuple[float, Reading | None]:
    """How fresh their last line is, and the line."""
    found = ((_SOON_FORGOTTEN**age, line) for age, line in enumerate(reversed(history)) if line.speaker == name)
    return next(found, (0.0, None))


def _mentioned(name: str | None, analysis: Analysis) -> list[float]:
    found = [0.0] * 9
    for mention, roles in zip(analysis.line.mentions, analysis.roles.tolist(), strict=True):
        if name in mention.names:
            keys = analysis.line.sentences[mention.sentence].keys
            before, after = keys[max(mention.at - 1, 0) : mention.at], keys[mention.at + 1 : mention.at + 2]
            is_set_off = analysis.line.is_set_off(mention)
            this = [1, mention.is_sure, 1 / len(mention.names), not before, not after, is_set_off, *roles]
            found = list(map(max, found, this))
    return found


def _in_history(name: str | None, text: str, speaker: str, history: Sequence[Reading]) -> list[float]:
    latest, deeds = [0.0] * (6 * _LATEST), [0.0] * (4 * len(_DEEDS))
    spoke = heard = to_speaker = from_speaker = unanswered = answered_by_speaker = shared = formal = 0.0
    has_spoken_since = False
    for age, line in enumerate(reversed(history)):
        is_theirs, is_speakers = line.speaker == name, line.speaker == speaker
        for_them, for_speaker = line.to_confidence * (line.to == name), line.to_confidence * (line.to == speaker)
        about_them = line.about_confidence * (line.about == name and name is not None)
        if age < _LATEST:
            theirs = [is_theirs, is_theirs * for_speaker, is_theirs * (line.to is None)]
            latest[6 * age : 6 * age + 6] = *theirs, for_them, is_speakers * for_them, about_them
        weight, fresh = _LONG_REMEMBERED**age, _SOON_FORGOTTEN**age
        if line.purpose in _DEEDS and (target := line.about or line.to):
            at = 4 * _DEEDS.index(line.purpose)
            worth = weight * line.purpose_confidence
            deeds[at + (target != speaker)] += worth * is_theirs
            deeds[at + 2 + (not is_speakers)] += worth * (target == name)
        heard += weight * for_them
        if is_theirs:
            spoke, to_speaker = spoke + weight, to_speaker + weight * for_speaker
            unanswered = max(unanswered, fresh * for_speaker * (not has_spoken_since))
            shared = max(shared, weight * _shared_words(text, line.text))
            formal = max(formal, _WELL_WRITTEN.fullmatch(line.text) is not None)
        elif is_speakers:
            from_speaker += weight * for_them
            answered_by_speaker += for_them * (not has_spoken_since)
            has_spoken_since = True
    freshness, last = _last(history, name)
    sums = [each / (1 + each) for each in (*deeds, spoke, heard, to_speaker, from_speaker)]
    return [*latest, *sums, unanswered, answered_by_speaker, shared, formal, freshness, *_gist(last, speaker)]


@lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    return frozenset(stems(text))


def _shared_words(text: str, earlier: str) -> float:
    return 1 - 0.5 ** len(_stems(text) & _stems(earlier))
