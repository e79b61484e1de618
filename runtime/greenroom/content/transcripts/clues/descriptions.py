"""Whom each part of a direction or a list of characters is about, and whose relative it makes them."""

import re
from bisect import bisect
from collections.abc import Iterator

from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.labels import note_words
from greenroom.content.transcripts.clues.mentions import Mention, NameIndex
from greenroom.content.transcripts.clues.persons import DESCRIBED, FIRM, WEAK, Clue, Person
from greenroom.content.transcripts.clues.phrases import INTRODUCES, describe, note_appearance, other_person_at
from greenroom.content.transcripts.clues.words import person_words, words_of

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\b(?:Mrs|MRS|Rev|Col|Mme)\.)(?<!\b[MD]R\.) |[:;] (?=s?he )"
)
_SURNAME = re.compile(r" ([A-Z][\w-]{1,20})(?=,| \(| is\b)")
_SUBJECT = re.compile(r"(?i)(s?he|his|her)\b")
_OWN = re.compile(
    r"\b(himself|herself|his|her(?= own| (?:hand|head|eye|arm|face|feet|voice|chair|seat|shoulder|back)))"
)
# Not the "behind her" of someone who shuts a door, which is herself.
_OBJECT = re.compile(
    r"(?<!behind )(?<!about )(?<!round )(?<!before )(?<!with )\b(?:(him)\b"
    r"|her(?= ?(?:$|[.,;:!?)])| (?:an?|the|and|to|in|on|at|by|with|for|up|down|out|away|again|\w{4,}ly)\b))"
)
_PRONOUNS = {"he": "he", "his": "he", "himself": "he", "she": "she", "her": "she", "herself": "she"}
_OWNED = re.compile(r"(?i)(?:\b(his|her)|['\u2019]s) (?:\w+ ){0,2}?(\w+),? $")
_KIN_OF = re.compile(r"(?i)\b(\w+)(?: and heir)? (?:of|to) (?:the )?$")
_OWNER = re.compile(r"['\u2019]s(?: \w+){0,2}")
_NEARBY = 80  # characters


def read_description(index: NameIndex, line: int, text: str, speaker: Person | None, is_first: bool) -> None:
    """`speaker` is the one in whose turn the direction stands, and `is_first` if it comes before their words."""
    subject, weight, kin = speaker, FIRM if is_first else WEAK, person_words().kin
    others = set[str]()
    for sentence in _SENTENCE_END.split(text):
        mentions = list(_with_surnames(sentence, index.mentions(sentence, line)))
        # A description runs on through "Tom's housekeeper", to the next person.
        ends = [each.start for each in mentions if not _OWNER.match(sentence, each.end)] + [len(sentence)]
        opening = sentence[: ends[0]]
        carried = _SUBJECT.match(sentence)
        if carried and _PRONOUNS[carried[1].casefold()] in others:
            subject = None
        others = _pronouns_of_others(sentence)
        if carried and subject:
            pronoun = _PRONOUNS[carried[1].casefold()]
            is_theirs = subject.pronoun in (None, pronoun)
            subject.note("pronoun", Clue(pronoun, f"a direction says {quote(carried[1])}", line, weight))
            if is_theirs:
                describe(subject, line, opening[carried.end() :])
            else:
                subject = None
        elif subject and subject is speaker and sentence[:1].islower():
            _note_own(subject, line, opening)
        for number, mention in enumerate(mentions):
            following = ends[bisect(ends, mention.start)]
            if not number and not carried and mention.start == ends[0] and len(words_of(opening)) <= 3:
                _note_own(mention.person, line, sentence[mention.end : following])
                note_appearance(mention.person, line, opening)
            owned = _OWNED.search(sentence[max(0, mention.start - _NEARBY) : mention.start])
            if owned and (word := owned[2].casefold()) in kin and not owned[0].endswith(", "):
                note_words(mention.person, [word], f"is described as {quote(word)}", line, DESCRIBED)
            describe(mention.person, line, sentence[mention.end : following], is_alone=len(mentions) == 1)
        previous = subject
        if mentions and not carried:
            # A pronoun in the next sentence is plain only after a sentence about one person.
            is_plain = len({each.person for each in mentions}) == 1 and not sentence[:1].islower()
            subject, weight = mentions[0].person if is_plain else None, FIRM
        for person, other, word in _kin(sentence, mentions, previous if carried or previous is speaker else None):
            note_kin(person, other, word, f"is described as {quote(word)} of {other.name}", line, DESCRIBED)


