"""Renaming a character everywhere in a scene's text, and in a script."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from greenroom.content.cameras import CLOSE_UP
from greenroom.content.paths import CHARACTERS, built_in_names
from greenroom.content.scene import Scene
from greenroom.content.schema import Place, display_name, fold
from greenroom.content.vocabulary import spelling
from greenroom.web.studio.toml_text import TomlText

_NOT_PROSE = "media", "role", "out_of_role", "emotion"
_NAMING = "character", "to", "target", "about", "cause", "affects"  # The fields of events.


def rename(toml: TomlText, scene: Scene, old: str, new: str) -> None:
    def spellings(table: Place) -> list[Place]:
        return [(*table, key) for key in toml.get(table, {}) if fold(key) == fold(old)]

    (member,) = spellings(("cast",))
    if toml.get((*member, "character")) is None and spelling(new) != spelling(old) in built_in_names(CHARACTERS):
        toml.put((*member, "character"), spelling(old), section=len(member))  # The name was what chose their look.
    if scene.camera == CLOSE_UP + old:
        toml.put(("camera",), CLOSE_UP + new)
    for table in [("scenario",), *(("cast", name, "card") for name in toml.get(("cast",)))]:
        for place, text in list(_prose(table, toml.get(table))):
            toml.put(place, _retold(text, old, new))
    tables: list[Place] = [("cast", name, "attitudes") for name in toml.get(("cast",))]
    tables += [("relationships", name) for name in toml.get(("relationships",), {})]
    for table in (*tables, ("relationships",), ("cast",)):
        for place in spellings(table):
            toml.rename(place, new)


def renamed_script(text: str, old: str, new: str) -> str:
    """`text` is JSON Lines. Lines that do not name them keep their bytes."""

    def renamed(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(renamed, value))
        return new if isinstance(value, str) and fold(value) == fold(old) else value

    lines = text.split("\n")
    for number, line in enumerate(lines):
        with suppress(ValueError):  # It is blank, or a comment.
            event = json.loads(line)
            changed = event | {key: renamed(event[key]) for key in _NAMING if key in event}
            changed |= {"text": _retold(event["text"], old, new)} if "text" in event else {}
            if changed != event:
                lines[number] = json.dumps(changed, ensure_ascii=False)
    return "\n".join(lines)


def _retold(text: str, old: str, new: str) -> str:
    return re.sub(rf"(?<!\w){re.escape(display_name(old))}(?!\w)", lambda _: display_name(new), text)


def _prose(place: Place, value: Any) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _NOT_PROSE:
                yield from _prose((*place, key), each)
