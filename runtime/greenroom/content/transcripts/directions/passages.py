"""A transcript in the order that it is acted: scenes, their turns, and each direction read into clauses and deeds."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.transcripts import pace
from greenroom.content.transcripts.cues import NOTICE, Cue, Direction, Transcript
from greenroom.content.transcripts.directions.beats import ScriptLine
from greenroom.content.transcripts.directions.clauses import IMPLIED, UNKNOWN, Clause, Subject, clauses_of
from greenroom.content.transcripts.directions.deeds import ENTRANCES, Deed, deeds_of
from greenroom.content.transcripts.directions.names import Names
from greenroom.content.transcripts.directions.words import direction_words
from greenroom.content.transcripts.reading import cue_messages

_NOTICES = {
    "enter": re.compile(r"(?P<who>.{1,80}?)(?: \(\S+\))? (?:has )?(?:joined|entered)\b.*|.{1,80}? added (?P<added>.+)"),
    "leave": re.compile(
        r"(?P<who>.{1,80}?)(?: \(\S+\))? (?:has )?(?:left|quit)"
        r"(?: the (?:meeting|group|chat|call|room|channel)| [#(].*)?\.?"
        r"|.{1,80}? removed (?P<added>.+)"
    ),
}
_READ_CHARACTERS = 4000  # of one direction


@dataclass(frozen=True, slots=True)
class Passage:
    """A direction, with what each of its clauses asks for."""

    direction: Direction
    clauses: list[tuple[Clause, list[Deed]]]
    is_voice_off: bool = False  # It says that its line is spoken out of sight.

    def has(self, *kinds: str) -> bool:
        return any(deed.does in kinds for _, deeds in self.clauses for deed in deeds)

    def entering(self) -> list[str]:
        """The words for each subject that comes in."""
        return [clause.subject.words for clause, deeds in self.clauses if any(each.does in ENTRANCES for each in deeds)]


@dataclass(slots=True)
class Turn:
    """A cue, with the directions that stand before it and those within it. A scene's last turn may have no cue."""

    cue: Cue | None = None
    speaker: str = ""
    lines: list[ScriptLine] = field(default_factory=list)  # A long turn has several.
    before: list[Passage] = field(default_factory=list)
    within: list[Passage] = field(default_factory=list)

    @property
    def has_speaker_enter(self) -> bool:
        """As the line begins, as in "TOM [entering] Hello"."""
        opening = (each for each in self.within if each.direction.offset == 0)
        return any(subject == IMPLIED for each in opening for subject in each.entering())


@dataclass(slots=True)
class Section:
    """What lies between two scene headings."""

    headings: list[Direction] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=lambda: [Turn()])


def sections_of(transcript: Transcript, names: Names, vocabulary: Vocabulary, close_gaps: bool) -> list[Section]:
    cues, by_cue = transcript.cues, defaultdict[int, list[Direction]](list)
    lines = [cue.line for cue in cues]
    notices = [each for each in transcript.skipped if each.reason == NOTICE]
    for each in notices:
        if _notice(direction := Direction(each.line, each.text, bisect_right(lines, each.line)), names):
            by_cue[direction.cue].append(direction)
    for direction in transcript.directions:
        by_cue[direction.cue].append(direction)
    times, messages = list(pace.written_times(cues)), cue_messages(pace.untimed(cues) if close_gaps else cues)
    order = sorted(range(len(cues)), key=times.__getitem__)
    sections = [Section()]
    for index in [*order, len(cues)]:
        for direction in sorted(by_cue.get(index, ()), key=lambda each: (each.offset is not None, each.line)):
            turn = sections[-1].turns[-1]
            if not direction.is_heading:
                passages = turn.before if direction.offset is None else turn.within
                passages.append(_notice(direction, names) or _passage(direction, names, vocabulary))
            elif len(sections[-1].turns) == 1 and not turn.before:
                sections[-1].headings.append(direction)
            else:
                sections.append(Section([direction]))
        if index < len(cues):
            turn, cue = sections[-1].turns[-1], cues[index]
            turn.cue, turn.speaker = cue, names.find(cue.speaker) or cue.speaker
            turn.lines = [ScriptLine(cue.line, message) for message in messages[index]]
            _drop_later_addressee(turn, names)
            sections[-1].turns.append(Turn())
    return sections


def _drop_later_addressee(turn: Turn, names: Names) -> None:
    """A line is not for someone to whom its speaker only turns, or goes, part of the way through it."""
    later = [each.direction.text for each in turn.within if each.direction.offset]
    first = [each.direction.text for each in turn.within if not each.direction.offset]
    for line in turn.lines if later else ():
        to = names.find(str(line.message.get("to", "")))
        if to and not _is_named(to, first, line.line, names) and _is_named(to, later, line.line, names):
            del line.message["to"]


def _is_named(name: str, texts: list[str], line: int, names: Names) -> bool:
    return any(names.all[number] == name for text in texts for *_, number in names.mentions(text, line))


def _passage(direction: Direction, names: Names, vocabulary: Vocabulary) -> Passage:
    text, unseen = direction.text[:_READ_CHARACTERS], direction_words().patterns["unseen"]
    clauses, before, is_voice_off = [], None, False
    for clause in clauses_of(text, names.mentions(text, direction.line)):
        words = " ".join(re.findall(r"[\w-]+", text[clause.start : clause.end].casefold()))
        if direction.offset == 0 and clause.subject.words in (IMPLIED, UNKNOWN) and unseen.fullmatch(words):
            is_voice_off = True
            continue
        deeds = deeds_of(clause, before, vocabulary)
        clauses.append((clause, deeds))
        before = deeds[0] if deeds and clause.words else None if clause.names_subject else before
    return Passage(direction, clauses, is_voice_off)


def _notice(direction: Direction, names: Names) -> Passage | None:
    """A program tells of comings and goings in the past tense, which a direction does not."""
    for does, pattern in _NOTICES.items() if direction.offset is None else ():
        if found := pattern.fullmatch(direction.text):
            listed = [found["who"]] if found["who"] else re.split(r",? and |, ", found["added"].rstrip("."))
            if people := [str(names.all.index(name)) for name in map(names.find, listed) if name]:
                clause = Clause(Subject("@" + "+".join(people)), [does], 0, len(direction.text), names_subject=True)
                return Passage(direction, [(clause, [Deed(does)])])
    return None
