"""A line's words in the form that the rules for gestures read. The rules are English."""

import re
from functools import lru_cache
from typing import NamedTuple

from greenroom.content.animation.gesture_rules import Phrase, gesture_rules

# Its letters, and what follows them. In "No...never" and "yes,please" only the first word counts.
_WORD = re.compile(r"([\W_]*)(\w+(?:['-]\w+)*)?(.*)", re.DOTALL)
_CLAUSE_END, _SENTENCE_END = re.compile(r"[,;:.!?\u2026\u2013\u2014()]|--"), re.compile(r"[.!?\u2026]")
_DRAWN_OUT = re.compile(r"(\w)\1{2,}")
_CONTRACTED, _ENDING = re.compile(r"'(s|m|re|ve|ll|d)$"), re.compile(r"(?<=...)(ing|ed|es|e|s|ly)$")
_NEGATED = "n't"


class Word(NamedTuple):
    """One word of a line."""

    text: str  # in lower case, without its punctuation
    base: str  # the same without a contraction: "you" for "you're", and "n't" for "isn't"
    stem: str  # by which it is known again, or "" for one that is never new
    is_capitalised: bool
    is_in_capitals: bool
    ends_clause: bool
    ends_sentence: bool
    ends_question: bool


@lru_cache(maxsize=4096)
def read_word(written: str) -> Word:
    before, letters, after = (part or "" for part in _WORD.findall(written.replace("\u2019", "'"))[0])
    marks = after if letters else before
    text = _DRAWN_OUT.sub(r"\1", letters.strip("_").casefold())
    base = _NEGATED if text.endswith(_NEGATED) else _CONTRACTED.sub("", text)
    stem = "" if base in gesture_rules().never_new else _ENDING.sub("", base)
    ends_sentence = bool(_SENTENCE_END.search(marks))
    ends_clause = bool(_CLAUSE_END.search(marks)) or (not letters and marks == "-")
    is_in_capitals = letters.isupper() and len(base) > 1
    return Word(text, base, stem, letters[:1].isupper(), is_in_capitals, ends_clause, ends_sentence, "?" in marks)


def phrase_of(name: str) -> Phrase:
    """A character's or a place's name as it would be said."""
    return tuple(read_word(word).base for word in name.replace("_", " ").split())
