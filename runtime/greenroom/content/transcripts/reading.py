"""From a transcript file of any kind to its cues and directions, and from those to timed `say` messages."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import decode_text, read_text
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Roster
from greenroom.content.transcripts import pace
from greenroom.content.transcripts.cues import Cue, Direction, LineError, Transcript, too_long
from greenroom.content.transcripts.directions import in_lines
from greenroom.content.transcripts.names import LONGEST_LABEL, without_brackets

JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_TEXT_ENDINGS = (".txt", ".text", ".md", ".log", ".srt", ".vtt", ".sbv", ".csv", ".tsv", ".fountain", ".cha")
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods")
PACKED_ENDINGS = (".zip", ".docx", *_WORKBOOK_ENDINGS)
_INVISIBLE = re.compile("[\u061c\u200b\u200f\u202a-\u202e\u2066-\u2069\ufeff]|\x1b\\[[0-9;]*m")  # and colours
_LINE_BREAK = re.compile("[\x0b\x85\u2028\u2029]")  # as word processors write it
_SENTENCE_END = re.compile(r".*(?:[.!?\u2026][\"'\u201d)]? |[\u3002\uff01\uff1f])|.* ")
_OPENING = limits.LINE_BYTES


def is_transcript(path: Path) -> bool:
    """Its ending tells, except that JSON may also be a script of events."""
    ending = path.suffix.lower()
    if ending in JSON_ENDINGS:
        with suppress(OSError, ValueError):
            if path.is_file():
                with path.open("rb") as file:
                    opening = file.read(_OPENING)
                encoding = "utf-16" if opening.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
                return holds_json_chat(opening.decode(encoding, "replace"))
    return ending in (*_TEXT_ENDINGS, *PACKED_ENDINGS)


def holds_json_chat(text: str) -> bool:
    from greenroom.content.transcripts.layouts.json_chats import is_json_chat

    return is_json_chat(text[:_OPENING])


def read_transcript(
    path: Path, cast: Roster | None, vocabulary: Vocabulary, text: str | None = None, is_acted: bool = True
) -> Transcript:
    """`cast` is None when the transcript itself decides who is there. Give its `text` if that is already read.

    Where its directions are not to be acted, fewer of the round brackets in a line are taken for them.
    """
    ending = path.suffix.lower()
    if ending in _WORKBOOK_ENDINGS:
        found = _read_workbook(path)
    else:
        if text is None:
            ending, text = _text_of(path)
        found = _read_text(_cleaned(path, text), ending, cast)
    _shorten_names(found.cues)
    _separate_directions(found, cast, vocabulary, is_acted)
    return found


def transcript_messages(transcript: Transcript, close_gaps: bool = False) -> Iterator[tuple[int, dict[str, Any]]]:
    """Line numbers and messages."""
    cues = pace.closed_up(transcript.cues) if close_gaps else transcript.cues
    for cue, messages in zip(cues, cue_messages(cues), strict=True):
        yield from ((cue.line, message) for message in messages)


def cue_messages(cues: list[Cue]) -> list[list[dict[str, Any]]]:
    """Those of each cue. A long turn has several, and one that is all direction may have none."""
    pieces = [(index, piece) for index, cue in enumerate(cues) for piece in _pieces(cue)]
    messages: list[list[dict[str, Any]]] = [[] for _ in cues]
    for (index, cue), at in zip(pieces, pace.written_times([piece for _, piece in pieces]), strict=True):
        if cue.text:
            messages[index].append({"type": "say", "character": cue.speaker, "text": cue.text, "at": at, **cue.fields})
        elif "emotion" in cue.fields:
            feeling = {key: value for key, value in cue.fields.items() if key != "to"}
            messages[index].append({"type": "emotion", "character": cue.speaker, "at": at, **feeling})
    return messages


def _text_of(path: Path) -> tuple[str, str]:
    ending = path.suffix.lower()
    if ending == ".docx":
        from greenroom.content.transcripts.containers.word import word_text

        return ending, word_text(path)
    if ending == ".zip":
        from greenroom.content.transcripts.containers.archives import chat_in

        ending, data = chat_in(path, (*_TEXT_ENDINGS, *JSON_ENDINGS))
        return ending, decode_text(data, path, legacy=True)
    return ending, read_text(path, legacy=ending not in JSON_ENDINGS)


def _cleaned(path: Path, text: str) -> str:
    fix = "is it a conversation? If so, save a shorter part of it"
    if len(text) > limits.TRANSCRIPT_CHARACTERS:
        raise GreenroomError(f"{path}: has more than the limit of {limits.TRANSCRIPT_CHARACTERS:,} characters; {fix}")
    if sum(map(text.count, "\n\x0b\x85\u2028\u2029")) > limits.TRANSCRIPT_LINES:
        raise GreenroomError(f"{path}: has more than the limit of {limits.TRANSCRIPT_LINES:,} lines; {fix}")
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _read_text(text: str, ending: str, cast: Roster | None) -> Transcript:
    # The readers have many patterns to compile, which a scene with no transcript does not wait for.
    from greenroom.content.transcripts.layouts.choosing import read_layout
    from greenroom.content.transcripts.layouts.json_chats import read_json_chat

    if ending in JSON_ENDINGS or holds_json_chat(text):
        return read_json_chat(text)
    text = _LINE_BREAK.sub("\n", text)
    if overlong := re.search(rf"^.{{{limits.LINE_BYTES + 1}}}", text, re.MULTILINE):
        raise too_long(text.count("\n", 0, overlong.start()) + 1)
    return read_layout(text, ending, cast)


def _read_workbook(path: Path) -> Transcript:
    from greenroom.content.transcripts.containers.workbooks import sheet_texts
    from greenroom.content.transcripts.layouts.tables import has_headings, read_table

    sheets = {name: _cleaned(path, text).replace("\u200e", "") for name, text in sheet_texts(path).items()}
    if not sheets:
        return Transcript("an empty workbook")
    chosen = next((name for name, text in sheets.items() if has_headings(text)), next(iter(sheets)))
    found = read_table(sheets.pop(chosen))
    found.layout = f"a workbook, with the sheet {quote(chosen)}"
    for name, text in sheets.items():
        found.skip(1, name, "other sheets")
        if has_headings(text):
            found.doubt(1, name, "is another sheet of lines, and was skipped; to play it, move it to the front")
    return found


def _shorten_names(cues: list[Cue]) -> None:
    """Meeting programs add a job or a firm to a name, which may then be over the limit."""
    given = Roster(cue.speaker for cue in cues)
    shortened: dict[str, str] = {}
    for cue in cues:
        if limits.NAME_CHARACTERS < len(name := cue.speaker) <= 2 * LONGEST_LABEL:
            short = without_brackets(name)
            if len(short) > limits.NAME_CHARACTERS:
                short = short[: limits.NAME_CHARACTERS + 1].rsplit(" ", 1)[0][: limits.NAME_CHARACTERS].rstrip(" ,|-")
            if shortened.setdefault(short, name) != name or short in given:
                limit = f"the limit of {limits.NAME_CHARACTERS} characters"
                raise LineError(cue.line, f"{quote(name)} is over {limit}, and begins like another name; shorten it")
            cue.speaker = short


def _separate_directions(found: Transcript, cast: Roster | None, vocabulary: Vocabulary, is_acted: bool) -> None:
    present = Roster(cue.speaker for cue in found.cues) if cast is None else cast
    is_printed = found.layout == "a printed play"
    for index, cue in enumerate(found.cues):
        if len(cue.text) > limits.LINE_BYTES:
            raise too_long(cue.line)
        if is_printed or (is_acted and found.marks == "brackets and stars" and "(" in cue.text):
            _bracket_directions(found, cue, is_printed, vocabulary)
        cue.text, inline = in_lines.separate(cue.text, vocabulary, found.marks)
        inline = [(0, cue.aside), *inline] if cue.aside else inline
        found.directions += [Direction(cue.line, text, index, offset) for offset, text in inline]
        texts = [text for _, text in inline]
        if emotion := in_lines.emotion_in(texts, vocabulary):
            cue.fields.setdefault("emotion", emotion)
        to = in_lines.addressee_in(texts, present)
        if to and not (cue.speaker in present and present.find(cue.speaker) == to):
            cue.fields.setdefault("to", to)
    found.directions.sort(key=lambda each: (each.cue, each.offset is not None))


def _bracket_directions(found: Transcript, cue: Cue, is_printed: bool, vocabulary: Vocabulary) -> None:
    from greenroom.content.transcripts.directions.unbracketed import trailing_direction, with_square_brackets

    cue.text = with_square_brackets(" ".join(cue.text.split()), is_printed, vocabulary)
    if is_printed and (start := trailing_direction(cue.text, vocabulary)) is not None:
        direction = cue.text[start:].rstrip(".]")
        cue.text = f"{cue.text[:start]}[{direction}]"
        if not direction.startswith(("Exit", "Exeunt")):
            found.doubt(cue.line, direction, "was taken for a direction; if it is spoken, put it in quotes")


def _pieces(cue: Cue) -> Iterator[Cue]:
    """A turn that is too long for one line is cut between sentences, or else between words."""
    text, stamp = cue.text, cue.stamp
    while True:
        cut = _SENTENCE_END.match(text, 0, limits.TEXT_CHARACTERS) if len(text) > limits.TEXT_CHARACTERS else None
        piece, text = (text[: cut.end()].strip(), text[cut.end() :].strip()) if cut else (text, "")
        fields = cue.fields
        if "seconds" in fields and piece != cue.text:
            fields = fields | {"seconds": fields["seconds"] * len(piece) / len(cue.text)}
        yield Cue(cue.line, cue.speaker, piece, stamp, fields=fields)
        if not text:
            return
        stamp = None
