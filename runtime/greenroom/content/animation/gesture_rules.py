"""Which words call for which gestures, as animations/gesture_rules.toml describes them."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, BeforeValidator

from greenroom.base.paths import ANIMATIONS
from greenroom.base.schema import Format, Schema, Signed, Unit
from greenroom.base.toml_files import load_toml
from greenroom.content.animation.gestures import gesture_name

Cue: TypeAlias = Literal[
    "named", "listener_named", "own_prop", "question_word", "question_end", "capitals", "new", "stress"
]
Phrase: TypeAlias = tuple[str, ...]
_Words = Annotated[frozenset[str], BeforeValidator(lambda text: frozenset(text.split()))]


class Rule(Schema):
    """A gesture, and the words or the kind of word that call for it."""

    gesture: Annotated[str, AfterValidator(gesture_name)] | None = None
    priority: int  # Of two that are too close, the lower number wins.
    words: str = ""  # words and phrases, with commas between them
    cue: Cue | None = None
    where: Literal["anywhere", "clause_start", "alone"] = "anywhere"
    affirms: bool = False  # It is left out beside a negation.
    target: Literal["listener", "about"] | None = None
    chance: Unit = 1.0
    size: float = 1.0
    repetitions: int = 1
    is_prompt: bool = False  # With no time to prepare, it lands inside its word, where any other is left out.


class WordClasses(Schema):
    """The closed classes of English words by which cues are found."""

    negations: _Words
    determiners: _Words
    asking: _Words
    auxiliaries: _Words
    ambiguous_places: _Words
    familiar: _Words


class GestureRules(Schema):
    """The file animations/gesture_rules.toml."""

    format: Format = 1
    liveliness: dict[str, Signed]
    words: WordClasses
    rules: tuple[Rule, ...]

    @cached_property
    def by_phrase(self) -> Mapping[Phrase, list[Rule]]:
        found: dict[Phrase, list[Rule]] = {}
        for rule in self.rules:
            for phrase in filter(None, map(str.split, rule.words.split(","))):
                found.setdefault(tuple(phrase), []).append(rule)
        return found

    @cached_property
    def phrase_openers(self) -> frozenset[str]:
        """The first words of phrases that have several."""
        return frozenset(phrase[0] for phrase in self.by_phrase if len(phrase) > 1)

    @cached_property
    def by_cue(self) -> Mapping[Cue, list[Rule]]:
        return {rule.cue: [each for each in self.rules if each.cue == rule.cue] for rule in self.rules if rule.cue}

    @cached_property
    def never_new(self) -> frozenset[str]:
        words = self.words
        return words.familiar | words.negations | words.determiners | words.asking | words.auxiliaries


@cache
def gesture_rules() -> GestureRules:
    return load_toml(ANIMATIONS / "gesture_rules.toml", GestureRules)
