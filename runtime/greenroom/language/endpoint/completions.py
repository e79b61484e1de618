"""The bodies of OpenAI's chat completions API: the messages that we send, and the answers and errors that come back."""

import html
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_json_line

_LONGEST_MESSAGE = 300
_HIDDEN = "[hidden]"
# Servers such as llama.cpp obey <|im_start|> or [INST] wherever it stands, so a pupil could open a system message.
_OPENS_CONTROL_TOKEN = re.compile(r"<|\[(?=/?[A-Za-z_]+\])")
_MASKED_KEY = re.compile(r"(?<!\S)\S*\*{3}\S*")  # Some services quote both ends of a wrong key.
_MARKUP = re.compile(r"<(style|script)\b.*?(</\1>|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Prompt:
    """Our instructions, and the data that they are about. Only the data may hold what people typed."""

    instructions: str
    data: object
    temperature: float = 0.0
    examples: Sequence[tuple[object, str]] = ()  # Other data, each with a good answer.

    def messages(self) -> list[dict[str, str]]:
        turns = [("system", self.instructions)]
        for data, answer in self.examples:
            turns += [("user", _quoted(data)), ("assistant", answer)]
        return [{"role": role, "content": content} for role, content in (*turns, ("user", _quoted(self.data)))]


@dataclass(frozen=True, slots=True)
class Completion:
    """A model's answer, without its thinking."""

    text: str
    thought: bool  # It thought before it answered.
    cut_short: bool  # It reached the limit on tokens.


def completion_in(body: bytes) -> Completion:
    match parse_json_line(body):
        case {"choices": [{"message": dict(message)} as choice, *_]} as whole:
            content = message.get("content")
            thought = bool(message.get("reasoning_content") or message.get("reasoning")) or _counts_thinking(whole)
            if message.get("refusal") or choice.get("finish_reason") == "content_filter":
                raise GreenroomError("it refused to answer")
            if isinstance(content, str) or (content is None and thought):
                # Some chat templates write the opening tag themselves, so only the closing one comes back.
                _, closed, after = (content or "").rpartition("</think>")
                text, opened, _ = after.partition("<think>")
                cut_short = choice.get("finish_reason") == "length" or bool(opened)
                return Completion(text.strip(), thought or bool(closed or opened), cut_short)
        case {"error": error}:
            raise GreenroomError(f"it answered with an error: {_message(error)}")
    raise GreenroomError("its answer is not a chat completion")


def error_in(body: bytes) -> str:
    """The server's own words, from JSON or from the page that a proxy shows."""
    with suppress(GreenroomError):
        return _message(parse_json_line(body))
    return html.unescape(_MARKUP.sub(" ", body.decode(errors="replace")))


def without_secrets(message: str, secrets: Iterable[str]) -> str:
    """One short line that is safe to log."""
    for secret in sorted(filter(None, secrets), key=len, reverse=True):
        message = message.replace(secret, _HIDDEN)
    line = "".join(filter(str.isprintable, " ".join(_MASKED_KEY.sub(_HIDDEN, message).split())))
    return line if len(line) <= _LONGEST_MESSAGE else line[: _LONGEST_MESSAGE - 3] + "..."


def _quoted(data: object) -> str:
    return _OPENS_CONTROL_TOKEN.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(data, ensure_ascii=False))


def _counts_thinking(answer: object) -> bool:
    match answer:
        case {"usage": {"completion_tokens_details": {"reasoning_tokens": int(count)}}}:
            return count > 0
    return False


def _message(error: object) -> str:
    match error:
        case {"message": str(message), "param": str(parameter)} if parameter not in message:
            return f"{parameter}: {message}"
        case {"msg": str(message), "loc": [*_, parameter]}:
            return f"{parameter}: {message}"
        case {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message(inner)
        case list(errors):
            return "; ".join(map(_message, errors))
    return error if isinstance(error, str) else ""
