"""The words of a speech element, and its sync points among them: from its text, or else from its SSML."""

import re
from bisect import bisect_left
from xml.etree.ElementTree import Element

from greenroom.base import limits
from greenroom.base.errors import quote
from greenroom.base.xml_documents import split_name
from greenroom.content.bml.blocks import PLAIN, Behaviour, BmlError

_MARKS = ("sync", "mark", "tm", "bookmark")  # BML's, SSML's, Greta's and SAPI's
_SPACED = ("p", "s", "break", "text")
_UNHEARD = ("description", "desc", "meta", "metadata", "lexicon")
_PLAINLY_READ = ("text", "speak", "p", "s", "break", *_MARKS)
_PAUSE = re.compile(r"(\d{1,6}(?:\.\d{1,6})?)\s*(ms|s)")
_PAUSES = {"none": 0.0, "x-weak": 0.1, "weak": 0.2, "medium": 0.4, "strong": 0.7, "x-strong": 1.0}  # seconds
_WORD = re.compile(r"\S+(?:\s+[.,]+(?!\S))?")  # Greta puts a full stop on a line of its own.


def read_speech(element: Element, behaviour: Behaviour) -> set[str]:
    """It fills in the words, marks and pauses, and gives the names of the markup that it could not follow."""
    descriptions = [each for each in element if split_name(each.tag)[1] == "description"]
    reading = _Reading(element)
    for description in descriptions:
        if not reading.text.strip() and "ssml" in description.get("type", "").lower():
            reading = _Reading(description)
    text = reading.text if reading.text.strip() else element.get("text", "")
    words = list(_WORD.finditer(text))
    # A mark inside a word, or before its punctuation, comes after that word.
    starts = [word.start() for word in words]
    behaviour.words = ["".join(word[0].split()) for word in words]
    for place, seconds in reading.pauses:
        before = bisect_left(starts, place)
        behaviour.pauses[before] = behaviour.pauses.get(before, 0.0) + seconds
    for name, place in reading.marks:
        if not name or name in behaviour.marks or name in PLAIN:
            raise BmlError("PARSING_FAILURE", f"each of its sync points needs an id of its own, unlike {quote(name)}")
        behaviour.marks[name] = bisect_left(starts, place)
    if not words:
        raise BmlError("CANNOT_CREATE_BEHAVIOR", "it has no words; put them in <text>")
    if len(" ".join(behaviour.words)) > limits.TEXT_CHARACTERS:
        behaviour.words, behaviour.marks = [], {}
        too_long = f"its text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters; split it"
        raise BmlError("CANNOT_CREATE_BEHAVIOR", too_long)
    return reading.ignored


class _Reading:
    """The text within an element. Marks and pauses are placed by the number of characters before them."""

    def __init__(self, element: Element) -> None:
        self.text = ""
        self.marks: list[tuple[str, int]] = []
        self.pauses: list[tuple[int, float]] = []
        self.ignored: set[str] = set()
        self._read(element)

    def _read(self, element: Element) -> None:
        self.text += element.text or ""
        for child in element:
            kind = split_name(child.tag)[1]
            self.text += " " * (kind in _SPACED)
            if kind in _MARKS:
                self.marks.append((child.get("id") or child.get("name") or child.get("mark", ""), len(self.text)))
                # Greta writes a mark in place of the space between two words.
                self.text += " " * (self.text[-1:] not in ("", " ") and (child.tail or " ")[0].isalnum())
            elif kind == "break":
                self.pauses.append((len(self.text), _pause_seconds(child)))
            if kind not in _UNHEARD:
                self.ignored |= {kind} - {*_PLAINLY_READ}
                self._read(child)
            self.text += " " * (kind in _SPACED) + (child.tail or "")


def _pause_seconds(element: Element) -> float:
    if found := _PAUSE.fullmatch(element.get("time", "").strip()):
        return float(found[1]) / (1000 if found[2] == "ms" else 1)
    return _PAUSES.get(element.get("strength", ""), _PAUSES["medium"])
