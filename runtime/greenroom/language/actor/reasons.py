"""When a line, or the run of the conversation, calls for an actor to speak."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from greenroom.content.scenes.roles import Role
from greenroom.language.actor.cues import cues_in, says_you, stems
from greenroom.language.actor.talk import Heard, Reason, Talk

_ROW_WITHIN, _ROW_LINES = 5, 3
_SILENT_FOR_LINES = 6
_IGNORED_FOR_LINES = 2
_OFF_TOPIC_LINES = 6


@dataclass(frozen=True, slots=True)
class Part:
    """One AI actor: its character's name, its role, and who are people, friends and foes to it."""

    name: str
    role: Role
    humans: Sequence[str]
    friends: frozenset[str]  # whose sadness saddens it
    foes: frozenset[str]  # whose sadness pleases it

    def defends(self, victim: str) -> bool:
        if self.role.defends == "anyone":
            return True
        return victim in self.friends if self.friends else victim not in self.foes


def reasons_after_line(part: Part, talk: Talk, victim: str | None, topic_words: Sequence[str]) -> Iterator[Reason]:
    """From the most urgent. `victim` is whom the latest line was aimed at, if it was an attack."""
    line = talk.heard[-1]
    if line.act in ("insult", "threat") and victim is not None:
        if victim == part.name:
            yield Reason("retort", line.speaker, victim, line.confidence)
        elif part.defends(victim):
            yield Reason("protect" if line.act == "threat" else "defend", line.speaker, victim, line.confidence)
    if line.hostile and part.role.defends == "friends" and line.speaker in part.friends and victim not in part.friends:
        yield Reason("comfort", line.speaker, confidence=line.confidence)  # A friend who lashes out is not told off.
    elif line.hostile and (_is_row(talk.heard) or victim is not None):
        yield Reason("calm", line.speaker, confidence=line.confidence)
    # Actors pick up only what opens an exchange with them, or they would seize on the words of each other's small talk.
    if not line.by_actor or (line.to == part.name and talk.exchange == 1):
        for cue in cues_in(line.text, part.role.cues, line.to == part.name):
            yield Reason("pick_up", line.speaker, cue=cue)
    if is_troubled(line) and line.speaker not in part.foes:
        yield Reason("comfort" if line.family == "sadness" else "reassure", line.speaker, confidence=line.confidence)
    if line.to == part.name and line.text.rstrip(" !").endswith("?"):
        yield Reason("answer", line.speaker)
    if ignored := _ignored(talk.heard, part.humans):
        yield Reason("notice", ignored)
    quietest = quietest_of(part, talk)
    if quietest and talk.lines - talk.last_spoke[quietest] >= max(_SILENT_FOR_LINES, len(part.humans) + 2):
        yield Reason("include", quietest)
    if _has_drifted(talk.heard, topic_words):
        yield Reason("steer")


def is_troubled(line: Heard) -> bool:
    """Not whoever asks "what are you afraid of?", though the words are fearful."""
    return line.family in ("sadness", "fear") and not (line.text.rstrip(" !").endswith("?") and says_you(line.text))


def quietest_of(part: Part, talk: Talk) -> str | None:
    return min(part.humans, key=talk.last_spoke.__getitem__, default=None)


def _is_row(heard: Sequence[Heard]) -> bool:
    hostile = [line.speaker for line in heard[-_ROW_WITHIN:] if line.hostile]
    return len(hostile) >= _ROW_LINES or len(set(hostile)) > 1


def _ignored(heard: Sequence[Heard], humans: Sequence[str]) -> str | None:
    """Someone who asked a question, or spoke twice, while the others went on among themselves."""
    if len(heard) <= _IGNORED_FOR_LINES:
        return None
    *earlier, tried = heard[:-_IGNORED_FOR_LINES]
    since = heard[-_IGNORED_FOR_LINES:]
    unanswered = all(tried.speaker not in (line.speaker, line.to) and line.to and not line.by_actor for line in since)
    tries = [line for line in earlier[-4:] if tried.speaker in (line.speaker, line.to)]
    insisted = tried.act == "question" or (tries and tries[-1].speaker == tried.speaker)
    return tried.speaker if unanswered and insisted and not tried.hostile and tried.speaker in humans else None


def _has_drifted(heard: Sequence[Heard], topic_words: Sequence[str]) -> bool:
    """Strong feeling is never called off topic: it is usually what the scene is for."""
    wanted, latest = stems(" ".join(topic_words)), heard[-_OFF_TOPIC_LINES:]
    if not wanted or len(latest) < _OFF_TOPIC_LINES:
        return False
    return not any(line.hostile or line.family in ("sadness", "fear") or wanted & stems(line.text) for line in latest)
