"""SRT, WebVTT and SBV, with speakers as `<v Name>`, `Name:`, `[Name]` or a line of their own."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from greenroom.base import limits
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts.cues import COMMENT, FRONT_MATTER, Cue, LineError, Transcript, too_long
from greenroom.content.transcripts.directions.in_lines import is_sound
from greenroom.content.transcripts.names import (
    NAMELESS,
    could_be_label,
    could_be_name,
    is_surname_first,
    split_speaker,
)
from greenroom.content.transcripts.stamps import Stamp

_CLOCK = r"\d{1,3}(?::\d\d?){1,2}(?:[.,]\d{1,6})?"
_SBV_TIMING = r"(\d+:\d\d:\d\d\.\d{3}),(\d+:\d\d:\d\d\.\d{3})()$"
_BRACKETED_TIMING = rf"\[({_CLOCK}) *--?> *({_CLOCK})\] *(.*)"  # as Whisper prints it
_ANY_TIMING = re.compile(rf"^ *+(?:\d[\d:.,]++ *--> *\d|{_SBV_TIMING}|{_BRACKETED_TIMING})", re.MULTILINE)
_TIMING = re.compile(rf"({_CLOCK}) *--> *({_CLOCK})(?:\s.*)?()$|{_SBV_TIMING}|{_BRACKETED_TIMING}")
_VOICE = re.compile(r"<v(?:\.[\w.-]+)?(?:\s([^<>]*))?>")
_TAG = re.compile(r"</?(?:[biuvc]|font|ruby|rt|lang)(?:[ .][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}", re.IGNORECASE)
_BRACKETED_NAME = re.compile(r"\[([^\]]{1,40})\]:? +(\S.*)")
_NAMED_LABEL = re.compile(r'\d+ "(.{1,80})" \(\d+\)')  # as Webex numbers its cues
_NEW_TURN = re.compile(r"[-\u2013\u2014] ?|>> ?")
_NOTE = re.compile(r"NOTE(\s|$)|(STYLE|REGION)$")
_BROKEN_TIMING = re.compile(r"\d[\d:]{3,9}[.,]\d{3}\W{1,8}\d\d?:\d\d")
_SOUND = re.compile(r"\[[^\]]*\]|\([^)]*\)|[\u266a\u266b ]+")
_EXAMPLE = "like 00:00:01,000 --> 00:00:03,000"
_FLASH_SECONDS, _MOST_ROWS, _LEAST_GROWTHS = 0.05, 4, 3


@dataclass(frozen=True, slots=True)
class _Row:
    number: int
    voice: str | None
    words: str


@dataclass(slots=True)
class _Block:
    start: float
    seconds: float
    rows: list[_Row]


def has_timings(text: str) -> bool:
    return _ANY_TIMING.search(text) is not None


def read_subtitles(text: str, cast: Roster | None) -> Transcript:
    found = Transcript("subtitles")
    blocks = list(_blocks(text, found))
    if _unroll(blocks):
        found.layout = "rolling captions"
    _take_names_above(blocks)
    names = _names(blocks, cast)
    rows = [row for block in blocks for row in block.rows if row.voice or not _SOUND.fullmatch(row.words)]
    is_nameless = not any(row.voice or _named(row.words, names) for row in rows)
    if rows and is_nameless:
        found.doubt(rows[0].number, rows[0].words, f'and all the rest went to "{NAMELESS}"; add names like "Ann:"')
        for block in blocks:
            # Automatic captions guess at a change of speaker with >>. A dash is a person's mark, and needs a name.
            block.rows = [replace(row, words=row.words.removeprefix(">>").strip()) for row in block.rows]
    for block in blocks:
        first = len(found.cues)
        for row in block.rows:
            _add(found, first, row, names, is_nameless)
        # Two speakers in one cue share its time by the length of their words.
        start, total = block.start, sum(len(cue.text) + 1 for cue in found.cues[first:])
        for cue in found.cues[first:]:
            cue.stamp = Stamp(start, exact=True)
            if share := block.seconds * (len(cue.text) + 1) / total:
                cue.fields["seconds"] = share
            start += share
    return found


def _blocks(text: str, found: Transcript) -> Iterator[_Block]:
    lines = [line.strip() for line in text.split("\n")]
    timings = {}
    for index, line in enumerate(lines):
        if timing := _TIMING.match(line):
            timings[index] = [part for part in timing.groups() if part is not None]
        elif "-->" in line and line[0].isdigit():
            raise LineError(index + 1, f"should give a start and a later end, {_EXAMPLE}")
        elif _BROKEN_TIMING.match(line):
            raise LineError(index + 1, f"should have --> between its times, {_EXAMPLE}")
    if not timings:
        raise LineError(1, f"there is no cue here or below; a cue begins {_EXAMPLE}")
    for number, line in enumerate(lines[: min(timings)], 1):
        if not line.isdigit() and line != "WEBVTT":
            found.skip(number, line, FRONT_MATTER)
    # Teams pads no number with zeros, not even its milliseconds.
    is_unpadded = any(re.search(r":\d\b", start) for start, _, _ in timings.values())
    for index, following in zip(timings, [*list(timings)[1:], None], strict=True):
        start, end = (_seconds(clock, is_unpadded) for clock in timings[index][:2])
        if end < start:
            raise LineError(index + 1, f"should give a start and a later end, {_EXAMPLE}")
        body = list(enumerate([timings[index][2], *lines[index + 1 : following]], index + 1))
        words = list(_words(body, following is None, found))
        if words and index and (label := _NAMED_LABEL.fullmatch(lines[index - 1])):
            words[0] = words[0][0], f"<v {html.escape(label[1])}>{words[0][1]}"
        yield _Block(start, end - start, list(_rows(words)))


def _seconds(clock: str, is_unpadded: bool) -> float:
    whole, _, fraction = clock.replace(",", ".").partition(".")
    seconds: int = sum(int(part) * 60**place for place, part in enumerate(reversed(whole.split(":"))))
    return seconds + float(f"0.{fraction.zfill(3 if is_unpadded else 1)}")


def _words(lines: list[tuple[int, str]], is_last: bool, found: Transcript) -> Iterator[tuple[int, str]]:
    """Of all the lines between two timings, those of the first cue. Blank lines among them lose none."""
    blocks = [list(block) for filled, block in groupby(lines, lambda line: bool(line[1])) if filled]
    if not is_last and blocks:
        touches_next = blocks[-1][-1] == lines[-1]
        is_a_label = len(blocks) > 1 and blocks[-1] == lines[-1:]
        if is_a_label or (blocks[-1][-1][1].isdigit() and (touches_next or len(blocks) > 1)):
            blocks[-1].pop()  # The next cue's name or number.
    for block in filter(None, blocks):
        if _NOTE.match(block[0][1]):
            found.skip(block[0][0], " ".join(line for _, line in block), COMMENT)
        else:
            yield from block


def _rows(lines: list[tuple[int, str]]) -> Iterator[_Row]:
    """A voice's span goes on over the end of a line, whatever the next one looks like."""
    rows: list[_Row] = []
    is_open = False
    for number, raw in lines:
        first, *rest = _VOICE.split(raw)
        if (words := _plain(first)) and is_open and not _NEW_TURN.match(words):
            rows[-1] = replace(rows[-1], words=f"{rows[-1].words} {words}")
            if len(rows[-1].words) > limits.LINE_BYTES:
                raise too_long(rows[-1].number)
        elif words:
            rows.append(_Row(number, None, words))
        for voice, span in zip(rest[::2], rest[1::2], strict=True):
            rows.append(_Row(number, html.unescape(voice or "").strip() or NAMELESS, _plain(span)))
        is_open = bool(rows) and rows[-1].voice is not None and "</v>" not in (rest[-1] if rest else first)
    yield from rows


