"""A look for each person of a transcript, which fits what the text says and is unlike the others'."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from greenroom.base.schema import fold
from greenroom.base.toml_files import read_toml
from greenroom.content.appearance.looks import Look
from greenroom.content.transcripts.clues.persons import FIRM, Clue, Person
from greenroom.content.transcripts.clues.words import CASTING
from greenroom.stage.drafting.families import Kin, families_of

T = TypeVar("T")
Keys = dict[str, Any]

_AGES = {"child": 0, "teen": 12, "young": 18, "adult": 30, "middle": 45, "elder": 60}  # and the year that each begins
_PERIOD_TAGS = {"modern": ("since_1780",), "victorian": ("past", "since_1780"), "older": ("past",)}
_AGE_WORDS = {"young": "young", "adult": "adult", "middle": "middle-aged", "elder": "elderly", "teen": "teenage"}
_PERIOD_WORDS = {"modern": "modern", "victorian": "Victorian or Edwardian", "older": "Renaissance"}
_GENERATION = 25  # years


@dataclass(frozen=True, slots=True)
class CastLook:
    """The keys of someone's look, in groups that each have their reasons."""

    summary: str  # such as "an elderly woman"
    groups: list[tuple[list[str], Keys]]


@cache
def _file() -> dict[str, Any]:
    return read_toml(CASTING / "looks.toml")


class _Chooser:
    """Gives out whichever option has been used least, and settles ties by chance."""

    def __init__(self) -> None:
        self._used = Counter[tuple[str, str]]()

    def pick(self, name: str, purpose: str, options: Sequence[T]) -> T:
        def rank(option: T) -> tuple[float, bytes]:
            chance = hashlib.sha256(f"{purpose}:{option}:{fold(name)}".encode(errors="replace")).digest()
            return (self._used[purpose, str(option)] + 0.5) / options.count(option), chance

        chosen = min(options, key=rank)
        self._used[purpose, str(chosen)] += 1
        return chosen

    def settle(self, name: str, entry: Keys) -> Keys:
        keys = {key: self.pick(name, key, each if isinstance(each, list) else [each]) for key, each in entry.items()}
        return {key: keys["top_colour"] if each == "as top" else each for key, each in keys.items() if key != "for"}


def looks_for(people: list[Person], kin: Kin, occasion: Clue, period: Clue) -> dict[Person, CastLook]:
    """Those who come first have first choice."""
    chooser, first_of, looks = _Chooser(), families_of(people, kin), {}
    colourings: dict[Person, Keys] = {}
    for person in people:
        pronoun = person.clue("pronoun") or Clue(
            chooser.pick(person.name, "pronoun", ["he", "she"]), "nothing says which, so it is by chance"
        )
        age = _age_of(person, kin, occasion)
        tags = {pronoun.value, age.value, period.value, *_PERIOD_TAGS[period.value]}
        described = {key: clue for key in Look.model_fields if key != "age" and (clue := person.clue(key))}
        if (first := first_of[person]) not in colourings:
            entry = chooser.pick(first.name, "colouring", _file()["colouring"])
            colourings[first] = entry | {"skin": chooser.pick(first.name, "family's skin", entry["skin"])}
        body: Keys = {}
        for layer in _suitable(_file()["body"], tags):
            body |= layer
        outfit, why_worn = _outfit(person, tags, age, occasion, period, chooser)
        shared = f"Skin, hair and eyes are like those of a relative, {first.name}."
        layers: list[tuple[list[str], Keys]] = [
            ([shared if first is not person else "Skin, hair and eyes are by chance."], colourings[first]),
            ([f"{'Male' if pronoun.value == 'he' else 'Female'}: {pronoun}.", f"Age: {age}."], body),
            ([why_worn], outfit),
            *(([f"From the text: {clue}."], {key: clue.value}) for key, clue in described.items()),
        ]
        last_layer = {key: number for number, (_, keys) in enumerate(layers) for key in keys}
        groups = [
            (reasons, chooser.settle(person.name, {key: keys[key] for key in keys if last_layer[key] == number}))
            for number, (reasons, keys) in enumerate(layers)
        ]
        looks[person] = CastLook(_summary(pronoun.value, age.value), [groups[1], groups[0], *groups[2:]])
    return looks


def _suitable(entries: list[Keys], tags: set[str]) -> list[Keys]:
    return [entry for entry in entries if set(entry.get("for", ())) <= tags]


def _stated_age(person: Person) -> Clue | None:
    if years := person.clue("years"):
        name = max((name for name, first in _AGES.items() if first <= years.value), key=_AGES.__getitem__)
        return Clue(name, years.reason, years.line)
    # "Mr." says little however often it is used, so the strongest clue wins and not the commonest.
    return max(person.clues.get("age", ()), key=lambda clue: clue.weight, default=None)


def _age_of(person: Person, kin: Kin, occasion: Clue) -> Clue:
    stated = _stated_age(person)
    if stated and stated.weight > FIRM:
        return stated
    for other in person.kin:
        years = other.value("years")
        if years and kin[person, other].value == "parent" and years + _GENERATION >= _AGES["elder"]:
            return Clue("elder", f"is the parent of {other.name}, who is about {years}")
    is_pupil = occasion.value == "school" and not person.value("job")
    if stated and not (is_pupil and stated.value == "young" and not person.name.casefold().startswith("miss")):
        return stated
    if is_pupil:
        return Clue("teen", occasion.reason)
    parent = next((other for other in person.kin if kin[person, other].value == "child"), None)
    if parent:
        return Clue("young", f"is the child of {parent.name}")
    return Clue("adult", "nothing gives it, so an adult")


def _outfit(
    person: Person, tags: set[str], age: Clue, occasion: Clue, period: Clue, chooser: _Chooser
) -> tuple[Keys, str]:
    when = f"{_PERIOD_WORDS[period.value]}, as {period}"
    choices = [("everyday", f"Clothes are {when}.")]
    if age.value in ("child", "teen"):
        choices.insert(0, ("young", f"Clothes are {when}."))
    elif occasion.value == "meeting":
        choices.insert(0, ("office", f"Clothes are for work, as {occasion}."))
    if (job := person.clue("job")) and occasion.value != "meeting":
        choices.insert(0, (job.value, f"Clothes are for the job: {job}."))
    for kind, reason in choices:
        if entries := _suitable(_file()["clothes"][kind], tags):
            most = max(len(entry.get("for", ())) for entry in entries)
            return chooser.pick(person.name, "outfit", [e for e in entries if len(e.get("for", ())) == most]), reason
    raise AssertionError("everyday clothes suit everyone")


def _summary(pronoun: str, age: str) -> str:
    nouns = ("boy", "girl") if age in ("child", "teen") else ("man", "woman")
    words = f"{_AGE_WORDS.get(age, '')} {nouns[pronoun == 'she']}".strip().removeprefix("adult ")
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"
