"""What a speaker's label says by itself."""

from collections.abc import Iterable

from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.persons import DESCRIBED, FIRM, GIVEN_NAME, STATED, Clue, Person
from greenroom.content.transcripts.clues.words import ARTICLES, name_words, person_words, words_of
from greenroom.content.transcripts.names import is_surname_first, without_brackets

_ORDINALS = ("first", "second", "third", "fourth", "1st", "2nd", "3rd", "4th", "another", "other")
_VAGUE_AGES = ("adult", "young", "middle")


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
    return len(words) == 1 or (words[0] not in known.titles and (words[-1] in known.pronoun or words[0] in known.job))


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
    elif rest[0] in ("old", "young", "little"):
        note_words(person, rest[:1], reason, 0, STATED)
        rest = rest[1:] or rest
    if rest[0] in known.given_names:
        guess = f"a guess from the given name {rest[0].title()}"
        person.note("pronoun", Clue(known.given_names[rest[0]], guess, 0, GIVEN_NAME))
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
        is_vague = known.age[aged] in _VAGUE_AGES and (known.is_noun(aged) or aged in known.titles)
        vague = FIRM / 4 if known.age[aged] == "adult" else FIRM
        person.note("age", Clue(known.age[aged], reason, line, vague if is_vague else weight))
