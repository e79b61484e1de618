"""A draft as the text of its two files. Whatever a transcript holds stays inside a string or a comment."""

import json
import re
import textwrap
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from greenroom.content.transcripts.directions.script import DirectedScript

SCENE_FILE, SCRIPT_FILE = "scene.toml", "script.jsonl"
_WIDTH = 118


@dataclass(slots=True)
class Table:
    """A table of the scene file. Its keys are in groups, each of which follows its reasons."""

    path: tuple[str, ...]
    groups: list[tuple[list[str], dict[str, Any]]] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # for the table as a whole


def as_mapping(tables: Iterable[Table]) -> dict[str, Any]:
    """What reading `scene_text` would give."""
    root: dict[str, Any] = {}
    for table in tables:
        inner = root
        for key in table.path:
            inner = inner.setdefault(key, {})
        for _, keys in table.groups:
            inner |= keys
    return root


def scene_text(tables: Iterable[Table]) -> str:
    lines: list[str] = []
    for table in tables:
        lines += [""] * bool((table.path and table.path[-1:] != ("look",)) or (table.reasons and lines))
        lines += _comments(table.reasons)
        lines += [f"[{'.'.join(map(_key, table.path))}]"] * bool(table.path)
        for reasons, keys in table.groups:
            lines += _comments(reasons)
            lines += [f"{_key(key)} = {_value(value)}" for key, value in keys.items()]
    return "\n".join(lines) + "\n"


def script_text(script: DirectedScript, heading: list[str]) -> str:
    """Each direction that was not understood is a comment, before the first event from a later line."""
    lines, waiting = list(_comments(heading)), deque(sorted(script.not_understood, key=lambda each: each.line))
    last_reason = ""
    for each in [*script.messages, None]:
        while waiting and (each is None or waiting[0].line <= each.line):
            remark = waiting.popleft()
            lines += _comments([f'Line {remark.line}, not acted: "{remark.text}" {remark.reason}.'])
        if each is not None:
            reason = f"Line {each.line}: {each.reason}" if each.reason else ""
            lines += _comments([reason] if reason != last_reason else [])
            lines.append(json.dumps(each.message, ensure_ascii=False))
            last_reason = reason
    return "\n".join(lines) + "\n"


def _comments(sentences: Iterable[str]) -> Iterator[str]:
    for sentence in sentences:
        plain = sentence if sentence.isprintable() else "".join(c if c.isprintable() else " " for c in sentence)
        yield from (f"# {line}" for line in textwrap.wrap(plain, _WIDTH, break_on_hyphens=False))


def _key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _value(key)


def _value(value: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too, but for one control character."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
