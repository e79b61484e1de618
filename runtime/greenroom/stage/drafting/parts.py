"""The acts and scenes of a play, each as a transcript of its own."""

import re
from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby

from greenroom.base.errors import GreenroomError, quote
from greenroom.content.transcripts.clues.words import person_words, words_of
from greenroom.content.transcripts.cues import Direction, Transcript
from greenroom.content.transcripts.people import people_in

_LONG_PLAY = 10_000  # characters of speech, which take about ten minutes
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}
_ACT_WORDS, _SCENE_WORDS = ("act", "acte", "acto", "akt"), ("scene", "scène", "escena", "szene")
_OUTSIDE_ACTS = ("prologue", "epilogue", "induction")
_MOST_LISTED = 12
_OPENING_DIRECTIONS, _EARLIER_OPENINGS = 4, 5


@dataclass(frozen=True, slots=True)
class Section:
    """What lies between one heading and the next."""

    act: str  # "act 3", "prologue", or "" in a play with no acts
    scene: str  # "scene 2", counted within the act if its heading has no number
    heading: str
    direction: int  # The index of its first direction,
    cue: int  # and of its first cue.


@dataclass(frozen=True, slots=True)
class Part:
    """An act, a scene, or the whole of a transcript, whose name is ""."""

    name: str
    transcript: Transcript
    openings: list[list[Direction]]  # The first directions of this part, and then of those before it, going back.


def whole_of(whole: Transcript) -> Part:
    return Part("", whole, [_opening(whole, 0, 0)])


def parts_of(whole: Transcript) -> list[Part]:
    """A long play's acts, or its scenes if it has no acts. Anything else is one part."""
    sections = _sections(whole)
    if len(sections) < 2 or sum(len(cue.text) for cue in whole.cues) < _LONG_PLAY:
        return [whole_of(whole)]
    by_act = len({each.act for each in sections if each.act.startswith("act")}) > 1
    runs = _runs(sections, by_act)
    return [_cut(name, whole, sections, first, last) for name, (first, last) in runs.items()]


def part_called(whole: Transcript, wanted: str) -> Part:
    """By its numbers, as in "act 3" or "Act II, scene 1", or by words that only its heading has."""
    sections = _sections(whole)
    if not sections:
        raise GreenroomError("has no acts or scene headings, so leave out --part")
    acts, scenes = _runs(sections, by_act=True), _runs(sections, by_act=False)
    runs, words = scenes | acts, words_of(wanted)
    act, scene = _numbers(words)
    name = " ".join(words) if " ".join(words) in runs else f"{act} {scene}".strip()
    if len(words) == 1 and (number := _number(words[0])):
        name = f"act {number}" if acts else f"scene {number}"
    found = [name] if name in runs else [each for each in scenes if name and each.endswith(f" {name}")]
    if words and not name:
        found = [each for each, (first, _) in scenes.items() if set(words) <= set(words_of(sections[first].heading))]
    if len(found) != 1:
        listed = found or list(acts if len(acts) > 1 and not scene else runs)
        choices = ", ".join(listed[:_MOST_LISTED]) + (f", and so on to {listed[-1]}" if listed[_MOST_LISTED:] else "")
        fault = "has several parts that match" if found else "has no part with lines called"
        raise GreenroomError(f"{fault} {quote(wanted)}; give --part one of: {choices}")
    return _cut(found[0], whole, sections, *runs[found[0]])


def _sections(whole: Transcript) -> list[Section]:
    """One in which nobody speaks is joined to the next, and whatever precedes the first heading to the first."""
    sections, act, count, start = list[Section](), "", 0, None
    headings = [(index, each) for index, each in enumerate(whole.directions) if each.is_heading]
    for number, (index, heading) in enumerate(headings):
        new_act, scene = _numbers(words_of(heading.text)[:6])
        act, count = new_act or act, count * (new_act in ("", act))
        next_cue = headings[number + 1][1].cue if number + 1 < len(headings) else len(whole.cues)
        is_spoken = next_cue > heading.cue
        count = int(scene.split()[1]) if scene else count + (is_spoken or not new_act)
        start = index if start is None else start
        if is_spoken:
            first = (start, heading.cue) if sections else (0, 0)
            sections.append(Section(act, f"scene {count}", heading.text, *first))
            start = None
    return sections


def _runs(sections: list[Section], by_act: bool) -> dict[str, tuple[int, int]]:
    """The first and last section of each name. A name that comes again, as in a book of plays, is numbered."""
    names = [each.act if by_act else f"{each.act} {each.scene}".strip() for each in sections]
    if by_act and not any(names):
        return {}
    runs, seen = {}, Counter[str]()
    for name, group in groupby(range(len(names)), key=lambda index: names[index] or "opening"):
        seen[name] += 1
        indices = list(group)
        runs[name if seen[name] == 1 else f"{name} again {seen[name] - 1}"] = indices[0], indices[-1]
    return runs


def _cut(name: str, whole: Transcript, sections: list[Section], first: int, last: int) -> Part:
    start, end = sections[first], sections[last + 1] if last + 1 < len(sections) else None
    cues = whole.cues[start.cue : end.cue if end else None]
    directions = whole.directions[start.direction : end.direction if end else None]
    lines = (directions[0].line if first else 0, whole.directions[end.direction].line if end else float("inf"))
    doubts = whole.doubts[slice(*(bisect_left(whole.doubts, line, key=lambda each: each.line) for line in lines))]
    directions = [replace(each, cue=each.cue - start.cue) for each in directions]
    transcript = replace(whole, cues=cues, directions=directions, skipped=[], doubts=doubts, people=people_in(whole))
    earlier = reversed(sections[max(0, first - _EARLIER_OPENINGS) : first + 1])
    return Part(name, transcript, [_opening(whole, each.direction, each.cue) for each in earlier])


def _opening(whole: Transcript, direction: int, cue: int) -> list[Direction]:
    """The last heading before the first line, and what follows it."""
    end = bisect_left(whole.directions, (cue, True), direction, key=lambda each: (each.cue, each.offset is not None))
    start = next((index for index in reversed(range(direction, end)) if whole.directions[index].is_heading), direction)
    return whole.directions[start:end][:_OPENING_DIRECTIONS]


def _numbers(words: tuple[str, ...]) -> tuple[str, str]:
    """The act and the scene that a heading names, such as "act 3" and "scene 2"."""
    found = {"act": words[0] if words and words[0] in _OUTSIDE_ACTS else "", "scene": ""}
    for index, word in enumerate(words):
        kind = "act" if word in _ACT_WORDS else "scene" if word in _SCENE_WORDS else None
        after = [each for each in words[index + 1 : index + 3] if each != "the"][:1]
        before = [each for each in words[max(0, index - 1) : index] if each in _ORDINALS]
        if kind and (number := next(filter(None, map(_number, (*before, *after))), None)):
            found[kind] = found[kind] or f"{kind} {number}"
    return found["act"], found["scene"]


def _number(word: str) -> int | None:
    if re.fullmatch(r"[0-9]{1,4}", word):
        return int(word)
    if re.fullmatch(r"[ivxl]{1,8}", word):
        values = [_ROMAN[letter] for letter in word]
        return sum(-each if each < later else each for each, later in zip(values, [*values[1:], 0], strict=True))
    return _ORDINALS.index(word) + 1 if word in _ORDINALS else {"one": 1, **person_words().numbers}.get(word)
