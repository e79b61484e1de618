"""What the words that follow someone's name say of them: "45, a tired doctor with a grey beard"."""

import re

from greenroom.base.errors import quote
from greenroom.content.transcripts.clues.labels import note_words
from greenroom.content.transcripts.clues.persons import DESCRIBED, Clue, Person
from greenroom.content.transcripts.clues.words import ARTICLES, person_words, words_of

INTRODUCES = re.compile(r"(?:,|:| ?\(| ?-+| ?[\u2013\u2014]|\.| is| was| appears [\w ]{0,30}?as| seems| looks) ?")
_ENDS_A_PHRASE = re.compile(r"[.;:()]|--|\u2014")
_BETWEEN_PHRASES = re.compile(r"\)?, | ?\(")
_OTHER_PERSON = re.compile(
    r"\b(?:at|to|with|by|towards?|beside|behind|(?!(?:is|was|as|seems|looks|becomes)\b)[a-z]+s) (?:an?|the)"
    r"(?=((?: (?!of |in |with |and )[\w-]+){1,4}))"
)
_DENIES = re.compile(r"\b(?:no|not|never|without|false|fake)\b|n['\u2019]t\b")
_STATED_PRONOUN = re.compile(r"(?:(male|m|he/\w+)|female|f|she/\w+)(?=$|[,.;)])")
_NOT_AN_AGE = (
    r"(?! ?(?:[.:]\d|%|feet|foot|minutes|o'clock|pounds|steps|years (?:ago|later|older|younger)|of\b|[ap]\.?m\b))"
)
_MOST_PHRASES, _MOST_WORDS, _SHORT_PHRASE = 8, 9, 3
_MOST_CHARACTERS, _OLDEST = 400, 110
_INTO_A_DECADE = {"early": 2, "late": 8, "": 5}  # years


def describe(person: Person, line: int, text: str, is_alone: bool = True) -> None:
    """`text` follows the person's name or pronoun. Phrases are read until the sentence turns to what they do."""
    text, opens = text[:_MOST_CHARACTERS], INTRODUCES.match(text)
    if not text.startswith(("'", "\u2019")) and (opens or is_alone):
        note_appearance(person, line, text)
    rest = re.sub("middle[- ]aged", "middleaged", text[opens.end() :].casefold().split(";")[0]) if opens else ""
    starts = [0, *(found.end() for found in _BETWEEN_PHRASES.finditer(rest))][:_MOST_PHRASES]
    for start, end in zip(starts, [*starts[1:], len(rest)], strict=True):
        words = words_of(rest[start:end])
        is_like_one = len(words) <= _SHORT_PHRASE or words[0] in ARTICLES
        has_told = (is_like_one or not start) and _read_phrase(person, line, rest[start:])
        if not (has_told or is_like_one):
            return


def other_person_at(text: str) -> int | None:
    """Where it turns to someone with no name, as "looks at a grey-haired waiter" does."""
    for found in _OTHER_PERSON.finditer(text):
        if any(map(person_words().is_noun, words_of(found[1]))):
            return found.start()
    return None


def note_appearance(person: Person, line: int, text: str) -> None:
    plain = text[: other_person_at(text)].casefold()
    for pattern, look in person_words().appearance.items():
        if (found := pattern.search(plain)) and not _DENIES.search(plain[: found.start()].rsplit(",", 1)[-1]):
            for key, value in look.items():
                value = found.expand(value) if isinstance(value, str) else value
                person.note(key, Clue(value, f"is described with {quote(found[0])}", line, DESCRIBED))


def _read_phrase(person: Person, line: int, text: str) -> bool:
    """Whether the start of the text said anything."""
    known, phrase = person_words(), _first_phrase(text)
    if stated := _STATED_PRONOUN.match(text):
        person.note("pronoun", Clue("he" if stated[1] else "she", f"is described as {quote(stated[0])}", line))
        return True
    has_noun = any(map(known.is_noun, phrase)) and not re.match(r"\w+ing\b|(?:and|then)\b|\w+s (?:an?|the)\b", text)
    is_age = 0 < len(phrase) <= _SHORT_PHRASE and phrase[-1] in known.age and phrase[-1] != "little"
    if has_noun or is_age:
        reason = f"is described as {quote(' '.join(phrase).replace('middleaged', 'middle-aged'))}"
        note_words(person, phrase, reason, line, DESCRIBED)
        if len(phrase) == 1 and phrase[0] in known.kin and not re.match(r"\w+(?:['\u2019]s| of| to) ", text):
            person.note("place in the family", Clue(known.kin[phrase[0]], reason, line))
    if aged := years_in(text, has_noun):
        person.note("years", Clue(aged[0], f"is described as {quote(aged[1])}", line, DESCRIBED))
    return has_noun or is_age or aged is not None


def _first_phrase(text: str) -> list[str]:
    """As far as its noun: "a robust, vital sort of man" is one phrase, and "a friend of the king" ends at "friend"."""
    known, phrase = person_words(), list[str]()
    words = words_of(re.sub(r"\b(?:sort|kind) of |\w+['\u2019]s |years?[- ]old", "", _ENDS_A_PHRASE.split(text)[0]))
    for word in words[:_MOST_WORDS]:
        is_past_noun = bool(phrase) and known.is_noun(phrase[-1]) and not known.is_noun(word)
        begins_another = word in (*ARTICLES, "his", "her") and not known.hedges.issuperset(phrase)
        if word in known.breaks or is_past_noun or begins_another:
            break
        phrase.append(word)
    return phrase


def years_in(text: str, follows_noun: bool = False) -> tuple[int, str] | None:
    """An age at the start of a description, such as "30s", "now over sixty" or "a man of forty", and its words."""
    known = person_words()
    number = rf"(\d\d?|(?:{'|'.join(known.numbers)})(?:-(?:one|{'|'.join(known.numbers)}))?)"
    hedges = rf"(?:(?:{'|'.join(known.hedges)}|aged?|in|his|her|early|mid|late)[ -]){{0,4}}"
    text = re.sub(r"\b(\w+t)ies\b", r"\1y's", text)
    alone = r"(?=$|[,.;:)]| (?:and|or|but|years|with|in)\b)"
    patterns = [rf"^{hedges}{number}(['\u2019]?s|ish)?{alone}", rf"\b{number}()[ -]years?[ -](?:old|of age)"]
    patterns += [rf"\b(?:of|aged|in h[ie][sr]) {hedges}{number}(['\u2019]?s)?{alone}"] * follows_noun
    for pattern in patterns:
        if found := re.search(pattern + _NOT_AN_AGE, text):
            years = sum(int(part) if part.isdigit() else known.numbers.get(part, 1) for part in found[1].split("-"))
            within = next(each for word, each in _INTO_A_DECADE.items() if word in found[0]) if found[2] else 0
            return (years + within, found[0].replace("y's", "ies")) if 1 < years < _OLDEST else None
    return None
