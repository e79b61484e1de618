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


def parse_json_line(line: bytes | str) -> object:
    if len(line) > limits.LINE_BYTES:
        raise GreenroomError(f"the line is longer than the limit of {limits.LINE_BYTES // 1024} KiB")
    try:
        text = (line.decode() if isinstance(line, bytes) else line).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise GreenroomError(f"the line is not valid UTF-8 at byte {error.start + 1}") from None
    if text.count("[") + text.count("{") > limits.NESTING and _depth(text) > limits.NESTING:
        raise GreenroomError(f"the JSON is nested deeper than the limit of {limits.NESTING} levels")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        reason = error.msg.removesuffix(" at") + json_typo(text)
        raise GreenroomError(f"not valid JSON at column {error.colno}: {reason}") from None
    except ValueError:
        raise GreenroomError("not valid JSON: a number has too many digits") from None


def _depth(text: str) -> int:
    brackets = _BRACKET.findall(_STRING.sub("", text))
    return max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0)
