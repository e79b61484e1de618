"""Renaming a character everywhere in a scene's text."""

import re
from collections.abc import Iterator
from typing import Any

from greenroom.content.cameras import CLOSE_UP
from greenroom.content.paths import CHARACTERS, built_in_names
from greenroom.content.scene import Scene
from greenroom.content.schema import Place, fold
from greenroom.content.vocabulary import spelling
from greenroom.stage.labels import display_name
from greenroom.web.studio.toml_text import TomlText

_NOT_PROSE = "media", "role", "out_of_role", "emotion"


def rename(toml: TomlText, scene: Scene, old: str, new: str) -> None:
    def spellings(table: Place) -> list[Place]:
        return [(*table, key) for key in toml.get(table, {}) if fold(key) == fold(old)]

    (member,) = spellings(("cast",))
    if toml.get((*member, "character")) is None and spelling(new) != spelling(old) in built_in_names(CHARACTERS):
        toml.put((*member, "character"), spelling(old), section=len(member))  # The name was what chose their look.
    if scene.camera == CLOSE_UP + old:
        toml.put(("camera",), CLOSE_UP + new)
    mention = re.compile(rf"(?<!\w){re.escape(display_name(old))}(?!\w)")
    for table in [("scenario",), *(("cast", name, "card") for name in toml.get(("cast",)))]:
        for place, text in list(_prose(table, toml.get(table))):
            toml.put(place, mention.sub(lambda _: display_name(new), text))
    tables: list[Place] = [("cast", name, "attitudes") for name in toml.get(("cast",))]
    tables += [("relationships", name) for name in toml.get(("relationships",), {})]
    for table in (*tables, ("relationships",), ("cast",)):
        for place in spellings(table):
            toml.rename(place, new)


def _prose(place: Place, value: Any) -> Iterator[tuple[Place, str]]:
    if isinstance(value, str):
        yield place, value
    elif isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            if key not in _NOT_PROSE:
                yield from _prose((*place, key), each)
