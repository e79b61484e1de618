"""Telling a speaker's name from other words."""

import re

from greenroom.base import limits

NAMELESS = "Speaker"
LONGEST_LABEL = 80  # A name, with whatever a meeting program adds to it.
PARTICLES = {"de", "del", "van", "von", "der", "bin", "al", "la", "the", "of", "da", "di", "dos", "du", "el", "le"}
CAST_LIST = re.compile(
    r"(?i)(?:the )?(?:dramatis person\w+|characters|persons|cast)\b"
    r"(?: (?:of|in) the play| of characters| represented)?(?:[.:]|$)"
)  # the heading of a list of characters
_MOST_WORDS, _MOST_IN_A_LONG_NAME = 4, 7
_OPENERS = {"well", "yes", "no", "oh", "so", "now", "look", "listen", "okay", "ok", "sorry", "thanks", "please", "hi"}
_ASIDE = r"(?: ?[\[(](?P<aside>[^\])]{1,80})[\])])?"
_COLON = r"(?: ?:(?= |$)|:(?!//|\d\d)|\uff1a)"  # Not that of a link, a time or a smiley.
_SPEAKERS = [
    re.compile(r"From (?P<name>[^:]{1,40}?)(?: (?P<aside>[Tt]o [^:]{1,60}?))? ?:(?P<text>.*)"),
    re.compile(r"<[@+]?(?P<name>[^<>]{1,40})>(?P<aside>):? (?P<text>.*)"),
    re.compile(rf"\[(?P<name>[^\[\]:]{{1,40}})\]{_ASIDE} ?:(?P<text>(?: .*)?)"),
    re.compile(rf"\*{{0,2}}(?P<name>[^:\uff1a\[(*]{{1,80}}?)\*{{0,2}}{_ASIDE}{_COLON}(?:\*\*)?(?P<text>.*)"),
]


def split_speaker(body: str) -> tuple[str, str, str] | None:
    """What may be a name, any aside in brackets, and the words."""
    for pattern in _SPEAKERS:
        if found := pattern.fullmatch(body):
            name = found["name"].strip()
            if len(name) <= limits.NAME_CHARACTERS or could_be_label(name):
                return name, found["aside"] or "", found["text"].strip()
    return None


def could_be_name(text: str) -> bool:
    """One word, or up to four that are written as a name is."""
    words = text.split()
    if not 0 < len(words) <= _MOST_WORDS or len(text) > limits.NAME_CHARACTERS:
        return False
    if re.search(r'[,!?;"\u201c\u201d]', text) or not any(letter.isalnum() for letter in text):
        return False
    return len(words) == 1 or _has_capitals(words)


def could_be_label(text: str) -> bool:
    """As programs show people, it may be long, and hold commas, emoji and brackets."""
    words = without_brackets(text).split()
    if not 0 < len(words) <= _MOST_IN_A_LONG_NAME or len(text) > LONGEST_LABEL:
        return False
    return len(words) == 1 or _has_capitals(words)


def is_surname_first(text: str) -> bool:
    """Tells "Smith, John" from "Well, John"."""
    surname, _, given = text.partition(", ")
    are_names = all(could_be_name(part) and not part.islower() for part in (surname, given))
    return are_names and surname.casefold() not in _OPENERS


def without_brackets(name: str) -> str:
    return re.sub(r" ?[(\[][^()\[\]]*[)\]]$", "", name) or name


def without_capitals(name: str) -> str:
    """MRS. O'HARA becomes Mrs. O'Hara, but AI is left alone."""
    if not name.isupper():
        return name
    return re.sub(r"[^\W\d_]+(?:['\u2019]S\b)?", _in_lower_case, name.replace("_", " ").strip())


def _in_lower_case(found: re.Match[str]) -> str:
    word = found[0]
    has_no_vowel = word.isascii() and not re.search("[AEIOUY]", word) and word not in ("MR", "MRS", "MS", "DR", "ST")
    if has_no_vowel or word in ("AI", "CEO", "CFO", "CTO", "IT", "PA", "QA", "II", "III", "IV"):
        return word
    return "Mc" + word[2:].capitalize() if word.startswith("MC") else word.capitalize()


def _has_capitals(words: list[str]) -> bool:
    return not (words[0].islower() or any(word.islower() and word not in PARTICLES for word in words))
