"""`Name: line` text, as written by hand or saved from a chat program."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from greenroom.base.errors import quote
from greenroom.base.schema import fold
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import COMMENT, FRONT_MATTER, NOTICE, Cue, LineError, Transcript
from greenroom.content.transcripts.layouts import plays
from greenroom.content.transcripts.layouts.notices import is_notice_line, is_notice_message
from greenroom.content.transcripts.names import (
    CAST_LIST,
    could_be_label,
    could_be_name,
    is_surname_first,
    split_speaker,
)
from greenroom.content.transcripts.stamps import STAMP, Stamp, read_stamp

_LEADING_STAMP = re.compile(rf"[\[(]?(?P<stamp>{STAMP})(?:[\])]|(?= )|$) ?(?:[-\u2013\u2014|] )?", re.IGNORECASE)
_IRC_MARKS = ("* ", "*** ", "-!- ")
_BULLET = re.compile(r"(?:[-*\u2022>]{1,2}|\d{1,4}[.)]) ")
_DIRECTION = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]+\*|\* .*")
_MARKUP = re.compile(r"#(?!\d).*|[-=_*]{3,}|```\w*")
_OTHER_LAYOUT = re.compile(r"(.{1,40}?)(?:(?<=[A-Z])\. \S| \d\d?:\d\d| [-\u2013\u2014] |; )")
_PLACE = r"setting|location|(scene|act|episode|chapter)( #?[\divx]{1,4})?"
_HEADING = re.compile(
    rf"{_PLACE}|title|date|time|cast|characters|participants|topic|subject"
    r"|(interview|transcript|session|conversation)( #?[\divx]{1,4})?"
)
_DETAILS = {"author", "language", "attendees", "present", "duration", "source", "draft date", "venue", "summary"}
_PROSE = {"note", "ps", "p.s", "p.s.", "nb", "edit", "example", "reason", "answer", "warning", "tip", "update", "re"}
_FIX = "indent the line if it continues the one above"


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    indent: int
    body: str  # after any time stamp
    stamp: Stamp | None = None
    name: str | None = None
    aside: str = ""
    text: str = ""


class _Speakers:
    """Judges the words before each colon by all the others in the file."""

    def __init__(self, lines: list[_Line], cast: Roster | None) -> None:
        self._cast = cast or Roster(())
        labelled = [line for line in lines if line.name]
        self._headings = _headings([fold(line.name or "") for line in labelled])
        self.named = named = [line for line in labelled if not self.is_heading(line.name or "")]
        self.margin = min((line.indent for line in named), default=0)
        self.turns = Counter(fold(line.name or "") for line in named if line.indent == self.margin or line.stamp)
        self._capitalised = sum(not (line.name or "").islower() for line in named) > len(named) / 2
        inverted = [fold(line.name or "") for line in named if is_surname_first(line.name or "")]
        begins_so = bool(named) and is_surname_first(named[0].name or "")
        recurring = [line for line in named if self.turns[fold(line.name or "")] > 1]
        self._names_above = bool(recurring) and not any(line.text for line in recurring)
        self._surnames_first = begins_so or any(self.turns[name] > 1 for name in inverted)

    def is_heading(self, name: str) -> bool:
        return fold(name) in self._headings and name not in self._cast

    def begins_speech(self, line: _Line, cues: list[Cue]) -> bool:
        """Where names stand above the words, the first line beneath one is spoken, even with a colon."""
        is_stranger = self.turns[fold(line.name or "")] < 2 and (line.name or "") not in self._cast
        return self._names_above and is_stranger and bool(line.text and cues and not cues[-1].text)

    def speaks(self, line: _Line) -> bool:
        """Whether the words before a colon are a name, and not the start of a wrapped line."""
        name = line.name or ""
        if name in self._cast or self.is_heading(name):
            return name in self._cast
        is_sure = line.stamp or self.turns[fold(name)] > 1
        if is_sure and (could_be_name(name.title()) or could_be_label(name)):
            return True
        if line.indent > self.margin + 1:
            return False
        if is_surname_first(name) and fold(name.partition(", ")[2]) not in self.turns:
            if self._surnames_first:
                return True
            raise LineError(line.number, f"cannot tell whether {quote(name)} is a speaker; {_FIX}, or drop the comma")
        if not could_be_name(name):
            return False
        if fold(name) in _PROSE or (name.islower() and self._capitalised):
            fix = f"{_FIX}, or write the name with a capital if it is one"
            raise LineError(line.number, f"cannot tell whether {quote(name)} is a speaker; {fix}")
        return True


def find_turns(raw_lines: list[str], cast: Roster | None) -> dict[int, bool]:
    """The numbers of the lines that look like turns, and whether each is sure, with a time or a name that recurs."""
    speakers = _Speakers(list(_split_lines(raw_lines)), cast)
    return {
        line.number: bool(line.stamp or read_stamp(line.aside)) or speakers.turns[fold(line.name or "")] > 1
        for line in speakers.named
        if could_be_label(line.name or "")
    }


def read_plain(raw_lines: list[str], cast: Roster | None) -> Transcript:
    found = Transcript("lines that begin with a name")
    lines = _without_cast_list(list(_split_lines(raw_lines)))
    speakers = _Speakers(lines, cast)
    named = speakers.named
    stamped = {fold(line.name or "") for line in named if line.stamp and speakers.speaks(line)}
    if stamped and named[0].stamp and named[0].stamp.of_day:
        # In a chat program's log every message has a time, so a colon on any other line is part of a message.
        senders = Roster([*stamped, *(cast or ())])
        lines = [line if line.name and line.name in senders else replace(line, name=None) for line in lines]
    stamp, unclosed = None, list[_Line]()
    for line in lines:
        if unclosed:
            unclosed.append(line)
            if "]" in line.body:
                _close_direction(found, unclosed)
                unclosed = []
        elif line.name and speakers.speaks(line) and not speakers.begins_speech(line, found.cues):
            aside_stamp = read_stamp(line.aside)
            if is_notice_message(line.text):
                found.skip(line.number, line.text, NOTICE)
            else:
                aside = "" if aside_stamp else line.aside
                found.cues.append(Cue(line.number, line.name, line.text, line.stamp or aside_stamp or stamp, aside))
            stamp = None
        elif line.stamp and not line.body:
            stamp = line.stamp
        elif not line.stamp and line.body.startswith("[") and "]" not in line.body:
            unclosed = [line]
        else:
            _add_unnamed(found, line, speakers)
    if unclosed:
        raise LineError(unclosed[0].number, "opens a stage direction with [ and never closes it; add the ]")
    return found


def _without_cast_list(lines: list[_Line]) -> list[_Line]:
    """Under "Characters", a line such as "ANN: 40s, a lawyer" is nobody's speech, if Ann speaks further on."""
    heading = next((index for index, line in enumerate(lines) if CAST_LIST.fullmatch(line.body)), len(lines))
    last_turns = {fold(line.name): index for index, line in enumerate(lines) if line.name}
    listed = set[str]()
    if any(line.name and not _HEADING.fullmatch(fold(line.name)) for line in lines[:heading]):
        return lines
    for index, line in enumerate(lines[heading + 1 :], heading + 1):
        name = fold(line.name or "")
        if not name or name in listed or last_turns[name] == index or plays.PERSONAL.search(line.text):
            break
        listed.add(name)
        lines[index] = replace(line, name=None)
    return lines