def _plain(raw: str) -> str:
    return " ".join(html.unescape(_TAG.sub("", raw)).split())


def _unroll(blocks: list[_Block]) -> bool:
    """Rolling captions show words again, as rows scroll or grow. If these do, keep words only where they first come."""
    pairs = [(before.rows, after) for before, after in pairwise(blocks)]
    fresh = [(after, rows) for before, after in pairs if (rows := _new_rows(before, after.rows)) is not None]
    scrolls = any(len(block.rows) > len(rows) > 0 or block.seconds < _FLASH_SECONDS for block, rows in fresh)
    grows = sum(bool(rows) for _, rows in fresh) >= _LEAST_GROWTHS
    if not (scrolls or grows) or len(fresh) * 2 < len(pairs):
        return False
    for block, rows in fresh:
        block.rows = rows
    return True


def _new_rows(before: list[_Row], after: list[_Row]) -> list[_Row] | None:
    """None if `after` does not begin with the end of `before`."""
    for count in range(min(len(before), len(after), _MOST_ROWS), 0, -1):
        old, new = ([(row.voice, row.words) for row in rows] for rows in (before[-count:], after[:count]))
        last = after[count - 1]
        if old[:-1] == new[:-1] and last.voice == old[-1][0] and f"{last.words} ".startswith(f"{old[-1][1]} "):
            added = last.words.removeprefix(old[-1][1]).strip()
            return ([replace(last, words=added)] if added else []) + after[count:]
    return None


