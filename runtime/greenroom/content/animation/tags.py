"""What a tag in a line, such as [happy] or *sighs*, asks a character to feel and do."""

import re
from collections.abc import Container
from functools import cache
from itertools import pairwise

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Name, Schema, Unit
from greenroom.base.toml_files import load_toml
from greenroom.content.psychology.vocabulary import Vocabulary, spelling

_IGNORED = frozenset(["his", "her", "their", "my", "its", "the", "a"])
_USUAL_INTENSITY = 0.52  # Just too little for a cheer, since a model tags every other sentence.
_DEGREES = {"slightly": 0.3, "little": 0.3, "bit": 0.3, "very": 0.85, "really": 0.85, "extremely": 1.0}
_DENYING = frozenset(["not", "no", "never", "without"])
_ENDINGS = (("ies", "y"), ("ily", "y"), ("es", ""), ("s", ""), ("ing", ""), ("ing", "e"), ("ly", ""))


class Acting(Schema):
    """An emotion to feel, a clip to play, both or neither."""

    emotion: Name | None = None
    intensity: Unit | None = None
    clip: Name | None = None


class _TagsFile(Schema):
    format: Format = 1
    tags: dict[str, Acting]


@cache
def _tags() -> dict[str, Acting]:
    return load_toml(ANIMATIONS / "tags.toml", _TagsFile).tags


def is_action(word: str) -> bool:
    return any(stem == name.split()[0] for stem in _stems(word.casefold()) for name in _tags())


def is_tag(words: str) -> bool:
    """Whether they are the whole of one, as "shakes head" is and "shakes" is not."""
    first, space, rest = words.casefold().partition(" ")
    return any(stem + space + rest in _tags() for stem in _stems(first))


def acting_of(tag: str, vocabulary: Vocabulary, clips: Container[str]) -> Acting | None:
    """None if no word of it is known. In *laughs sadly*, the verb gives the clip and the adverb the emotion."""
    if label := vocabulary.meaning(tag):
        return Acting(emotion=label, intensity=_USUAL_INTENSITY)
    if spelling(tag) in clips and tag.casefold() not in _tags():
        return Acting(clip=spelling(tag))
    words = [word for word in re.findall(r"\w+", tag.casefold()) if word not in _IGNORED]
    phrases = [f"{stem} {second}" for first, second in pairwise(words) for stem in _stems(first)]
    stems = [stem for word in words for stem in _stems(word)]
    found = [_tags()[name] for name in (*phrases, *stems) if name in _tags()]
    found += [Acting(emotion=label) for stem in stems if stem not in _tags() and (label := vocabulary.meaning(stem))]
    if not found or _DENYING.intersection(words):
        return Acting() if found else None
    feeling = next((each for each in reversed(found) if each.emotion), Acting())
    intensity = next((_DEGREES[word] for word in words if word in _DEGREES), feeling.intensity or _USUAL_INTENSITY)
    return Acting(emotion=feeling.emotion, intensity=intensity, clip=next((it.clip for it in found if it.clip), None))


def _stems(word: str) -> list[str]:
    stems = [word, *(word.removesuffix(ending) + new for ending, new in _ENDINGS if word.endswith(ending))]
    return [*stems, *(stem[:-1] for stem in stems[1:] if stem[-1:] == stem[-2:-1] != "")]  # as in nodding
