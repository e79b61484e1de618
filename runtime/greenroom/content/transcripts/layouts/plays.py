"""Plays as they are printed: each speech is a paragraph that begins with a name and a full stop."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from greenroom.base.schema import fold
from greenroom.content.transcripts.cues import BACK_MATTER, COMMENT, FRONT_MATTER, Cue, Transcript
from greenroom.content.transcripts.names import CAST_LIST, could_be_label

SLUG = r"(?:\d{1,4}[A-Z]? )?(?:INT|EXT|EST(?=\.)|INT\.?/EXT|I/E)[. ].*"  # a screenplay's scene heading
_NUMBER = r"(?:[IVXL]+|\d+|(?i:one|two|three|four|five|the \w+))"
HEADING = re.compile(
    rf"(?:{SLUG}|(?:ACTE?|Acte?|ACTO|AKT|SC[EÈ]NE|Sc[eè]ne|ESCENA|SZENE) {_NUMBER}(?: ?[.:,\u2014-].*)?"
    r"|(?:THE )?(?:FIRST|SECOND|THIRD|FOURTH|FIFTH) (?:ACT|SCENE)\.?|SCENE(?:[.:].*)?|(?:PROLOGUE|EPILOGUE)\.?)"
)
_TITLE = r"(?i:mrs?|ms|dr|st|mme|mlle|prof|sgt|capt|col|rev|lt|gen|sra?|[a-z])\. "
_WORD = r"[^\W_][\w'\u2019-]{0,24}"
_SPEECH = re.compile(
    rf"(?P<name>(?:(?:{_TITLE}|{_WORD},? )){{0,5}}{_WORD})"
    r"(?:\.(?: ?--| ?\u2014| -| |$)| ?(?=\[)| ?\((?P<aside>[^()]{1,400})\)\.?| \{\S* )(?P<text>.*)"
)
_END = re.compile(r"(?:\* ?){3,}|THE END\.?|FINIS\.?")
_MOVEMENT = re.compile(r"(?:Re-enter|Enter|Exit|Exeunt|CURTAIN|Curtain)\b")
PERSONAL = re.compile(r"\b(?:I|me|my|we|[Yy]ou|[Yy]our|thou|thee|thy)\b|[?!]")
_PLACE = re.compile(r"(?:An?|Another|Before|The) [^?!]*\b(?:in|of|near|before|at)\b[^?!]*|(?:An?|The) \w+(?: \w+)?\.")
_ITALICS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_BRACKETS = re.compile(r"\[[^\[\]]*\]|^\([^()]*\)")


@dataclass(slots=True)
class _Paragraph:
    line: int
    text: str
    name: str = ""
    aside: str = ""
    words: str = ""


def speakers(lines: list[str], has_paragraphs: bool) -> list[str]:
    """Any sentence may begin "Yes.", so a name that is not in capitals must recur, unless most paragraphs have one."""
    paragraphs = _paragraphs(lines, has_paragraphs)
    names = Counter(each.name for each in paragraphs if each.name and each.words)
    is_dialogue = len(names) > 1 and all(each.name or not PERSONAL.search(each.text) for each in paragraphs)
    is_dialogue = is_dialogue and names.total() * 2 >= len(paragraphs)
    return [name for name in names.elements() if names[name] > 1 or _in_capitals(name) or is_dialogue]


def read_play(lines: list[str], has_paragraphs: bool) -> Transcript:
    """With `has_paragraphs`, each line is a whole paragraph, as in a word processor."""
    found = Transcript("a printed play")
    paragraphs = _paragraphs(lines, has_paragraphs)
    turns = Counter(fold(each.name) for each in paragraphs if each.name)
    start, end = _extent(paragraphs, turns)
    for kind, outside in ((FRONT_MATTER, paragraphs[:start]), (BACK_MATTER, paragraphs[end:])):
        for each in outside:
            found.skip(each.line, each.text, kind)
    unnamed = [each.text for each in paragraphs[start:end] if not each.name and not HEADING.fullmatch(each.text)]
    uses_brackets = sum(text.startswith(("[", "(")) for text in unnamed) * 2 > len(unnamed)
    places = Counter(fold(each.name) for above, each in pairwise(paragraphs) if _is_place(above, each))
    speaker, awaits_words = "", False
    for each in paragraphs[start:end]:
        bare = _BRACKETS.sub("", each.text).strip(" .")
        if each.name and places[fold(each.name)] == turns[fold(each.name)]:
            found.direct(each.line, each.text)
        elif each.name and (each.words or turns[fold(each.name)] > 1):
            speaker, awaits_words = each.name, not each.words
            found.cues.append(Cue(each.line, each.name, each.words, aside=each.aside))
            if turns[fold(each.name)] == 1 and not _in_capitals(each.name):
                found.doubt(each.line, each.name, "was taken for a name; if it is a direction, put it in [brackets]")
        elif HEADING.fullmatch(each.text):
            speaker, awaits_words = "", False
            found.direct(each.line, each.text, is_heading=True)
        elif _END.fullmatch(each.text):
            found.skip(each.line, each.text, COMMENT)
        elif awaits_words:
            found.cues[-1].go_on(each.text)
            awaits_words = not bare
        elif not (speaker and bare) or _MOVEMENT.match(bare):
            found.direct(each.line, re.sub(r"(?<=[\])])\.$", "", each.text))
        elif each.text.startswith(("[", "(")):
            found.cues.append(Cue(each.line, speaker, each.text))
        elif uses_brackets or PERSONAL.search(bare):
            found.cues.append(Cue(each.line, speaker, each.text))
            found.doubt(each.line, each.text, "was given to the last speaker; begin it with a name, or bracket it")
        else:
            found.direct(each.line, each.text)
    return found


def _is_place(above: _Paragraph, paragraph: _Paragraph) -> bool:
    """As in "Elsinore. A platform before the castle", under a heading."""
    is_written_so = _PLACE.fullmatch(paragraph.words) and not PERSONAL.search(paragraph.words)
    return bool(is_written_so and not _in_capitals(paragraph.name) and HEADING.fullmatch(above.text))


def _paragraphs(lines: list[str], has_paragraphs: bool) -> list[_Paragraph]:
    paragraphs = [_named(number, " ".join(block)) for number, block in _blocks(lines, has_paragraphs)]
    names = Counter(each.name for each in paragraphs if each.name)
    in_capitals = sum(count for name, count in names.items() if _in_capitals(name))
    uses_capitals = in_capitals >= sum(count for name, count in names.items() if count > 1 and not _in_capitals(name))
    in_cast_list = False
    for each in paragraphs:
        in_cast_list = bool(CAST_LIST.fullmatch(each.text)) or (in_cast_list and not HEADING.fullmatch(each.text))
        if in_capitals and uses_capitals and not _in_capitals(each.name):
            each.name = ""
        elif in_cast_list and each.name and names[each.name] > 1 and each.words and PERSONAL.search(each.words):
            in_cast_list = False
        elif in_cast_list:
            each.name = ""
    return paragraphs


def _blocks(lines: list[str], has_paragraphs: bool) -> Iterator[tuple[int, list[str]]]:
    """A name begins another with no blank line, after a full sentence or in an indented list."""
    openers = Counter(_named(0, line.strip()).name for line in lines)
    is_packed = sum(not line.strip() for line in lines) * 2 < openers.total() - openers[""]
    regulars = {name for name, count in openers.items() if name and count > 1 and is_packed}
    block, first, indent, brackets = list[str](), 0, 0, 0
    for number, raw in enumerate([*lines, ""], 1):
        line, margin = _ITALICS.sub("", " ".join(raw.split())), len(raw) - len(raw.lstrip())
        may_begin = block and not brackets and (block[-1][-1] in '.?!])"\u201d-\u2014' or margin == indent > 0)
        name = _named(number, line).name if may_begin else ""
        begins = may_begin and (HEADING.fullmatch(line) or _in_capitals(name) or name in regulars)
        if block and (not line or has_paragraphs or begins or (len(block) == 1 and _is_short_heading(block[0]))):
            yield first, block
            block, brackets = [], 0
        if line:
            first, indent = (first, indent) if block else (number, margin)
            brackets = max(0, brackets + line.count("[") - line.count("]"))
            block.append(line)


def _is_short_heading(line: str) -> bool:
    return len(line.split()) <= 2 and HEADING.fullmatch(line) is not None


def _named(number: int, text: str) -> _Paragraph:
    text += "]" * (text.rfind("[") > text.rfind("]"))  # Old editions leave an exit's bracket open.
    found = _SPEECH.fullmatch(text)
    if not found or HEADING.fullmatch(text) or _MOVEMENT.match(text) or _END.fullmatch(text):
        return _Paragraph(number, text)
    name = found["name"]
    has_capitals = could_be_label(name.replace(" and ", " ")) and name != name.lower()
    if (
        not has_capitals
        or (len(name) > 1 and re.fullmatch(_TITLE, name + ". "))
        or name == "I"
        or found["text"][:1] == ":"
    ):
        return _Paragraph(number, text)
    return _Paragraph(number, text, name, found["aside"] or "", found["text"].strip())


def _in_capitals(name: str) -> bool:
    return re.sub(r"^(?:Miss|Mrs?\.?) | and(?= )", "", name).isupper()


def _extent(paragraphs: list[_Paragraph], turns: Counter[str]) -> tuple[int, int]:
    """Where the play itself starts and ends, between a preface and an afterword."""
    speeches = [index for index, each in enumerate(paragraphs) if each.name and each.words]
    regular = [index for index, each in enumerate(paragraphs) if turns[fold(each.name)] > 1] or speeches or [0]
    headings = [index for index, each in enumerate(paragraphs[: regular[0]]) if HEADING.fullmatch(each.text)]
    acts = [index for index in headings if "ACT" in paragraphs[index].text[:12].upper()]
    endings = (index for index in range(regular[-1], len(paragraphs)) if _END.fullmatch(paragraphs[index].text))
    return (acts or headings or [0])[-1], next(endings, len(paragraphs))
