"""Logs in which every message begins with its date and its sender, as WhatsApp writes them in any locale."""

import re
from collections import Counter, defaultdict

from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import FRONT_MATTER, NOTICE, Cue, Transcript
from greenroom.content.transcripts.layouts.notices import is_notice_message
from greenroom.content.transcripts.names import PARTICLES, could_be_label, split_speaker, without_brackets
from greenroom.content.transcripts.stamps import HALF_OF_DAY, LOCAL_CLOCK, LOCAL_DATE, LOCAL_STAMP, find_time_of_day

MARK = "\u200e"  # An iPhone puts it before all that the program says, in every language.
_WORDS = r"[^\d:\[\]]"
_OPENINGS = [
    re.compile(rf"[\[(](?P<stamp>{LOCAL_STAMP})[^\])]{{0,24}}[\])]:? (?:- )?(?P<rest>.*)"),
    re.compile(rf"\[(?P<stamp>{_WORDS}{{0,6}}{LOCAL_CLOCK}){_WORDS}{{1,12}}{LOCAL_DATE}\.?\] (?P<rest>.*)"),
    re.compile(rf"\[\d\d?[/.]\d\d?\.?,? (?P<stamp>{LOCAL_CLOCK}){_WORDS}{{0,12}}\] (?P<rest>.*)"),
    re.compile(rf"(?P<stamp>{LOCAL_STAMP}){_WORDS}{{0,20}}? [-\u2013\u2014|] (?P<rest>.*)"),
    re.compile(rf"(?P<stamp>{LOCAL_STAMP}){HALF_OF_DAY}?(?:Z|[+-]\d\d:\d\d)?[,:]? (?P<rest>.*)"),
    re.compile(rf"(?P<rest>\[[^\]]{{1,40}}\]) \[(?P<stamp>(?:오[전후] )?{LOCAL_CLOCK}){HALF_OF_DAY}?\] (?P<text>.*)"),
]
_SENDER = re.compile(r"(?:~ )?(.{1,80}?) ?(?::(?: |$)|\uff1a)(.*)")
_DAY_LINE = re.compile(rf"-{{3,}} .{{6,40}} -{{3,}}|{LOCAL_DATE}\.? \w요일")
_IN_ANGLES = r"<(?=[^\W\d])(?=[^<>]*(?: [^<>]|[^\x00-\x7f]))[^<>=]{2,80}>"
_PLACEHOLDER = re.compile(rf"{_IN_ANGLES}|null|\S+\.[a-z][a-z\d]{{1,4}} \([^()]{{4,30}}\)|.* \u2022")
_FILE_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA|.*\.(?:jpe?g|png|webp|opus|mp[34]|pdf|vcf|docx?|xlsx?) \(")
_ENDING = re.compile(rf" {MARK}?{_IN_ANGLES}$")
_QUOTES = re.compile('["\u201c\u201d\u201e\u00ab\u00bb\u300c\u300d]')
_MOST_WORDS = 7

_Opening = tuple[str, str, str]  # the time, any sender, and the rest


def find_messages(lines: list[str]) -> set[int]:
    return {number for number, opening in enumerate(_openings(lines), 1) if opening and opening[1]}


def read_chat_log(lines: list[str], cast: Roster | None) -> Transcript:
    """`lines` still hold their left-to-right marks."""
    found = Transcript("a dated chat log", "nothing")
    openings = _openings(lines)
    senders = _senders(Counter(opening[1] for opening in openings if opening and opening[1]), cast)
    known = Roster([*senders.values(), *(cast or ())])
    cue, kind = None, FRONT_MATTER
    for number, (line, opening) in enumerate(zip(lines, openings, strict=True), 1):
        plain = line.replace(MARK, "").strip()
        if opening:
            stamp, label, text = opening
            if label not in senders or (text.startswith(MARK) and plain.startswith("[")):
                cue, kind = None, NOTICE
                found.skip(number, text.replace(MARK, "") if label in senders or not label else plain, NOTICE)
                if label and label not in senders:
                    found.doubt(number, label, "was taken for a notice and skipped; if it is a name, shorten it")
                continue
            words = _own_words(found, number, text, has_attachment=line.startswith(MARK))
            cue = Cue(number, senders[label], words, find_time_of_day(stamp), label[len(senders[label]) :].strip(" ()"))
            found.cues.append(cue)
        elif _DAY_LINE.fullmatch(plain):
            found.skip(number, plain, NOTICE)
        elif (named := split_speaker(plain)) and named[0] in known:
            cue = Cue(number, named[0], named[2], aside=named[1])
            found.cues.append(cue)
            found.doubt(number, plain, "has no date, but was given to the speaker named; if it is a quote, add quotes")
        elif cue is None:
            found.skip(number, plain, kind)
        elif plain:
            cue.go_on(_without_ending(found, number, line))
            if find_messages([plain]):
                found.doubt(number, plain, "was taken as pasted into the message above; if not, date it like the rest")
    found.cues = [cue for cue in found.cues if cue.text.strip()]
    return found


def _openings(lines: list[str]) -> list[_Opening | None]:
    """A program dates its messages in one way, so a date in a rare form is something that a sender typed or pasted."""
    matches = [
        next(filter(None, (each.fullmatch(line.lstrip(MARK + " ")) for each in _OPENINGS)), None) for line in lines
    ]
    openings = [_opening(found) if found else None for found in matches]
    forms = Counter(
        found.re for found, opening in zip(matches, openings, strict=True) if found and opening and opening[1]
    )
    usual = {form for form, count in forms.items() if count * 3 > forms.total()} or set(forms)
    return [opening if found and found.re in usual else None for found, opening in zip(matches, openings, strict=True)]


def _opening(found: re.Match[str]) -> _Opening:
    stamp, rest = found["stamp"], found["rest"]
    if "text" in found.re.groupindex:
        return stamp, rest[1:-1], found["text"]
    sender, named = _SENDER.fullmatch(rest), split_speaker(rest)
    if named and (rest.startswith(("<", "From ")) or (not sender and could_be_label(named[0]))):
        return stamp, named[0], named[2]
    if not sender or len(_QUOTES.findall(sender[1])) % 2:  # The colon is within a group's new name.
        return stamp, "", rest
    return stamp, sender[1].replace(MARK, "").strip("* ") or sender[1], sender[2].removeprefix("** ")


def _senders(labels: Counter[str], cast: Roster | None) -> dict[str, str]:
    """Each label's name. One that is left out is a notice with a colon in it, such as "Ann set the topic to"."""
    alike = defaultdict(list)
    for label in labels:
        alike[without_brackets(label)].append(label)
    senders = {}
    for label, count in labels.items():
        words, name = label.split(), without_brackets(label)
        follows_a_name = any(" ".join(words[:end]) in labels for end in range(1, len(words) - 2))
        is_sentence = sum(word.islower() and word not in PARTICLES for word in words[1:]) > 2
        if count > 1 or not (is_sentence and (follows_a_name or len(words) > _MOST_WORDS)):
            is_unique = name in cast and label not in cast if cast is not None else len(alike[name]) == 1
            senders[label] = name if is_unique else label
    return senders


def _own_words(found: Transcript, number: int, text: str, has_attachment: bool) -> str:
    if has_attachment and MARK in text:
        text, _, notice = text.partition(MARK)
        found.skip(number, notice.replace(MARK, ""), NOTICE)
    text = _without_ending(found, number, text)
    is_placeholder = _PLACEHOLDER.fullmatch(text) and (not text.endswith(")") or _FILE_NAME.match(text))
    if is_placeholder or is_notice_message(text):
        found.skip(number, text, NOTICE)
        return ""
    return text


def _without_ending(found: Transcript, number: int, text: str) -> str:
    """Such as <This message was edited>."""
    if text.endswith(">") and (ending := _ENDING.search(text)):
        found.skip(number, ending[0].replace(MARK, ""), NOTICE)
        text = text[: ending.start()]
    return text.replace(MARK, "").strip()
