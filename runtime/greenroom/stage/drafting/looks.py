"""A look for each person of a transcript, which fits what the text says and is unlike the others'."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from greenroom.base.schema import fold
from greenroom.base.toml_files import read_toml
from greenroom.content.appearance.looks import Look
from greenroom.content.transcripts.clues.labels import is_role, label_words, split_title
from greenroom.content.transcripts.clues.persons import FIRM, Clue, Person
from greenroom.content.transcripts.clues.words import CASTING, person_words
from greenroom.stage.drafting.families import Kin, families_of

T = TypeVar("T")
Keys = dict[str, Any]

_AGES = {"child": 0, "teen": 12, "young": 18, "adult": 30, "middle": 45, "elder": 60}  # and the year that each begins
_PERIOD_TAGS = {"modern": ("since_1780",), "victorian": ("past", "since_1780"), "older": ("past",)}
_AGE_WORDS = {"young": "young", "adult": "adult", "middle": "middle-aged", "elder": "elderly", "teen": "teenage"}
_PERIOD_WORDS = {"modern": "modern", "victorian": "Victorian or Edwardian", "older": "Renaissance"}
_WOMENS_WORK = ("nurse", "cook")  # in old plays
_FORTY = 40
_SHORT_NAME = 3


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
        options = {key: each if isinstance(each, list) else [each] for key, each in entry.items() if key != "for"}
        return {key: self.pick(name, key, each) for key, each in options.items()}


def looks_for(
    people: list[Person], kin: Kin, occasion: Clue, period: Clue, school: Clue | None
) -> dict[Person, CastLook]:
    """Those who come first have first choice."""
    chooser, first_of, looks = _Chooser(), families_of(people, kin), {}
    colourings: dict[Person, Keys] = {}
    relatives = {person: defaultdict[str, list[Person]](list) for person in people}
    for (one, other), clue in kin.items():
        relatives[one][clue.value].append(other)
    for person in people:
        pronoun = person.clue("pronoun") or _guessed_pronoun(person, period, chooser)
        age = _age_of(person, relatives[person], school) or _guessed_age(person, pronoun, period)
        tags = {pronoun.value, age.value, period.value, *_PERIOD_TAGS[period.value]}
        tags |= {"forties"} if age.value == "adult" and (person.value("years") or 0) >= _FORTY else set()
        described = {key: told for key in Look.model_fields if key != "age" and (told := person.clue(key))}
        if (first := first_of[person]) not in colourings:
            skins = (each.value("skin") for each in people if first_of[each] is first)
            colourings[first] = _colouring(first.name, next(filter(None, skins), None), chooser)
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
        top_colour = groups[last_layer["top_colour"]][1]["top_colour"]
        for _, keys in groups:
            keys |= {key: top_colour for key, value in keys.items() if value == "as top"}
        looks[person] = CastLook(_summary(pronoun.value, age.value), [groups[1], groups[0], *groups[2:]])
    return looks


def _colouring(name: str, stated_skin: str | None, chooser: _Chooser) -> Keys:
    """Of a whole family. Hair and eyes go with the skin, if the text gives anyone's."""
    entries = [each for each in _file()["colouring"] if stated_skin in (None, *each["skin"])]
    entry: Keys = chooser.pick(name, "colouring", entries)
    return entry | {"skin": stated_skin or chooser.pick(name, "family's skin", entry["skin"])}


def _suitable(entries: list[Keys], tags: set[str]) -> list[Keys]:
    return [entry for entry in entries if set(entry.get("for", ())) <= tags]


def _guessed_pronoun(person: Person, period: Clue, chooser: _Chooser) -> Clue:
    name = label_words(person.name)[0]
    for ending, pronoun in person_words().endings.items() if not is_role(person.name) else ():
        if name.endswith(ending) and len(name) > _SHORT_NAME:
            return Clue(pronoun, "a guess from the name's ending")
    if period.value != "modern":
        return Clue("she" if person.value("job") in _WOMENS_WORK else "he", "a guess at what an old play leaves unsaid")
    return Clue(chooser.pick(person.name, "pronoun", ["he", "she"]), "nothing says which, so it is by chance")


def _stated_age(person: Person) -> Clue | None:
    if stated := sorted(person.clues.get("years", ()), key=lambda clue: clue.value):
        years = stated[len(stated) // 2]  # A story may follow someone through life.
        name = max((name for name, first in _AGES.items() if first <= years.value), key=_AGES.__getitem__)
        return Clue(name, years.reason, years.line)
    # "Mr." says little however often it is used, so the strongest clue wins and not the commonest.
    return max(person.clues.get("age", ()), key=lambda clue: clue.weight, default=None)


def _age_of(person: Person, relatives: defaultdict[str, list[Person]], school: Clue | None) -> Clue | None:
    stated = _stated_age(person)
    if stated and stated.weight > FIRM:
        return stated
    for child in relatives["parent"]:
        if (age := _stated_age(child)) and age.weight > FIRM and _AGES[age.value] >= _AGES["adult"]:
            return Clue("elder", f"is the parent of {child.name}, who is past thirty")
    if relatives["parent"]:
        return Clue("middle", f"is the parent of {relatives['parent'][0].name}")
    if (
        school
        and not person.value("job")
        and not split_title(person.name)[0]
        and (not stated or stated.value == "young")
    ):
        return Clue("teen", school.reason)
    if not stated and relatives["child"]:
        return Clue("young", f"is the child of {relatives['child'][0].name}")
    return stated


def _guessed_age(person: Person, pronoun: Clue, period: Clue) -> Clue:
    if period.value != "modern" and pronoun.value == "she" and len(label_words(person.name)) == 1:
        return Clue("young", "a guess, as an old play calls her by no title")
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
