"""The words and patterns of animations/directions.toml."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

from greenroom.base.paths import ANIMATIONS
from greenroom.base.toml_files import read_toml
from greenroom.content.transcripts.clues.words import person_words

Form: TypeAlias = Literal["plain", "singular", "participle"]  # sit, sits and sitting
PEOPLE = r"@[\d+]+"  # In a clause, names are replaced by their numbers, as in "@0" and "@0+2".


@dataclass(frozen=True, slots=True)
class Rule:
    """What a verb asks for, if the words after it fit a pattern."""

    does: str
    verb: str
    patterns: tuple[re.Pattern[str], ...]


@dataclass(frozen=True, slots=True)
class DirectionWords:
    """The file, turned round so that each table is looked up by a word."""

    lists: dict[str, frozenset[str]]
    patterns: dict[str, re.Pattern[str]]
    rules: dict[str, list[Rule]]  # by each form of a verb
    props: dict[str, str]
    places: dict[str, list[str]]

    def is_adverb(self, word: str) -> bool:
        return word in self.lists["adverbs"] or (word.endswith("ly") and word not in self.lists["not_adverbs"])


@cache
def direction_words() -> DirectionWords:
    file = read_toml(ANIMATIONS / "directions.toml")
    lists = {name: frozenset(words.split()) for name, words in file["words"].items()}
    parts = file["patterns"] | _noun_phrases(lists)
    names = re.compile("%(" + "|".join(sorted(parts, key=len, reverse=True)) + ")")

    def expanded(pattern: str) -> str:
        return names.sub(lambda found: f"(?:{expanded(parts[found[1]])})", pattern)

    rules: dict[str, list[Rule]] = {}
    for rule in file["rules"]:
        patterns = tuple(re.compile(expanded(each)) for each in rule["then"])
        for verb in lists[rule["verbs"][1:]] if rule["verbs"].startswith("%") else rule["verbs"].split():
            for form in _forms(verb):
                rules.setdefault(form, []).append(Rule(rule["does"], verb, patterns))
    return DirectionWords(
        lists,
        {
            name: re.compile(expanded(parts[name]))
            for name in ("silence", "delivery", "unseen", "whom", "target", "kin")
        },
        rules,
        {word: prop for prop, words in file["props"].items() for word in words.split()},
        {word: places.split() for places, words in file["places"].items() for word in words.split()},
    )


def form_of(verb: str) -> Form:
    if re.search("[aeiouy].*ing$", verb):
        return "participle"
    return "singular" if verb.endswith("s") and not verb.endswith("ss") else "plain"


def _forms(verb: str) -> set[str]:
    """Some are no words, which does no harm."""
    singular = re.sub("(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s")
    return {verb, singular, verb + "ing", verb.removesuffix("e") + "ing", verb + verb[-1] + "ing"}


def _noun_phrases(lists: dict[str, frozenset[str]]) -> dict[str, str]:
    prepositions, determiners = ("|".join(sorted(lists[name])) for name in ("prepositions", "determiners"))
    ends = rf"(?=$| (?:{prepositions}|{determiners}|it)\b(?!-))"  # Otherwise "her" is the start of "her hat".
    word = rf"(?!(?:{prepositions})(?: |$))[\w'-]+"
    return {
        "kin": rf"(?:his|her|their|my|{PEOPLE}'s) (?:{'|'.join(sorted(person_words().kin))})",
        "whom": rf"(?P<whom>%kin{ends}|{PEOPLE}(?![\d+'])|(?:him|them|you|each other|one another)\b|her{ends})",
        "whose": rf"(?P<whom>{PEOPLE}|his|her|your)(?:'s)?",
        "thing": rf"(?P<thing>it\b|(?:{determiners}|{PEOPLE}'s)(?: {word}){{1,4}}(?![\w'-])|{word}$)",
        "target": "%whom|%thing",
    }
