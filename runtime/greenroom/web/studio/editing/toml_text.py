"""A TOML file as statements, edited so that every other statement keeps its bytes.

tomlkit edits inside a statement. Whole statements are placed here, because tomlkit counts the comment above a table
as part of the table before: it would add keys beneath that comment, and delete it with its neighbour.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from greenroom.base.schema import Place
from greenroom.web.studio.editing.toml_values import (
    KEY,
    nested,
    put_inside,
    remove_inside,
    rename_inside,
    written_keys,
    written_value,
)

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)")
_NEWLINE = re.compile(r"\r\n|\r|\n")
_KEYS = re.compile(r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^="'])*=""")
_ABSENT = object()


def plain_newlines(text: str) -> str:
    return _NEWLINE.sub("\n", text)


def value_at(data: Any, place: Place, default: Any = None) -> Any:
    for key in place:
        if not (key in data if isinstance(data, dict) else isinstance(data, list) and key in range(len(data))):
            return default
        data = data[key]
    return data


@dataclass(frozen=True, slots=True)
class _Statement:
    text: str
    kind: Literal["blank", "comment", "header", "assignment"]
    table: Place  # The header that it is, or that it lies under. One of a list of tables ends with its index.
    keys: Place = ()

    @property
    def path(self) -> Place:
        return (*self.table, *self.keys) if self.kind in ("header", "assignment") else ()


class TomlText:
    """The text of a TOML file, which can be edited without disturbing its comments or layout.

    It takes valid TOML with any line ends. `data` is what the text now means.
    """

    def __init__(self, text: str) -> None:
        self._newline = Counter(_NEWLINE.findall(text) or ["\n"]).most_common(1)[0][0]
        self._unfinished = bool(text) and not text.endswith(("\n", "\r"))
        self._read(text + self._newline * self._unfinished)

    @property
    def text(self) -> str:
        text = "".join(statement.text for statement in self._statements)
        return text.removesuffix("\n").removesuffix("\r") if self._unfinished else text

    def get(self, place: Place, default: Any = None) -> Any:
        return value_at(self.data, place, default)

    def is_one_value(self, place: Place) -> bool:
        """Whether a single assignment holds all of it."""
        return self._holder(place) is not None

    def add_table(self, place: Place) -> None:
        """Empty, and under a header of its own unless it lies in an inline table."""
        if self.is_one_value(place):
            self.put(place, {})
            return
        shared = [_shared(each.path, place) for each in self._statements]
        kin = [number for number, count in enumerate(shared) if count == max(shared) > 0]
        self._add_section(kin[-1] + 1 if kin else len(shared), [f"[{written_keys(place)}]"])
        self._read_again()

    def rename(self, place: Place, name: str) -> None:
        """Change the last key of `place` where it stands. Its table must not have `name` already."""
        for number, each in enumerate(self._statements):
            before = len(each.table) * (each.kind == "assignment")  # Keys that the statement does not spell out.
            if _starts(each.path, place) and before < len(place):
                key = list(KEY.finditer(each.text))[len(place) - 1 - before]
                text = each.text[: key.start()] + written_keys((name,)) + each.text[key.end() :]
                self._statements[number] = replace(each, text=text)
            elif each.kind == "assignment" and _starts(place, each.path):
                self._restate(number, partial(rename_inside, keys=place[len(each.path) :], name=name))
        self._read_again()

    def put(self, place: Place, value: Any, section: int = 0) -> None:
        """Set a value, in the style of its neighbours. With none, its first `section` keys become a header."""
        if self.get(place, _ABSENT) == value:
            return
        if (holder := self._holder(place)) is not None:
            self._rewrite(holder, place, value)
        else:
            self._add(place, value, section)
        self._read_again()

    def remove(self, place: Place, keep: int = 0) -> None:
        """The table named by the first `keep` keys stays, even if only this value implied it.

        So do comment lines, but for the commented-out keys of a table that goes.
        """
        if self.get(place, _ABSENT) is _ABSENT:
            return
        holder = self._holder(place)
        if holder is not None and self._statements[holder].path != place:
            self._rewrite(holder, place, _ABSENT)
            self._read_again()
            if self.get(place[:keep]) is None:
                self.put(place[:keep], {})
            return
        statements = self._statements
        doomed = [number for number, each in enumerate(statements) if _starts(each.path, place)]
        if keep and len(doomed) == sum(_starts(each.path, place[:keep]) for each in statements):
            first = statements[doomed[0]]
            empty = f"[{written_keys(place[:keep])}]" if first.kind == "header" else None
            line = empty or _assignment(place[len(first.table) : keep], {})
            statements[doomed.pop(0)] = replace(first, text=line + self._newline)
        doomed += [key for number in doomed if self._kind(number) == "header" for key in self._disabled_under(number)]
        for number in sorted(doomed, reverse=True):
            del statements[number]
            if number and statements[number - 1].kind == "blank" and self._kind(number) == "blank":
                del statements[number - 1]
        self._read_again()

    def _disabled_under(self, header: int) -> list[int]:
        """The comments that are assignments, down to the next header, even one in a comment."""
        found = []
        for number, each in enumerate(self._statements[header + 1 :], header + 1):
            text = each.text.lstrip("# \t")
            if text.startswith("["):
                break
            if each.kind == "comment" and text.strip() and _is_whole(text):
                found.append(number)
        return found

    def _holder(self, place: Place) -> int | None:
        """The assignment whose value is, or would contain, `place`."""
        holding = (each.kind == "assignment" and _starts(place, each.path) for each in self._statements)
        return next((number for number, holds in enumerate(holding) if holds), None)

    def _rewrite(self, number: int, place: Place, value: Any) -> None:
        inner = place[len(self._statements[number].path) :]
        self._restate(
            number, lambda old: remove_inside(old, inner) if value is _ABSENT else put_inside(old, inner, value)
        )

    def _restate(self, number: int, change: Callable[[str], str]) -> None:
        statement = self._statements[number]
        keys = _keys_of(statement.text)
        new = change(plain_newlines(statement.text[len(keys) :]))
        self._statements[number] = replace(
            statement, text=keys + new.replace("\n", _NEWLINE.findall(statement.text)[-1])
        )

    def _add(self, place: Place, value: Any, section: int) -> None:
        shared = [_shared(each.path, place) for each in self._statements]
        depth = max(shared, default=0)
        kin = [number for number, count in enumerate(shared) if count == depth and self._statements[number].path]
        own = [number for number in kin if len(self._statements[number].table) <= depth]
        assignments = [number for number in own if self._statements[number].kind == "assignment"]
        wants_header = section > depth and not (depth and assignments)
        if depth and isinstance(place[depth], int):
            entries = [_assignment((key,), each) for key, each in value.items()]
            self._add_section(kin[-1] + 1, [f"[[{written_keys(place[:depth])}]]", *entries])
        elif not wants_header and (own or not depth):
            self._add_assignment(max(assignments or own, default=None), place, value, depth)
        else:
            sibling = self._statements[kin[-1]].table if depth else ()
            length = max(min(len(sibling), section) if len(sibling) > depth else section, depth)
            rest = place[length:]
            entries = [_assignment(rest[:1], nested(rest[1:], value))] if rest else []
            after = kin[-1] + 1 if depth else len(self._statements)
            self._add_section(after, [f"[{written_keys(place[:length])}]", *entries])

    def _add_assignment(self, after: int | None, place: Place, value: Any, depth: int) -> None:
        if after is None:
            opening = self._past_comments(0)
            self._insert(opening, [*[""] * bool(opening), _assignment(place[:1], nested(place[1:], value))])
            return
        neighbour = self._statements[after]
        table, rest = len(neighbour.table), place[depth:]
        dotted = 0
        while dotted < min(len(neighbour.path) - depth - 1, len(rest) - 1) and isinstance(rest[dotted + 1], str):
            dotted += 1
        split = depth + 1 + (dotted if depth else 0)
        indent = neighbour.text[: len(neighbour.text) - len(neighbour.text.lstrip())]
        self._insert(after + 1, [indent + _assignment(place[table:split], nested(place[split:], value))])

    def _add_section(self, after: int, lines: list[str]) -> None:
        """It goes at the end of the section that `after` is in, or else it would take that section's last keys."""
        for number in range(after, len(self._statements)):
            if self._kind(number) == "header":
                break
            if self._kind(number) == "assignment":
                after = number + 1
        after = self._past_comments(after)
        self._insert(after, [*[""] * (after > 0 and self._kind(after - 1) != "blank"), *lines])

    def _past_comments(self, number: int) -> int:
        """Comments belong to what is above them, unless a statement follows them at once."""
        end = number
        while self._kind(end) == "comment":
            end += 1
        return end if self._kind(end) == "blank" else number

    def _kind(self, number: int) -> str:
        return self._statements[number].kind if number < len(self._statements) else "blank"

    def _insert(self, number: int, lines: list[str]) -> None:
        self._statements.insert(number, _Statement("".join(line + self._newline for line in lines), "comment", ()))

    def _read_again(self) -> None:
        self._read("".join(statement.text for statement in self._statements))

    def _read(self, text: str) -> None:
        self.data = tomllib.loads(plain_newlines(text))
        self._statements = _statements(text)


