"""Chats saved as JSON, by messengers, by programs that talk to language models, and by speech recognisers."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_json_line
from greenroom.content.transcripts.cues import NOTICE, WORDLESS, Cue, LineError, Transcript
from greenroom.content.transcripts.names import NAMELESS
from greenroom.content.transcripts.stamps import (
    UNIX_SECONDS,
    Stamp,
    find_time_of_day,
    is_newest_first,
    read_stamp,
    unix_stamp,
)

Record = dict[str, Any]

# In each of these, the earlier key is meant where a record has two.
_LISTS = "messages chat_messages conversations conversation utterances segments turns dialogue contents history"
_LISTS += " transcript sentences audio_segments results chats list"
_SPEAKERS = "sender_name speaker_name speaker speaker_label user_profile from author sender"
_SPEAKERS += " creator name user_name username user role"
_NAMES = "nickname real_name displayName display_name global_name name username user role"
_TEXTS = "mes text content value message body parts utterance transcript"
_DATES = "date send_date timestamp timestamp_ms ts created_at create_time createdDateTime time"
_SIGNS = {*_LISTS.split(), *_SPEAKERS.split(), "mapping", "chat_metadata", "mes"} - {"name", "list"}
_MESSAGE_TYPES = (None, "message", "service")
_MACHINERY = ("system", "developer", "tool", "function")
_KEY = re.compile(r'"(\w{1,20})"\s*:')
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[{}]')


def is_json_chat(opening: str) -> bool:
    """Tells one from a script of events, by the start of its text."""
    opening = opening.lstrip()
    if not re.match(r'\{\s*"|\[\s*\{', opening):
        return False
    with suppress(GreenroomError):
        if isinstance(first := parse_json_line(opening.partition("\n")[0]), dict):
            is_event = first.get("type") not in _MESSAGE_TYPES or "character" in first
            return "messages" in first or (not is_event and bool(_SIGNS & first.keys() or "name" in first))
    keys = _KEY.findall(opening)
    is_ours = {"character", "format"} & set(keys[:4]) or '"greenroom recording"' in opening[:200]
    return not is_ours and bool(_SIGNS.intersection(keys) or {"name", "text"} <= set(keys))


def read_json_chat(text: str) -> Transcript:
    document, lines = _parse(text)
    records = _messages(document, lines)
    from_facebook = any("sender_name" in each and "timestamp_ms" in each for each in records)
    dates = ([str(each.get(key))[:40] for each in records] for key in _DATES.split())
    if from_facebook or any(map(is_newest_first, dates)):
        records.reverse()
    is_timed = any("start" in each for each in records)
    is_role_play = any({"role", "mes", "value"} & each.keys() for each in records)
    found = Transcript("a JSON chat", "brackets and stars" if is_timed else "stars" if is_role_play else "nothing")
    people = {each["user"]: _speaker(each) for each in records if "user_profile" in each and _is_text(each.get("user"))}
    # AssemblyAI counts in milliseconds.
    unit = 0.001 if all("confidence" in each and isinstance(each.get("start"), int) for each in records) else 1.0
    for record in records:
        line, speaker = lines[id(record)], _speaker(record)
        words = _words(record).strip()
        if from_facebook:
            speaker, words = _mended(speaker), _mended(words)
        if "ts" in record:
            speaker, words = people.get(speaker, speaker), _without_slack_marks(words, people)
        if _is_notice(record):
            found.skip(line, words or str(record.get("action", "a notice")), NOTICE)
        elif not words:
            found.skip(line, ", ".join(record) or "{}", WORDLESS)
        elif not speaker and not is_timed and "from" not in record:
            raise LineError(line, 'a message does not say who speaks; give it a "speaker"')
        else:
            cue = Cue(line, speaker or NAMELESS, words, _stamp(record, unit))
            if (
                cue.stamp
                and cue.stamp.exact
                and (end := _number(record.get("end", record.get("end_time"))) or 0) * unit > cue.stamp.seconds
            ):
                cue.fields["seconds"] = end * unit - cue.stamp.seconds
            found.cues.append(cue)
    return found


def _parse(text: str) -> tuple[Any, dict[int, int]]:
    """One document or a list of several, and the line on which each object begins, by its `id`."""
    if sum(map(text.count, "{[,")) > limits.TRANSCRIPT_JSON_VALUES:
        raise LineError(1, f"has more than the limit of {limits.TRANSCRIPT_JSON_VALUES:,} values; export less of it")
    objects: list[Record] = []

    def keep(record: Record) -> Record:
        objects.append(record)
        return record

    decoder, documents, place, gap = json.JSONDecoder(object_hook=keep), [], 0, re.compile(r"\s*")
    try:
        while (found := gap.match(text, place)) and found.end() < len(text):
            document, place = decoder.raw_decode(text, found.end())
            documents.append(document)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"not valid JSON at column {error.colno}: {error.msg}; export it again") from None
    except (RecursionError, ValueError):
        raise LineError(1, "the JSON is nested too deeply, or has too long a number") from None
    lines = dict(zip(map(id, objects), _object_lines(text), strict=True))
    return documents[0] if len(documents) == 1 else documents, lines


def _object_lines(text: str) -> Iterator[int]:
    """In the order in which the objects end."""
    opened, line, place = [], 1, 0
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            line, place = line + text.count("\n", place, token.start()), token.start()
            opened.append(line)
            if len(opened) > limits.TRANSCRIPT_NESTING:
                raise LineError(line, f"the JSON is nested deeper than the limit of {limits.TRANSCRIPT_NESTING} levels")
        elif token[0] == "}":
            yield opened.pop()


def _messages(document: Any, lines: dict[int, int]) -> list[Record]:
    if isinstance(document, dict):
        if isinstance(document.get("mapping"), dict):
            return _last_branch(document)
        inner = _list_in(document)
        return [document] if inner is None else _messages(inner, lines)
    if not all(isinstance(each, dict) for each in document):
        raise LineError(1, 'holds no list of messages; write each like {"speaker": "Ann", "text": "Hello"}')
    chats = [each for each in document if "mapping" in each or (_list_in(each) and not _words(each))]
    if len(chats) > 1:
        raise LineError(lines[id(chats[1])], f"begins the second of {len(chats)} conversations; keep one in the file")
    return _messages(chats[0], lines) if chats else list(document)


def _list_in(record: Record) -> Any:
    return next((record[key] for key in _LISTS.split() if record.get(key) and type(record[key]) in (list, dict)), None)


def _last_branch(chat: Record) -> list[Record]:
    """ChatGPT keeps a tree, with a branch for each answer that was made again."""
    nodes, branch = dict(chat["mapping"]), []
    key = chat.get("current_node") or next(reversed(nodes), None)
    while isinstance(key, str) and isinstance(node := nodes.pop(key, None), dict):
        if isinstance(message := node.get("message"), dict):
            author = message.pop("author", None)
            message["role"] = author.get("role") if isinstance(author, dict) else author
            message.pop("create_time", None)  # An answer bears the time of its question.
            branch.append(message)
        key = node.get("parent")
    return branch[::-1]


def _speaker(record: Record, keys: str = _SPEAKERS) -> str:
    for value in map(record.get, keys.split()):
        if isinstance(value, dict):
            value = _speaker(value, _NAMES)
        if type(value) is int:
            return f"{NAMELESS} {value}"
        if _is_text(value):
            return str(value).strip()
    return ""


def _words(value: Any, joint: str = " ") -> str:
    if isinstance(value, dict):
        # Telegram cuts a text wherever its style changes.
        return next(filter(None, (_words(value.get(key), "" if key == "text" else " ") for key in _TEXTS.split())), "")
    if isinstance(value, list):
        parts = [each for each in value if not isinstance(each, list)]
        return joint.join(_words(each) for each in parts if not _is_tool_use(each))
    return value if isinstance(value, str) else ""


def _is_tool_use(part: Any) -> bool:
    return isinstance(part, dict) and part.get("type") in ("tool_result", "tool_use", "thinking")


def _is_notice(record: Record) -> bool:
    role = str(record["role"]).lower() if "role" in record else record.get("from")
    if role in _MACHINERY or record.get("is_system") is True:
        return True
    kind = f"{record.get('type')} {record.get('subtype')}"
    return re.search(r"service|channel_|group_|Pinned|MemberJoin|Recipient|ThreadCreated|Call", kind) is not None


def _stamp(record: Record, unit: float) -> Stamp | None:
    start = record.get("start", record.get("start_time"))
    if (seconds := _number(start)) is not None:
        return Stamp(seconds * unit, exact=True)
    for value in (start, *map(record.get, _DATES.split())):
        if (number := _number(value)) is not None:
            return unix_stamp(number) if number >= UNIX_SECONDS else None
        if isinstance(value, str):
            return read_stamp(value[:80]) or find_time_of_day(value[:80])
    return None


def _number(value: object) -> float | None:
    is_number = type(value) in (int, float, str) and re.fullmatch(r"\d{1,16}(\.\d{1,20})?", str(value))
    return float(str(value)) if is_number else None


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _mended(text: str) -> str:
    """Facebook writes each byte of UTF-8 as a character."""
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _without_slack_marks(text: str, people: dict[str, str]) -> str:
    text = re.sub(r"<@(\w+)>", lambda found: "@" + people.get(found[1], found[1]), text)
    text = re.sub(r"<(?:[^<>|]*\|)?([^<>|]*)>", r"\1", text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