def _add_unnamed(found: Transcript, line: _Line, speakers: _Speakers) -> None:
    body, is_heading = line.body, speakers.is_heading(line.name or "")
    is_place = is_heading and re.fullmatch(_PLACE, fold(line.name or ""))
    if is_place or plays.HEADING.fullmatch(body.lstrip("# ")):
        found.direct(line.number, body.lstrip("# "), is_heading=True)
    elif _MARKUP.fullmatch(body):
        found.skip(line.number, body, COMMENT)
    elif _DIRECTION.fullmatch(body):
        found.direct(line.number, body.removeprefix("* "))
    elif line.stamp or is_notice_line(body):
        found.skip(line.number, body, NOTICE)
        if line.stamp and not line.stamp.of_day and not is_notice_line(body):
            found.doubt(line.number, body, "has a time but no speaker, and was skipped; if it is spoken, add a name")
    elif is_heading or not found.cues:
        found.skip(line.number, body, FRONT_MATTER)
        if line.name and not is_heading:
            found.doubt(line.number, body, "was skipped as a title; if it is spoken, give it a plainer name")
    else:
        found.cues[-1].go_on(body)
        other = _OTHER_LAYOUT.match(body)
        is_like_a_turn = (other and fold(other[1]) in speakers.turns) or could_be_label(line.name or "")
        if is_like_a_turn and line.indent <= speakers.margin + 1:
            fix = f'write it as "Name: words", with a plain name, or {_FIX}'
            found.doubt(line.number, body, f"was joined to the line above; {fix}")


def _close_direction(found: Transcript, lines: list[_Line]) -> None:
    """Words after its closing bracket go on with the last speech."""
    direction, _, words = " ".join(line.body for line in lines).partition("]")
    found.direct(lines[0].number, direction + "]")
    if words.strip(" .") and found.cues:
        found.cues[-1].go_on(words.lstrip(" ."))
    else:
        found.skip(lines[-1].number, words.strip(" ."), FRONT_MATTER)
    for line in lines[1:]:
        if line.name and found.cues and any(fold(line.name) == fold(cue.speaker) for cue in found.cues[-10:]):
            found.doubt(line.number, line.body, f"is within the direction of line {lines[0].number}; close its [")


def _headings(labels: list[str]) -> set[str]:
    """Those that are nobody's name. A subject who answers is somebody, and an author among the headings is not."""
    headings, turns = {label for label in set(labels) if _HEADING.fullmatch(label)}, Counter(labels)
    first = next((index for index, label in enumerate(labels) if label not in headings | _DETAILS), len(labels))
    if "subject" in labels[first:] or turns["subject"] > 1:
        headings.discard("subject")
    if headings.intersection(labels[:first]):
        headings |= {label for label in labels[:first] if label in _DETAILS and turns[label] == 1}
    return headings


def _split_lines(raw_lines: list[str]) -> Iterator[_Line]:
    for number, raw in enumerate(raw_lines, 1):
        body, stamp = " ".join(raw.split()), None
        if not body:
            continue
        if found := _LEADING_STAMP.match(body):
            stamp = read_stamp(found["stamp"])
            # A wrapped line may happen to begin with a time, as in "10:30 is too late".
            rest = body[found.end() :]
            rest = "" if rest == ":" else rest
            is_notice = (
                body[0] in "[("
                or rest.startswith(_IRC_MARKS)
                or (stamp is not None and (stamp.of_day or stamp.has_hours))
            )
            body, stamp = (rest, stamp) if not rest or is_notice or split_speaker(rest) else (body, None)
        bullet = _BULLET.match(body)
        speaker = split_speaker(body[bullet.end() :] if bullet else body)
        if speaker and not stamp and speaker[2][:1] == "(" and (stamp := read_stamp(speaker[2][1:].removesuffix(")"))):
            speaker = speaker[0], speaker[1], ""  # as in "Ann: (00:04)", with the words beneath
        yield _Line(number, len(raw[: -len(raw.lstrip())].expandtabs(4)), body, stamp, *(speaker or ()))
