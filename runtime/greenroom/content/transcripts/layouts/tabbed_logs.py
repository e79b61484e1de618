"""Logs with a tab after each message's time and another after its sender, as LINE and WeeChat write them."""

import re

from greenroom.content.transcripts.cues import FRONT_MATTER, NOTICE, Cue, Transcript
from greenroom.content.transcripts.layouts.notices import is_notice_message
from greenroom.content.transcripts.stamps import HALF_OF_DAY, LOCAL_CLOCK, LOCAL_DATE, find_time_of_day

_MESSAGE = re.compile(
    rf"(?P<stamp>(?:{LOCAL_DATE} )?[^\W\d]{{0,2}} ?{LOCAL_CLOCK}{HALF_OF_DAY}?)"
    r"\t(?:(?P<name>[^\t]{0,80})\t)?(?P<text>.*)"
)
_DAY = re.compile(rf"(?:[^\W\d]{{1,9}}\.?,? )?{LOCAL_DATE}(?: ?[(\uff08]\w{{1,4}}[)\uff09]| [^\W\d]{{1,12}})?")
_PROGRAM = ("", "-->", "<--", "--", "*", "=!=")  # in place of a sender
_LEAST_MESSAGES = 2


def is_tabbed_log(lines: list[str]) -> bool:
    """Lines for the days, or the program's own marks, tell it from a spreadsheet with no headings."""
    names = [found["name"].strip() for line in lines if (found := _MESSAGE.fullmatch(line)) and found["name"]]
    has_days = any(_DAY.fullmatch(line.strip(" ")) for line in lines)
    return len(names) >= _LEAST_MESSAGES and (has_days or any(name in _PROGRAM[1:] for name in names))


def read_tabbed_log(lines: list[str]) -> Transcript:
    found = Transcript("a chat log with tabs", "nothing")
    cue, kind, is_quoted = None, FRONT_MATTER, False
    for number, line in enumerate(lines, 1):
        words = " ".join(line.split())
        if message := _MESSAGE.fullmatch(line):
            name, words = " ".join((message["name"] or "").split()), " ".join(message["text"].split())
            cue, kind = None, NOTICE
            if name in _PROGRAM or is_notice_message(words):
                found.skip(number, words, NOTICE)
                continue
            # LINE puts a message of several lines in quotes, and IRC marks a rank before a name.
            is_quoted = words.startswith('"') and words.count('"') % 2 == 1
            name = re.sub(r"^[@+%~&](?=[^\W\d])", "", name)
            cue = Cue(number, name, words[is_quoted:], find_time_of_day(message["stamp"]))
            found.cues.append(cue)
        elif cue is None or (not is_quoted and _DAY.fullmatch(words)):
            found.skip(number, words, kind)
        elif words:
            closes = is_quoted and words.endswith('"') and words.count('"') % 2 == 1
            cue.go_on(words[:-1] if closes else words)
            is_quoted &= not closes
    return found
