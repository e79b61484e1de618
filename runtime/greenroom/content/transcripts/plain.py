"""`Name: line` text, as written by hand or saved from a chat program."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from greenroom.base.errors import quote
from greenroom.base.schema import fold
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import STAMP, Cue, LineError, Stamp, could_be_name, read_stamp

_LEADING_STAMP = re.compile(rf"[\[(]?(?P<stamp>{STAMP})(?:[\])]|(?= )|$) ?(?:[-\u2013\u2014|] )?", re.IGNORECASE)
_BULLET = re.compile(r"(?:[-*\u2022>]{1,2}|\d{1,4}[.)]) ")
_ASIDE = r"(?: ?[\[(](?P<aside>[^\])]{1,80})[\])])?"
_COLON = r"(?: ?:(?= |$)|:(?!//|\d\d)|\uff1a)"  # Not that of a link, a time or a smiley.
_SPEAKERS = [
    re.compile(r"From (?P<name>[^:]{1,40}?)(?: (?P<aside>[Tt]o [^:]{1,60}?))? ?:(?P<text>.*)"),
    re.compile(r"<[@+]?(?P<name>[^<>]{1,40})>(?P<aside>):? (?P<text>.*)"),
    re.compile(rf"\*{{0,2}}(?P<name>[^:\uff1a\[(*]{{1,40}}?)\*{{0,2}}{_ASIDE}{_COLON}(?:\*\*)?(?P<text>.*)"),
]
_DIRECTION = re.compile(r"\[[^\]]*\]|\([^)]*\)|\*[^*]+\*|\* .*|#.*|[-=_*]{3,}|```\w*")
_NOTICE = re.compile(
    r"<(media omitted|attached: .*)>|(image|video|audio|sticker|gif|document) omitted"
    r"|(this message was|you) deleted( this message)?\.?|messages and calls are end-to-end encrypted.*",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"title|setting|date|time|location|cast|characters|participants|topic|subject"
    r"|(scene|act|episode|chapter|interview|transcript|session|conversation)( #?[\divx]{1,4})?"
)
_PROSE = {"note", "ps", "p.s", "p.s.", "nb", "edit", "example", "reason", "answer", "warning", "tip", "update", "re"}


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    indent: int
    body: str  # after any time stamp
    stamp: Stamp | None = None
    name: str | None = None
    aside: str = ""
    text: str = ""


def read_plain(text: str, cast: Roster | None) -> list[Cue]:
    """`cast` is None when the transcript itself decides who is there."""
    lines = list(_split_lines(text))
    named = [line for line in lines if line.name and not _is_heading(line.name)]
    margin = min((line.indent for line in named), default=0)
    turns = Counter(fold(line.name or "") for line in named if line.indent == margin or line.stamp)
    capitalised = sum(not (line.name or "").islower() for line in named) > len(named) / 2
    stamped = {fold(line.name or "") for line in named if line.stamp and could_be_name((line.name or "").title())}
    if stamped and named[0].stamp and named[0].stamp.of_day:
        # In a chat program's log every message has a date, so a colon on any other line is part of a message.
        speakers = Roster([*stamped, *(cast or ())])
        lines = [line if line.name and line.name in speakers else replace(line, name=None) for line in lines]
    cues: list[Cue] = []
    stamp, open_direction = None, 0
    for line in lines:
        if open_direction:
            open_direction *= "]" not in line.body
        elif line.name and _is_speaker(line, cast, turns[fold(line.name)], margin, capitalised):
            aside_stamp = read_stamp(line.aside)
            directions = [line.aside] if line.aside and not aside_stamp else []
            cues.append(Cue(line.number, line.name, line.text, line.stamp or aside_stamp or stamp, directions))
            stamp = None
        elif line.stamp and not line.body:
            stamp = line.stamp
        elif line.stamp or _DIRECTION.fullmatch(line.body) or _is_heading(line.name or ""):
            continue  # A direction, a heading, or a chat program's notice such as "Lisa joined".
        elif line.body.startswith("[") and "]" not in line.body:
            open_direction = line.number
        elif cues:
            cues[-1].go_on(line.body)
    if open_direction:
        raise LineError(open_direction, "opens a stage direction with [ and never closes it; add the ]")
    if lines and not cues:
        raise LineError(lines[0].number, 'nobody speaks here or below; write each line as "Name: what they say"')
    return [cue for cue in cues if not _NOTICE.fullmatch(cue.text.strip())]


def split_speaker(body: str) -> tuple[str, str, str] | None:
    """A name, any aside in brackets, and the words."""
    for pattern in _SPEAKERS:
        if found := pattern.fullmatch(body):
            return found["name"].strip(), found["aside"] or "", found["text"].strip()
    return None


def _split_lines(text: str) -> Iterator[_Line]:
    for number, raw in enumerate(text.split("\n"), 1):
        body, stamp = " ".join(raw.split()), None
        if not body:
            continue
        if found := _LEADING_STAMP.match(body):
            stamp = read_stamp(found["stamp"])
            # A wrapped line may happen to begin with a time, as in "10:30 is too late".
            rest = body[found.end() :]
            is_notice = body[0] in "[(" or (stamp is not None and (stamp.of_day or stamp.has_hours))
            body, stamp = (rest, stamp) if not rest or is_notice or split_speaker(rest) else (body, None)
        bullet = _BULLET.match(body)
        speaker = split_speaker(body[bullet.end() :] if bullet else body)
        yield _Line(number, len(raw[: -len(raw.lstrip())].expandtabs(4)), body, stamp, *(speaker or ()))


def _is_speaker(line: _Line, cast: Roster | None, turns: int, margin: int, capitalised: bool) -> bool:
    """Whether the words before a colon are a name, and not the start of a wrapped line."""
    name = line.name or ""
    if (cast is not None and name in cast) or ((line.stamp or turns > 1) and could_be_name(name.title())):
        return not _is_heading(name) or (cast is not None and name in cast)
    if line.indent > margin + 1 or _is_heading(name) or not could_be_name(name):
        return False
    if fold(name) in _PROSE or (name.islower() and capitalised):
        fix = "indent the line if it continues the one above, or write the name with a capital if it is one"
        raise LineError(line.number, f"cannot tell whether {quote(name)} is a speaker; {fix}")
    return True


def _is_heading(name: str) -> bool:
    return _HEADING.fullmatch(fold(name)) is not None
