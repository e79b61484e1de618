"""One line of JSON from a socket or a script, parsed within the limits."""

import json
import re
from itertools import accumulate

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.typos import json_typo

# The closing quote is optional so that an unfinished string cannot make the search quadratic.
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_AUDIO = re.compile(rb'"audio"\s*:\s*"')
_TOO_LONG = f"the line is longer than the limit of {limits.LINE_BYTES // 1024} KiB"


def parse_json_line(line: bytes | str) -> object:
    if len(line) > limits.LINE_BYTES:
        raise GreenroomError(_TOO_LONG)
    return _parse(line)


def parse_event_line(line: bytes | str) -> object:
    """An event may be longer than other lines if it has `audio`."""
    if len(line) <= limits.LINE_BYTES:
        return _parse(line)
    data = line if isinstance(line, bytes) else line.encode(errors="surrogatepass")
    if (audio := _AUDIO.search(data, 0, limits.BESIDE_AUDIO_BYTES)) is None:
        raise GreenroomError(_TOO_LONG)
    if len(data) > limits.AUDIO_MESSAGE_BYTES:
        limit = f"the limit of {limits.AUDIO_MESSAGE_BYTES // 2**20} MiB"
        raise GreenroomError(f"a message with audio is longer than {limit}; send the sound in pieces, with `more`")
    end = data.find(b'"', audio.end())
    rest = data[: audio.end()] + (data[end:] if end >= 0 else b"")
    if len(rest) > limits.BESIDE_AUDIO_BYTES:  # A long string is quick to parse, but a long list holds up the ticks.
        limit = f"the limit of {limits.BESIDE_AUDIO_BYTES // 1024} KiB"
        raise GreenroomError(f"apart from its audio, the line is longer than {limit}")
    message = _parse(line, rest.decode(errors="replace"))
    if not (isinstance(message, dict) and isinstance(message.get("audio"), str)):
        raise GreenroomError(_TOO_LONG)
    return message


def _parse(line: bytes | str, outline: str | None = None) -> object:
    """`outline` is the line without its one long string."""
    try:
        text = (line.decode() if isinstance(line, bytes) else line).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise GreenroomError(f"the line is not valid UTF-8 at byte {error.start + 1}") from None
    outline = outline or text
    if outline.count("[") + outline.count("{") > limits.NESTING and _depth(outline) > limits.NESTING:
        raise GreenroomError(f"the JSON is nested deeper than the limit of {limits.NESTING} levels")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at") + json_typo(outline)
        raise GreenroomError(f"not valid JSON at column {error.colno}: {reason}") from None
    except RecursionError:
        raise GreenroomError(f"the JSON is nested deeper than the limit of {limits.NESTING} levels") from None
    except ValueError:
        raise GreenroomError("not valid JSON: a number has too many digits") from None


def _depth(text: str) -> int:
    brackets = _BRACKET.findall(_STRING.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)
