"""What directions and lists of characters say about people."""

import re
from bisect import bisect
from collections.abc import Iterator

from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.labels import note_words
from greenroom.content.transcripts.clues.mentions import Mention, NameIndex
from greenroom.content.transcripts.clues.persons import DESCRIBED, FIRM, WEAK, Clue, Person
from greenroom.content.transcripts.clues.words import person_words, words_of

_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\b(?:Mrs|MRS|Rev|Col|Mme)\.)(?<!\b[MD]R\.) |[:;] (?=s?he )"
)
_SURNAME = re.compile(r" ([A-Z][\w-]{1,20})(?=,| \(| is\b)")
_DENIES = re.compile(r"\b(?:no|not|never|without|false|fake)\b|n['\u2019]t\b")
_SUBJECT = re.compile(r"(?i)(s?he|his|her)\b")
_OWN = re.compile(
    r"\b(himself|herself|his|her(?= own| (?:hand|head|eye|arm|face|feet|voice|chair|seat|shoulder|back)))"
)
_PRONOUNS = {"he": "he", "his": "he", "himself": "he", "she": "she", "her": "she", "herself": "she"}
_INTRODUCES = re.compile(r"(?:,|:| ?\(| ?-+| ?\u2014|\.| is| was| appears [\w ]{0,30}?as| seems| looks) ?")
_ENDS_A_PHRASE = re.compile(r"[.;:()]|--|\u2014")
_OWNED = re.compile(r"(?i)(?:\b(his|her)|['\u2019]s) (?:\w+ ){0,2}?(\w+),? $")
_KIN_OF = re.compile(r"(?i)\b(\w+)(?: and heir)? (?:of|to) (?:the )?$")
_OWNER = re.compile(r"['\u2019]s (?:\w+ ){0,2}")
_NOT_AN_AGE = (
    r"(?! ?(?:[.:]\d|%|feet|foot|minutes|o'clock|pounds|steps|years (?:ago|later|older|younger)|of\b|[ap]\.?m\b))"
)
_MOST_WORDS, _OLDEST = 9, 110


def read_description(index: NameIndex, line: int, text: str, speaker: Person | None, is_first: bool) -> None:
    """`speaker` is the one in whose turn the direction stands, and `is_first` if it comes before their words."""
    subject, weight, kin = speaker, FIRM if is_first else WEAK, person_words().kin
    for sentence in sentences_of(text):
        mentions = list(_with_surnames(sentence, index.mentions(sentence, line)))
        # A description runs on through "Tom's housekeeper", to the next person.
        ends = [each.start for each in mentions if not _OWNER.match(sentence, each.end)] + [len(sentence)]
        opening = sentence[: ends[0]]
        carried = _SUBJECT.match(sentence)
        if carried and subject:
            pronoun = _PRONOUNS[carried[1].casefold()]
            is_theirs = subject.pronoun in (None, pronoun)
            subject.note("pronoun", Clue(pronoun, f"a direction says {quote(carried[1])}", line, weight))
            if is_theirs:
                _describe(subject, line, opening[carried.end() :])
            else:
                subject = None
        elif subject and subject is speaker and sentence[:1].islower():
            _note_own(subject, line, opening)
        for number, mention in enumerate(mentions):
            following = ends[bisect(ends, mention.start)]
            if not number and not carried and mention.start == ends[0] and len(words_of(opening)) <= 3:
                _note_own(mention.person, line, sentence[mention.end : following])
                _note_appearance(mention.person, line, opening)
            if (owned := _OWNED.search(sentence[: mention.start][-80:])) and not owned[0].endswith(", "):
                reason = f"is described as {quote(owned[2])}"
                note_words(
                    mention.person, [each for each in words_of(owned[2]) if each in kin], reason, line, DESCRIBED
                )
            _describe(mention.person, line, sentence[mention.end : following], is_alone=len(mentions) == 1)
        previous = subject
        if mentions and not carried:
            # A pronoun in the next sentence is plain only after a sentence about one person.
            is_plain = len({each.person for each in mentions}) == 1 and not sentence[:1].islower()
            subject, weight = mentions[0].person if is_plain else None, FIRM
        for person, other, word in _kin(sentence, mentions, previous if carried or previous is speaker else None):
            note_kin(person, other, word, f"is described as {quote(word)} of {other.name}", line, DESCRIBED)


