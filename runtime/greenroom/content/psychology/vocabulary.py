"""The emotion labels, their families and their aliases."""

from collections.abc import Mapping
from functools import cache
from typing import Literal, get_args

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import FieldError, Format, Name, Schema, Signed
from greenroom.base.toml_files import load_toml

Family = Literal["happiness", "love", "sadness", "fear", "anger", "confusion"]
FAMILIES: tuple[str, ...] = get_args(Family)
NEUTRAL = "neutral"
NEUTRAL_INDEX = -1  # Tables indexed by label keep neutral in an extra last row.


class Emotion(Schema):
    """One emotion: its family, its point in pleasure, arousal and dominance, its other names, and its clips."""

    family: Family
    pad: tuple[Signed, Signed, Signed] | None = None  # The family head's, if left out.
    aliases: tuple[Name, ...] = ()
    clips: tuple[Name, ...] = ()  # Of an added label. A body part with none borrows the family head's.


class _EmotionsFile(Schema):
    format: Format = 1
    emotions: dict[str, Emotion]


def spelling(name: str) -> str:
    """The form in which labels, kinds and clips are compared."""
    return "_".join(name.casefold().replace("-", " ").split())


@cache
def _built_in() -> dict[str, Emotion]:
    return load_toml(ANIMATIONS / "emotions.toml", _EmotionsFile).emotions


class Vocabulary:
    """The emotions that a scene knows, by label or alias. The built-in ones come first, then those that it adds."""

    def __init__(self, added: Mapping[str, Emotion] | None = None) -> None:
        self.emotions = dict(_built_in())
        self._meanings = {alias: label for label, each in self.emotions.items() for alias in (label, *each.aliases)}
        self._meanings[NEUTRAL] = NEUTRAL
        for name, emotion in (added or {}).items():
            label = spelling(name)
            for word in (label, *map(spelling, emotion.aliases)):
                if word in self.emotions or word == NEUTRAL:
                    raise FieldError(("emotions", name), f"{word!r} is already an emotion; choose another name")
                self._meanings[word] = label
            self.emotions[label] = emotion
        self.labels = tuple(self.emotions)
        self.index = {label: index for index, label in enumerate(self.labels)} | {NEUTRAL: NEUTRAL_INDEX}
        self.names = (*self.labels, NEUTRAL)  # Indexed by a label's index, neutral's included.
        self._heads = {each.family: label for label, each in reversed(self.emotions.items())}

    def meaning(self, name: str) -> str | None:
        """The label, or "neutral", that a user's word means."""
        return self._meanings.get(spelling(name))

    def label(self, name: str) -> str:
        found = self.meaning(name)
        if found is None:
            raise unknown("emotion", name, [NEUTRAL, *reversed(self._heads.values()), *self.labels], self._meanings)
        return found

    def stored_label(self, name: str) -> str:
        found = self.label(name)
        if found == NEUTRAL:
            raise GreenroomError("neutral is the absence of emotion and has no strength; name an emotion")
        return found

    def family(self, label: str) -> str:
        return NEUTRAL if label == NEUTRAL else self.emotions[label].family

    def head(self, label: str) -> str:
        return NEUTRAL if label == NEUTRAL else self._heads[self.emotions[label].family]

    def pad(self, label: str) -> tuple[float, float, float]:
        if label == NEUTRAL:
            return (0.0, 0.0, 0.0)
        return self.emotions[label].pad or self.emotions[self.head(label)].pad or (0.0, 0.0, 0.0)
