"""What a speaker's label says by itself."""

import re
from collections.abc import Iterable

from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.persons import DESCRIBED, FIRM, GIVEN_NAME, STATED, WEAK, Clue, Person
from greenroom.content.transcripts.clues.words import ARTICLES, name_words, person_words, words_of
from greenroom.content.transcripts.names import is_surname_first, without_brackets

_ORDINALS = ("first", "second", "third", "fourth", "1st", "2nd", "3rd", "4th", "another", "other")
_VAGUE_AGES = {"adult": WEAK / 2, "young": WEAK, "middle": FIRM}  # What a title or a noun alone counts for.


def label_words(label: str) -> tuple[str, ...]:
    """With the given name first, and nothing that a meeting program added in brackets."""
    label = without_brackets(label)
    return name_words(" ".join(reversed(label.split(", ", 1))) if is_surname_first(label) else label)


def is_role(label: str) -> bool:
    """Tells THE FLOWER GIRL and Old Man from Mrs. Pearce and Anna Cook."""
    words, known = words_of(label), person_words()
    if len(words) > 1 and words[0] in (*ARTICLES, *_ORDINALS):
        return True
    words = tuple(word for word in words if not word.isdigit())
    if not words or not known.is_noun(words[-1]) or words[0] in known.given_names:
        return False
    if len(words) == 1 or words[0] in known.titles:
        return len(words) == 1
    return words[0] in known.job or words[0] in known.age or (words[-1] in known.pronoun.keys() - known.surnames)


def split_title(label: str) -> tuple[str, tuple[str, ...]]:
    words = label_words(label)
    return (words[0], words[1:]) if len(words) > 1 and words[0] in person_words().titles else ("", words)


def read_label(person: Person, label: str) -> None:
    known, (title, rest) = person_words(), split_title(label)
    reason = f"is called {quote(label)}"
    if is_role(label):
        note_words(person, label_words(label), reason, 0, STATED)
        return
    if title:
        note_words(person, [title], reason, 0, STATED)
        if title in known.pronoun:
            person.note("surname", Clue(rest[-1], reason))
    elif rest[0] in ("old", "young", "little", "adult", "teenage"):
        note_words(person, rest[:1], reason, 0, STATED)
        rest = rest[1:] or rest
    given = title if title in known.given_names else rest[0]
    if (pronoun := known.pronoun_of_name(given)) and not re.search(r"['\u2019][sS] ", label):  # as against WILL'S DATE
        person.note("pronoun", Clue(pronoun, f"a guess from the given name {given.title()}", 0, GIVEN_NAME))
    if (added := label.removeprefix(without_brackets(label))) and (words := words_of(added)):
        if words[0] in ("he", "she"):
            person.note("pronoun", Clue(words[0], reason))
        note_words(person, [word for word in words if word in known.job], reason, 0, DESCRIBED)


def note_words(person: Person, words: Iterable[str], reason: str, line: int, weight: float) -> None:
    """From a title, or a phrase such as "elderly flower seller". The last noun says whether it is a man or a woman."""
    known, words = person_words(), list(words)
    if pronoun := next((known.pronoun[word] for word in reversed(words) if word in known.pronoun), None):
        person.note("pronoun", Clue(pronoun, reason, line, weight))
    if job := next((known.job[word] for word in reversed(words) if word in known.job), None):
        person.note("job", Clue(job, reason, line, weight))
    if "little" in words and {"man", "woman", "lady", "gentleman", "old", "fellow"} & set(words):
        words.remove("little")
    if aged := next((word for word in words if word in known.age), None):
        age, is_adjective = known.age[aged], not known.is_noun(aged) and aged not in known.titles
        person.note("age", Clue(age, reason, line, weight if is_adjective else _VAGUE_AGES.get(age, weight)))