def _take_names_above(blocks: list[_Block]) -> None:
    """Meet writes "(Name)" above the words, and Teams the bare name."""
    filled = [block for block in blocks if block.rows]
    tops = [block.rows[0].words if len(block.rows) > 1 and not block.rows[0].voice else "?" for block in filled]
    all_bare = len(tops) > 1 and all(_is_label(top) and top[0].isupper() and ":" not in top for top in tops)
    # Two subtitles may well begin "Well" and "Oh", so bare names must recur or be full names.
    if all_bare and (len(set(tops)) < len(tops) or all(" " in top for top in tops)):
        for block, top in zip(filled, tops, strict=True):
            voice = top[1:-1] if _is_bracketed_name(top) else top
            block.rows = [_Row(block.rows[0].number, voice, " ".join(row.words for row in block.rows[1:]))]
    elif sum(map(_is_bracketed_name, tops)) * 2 > len(tops):
        for block in filled:
            block.rows = _under_bracketed_names([row for row in block.rows if row.words != "-"])


def _under_bracketed_names(rows: list[_Row]) -> list[_Row]:
    joined: list[_Row] = []
    for row in rows:
        if _is_bracketed_name(row.words) and row is not rows[-1]:
            joined.append(_Row(row.number, row.words[1:-1] or NAMELESS, ""))
        elif joined and joined[-1].voice and not joined[-1].words:
            joined[-1] = replace(joined[-1], words=row.words)
        else:
            joined.append(row)
    return joined


def _is_bracketed_name(text: str) -> bool:
    name = text[1:-1] or NAMELESS
    return text[:1] + text[-1:] in ("()", "[]") and _is_label(name) and not (is_sound(name) and " " not in name)


def _is_label(text: str) -> bool:
    return could_be_label(text) and not (is_sound(text) and not text.istitle()) and text[-1] not in ".,?!"


def _names(blocks: list[_Block], cast: Roster | None) -> Roster:
    """Those that count as names although they do not look it, because they recur or every cue begins so."""
    tops = [block.rows[0] for block in blocks if block.rows and not _SOUND.fullmatch(block.rows[0].words)]
    labels = Counter(named[0] for row in tops if not row.voice and (named := split_speaker(row.words)))
    all_named = len(tops) > 1 and labels.total() == len(tops)
    names = [
        label
        for label, count in labels.items()
        if is_surname_first(label)
        or ((all_named or count > 1) and could_be_label(label))
        or (all_named and count > 1 and could_be_label(label.title()))
    ]
    return Roster([*names, *(cast or ())])


def _add(found: Transcript, first: int, row: _Row, names: Roster, is_nameless: bool) -> None:
    """`first` is the index of the first cue of this subtitle."""
    new_turn = None if row.voice else _NEW_TURN.match(row.words)
    if row.voice:
        found.cues.append(Cue(row.number, row.voice, row.words))
    elif named := _named(row.words, names):
        found.cues.append(Cue(row.number, named[0], named[2], aside=named[1]))
    elif _SOUND.fullmatch(words := row.words[new_turn.end() :] if new_turn else row.words):
        found.direct(row.number, words)
    elif new_turn or not (found.cues or is_nameless):
        raise LineError(row.number, 'does not say who speaks; begin it with "Name:" or <v Name>')
    elif len(found.cues) > first:
        found.cues[-1].go_on(words)
    else:
        if (label := split_speaker(words)) and could_be_label(label[0].title()):
            found.doubt(row.number, words, "was given to the last speaker; if it is another's, mark them as <v Name>")
        found.cues.append(Cue(row.number, found.cues[-1].speaker if found.cues else NAMELESS, words))


def _named(words: str, names: Roster) -> tuple[str, str, str] | None:
    words = words[new_turn.end() :] if (new_turn := _NEW_TURN.match(words)) else words
    bracketed = _BRACKETED_NAME.fullmatch(words)
    if bracketed and is_sound(bracketed[1]) and bracketed[1] not in names:
        return None
    found = (bracketed[1], "", bracketed[2]) if bracketed else split_speaker(words)
    if found and (found[0] in names or (could_be_name(found[0]) and not found[0].islower())):
        return found
    return None
