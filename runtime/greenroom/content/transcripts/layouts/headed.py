"""Layouts in which a header of one fixed form begins each turn, usually with the words on the lines beneath it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import FRONT_MATTER, NOTICE, WORDLESS, Cue, Marks, Transcript
from greenroom.content.transcripts.directions.in_lines import is_sound
from greenroom.content.transcripts.layouts.notices import is_notice_line, is_notice_message, without_reactions
from greenroom.content.transcripts.names import could_be_label, could_be_name, split_speaker
from greenroom.content.transcripts.stamps import (
    HALF_OF_DAY,
    LOCAL_CLOCK,
    LOCAL_DATE,
    LOCAL_STAMP,
    find_time_of_day,
    read_stamp,
)

_NAME = r"(?P<name>\S.{0,79}?)"
_TIME = rf"(?P<stamp>\d{{1,3}}:\d\d(?::\d\d)?(?:[.,]\d{{1,3}})?{HALF_OF_DAY}?+)"
_BOLD, _BRACKETED = rf"(?:!\[\]\S+ )?+(?:\*\*)?+{_NAME}(?:\*\*)?", rf"[\[(]?{_TIME}(?:[\])]:?)?"
_ASIDE, _DASH = r"(?: ?\((?P<aside>[^()]{1,80})\))?", r"(?:--?|\u2013|\u2014)"
_DATED = rf"(?P<stamp>{LOCAL_STAMP})[^\d\[\]]{{0,12}}"
_DAY = rf"(?:{LOCAL_DATE}[^\d:]{{1,8}}|[^\W\d]{{3,12}}(?: [^\W\d]{{1,4}}){{1,2}} )"  # or "Today at"


@dataclass(frozen=True, slots=True)
class Form:
    """One program's header, and its own lines among the words."""

    layout: str
    header: str
    # A header is `certain` if nothing else looks like it. A `bare` one has no time, so only names that recur count.
    # A `block` is certain too, and its pattern spans two lines.
    evidence: Literal["block", "certain", "timed", "bare"]
    marks: Marks = "brackets and stars"
    notice: str = r"(?!)"
    appendix: str = r"(?!)"  # From this line to the next header, nothing is the sender's own words.


FORMS = (
    Form(
        "a Zoom chat",
        rf"(?P<stamp>(?:{LOCAL_DATE} )?\d\d:\d\d:\d\d) (?:From|Von|De|Da|Van) {_NAME}"
        r"(?: (?:[Tt]o|[Aa]n|[AaÀà]|[Pp]ara|[Aa]an) (?P<to>[^:]{1,80}?))? ?:(?P<text>.*)",
        "certain",
        notice=r'(?:Reacted|Replying) to ".*|Removed a .{1,12} reaction from ".*',
    ),
    Form("a copied chat with a language model", r"(?:#+ )?(?P<name>You|ChatGPT|Copilot) said:", "certain", "stars"),
    Form(
        "an iMessage chat",
        r"(?P<stamp>[A-Z][a-z]{2} \d\d?, \d{4} \d\d?:\d\d:\d\d [AP]M)(?: \(Read by .*\))?\n(?P<name>.{1,80})",
        "block",
        "nothing",
        r"This message responded to an earlier message\.|\S*[Aa]ttachments/.*|Sent with \w+(?: \w+)?",
        r"(?:Tapbacks|Reactions):",
    ),
    Form(
        "a chat with headers, as in mail or from Signal",
        rf"From: {_NAME}(?: <\S+>| \(\+\d+\))?\n(?:Type|Sent|Date|To|Subject): .*",
        "block",
        "nothing",
        r"(?:Type|Sent|Received|Date|To|Cc|Subject|Reaction|Attachments?): .*|>.*",
    ),
    Form(
        "a QQ chat",
        r"(?P<stamp>\d{4}-\d\d-\d\d \d\d?:\d\d:\d\d) (?P<name>[^:]{1,80}?)(?:\(\d{5,12}\)|<\S+@\S+>)",
        "certain",
        "nothing",
    ),
    Form("a Webex chat", rf"from {_NAME} to (?P<to>[^:]{{1,80}}): {_TIME}", "certain"),
    Form("Zoom's captions", rf"\[{_NAME}\] {_TIME}", "certain"),
    Form(
        "a Telegram chat",
        rf"{_NAME}, \[{_DATED}\]:?",
        "certain",
        "nothing",
        r"\[ ?(?:In reply to|Forwarded from|Photo|Album|Video|Voice message|File|GIF|\S+ Sticker|Sticker)\b[^\]]*\]",
    ),
    Form(
        "a Discord export",
        rf"\[{_DATED}\] (?P<name>[^:]{{1,80}}?)(?: \(pinned\))?",
        "timed",
        "nothing",
        r"Pinned a message\.|Joined the server\.|Started a call that lasted .*",
        r"\{(?:Attachments|Reactions|Embed|Stickers|Forwarded Message)\}|={20,}",
    ),
    Form("a copied chat", rf"\[\d\d?/\d\d? {_TIME}\] (?P<name>[^:]{{1,80}})", "timed", "nothing"),
    Form(
        "a copied chat",
        rf"{_NAME} (?:\u2014 |- (?={_DAY})|(?={LOCAL_DATE}))(?P<stamp>{_DAY}?{LOCAL_CLOCK}{HALF_OF_DAY}?)",
        "timed",
        "nothing",
    ),
    Form("a meeting, with names and times above the words", rf"{_BOLD}(?: -| \|)? {_BRACKETED}", "timed"),
    Form("a meeting, with times and names above the words", rf"{_BRACKETED} (?:- |\| )?{_BOLD}", "timed"),
    Form("lines with names in brackets", rf"(?:\[{_TIME}\] ?)?\[{_NAME}\] (?P<text>\S.*)", "bare"),
    Form("lines with a dash after each name", rf"{_NAME}{_ASIDE} {_DASH} (?P<text>\S.*)", "bare"),
    Form("lines with a dash after each name", rf"{_NAME}{_ASIDE}(?: ?{_DASH} | {_DASH})(?P<text>\S.*)", "bare"),
    Form("names above the words", r"(?:#{1,4} |\*\*)?(?P<name>[^\W\d_][\w .'-]{0,38}\w)(?:\*\*)?", "bare"),
)
_ONLY_TIME = re.compile(_BRACKETED)
_ONLY_DATE = re.compile(rf"{LOCAL_STAMP}{HALF_OF_DAY}?")
_NO_NAME = re.compile(r":(?: |$)|\b(?:19|20)\d\d\b|[,\]]$|^\[")
_LONGEST_HEADER = 200


