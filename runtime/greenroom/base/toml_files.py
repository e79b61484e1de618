"""TOML files, read into schemas with errors that name the file and line."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.files import read_text
from greenroom.base.schema import FieldError, Place, S, validate
from greenroom.base.typos import toml_typo

_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_KEYS = rf"{_KEY}(?:\s*\.\s*{_KEY})*"
_HEADER = re.compile(rf"\s*(\[\[?)\s*({_KEYS})\s*\]")
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?>{_KEY}[ \t]*\.[ \t]*){{{limits.NESTING}}}{_KEY}", re.MULTILINE)
_ASSIGNMENT = re.compile(rf"\s*({_KEYS})\s*=")


def read_toml(path: Path, text: str | None = None) -> dict[str, Any]:
    """Here and below, `text` with plain newlines stands in for what the file holds."""
    text = read_text(path, limits.TOML_BYTES) if text is None else text
    too_deep = GreenroomError(f"{path}: is nested too deeply; the limit is {limits.NESTING} levels")
    if _LONG_KEY.search(text):  # The parser's time grows with the square of a key's length.
        raise too_deep
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        found = re.fullmatch(r"(.*) \(at line (\d+), column \d+\)", str(error))
        reason, line = (found[1], int(found[2])) if found else (str(error), text.rstrip("\n").count("\n") + 1)
        fix = toml_typo(text.split("\n")[line - 1])
        raise GreenroomError(f"{path}, line {line}: is not valid TOML: {reason}{fix}") from None
    if _is_deeper(data, limits.NESTING):
        raise too_deep
    return data


def as_table(given: Mapping[str, Any]) -> dict[str, Any]:
    """A program's mapping, copied into what a file would have given, and held to a file's limits."""
    too_deep = GreenroomError(f"the mapping holds itself, or is nested past the limit of {limits.NESTING} levels")
    size, pieces = 0, []
    try:
        for piece in json.JSONEncoder(check_circular=False, ensure_ascii=False, default=_plain).iterencode(given):
            pieces.append(piece)
            if (size := size + len(piece)) > limits.TOML_BYTES:
                raise GreenroomError(f"the mapping is larger than the limit of {limits.TOML_BYTES // 2**20} MiB")
        table: dict[str, Any] = json.loads("".join(pieces))
    except RecursionError:
        raise too_deep from None
    except GreenroomError:
        raise
    except (TypeError, ValueError) as error:
        raise GreenroomError(f"the mapping holds something that a file could not: {error}") from None
    if _is_deeper(table, limits.NESTING):
        raise too_deep
    return table


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, PathLike):
        return fspath(value)
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        return value.tolist()
    raise TypeError(quote(value))


def _is_deeper(value: Any, levels: int) -> bool:
    inner = value.values() if isinstance(value, dict) else value
    return not levels or any(_is_deeper(each, levels - 1) for each in inner if isinstance(each, dict | list))


def load_toml(path: Path, schema: type[S], text: str | None = None) -> S:
    with located_in(path, text):
        return validate(schema, read_toml(path, text))


@contextmanager
def located_in(path: Path, text: str | None = None) -> Iterator[None]:
    """Give a `FieldError` raised in the block the file's name and the field's line."""
    try:
        yield
    except FieldError as error:
        line = _line_of(read_text(path) if text is None else text, error.place)
        raise GreenroomError(f"{path}, line {line}: {error}" if line else f"{path}: {error}") from None


def _line_of(text: str, place: Place) -> int | None:
    """The first line that shares most keys with `place`. TOML parsers do not keep positions."""
    best_line, best_depth = None, 0
    table: Place = ()
    repeats: dict[Place, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.match(line):
            table = _split(header[2])
            if header[1] == "[[":
                repeats[table] = repeats.get(table, -1) + 1
                table = (*table, repeats[table])
            keys = table
        elif assignment := _ASSIGNMENT.match(line):
            keys = (*table, *_split(assignment[1]))
        else:
            continue
        depth = min(len(keys), len(place))
        if depth > best_depth and keys[:depth] == place[:depth]:
            best_line, best_depth = number, depth
    return best_line


def _split(keys: str) -> Place:
    return tuple(key.strip("\"'") for key in re.findall(_KEY, keys))
