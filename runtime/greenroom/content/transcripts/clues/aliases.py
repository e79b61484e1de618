"""The other names by which a text calls its speakers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.labels import is_role, label_words, note_words, split_title
from greenroom.content.transcripts.clues.mentions import ALL_LINES, Alias, NameIndex
from greenroom.content.transcripts.clues.persons import DESCRIBED, GIVEN_NAME, WEAK, Clue, Person
from greenroom.content.transcripts.clues.words import WORD, name_words, person_words, words_of
from greenroom.content.transcripts.names import PARTICLES

_SHORTEST_ABBREVIATION = 3
_WORD_BEFORE = re.compile(r"([^\W\d_]{2,20}) $")
_WORD_AFTER = re.compile(r" ([^\W\d_]{2,20})")
_FORMS_OF_ADDRESS = ("mr", "mrs", "ms", "miss", "sir", "dr", "mme", "sr", "sra", "master", "don")

Passage = tuple[int, str]  # A line number and its text.


def add_short_names(index: NameIndex, people: Iterable[Person], nearby: Mapping[str, range]) -> None:
    """Parts of labels that only one person has: a given name, a surname, a rank, or the "girl" of "flower girl".

    Part of a role's label holds only on the lines that are `nearby` its speeches.
    """
    owners = defaultdict[tuple[str, ...], dict[Person, Alias]](dict)
    for person in people:
        for label in person.labels:
            if label != person.name and not is_role(label) and not split_title(label)[0]:
                continue
            for words, is_common_noun in _short_names(label):
                owners[words][person] = Alias(person, is_common_noun, nearby[label] if is_role(label) else ALL_LINES)
    for words, aliases in owners.items():
        if len(aliases) == 1:
            index.add(words, *aliases.values())


def _short_names(label: str) -> Iterator[tuple[tuple[str, ...], bool]]:
    words, (title, rest) = label_words(label), split_title(label)
    if is_role(label):
        if "-" in label:
            yield ("".join(words),), True
        if person_words().is_noun(words[-1]):
            yield words[-1:], True
        return
    yield words, False
    yield rest, False
    if title:
        yield (title, rest[-1]), False
    if title and title not in _FORMS_OF_ADDRESS:
        yield (title,), True
    for word in {rest[0], rest[-1]}:
        if len(word) > 2 and word.isalpha() and word not in PARTICLES and word not in person_words().breaks:
            yield (word,), False


def add_fuller_names(index: NameIndex, people: Iterable[Person], directions: list[Passage]) -> None:
    """Eliza for LIZA, and Hamlet for HAM, where the directions use that more. An abbreviation gives way."""
    counts = Counter(word for _, text in directions for word in WORD.findall(text))
    named = Counter[str]()
    for word, count in counts.items():
        if word[0].isupper() and word.lower() not in counts:
            named[word.casefold()] += count
    by_start = defaultdict[str, list[str]](list)
    for word in sorted(named, key=lambda each: -named[each]):
        by_start[word[:_SHORTEST_ABBREVIATION]].append(word)
        by_start[word[1 : _SHORTEST_ABBREVIATION + 1]].append(word)
    for person in people:
        short, *more = name_words(person.name)
        for word in by_start[short[:_SHORTEST_ABBREVIATION]] if not more and not is_role(person.name) else ():
            is_fuller = word.startswith(short) and not named[short] and len(word) <= limits.NAME_CHARACTERS
            if (is_fuller or (word[1:] == short and named[word] > named[short])) and (word,) not in index.aliases:
                index.add((word,), Alias(person, False))
                _note_given_name(person, word)
                person.name = word.title() if is_fuller else person.name
                break


def add_names_in_use(index: NameIndex, directions: list[Passage], speeches: list[Passage]) -> None:
    """Reads "Colonel Pickering", "Henry Higgins" and "Liza Doolittle" for what they add to a label."""
    known, added = person_words(), list[tuple[tuple[str, ...], Alias]]()
    surnames = {words[-1] for words, alias in index.aliases.items() if not alias.is_common_noun}
    ranks = Counter[tuple[str, ...]]()
    for number, (line, text) in enumerate([*directions, *speeches]):
        for start, end, person in index.mentions(text, line):
            words, reason = words_of(text[start:end]), f"is called {quote(text[start:end])}"
            if index.aliases.get(words, Alias(person, False)).is_common_noun:
                continue
            ranks[words] += 1
            is_meant = words[0] in _FORMS_OF_ADDRESS or number < len(directions) or ranks[words] > 1  # and no joke
            if words not in index.aliases and words[0] in known.titles and len(words) > 1 and is_meant:
                note_words(person, words[:1], reason, line, DESCRIBED)
                if words[0] in known.pronoun and words[-1] not in known.given_names:
                    person.note("surname", Clue(words[-1], reason, line, WEAK))
                if words[0] not in _FORMS_OF_ADDRESS:
                    added.append((words[:1], Alias(person, True)))
            before, after = _WORD_BEFORE.search(text[max(0, start - 21) : start]), _WORD_AFTER.match(text, end)
            is_bare = len(words) == 1 and words[0] not in known.given_names
            if is_bare and before and before[1][0].isupper() and (given := before[1].casefold()) in known.given_names:
                if (given,) not in index.aliases and person.pronoun in (None, known.given_names[given]):
                    added += [((given,), Alias(person, False)), ((given, *words), Alias(person, False))]
                    _note_given_name(person, given)
            elif len(words) == 1 and not is_bare and after and after[1][0].isupper():
                surname = after[1].casefold()
                if surname in surnames and surname not in known.given_names:
                    person.note("surname", Clue(surname, f"is called {quote(text[start : after.end()])}", line, WEAK))
                    added.append(((*words, surname), Alias(person, False)))
                    added += [(("miss", surname), Alias(person, False))] * (person.pronoun == "she")
    owners = defaultdict[tuple[str, ...], set[Person]](set)
    for words, alias in added:
        owners[words].add(alias.person)
    for words, alias in added:
        if len(owners[words]) == 1:
            index.add(words, alias)


def add_family_names(index: NameIndex, people: Iterable[Person]) -> None:
    """Mrs. Hill's only son is Mr. Hill, unless a speaker is."""
    for parent in people:
        title, surname = split_title(parent.name)
        for pronoun, form in (("he", "mr"), ("she", "miss")) if title in _FORMS_OF_ADDRESS else ():
            children = [each for each in parent.kin if parent.kin_to(each) == "parent" and each.pronoun == pronoun]
            if len(children) == 1:
                index.add((form, *surname), Alias(children[0], False))


def _note_given_name(person: Person, name: str) -> None:
    pronoun = person_words().given_names.get(name)
    if pronoun and not any(clue.weight == GIVEN_NAME for clue in person.clues.get("pronoun", ())):
        person.note("pronoun", Clue(pronoun, f"a guess from the given name {name.title()}", 0, GIVEN_NAME))
