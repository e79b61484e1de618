"""SRT and WebVTT with speakers: `<v Name>`, `Name:` or `[Name]`."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import Cue, LineError, Stamp, could_be_name, read_stamp
from greenroom.content.transcripts.directions import is_sound
from greenroom.content.transcripts.plain import split_speaker

_VOICE = re.compile(r"<v(?:\.[\w.-]+)?\s+([^<>]+)>")
_TAG = re.compile(r"</?(?:[biuvc]|font|ruby|rt|lang)(?:[ .][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}", re.IGNORECASE)
_BRACKETED_NAME = re.compile(r"\[([^\]]{1,40})\]:? +(\S.*)")
_NOTE = re.compile(r"NOTE(\s|$)|(STYLE|REGION)$")
_BROKEN_TIMING = re.compile(r"\d[\d:]{3,9}[.,]\d{3}\W{1,8}\d\d?:\d\d")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[\u266a\u266b ]+")


def read_subtitles(text: str, cast: Roster | None) -> list[Cue]:
    cues: list[Cue] = []
    for start, seconds, lines in _blocks(text):
        spoken: list[Cue] = []
        for number, raw in lines:
            for speaker, words in _voices(raw):
                _add(spoken, cues, number, speaker, words, cast)
        # Two speakers in one cue share its time by the length of their words.
        total = sum(len(cue.text) + 1 for cue in spoken)
        for cue in spoken:
            share = seconds * (len(cue.text) + 1) / total
            cue.stamp, cue.fields["seconds"] = start, share
            start = replace(start, seconds=start.seconds + share)
        cues += spoken
    return cues


def _blocks(text: str) -> Iterator[tuple[Stamp, float, list[tuple[int, str]]]]:
    lines = [line.strip() for line in text.split("\n")]
    timings = [number for number, line in enumerate(lines) if "-->" in line and line[0].isdigit()]
    if not timings:
        raise LineError(1, "there is no cue here or below; a cue begins like 00:00:01,000 --> 00:00:03,000")
    for number, line in enumerate(lines, 1):
        if "-->" not in line and _BROKEN_TIMING.match(line):
            raise LineError(number, "should have --> between its times, like 00:00:01,000 --> 00:00:03,000")
    for number, following in zip(timings, [*timings[1:], None], strict=True):
        before, _, after = lines[number].partition("-->")
        start, end = read_stamp(before), read_stamp((after.split() or [""])[0])
        if start is None or end is None or end.seconds <= start.seconds:
            raise LineError(number + 1, "should give a start and a later end, like 00:00:01,000 --> 00:00:03,000")
        body = _words(list(enumerate(lines[number + 1 : following], number + 2)), following is None)
        yield Stamp(start.seconds, exact=True), end.seconds - start.seconds, body


def _words(lines: list[tuple[int, str]], is_last: bool) -> list[tuple[int, str]]:
    """Of all the lines between two timings, those of the first cue. Blank lines among them lose none."""
    blocks = [list(block) for filled, block in groupby(lines, lambda line: bool(line[1])) if filled]
    if not is_last and blocks:
        is_a_label = len(blocks) > 1 and blocks[-1] == lines[-1:]
        if is_a_label or blocks[-1][-1][1].isdigit():
            blocks[-1].pop()  # The next cue's name or number.
    return [line for block in blocks if block and not _NOTE.match(block[0][1]) for line in block]


def _voices(raw: str) -> Iterator[tuple[str | None, str]]:
    first, *rest = _VOICE.split(raw)
    for speaker, words in [(None, first), *zip(rest[::2], rest[1::2], strict=True)]:
        plain = html.unescape(_TAG.sub("", words)).strip()
        if plain or speaker:
            yield html.unescape(speaker).strip() if speaker else None, plain


def _add(
    spoken: list[Cue], earlier: list[Cue], number: int, speaker: str | None, words: str, cast: Roster | None
) -> None:
    new_turn = re.match(r"[-\u2013\u2014] ?|>> ?", words) if speaker is None else None
    words = words[new_turn.end() :] if new_turn else words
    directions: list[str] = []
    if speaker is None and (named := _named(words, cast)):
        speaker, aside, words = named
        directions = [aside] if aside else []
    if speaker is not None:
        spoken.append(Cue(number, speaker, words, directions=directions))
    elif _SOUND.fullmatch(words):
        return
    elif new_turn or not (spoken or earlier):
        raise LineError(number, 'does not say who speaks; begin it with "Name:" or <v Name>')
    elif spoken:
        spoken[-1].go_on(words)
    else:
        spoken.append(Cue(number, earlier[-1].speaker, words))


def _named(words: str, cast: Roster | None) -> tuple[str, str, str] | None:
    bracketed = _BRACKETED_NAME.fullmatch(words)
    if bracketed and is_sound(bracketed[1]) and bracketed[1] not in (cast or ()):
        return None
    found = (bracketed[1], "", bracketed[2]) if bracketed else split_speaker(words)
    if found and ((cast is not None and found[0] in cast) or (could_be_name(found[0]) and not found[0].islower())):
        return found
    return None
