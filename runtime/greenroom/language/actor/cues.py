"""Finding the lines of a part that bear on what was just said."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from greenroom.content.scenes.roles import cue_words
from greenroom.language.words.normalising import normalise
from greenroom.language.words.stems import stems

_ENDINGS = "", "s", "es", "d", "ed", "ing"
_YOU = {"you", "your"}


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    """Chat's spellings are repaired, so that "why'd u" meets "why would you"."""
    sentences = [" ".join(sentence.words) for sentence in normalise(text.casefold()).sentences]
    return " . ".join(sentences) or text


def cues_in(text: str, cues: Mapping[str, str], is_to_me: bool) -> list[str]:
    """The keys of those that it holds, the longest match first. One with "you" in it must be said to the actor."""
    heard = f" {_plain(text)} "

    def longest(key: str) -> int:
        phrases = (each for each in map(_plain, cue_words(key)) if is_to_me or _YOU.isdisjoint(each.split()))
        return max((len(each) for each in phrases if any(f" {each}{end} " in heard for end in _ENDINGS)), default=0)

    lengths = {key: longest(key) for key in cues}
    return sorted(filter(lengths.__getitem__, cues), key=lambda key: -lengths[key])


def closest(text: str, lines: Iterable[str], names: Iterable[str]) -> str | None:
    """The first of the lines that share most words with the text, if any shares one."""
    wanted = stems(_plain(text)) - stems(" ".join(names))
    shared = {line: len(wanted & stems(_plain(line))) for line in lines}
    return max(filter(shared.__getitem__, shared), key=shared.__getitem__, default=None)
