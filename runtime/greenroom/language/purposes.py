"""What common sense says of a line's purpose, which the networks sometimes get wrong."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.language.affect import KIND_ACTS
from greenroom.language.context.line_features import HE_OR_SHE, YOU
from greenroom.language.emotions import KIND_OF
from greenroom.language.heads import PURPOSES
from greenroom.language.readings import Purpose, Reading
from greenroom.language.words.normalising import Line

_GRIEVANCES = frozenset({"me", "my", "bully", "bullies", "stop"})  # They suggest a hurt from before the history.
_HURT_LASTS = 3  # lines
_SURE = 0.7


def plausible_purposes(reading: Reading, line: Line, history: Sequence[Reading], chances: Floats) -> Floats:
    """Abuse must have a purpose. A protest needs something to protest at, and banter needs good will."""
    if reading.affect.act in KIND_ACTS:
        return _moved(chances, ["attack"], "none")
    is_angry = KIND_OF[reading.affect.emotion] == "anger" and reading.affect.confidence >= _SURE
    unlikely = ["banter"] if is_angry or any(_objects(each, reading) for each in history[-_HURT_LASTS:]) else []
    if reading.affect.act in ("insult", "threat"):
        is_wronged = any(_wrongs(each, reading.speaker) for each in history)
        unlikely += ["none"] if is_wronged or not _GRIEVANCES.isdisjoint(_words(line)) else ["none", "protest"]
    return _moved(chances, unlikely, "attack")


def _moved(chances: Floats, unlikely: list[str], to: Purpose) -> Floats:
    moved = np.isin(PURPOSES, unlikely)
    plausible = np.where(moved, 0, chances)
    plausible[PURPOSES.index(to)] += chances[moved].sum()
    return plausible


def speaks_of_nobody_but(hearer: str | None, line: Line) -> bool:
    return all(hearer in mention.names for mention in line.mentions) and _words(line).isdisjoint(HE_OR_SHE)


def says_you(line: Line) -> bool:
    return not _words(line).isdisjoint(YOU)


def _words(line: Line) -> set[str]:
    return {word for sentence in line.sentences for word in sentence.words}


def _objects(earlier: Reading, reading: Reading) -> bool:
    is_hurt = earlier.purpose in ("protest", "distress") and earlier.purpose_confidence >= _SURE
    return is_hurt and earlier.speaker == reading.to and earlier.affect.valence < 0


def _wrongs(earlier: Reading, name: str) -> bool:
    if earlier.speaker == name:
        return earlier.purpose == "distress"
    is_harsh = earlier.purpose in ("attack", "banter") or earlier.affect.politeness == "rude"
    return is_harsh and name in (earlier.to, earlier.about)