def speakers(lines: list[str], form: Form) -> list[str]:
    return [found["name"] for found in _headers(lines, form).values()]


def read_headed(lines: list[str], form: Form) -> Transcript:
    found = Transcript(form.layout, form.marks)
    written_lines, lines = lines, without_reactions(lines)
    for number, (line, kept) in enumerate(zip(written_lines, lines, strict=True), 1):
        found.skip(number, "" if kept else line, NOTICE)
    headers = _headers(lines, form)
    turns = Counter(header["name"] for header in headers.values())
    known, notice, appendix = Roster(turns), re.compile(form.notice), re.compile(form.appendix)
    cue, kind = None, FRONT_MATTER
    for number, line in enumerate(lines, 1):
        if header := headers.get(number):
            parts = header.groupdict()
            written = parts.get("stamp") or ""
            stamp = read_stamp(written) if form.marks != "nothing" else None
            cue = Cue(number, header["name"], "", stamp or find_time_of_day(written))
            cue.aside = f"to {parts['to']}" if parts.get("to") else parts.get("aside") or ""
            found.cues.append(cue)
            if form.evidence == "bare" and turns[cue.speaker] == 1:
                found.doubt(number, cue.speaker, "was taken for a name; if it is not, join it to the line above")
            line = (parts.get("text") or "").strip()
        elif appendix.fullmatch(line):
            cue, kind = None, NOTICE
        if not line or (form.evidence == "block" and number - 1 in headers):
            continue
        if cue is None:
            found.skip(number, line, kind)
        elif notice.fullmatch(line) or (not header and _is_notice(line, form)):
            found.skip(number, line, NOTICE)
        elif (time := _ONLY_TIME.fullmatch(line)) and not cue.text and not cue.stamp:
            cue.stamp = read_stamp(time["stamp"])
        elif time and cue.text and form.evidence != "certain" and form.marks != "nothing":
            cue = Cue(number, cue.speaker, "", read_stamp(time["stamp"]))
            found.cues.append(cue)
        else:
            if not header and (named := split_speaker(line)) and named[0] in known:
                found.doubt(number, line, "was given to the speaker above; if it is another's, give it a header too")
            cue.go_on(line)
    for cue in found.cues:
        if not cue.text:
            found.skip(cue.line, lines[cue.line - 1], WORDLESS)
    found.cues = [cue for cue in found.cues if cue.text]
    return found


def _is_notice(line: str, form: Form) -> bool:
    if form.marks == "nothing":
        return is_notice_message(line)
    return is_notice_line(line) or (form.evidence == "bare" and _ONLY_DATE.fullmatch(line) is not None)


def _headers(lines: list[str], form: Form) -> dict[int, re.Match[str]]:
    """By line number. A stranger such as "Monday 10:30" is none if it lacks the usual blank line, or any words."""
    headers = dict(_like_headers(lines, form))
    if form.evidence == "certain" or form.marks == "nothing" or "<text>" in form.header:
        return headers
    marked = {number: found for number, found in headers.items() if lines[number - 1][0] in "#*"}
    if form.evidence == "bare" and len({found["name"] for found in marked.values()}) < len(marked):
        headers = marked  # Where names are headings, a short line such as "Thanks" is none.
    turns = Counter(found["name"] for found in headers.values())
    packed = {number for number in headers if number > 1 and lines[number - 2]} - {min(headers, default=0)}
    last = max((number for number, line in enumerate(lines, 1) if line), default=0)
    suspects = {last, *(packed if len(packed) * 2 < len(headers) - 1 else ())}
    return {number: found for number, found in headers.items() if number not in suspects or turns[found["name"]] > 1}


def _like_headers(lines: list[str], form: Form) -> Iterator[tuple[int, re.Match[str]]]:
    pattern = re.compile(form.header)
    has_words, awaits_words = "text" in pattern.groupindex, False
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        if form.evidence == "block":
            line = "\n".join(lines[number - 1 : number + 1]) if number == 1 or not lines[number - 2] else ""
        found = pattern.fullmatch(line) if has_words or len(line) <= _LONGEST_HEADER else None
        # Straight after a header, "Maybe 10:30" is the message. A dated form may have a message with no words.
        may_follow = not awaits_words or not lines[number - 2] or form.marks == "nothing" or form.evidence == "certain"
        if found and may_follow and _is_name(found["name"], form):
            awaits_words = not has_words
            yield number, found
        elif not _ONLY_TIME.fullmatch(line):
            awaits_words = False


def _is_name(name: str, form: Form) -> bool:
    if form.evidence == "bare":
        return could_be_name(name) and not name.islower() and not is_sound(name)
    if form.evidence == "certain" or form.marks == "nothing":
        return ": " not in name
    return could_be_label(name) and not _NO_NAME.search(name) and not name.endswith((".", "?", "!"))