def read_list_of_characters(index: NameIndex, entries: list[tuple[int, str]]) -> None:
    """It is read as one sentence, since "his wife" is of the entry above, and "Late thirties." of the name before."""
    text = ""
    for line, entry in entries:
        for number, sentence in enumerate(_SENTENCE_END.split(entry)):
            begins = not number or any(each.start <= len("The ") for each in index.mentions(sentence, line)[:1])
            text += ("; " if begins else ", ") + sentence.rstrip(".")
    if entries:
        read_description(index, entries[0][0], text, None, False)


def _pronouns_of_others(sentence: str) -> set[str]:
    """After "Anna looks at him" or "Anna calls the waiter", a "he" is not Anna."""
    others = {"he" if found[1] else "she" for found in _OBJECT.finditer(sentence)}
    if (place := other_person_at(sentence)) is not None:
        known = person_words()
        noun = next(filter(known.is_noun, words_of(sentence[place:])), "")
        others |= {known.pronoun[noun]} if noun in known.pronoun else {"he", "she"}
    return others


def _with_surnames(sentence: str, mentions: list[Mention]) -> Iterator[Mention]:
    """RUTHIE is introduced as "RUTHIE MACKLIN, 8"."""
    place = 0
    for start, end, person in mentions:
        if start >= place:
            found = _SURNAME.match(sentence, end)
            place = found.end() if found and found[1].casefold() not in person_words().titles else end
            yield Mention(start, place, person)


def note_kin(person: Person, other: Person, word: str, reason: str, line: int, weight: float) -> None:
    """`person` is the `word` of `other`."""
    if person is not other:
        person.note_kin(other, Clue(person_words().kin[word], reason, line, weight))
        note_words(person, [word], reason, line, weight)


def _note_own(person: Person, line: int, text: str) -> None:
    if found := _OWN.search(text):
        weight = FIRM if found[1].endswith("self") else WEAK
        person.note("pronoun", Clue(_PRONOUNS[found[1]], f"a direction says {quote(found[1])}", line, weight))


def _kin(sentence: str, mentions: list[Mention], subject: Person | None) -> Iterator[tuple[Person, Person, str]]:
    """Each person, whose relative they are, and the word for it."""
    kin = person_words().kin
    for number, (start, end, person) in enumerate(mentions):
        last = mentions[number - 1] if number else None
        before = sentence[last.end if last else 0 : start][-_NEARBY:]
        after = sentence[end : mentions[number + 1].start if number + 1 < len(mentions) else end + _NEARBY]
        earlier = last.person if last else subject
        if (found := _OWNED.search(before)) and found[2].casefold() in kin:  # "her son Freddy"
            if earlier and (not found[1] or earlier.pronoun in (None, _PRONOUNS[found[1].casefold()])):
                yield person, earlier, found[2].casefold()
        elif last and (found := _KIN_OF.search(before)) and found[1].casefold() in kin:  # "Hamlet, nephew to Claudius"
            if not re.search("[;.]", before) and (INTRODUCES.match(before) or ", " in before):
                yield last.person, person, found[1].casefold()
        elif (
            found := re.match(r"(?i)(?:[,:] | \(| [-\u2013\u2014] )(his|her) (?:\w+ )?(\w+)\b(?!['\u2019])", after)
        ) and earlier:
            word = next((each for each in words_of(found[0]) if each in kin), None)  # "Tom and Ann, his wife"
            if word and earlier.pronoun in (None, _PRONOUNS[found[1].casefold()]):
                yield person, earlier, word
        elif (found := _OWNER.match(after)) and earlier and INTRODUCES.fullmatch(before[-5:] if last else " is "):
            word = next((each for each in words_of(found[0]) if each in kin), None)  # "Ann, Tom's wife"
            if word and (last or re.fullmatch(r"(?i)s?he is ", before)):
                yield earlier, person, word
