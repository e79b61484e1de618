"""Writing TOML values, and editing inside one, with tomlkit."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit import TOMLDocument
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, String

from greenroom.base.schema import Place

KEY = re.compile(r"""[\w-]+|"(?:[^"\\]|\\.)*"|'[^']*'""")


def written_keys(keys: Place) -> str:
    return ".".join(tomlkit.key(str(key)).as_string() for key in keys)


def written_value(value: Any) -> str:
    """On one line, in the style of the documentation."""
    if isinstance(value, dict):
        entries = ", ".join(f"{written_keys((key,))} = {written_value(each)}" for key, each in value.items())
        return f"{{ {entries} }}" if entries else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(written_value, value))}]"
    return str(tomlkit.item(value).as_string())


def nested(keys: Place, value: Any) -> Any:
    for key in reversed(keys):
        value = [value] if isinstance(key, int) else {key: value}
    return value


def put_inside(text: str, keys: Place, value: Any) -> str:
    """`text` is all that follows an assignment's `=`. An index one past a list's end appends."""

    def put(holder: Any, key: str | int, deeper: Place) -> None:
        new = nested(deeper, value)
        new = new if type(holder) in (dict, list) else _item(new)
        if isinstance(holder, list) and key == len(holder):
            holder.append(new)
        elif isinstance(holder, InlineTable) and key not in holder:
            holder.append(str(key), new)
        elif _has(holder, key) and isinstance(holder[key], list) and _same_length(holder[key], value):
            for index, each in enumerate(value):
                if holder[key][index] != each:
                    holder[key][index] = each
        elif _has(holder, key) and _takes_single_quotes(holder[key], value):
            holder[key] = tomlkit.string(value, literal=True)
        elif isinstance(holder, TOMLDocument) and isinstance(value, str) and not deeper and "\n" in value:
            holder[str(key)] = tomlkit.string(value, multiline=True)
        else:
            holder[key] = new

    return _edited(text, keys, put)


def remove_inside(text: str, keys: Place) -> str:
    return _edited(text, keys, lambda holder, key, _: holder.__delitem__(key))


def rename_inside(text: str, keys: Place, name: str) -> str:
    meant = tomllib.loads(f"value ={text}")

    def rename(holder: Any, key: str | int, _: Place) -> None:
        entries = [(name if each == key else each, holder.pop(each)) for each in list(holder)]
        holder.update(entries)

    _change_deepest(meant, ("value", *keys), rename)
    for found in KEY.finditer(text):
        changed = text[: found.start()] + written_keys((name,)) + text[found.end() :]
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(f"value ={changed}") == meant:
                return changed
    return put_inside(text, (), meant["value"])  # Dotted keys spell it more than once.


def _edited(text: str, keys: Place, change: Callable[[Any, str | int, Place], None]) -> str:
    source, keys = f"value ={text}", ("value", *keys)
    meant = tomllib.loads(source)
    before = written_value(meant["value"])
    _change_deepest(meant, keys, change)
    if text.lstrip().startswith(before) and before.startswith(("{", "[")):
        # It is in the usual style already, which tomlkit would space unevenly.
        return text.replace(before, written_value(meant["value"]), 1)
    with suppress(tomllib.TOMLDecodeError, TOMLKitError):
        document = tomlkit.parse(source)
        _change_deepest(document, keys, change)
        if tomllib.loads(document.as_string()) == meant:
            return document.as_string().removeprefix("value =")
    # tomlkit garbles an inline table whose dotted keys share a start, so such a table is written afresh.
    document = tomlkit.parse(source)
    document["value"] = _item(meant["value"])
    return document.as_string().removeprefix("value =")


def _change_deepest(holder: Any, keys: Place, change: Callable[[Any, str | int, Place], None]) -> None:
    """Call `change` with the deepest table or list that exists on the way to `keys`."""
    while len(keys) > 1 and _has(holder, keys[0]):
        holder, keys = holder[keys[0]], keys[1:]
    change(holder, keys[0], keys[1:])


def _item(value: Any) -> Any:
    return tomlkit.value(written_value(value))


def _has(holder: Any, key: str | int) -> bool:
    return key < len(holder) if isinstance(key, int) else key in holder


def _same_length(old: list[Any], value: Any) -> bool:
    return isinstance(value, list) and len(value) == len(old)


def _takes_single_quotes(old: Any, value: Any) -> bool:
    quoted = isinstance(old, String) and old.type.is_literal()
    return quoted and isinstance(value, str) and value.isprintable() and "'" not in value