def _statements(text: str) -> list[_Statement]:
    statements: list[_Statement] = []
    table: Place = ()
    repeats: Counter[Place] = Counter()
    lines = iter(_LINE.findall(text))
    for line in lines:
        start = line.lstrip()
        if not start or start.startswith("#"):
            statements.append(_Statement(line, "comment" if start else "blank", table))
        elif start.startswith("["):
            table = _only_path(line)
            if start.startswith("[["):
                repeats[table] += 1
                table = (*table, repeats[table] - 1)
            statements.append(_Statement(line, "header", table))
        else:
            while not _is_whole(line):
                line += next(lines)
            statements.append(_Statement(line, "assignment", table, _only_path(_keys_of(line) + "0")))
    return statements


def _is_whole(statement: str) -> bool:
    try:
        tomllib.loads(plain_newlines(statement))
    except tomllib.TOMLDecodeError:
        return False
    return True


def _keys_of(assignment: str) -> str:
    """Up to and including the equals sign."""
    return str(_KEYS.findall(assignment)[0])


def _only_path(statement: str) -> Place:
    path: list[str] = []
    found = tomllib.loads(plain_newlines(statement))
    while isinstance(found, dict) and found:
        ((key, found),) = found.items()
        path.append(key)
    return tuple(path)


def _assignment(keys: Place, value: Any) -> str:
    return f"{written_keys(keys)} = {written_value(value)}"


def _starts(path: Place, start: Place) -> bool:
    return path[: len(start)] == start


def _shared(one: Place, other: Place) -> int:
    differing = (number for number, (key, theirs) in enumerate(zip(one, other, strict=False)) if key != theirs)
    return next(differing, min(len(one), len(other)))
