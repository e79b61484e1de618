"""Minecraft's logs, in which chat lies among the program's own lines, and Viber's export, which has no headings."""

import re

from greenroom.content.transcripts.cues import FRONT_MATTER, NOTICE, Cue, LineError, Transcript
from greenroom.content.transcripts.layouts.notices import is_notice_message
from greenroom.content.transcripts.stamps import HALF_OF_DAY, LOCAL_CLOCK, LOCAL_DATE, find_time_of_day

_LEVEL = r"(?:INFO|WARN|ERROR|DEBUG|FATAL)"
_GAME_LINE = re.compile(
    rf"\[(?:\w{{9}} )?(?P<stamp>\d\d:\d\d:\d\d)(?:\.\d+)?(?: |\]:? \[[^\[\]]{{1,80}}/){_LEVEL}\]"
    r"(?: \[[^\[\]]{1,120}\])?:? (?P<rest>.*)"
)
_GAME_CHAT = re.compile(r"(?:\[(?:System|CHAT|Not Secure)\] )*<(?:\[[^\]]{1,20}\] ?)?([^<>]{1,40})> (.+)")
_GAME_COLOUR = re.compile(r"\u00a7[\da-fk-or]")
_LEFT_THE_GAME = re.compile(r"(?:left|joined) the game|lost connection: .*")
_VIBER_ROW = re.compile(
    rf'"?{LOCAL_DATE}"?,\s*"?(?P<stamp>{LOCAL_CLOCK}{HALF_OF_DAY}?)"?,\s*(?P<name>"[^"]{{1,80}}"|[^,"]{{1,80}}),'
    r'\s*"?(?:\+?\d[\d ()-]{4,20})?"?,(?P<text>.*)'
)
_VIBER_NOTICE = re.compile(r"(?:Photo|Video|Sticker|Voice|File|Location|GIF) [Mm]essage|Sticker")


def is_game_log(lines: list[str]) -> bool:
    """A chat may quote a few such lines, and a log may hold long reports of errors."""
    filled = [line for line in lines if line.strip()]
    count = sum(bool(_GAME_LINE.fullmatch(line)) for line in filled)
    return bool(count) and (count * 2 > len(filled) or _GAME_LINE.fullmatch(filled[0]) is not None)


def read_game_log(lines: list[str]) -> Transcript:
    found = Transcript("a Minecraft chat log", "nothing")
    for number, line in enumerate(lines, 1):
        entry = _GAME_LINE.fullmatch(" ".join(_GAME_COLOUR.sub("", line).split()))
        chat = _GAME_CHAT.fullmatch(entry["rest"]) if entry else None
        if entry and chat and not _LEFT_THE_GAME.fullmatch(chat[2]):
            found.cues.append(Cue(number, chat[1], chat[2], find_time_of_day(entry["stamp"])))
            continue
        found.skip(number, line, NOTICE)
        if entry and ("[CHAT]" in line or "Chat Thread" in line) and re.search(r"\w(?::| >+| \u00bb) ", entry["rest"]):
            found.doubt(number, entry["rest"], 'was skipped; if a player said it, write it as "<Name> words"')
    if not found.cues:
        first = next(iter(found.doubts), found.skipped[0]).line
        raise LineError(first, 'nobody speaks in this log; after the colon, write each message as "<Name> words"')
    return found


def is_viber_export(lines: list[str]) -> bool:
    return _VIBER_ROW.fullmatch(next((line for line in lines if line.strip()), "")) is not None


def read_viber_export(lines: list[str]) -> Transcript:
    """A row is a date, a time, a sender, a phone number and a message, whose commas need no quotes."""
    found = Transcript("a Viber chat", "nothing")
    for number, line in enumerate(lines, 1):
        if row := _VIBER_ROW.fullmatch(line):
            found.cues.append(Cue(number, row["name"].strip('" \t'), row["text"], find_time_of_day(row["stamp"])))
        elif re.match(rf'"?{LOCAL_DATE}"?,\s*"?{LOCAL_CLOCK}', line):
            raise LineError(number, "is unlike the rows above; give it a date, a time, a sender, a number and words")
        elif found.cues:
            found.cues[-1].go_on(line)
        else:
            found.skip(number, line, FRONT_MATTER)
    for cue in found.cues:
        cue.text = " ".join(cue.text.split())
        if re.fullmatch(r'"(?:[^"]|"")*"', cue.text):
            cue.text = cue.text[1:-1].replace('""', '"')
        if is_notice_message(cue.text) or _VIBER_NOTICE.fullmatch(cue.text):
            found.skip(cue.line, cue.text, NOTICE)
            cue.text = ""
    found.cues = [cue for cue in found.cues if cue.text]
    return found