def sentences_of(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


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


def _note_appearance(person: Person, line: int, text: str) -> None:
    plain = text.casefold()
    for pattern, look in person_words().appearance.items():
        if (found := pattern.search(plain)) and not _DENIES.search(plain[max(0, found.start() - 30) : found.start()]):
            for key, value in look.items():
                value = found.expand(value) if isinstance(value, str) else value
                person.note(key, Clue(value, f"is described with {quote(found[0])}", line, DESCRIBED))


def _describe(person: Person, line: int, text: str, is_alone: bool = True) -> None:
    """`text` follows the person's name or pronoun."""
    known, opens = person_words(), _INTRODUCES.match(text)
    if not text.startswith(("'", "\u2019")) and (opens or is_alone):
        _note_appearance(person, line, text)
    if opens is None:
        return
    rest = text[opens.end() :].casefold().replace("middle-aged", "middleaged").replace("middle aged", "middleaged")
    phrase = _first_phrase(rest)
    is_of_a_person = any(map(known.is_noun, phrase)) and not re.search(r"^\w+ing\b|^(?:and|then)\b", rest)
    if is_of_a_person or (phrase and len(phrase) <= 3 and phrase[-1] in known.age and phrase[-1] != "little"):
        written = " ".join(phrase).replace("middleaged", "middle-aged")
        note_words(person, phrase, f"is described as {quote(written)}", line, DESCRIBED)
    if aged := years_in(rest, is_of_a_person):
        person.note("years", Clue(aged[0], f"is described as {quote(aged[1])}", line, DESCRIBED))


def _first_phrase(text: str) -> list[str]:
    """As far as its noun: "a robust, vital sort of man" is one phrase, and "a friend of the king" ends at "friend"."""
    known, phrase = person_words(), list[str]()
    words = words_of(re.sub(r"\b(?:sort|kind) of |\w+['\u2019]s |years?[- ]old", "", _ENDS_A_PHRASE.split(text)[0]))
    for word in words[:_MOST_WORDS]:
        is_past_noun = bool(phrase) and known.is_noun(phrase[-1]) and not known.is_noun(word)
        if word in known.breaks or is_past_noun or (phrase and word in ("the", "his", "her")):
            break
        phrase.append(word)
    return phrase


def years_in(text: str, is_of_a_person: bool = False) -> tuple[int, str] | None:
    """An age at the start of a description, such as "30s", "now over sixty" or "a man of forty", and its words."""
    known = person_words()
    number = rf"(\d\d?|(?:{'|'.join(known.numbers)})(?:-(?:one|{'|'.join(known.numbers)}))?)"
    hedges = rf"(?:(?:{'|'.join(known.hedges)}|aged?|in|his|her|early|mid|late)[ -]){{0,4}}"
    text = re.sub(r"\b(\w+t)ies\b", r"\1y's", text[:200])
    alone = r"(?=$|[,.;:)]| (?:and|or|but|years|with|in)\b)"
    patterns = [
        rf"^(?:(?:fe)?male, )?{hedges}{number}(['\u2019]?s|ish)?{alone}",
        rf"\b{number}()[ -]years?[ -](?:old|of age)",
    ]
    patterns += [rf"\b(?:of|aged|in h[ie][sr]) {hedges}{number}(['\u2019]?s)?{alone}"] * is_of_a_person
    for pattern in patterns:
        if found := re.search(pattern + _NOT_AN_AGE, text):
            years = sum(int(part) if part.isdigit() else known.numbers.get(part, 1) for part in found[1].split("-"))
            within = 0 if not found[2] else 2 if "early" in found[0] else 8 if "late" in found[0] else 5
            return (years + within, found[0].replace("y's", "ies")) if 1 < years < _OLDEST else None
    return None


def _kin(sentence: str, mentions: list[Mention], subject: Person | None) -> Iterator[tuple[Person, Person, str]]:
    """Each person, whose relative they are, and the word for it."""
    kin = person_words().kin
    for number, (start, end, person) in enumerate(mentions):
        last = mentions[number - 1] if number else None
        before = sentence[last.end if last else 0 : start][-80:]
        after = sentence[end : mentions[number + 1].start if number + 1 < len(mentions) else end + 80]
        earlier = last.person if last else subject
        if (found := _OWNED.search(before)) and found[2].casefold() in kin:  # "her son Freddy"
            if earlier and (not found[1] or earlier.pronoun in (None, _PRONOUNS[found[1].casefold()])):
                yield person, earlier, found[2].casefold()
        elif last and (found := _KIN_OF.search(before)) and found[1].casefold() in kin:  # "Hamlet, nephew to Claudius"
            if not re.search("[;.]", before) and (_INTRODUCES.match(before) or ", " in before):
                yield last.person, person, found[1].casefold()
        elif (found := re.match(r"(?i)(?:, | \()(his|her) (?:\w+ )?(\w+)\b(?!['\u2019])", after)) and earlier:
            word = next((each for each in words_of(found[0]) if each in kin), None)  # "Tom and Ann, his wife"
            if word and earlier.pronoun in (None, _PRONOUNS[found[1].casefold()]):
                yield person, earlier, word
        elif (
            (found := _OWNER.match(after + " ")) and earlier and _INTRODUCES.fullmatch(before[-5:] if last else " is ")
        ):
            word = next((each for each in words_of(found[0]) if each in kin), None)  # "Ann, Tom's wife"
            if word and (last or re.fullmatch(r"(?i)s?he is ", before)):
                yield earlier, person, word
