"""Screenplays in Fountain, or typed in the same way: a name in capitals, with the words beneath it."""

import re
from collections import Counter

from greenroom.content.transcripts.cues import COMMENT, FRONT_MATTER, Cue, Transcript
from greenroom.content.transcripts.layouts.plays import SLUG
from greenroom.content.transcripts.names import could_be_label, split_speaker

_HEADING = re.compile(rf"{SLUG}|(?i:(?:int|ext)\. .*)|\.(?=\w).*|(?:ACT|SCENE) (?:[IVXL\d]+|ONE|TWO|THREE)\b.*")
_TRANSITION = re.compile(r"[A-Z ]+ TO:|FADE (?:IN|OUT|TO BLACK)[.:]?|THE END\.?|>.*")
_CHARACTER = re.compile(r"(@?)([^()]{1,80}?)((?: ?\([^()]{1,60}\)){0,4}) ?\^?")
_TITLE_KEY = re.compile(r"(?i:title|credit|authors?|source|draft date|date|contact|copyright|notes|revision):")
_HIDDEN = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[).)*?\]\]", re.DOTALL)
_UNSPOKEN = re.compile(r"[#=].*|\d{1,3}\.|\((?:MORE|CONTINUED)\)|CONTINUED:")
_ENTRANCE_OR_EXIT = re.compile(r"(?:Exit|Exeunt)\.?|Exeunt .*|(?:Exit|Enter|Re-enter) (?=.*\b[A-Z]{2,}\b)[^!?]*")
_EMPHASIS = re.compile(r"(?<![\w\\])(\*{1,3}|_)(?=\S)([^*_]{1,500})(?<=[^\s\\])\1")


def speakers(lines: list[str]) -> list[str]:
    return [name for name, _ in _characters(lines).values()]


def read_screenplay(raw_lines: list[str]) -> Transcript:
    found = Transcript("a screenplay")
    raw_lines = _without_notes("\n".join(raw_lines), found).split("\n")
    lines = [" ".join(raw.split()) for raw in raw_lines]
    characters, cue, in_title = _characters(lines), None, False
    for number, (raw, line) in enumerate(zip(raw_lines, lines, strict=True), 1):
        is_first = not (found.cues or found.directions)
        in_title = bool(line) and (in_title or (is_first and _TITLE_KEY.match(line) is not None))
        if not line:
            cue = cue if raw == "  " else None  # Two spaces keep a speech going.
        elif in_title:
            found.skip(number, line, FRONT_MATTER)
        elif number in characters:
            name, extensions = characters[number]
            cue = Cue(number, name, "", aside=", ".join(re.findall(r"\((?!CONT|cont)([^()]+)\)", extensions)))
            found.cues.append(cue)
        elif _UNSPOKEN.fullmatch(line) and (cue is None or line.startswith("(")):
            found.skip(number, line, COMMENT)
        elif cue is not None and not re.fullmatch(SLUG, line):
            is_parenthetical = line.startswith("(") and line.endswith(")")
            words = f"[{line}]" if _ENTRANCE_OR_EXIT.fullmatch(line) else _plain(line.removeprefix("~"))
            cue.go_on(f"[{line[1:-1]}]" if is_parenthetical else words)
        else:
            cue = None
            is_heading = _HEADING.fullmatch(line) is not None
            found.direct(number, re.sub(r" #[\w.-]+#$", "", _plain(line).strip("<>!").removeprefix(".")), is_heading)
            if _looks_spoken(lines, number):
                found.doubt(number, line, "was taken for action; if it is a name, write it alone, in capitals")
    return found


def _without_notes(text: str, found: Transcript) -> str:
    """The lines keep their numbers, and a line that was all note does not end a speech."""
    number, place = 1, 0

    def hide(note: re.Match[str]) -> str:
        nonlocal number, place
        number, place = number + text.count("\n", place, note.start()), note.start()
        found.skip(number, " ".join(note[0].split()), COMMENT)
        return "\0" + "\n\0" * note[0].count("\n")

    return re.sub(r"(?m)^\0+$", "  ", _HIDDEN.sub(hide, text)).replace("\0", "")


def _characters(lines: list[str]) -> dict[int, tuple[str, str]]:
    """By line number, each name and what follows it in brackets."""
    named = {}
    for index, line in enumerate(lines[:-1]):
        found = _CHARACTER.fullmatch(line) if lines[index + 1] else None
        if not found or _HEADING.fullmatch(line) or _TRANSITION.fullmatch(line):
            continue
        forced, name, extensions = found.groups()
        name = _plain(name).strip()
        is_sentence = re.search(r"[!?:,-]$|\d:\d|(?<![JS]R)(?<!\.[A-Z])\.$|^[!#=~\[]", name)
        if forced or (name.isupper() and could_be_label(name) and not is_sentence):
            named[index + 1] = name, extensions
    # Some writers leave no blank lines. Otherwise, capitals within a speech are a shout unless they are a known name.
    spaced = {number for number in named if number == 1 or not lines[number - 2]}
    known, is_packed = Counter(named[number][0] for number in spaced), len(spaced) * 2 < len(named) or all(lines[:-1])
    return {
        number: each
        for number, each in named.items()
        if number in spaced or ((is_packed or each[0] in known) and number - 1 not in named)
    }


def _looks_spoken(lines: list[str], number: int) -> bool:
    line, begins = lines[number - 1], number == 1 or not lines[number - 2]
    if (named := split_speaker(line)) and named[2] and could_be_label(named[0]):
        return True
    is_name = could_be_label(line) and line[0].isupper() and line[-1].isalpha() and not _HEADING.fullmatch(line)
    return begins and is_name and any(lines[number : number + 1])


def _plain(line: str) -> str:
    return _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", line)).replace("\\*", "*").replace("\\_", "_")
