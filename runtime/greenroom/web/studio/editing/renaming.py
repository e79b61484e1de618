"""Renaming a character everywhere in a scene's text, and in a script."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from greenroom.base.paths import CHARACTERS, built_in_names
from greenroom.base.schema import Place, display_name, fold
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import look_for
from greenroom.content.psychology.vocabulary import spelling
from greenroom.content.scenes.camera_names import OF_SOMEONE
from greenroom.content.scenes.casting import look_in
from greenroom.content.scenes.scene import Member, Scene
from greenroom.web.studio.editing.toml_text import TomlText

_NOT_PROSE = "media", "role", "out_of_role", "emotion"
_NAMING = "character", "to", "target", "about", "cause", "affects", "with", "facing"  # The fields of events.


def rename(toml: TomlText, scene: Scene, old: str, new: str) -> None:
    def spellings(table: Place) -> list[Place]:
        return [(*table, key) for key in toml.get(table, {}) if fold(key) == fold(old)]

    (member,) = spellings(("cast",))
    if toml.get((*member, "character")) is None:
        _keep_look(toml, member, next(each for each in scene.cast if each.name == old), new)
    for prefix in OF_SOMEONE:
        if scene.camera == prefix + old:
            toml.put(("camera",), prefix + new)
    for table in [("scenario",), *(("cast", name, "card") for name in toml.get(("cast",)))]:
        for place, text in list(_prose(table, toml.get(table))):
            toml.put(place, _retold(text, old, new))
    tables: list[Place] = [("cast", name, "attitudes") for name in toml.get(("cast",))]
    tables += [("relationships", name) for name in toml.get(("relationships",), {})]
    for table in (*tables, ("relationships",), ("cast",)):
        for place in spellings(table):
            toml.rename(place, new)


def _keep_look(toml: TomlText, place: Place, member: Member, new: str) -> None:
    """With no `character`, the name is what chooses a look, so the one that it chose is written out."""
    built_in = built_in_names(CHARACTERS)
    if spelling(member.name) in built_in:
        if spelling(new) != spelling(member.name):
            toml.put((*place, "character"), spelling(member.name), section=len(place))
        return
    before, after = look_for(member.name), look_for(new)
    if spelling(new) in built_in:
        after = look_in(new)
        if after.tights_colour and not member.look.tights_colour:  # No value in a scene can take them off.
            bare = next(name for name in built_in if not look_in(name).tights_colour)
            toml.put((*place, "character"), bare, section=len(place))
            after = look_in(bare)
    # What the scene or an avatar sets does not depend on the name.
    keys = [key for key, value in before if getattr(member.look, key) == value != getattr(after, key)]
    if keys and toml.get((*place, "look")) is None:
        toml.add_table((*place, "look"))
    for key in keys:
        if toml.get((*place, "look", key)) is None:
            usual = builds().ages[member.look.age].height if key == "height" else None
            toml.put((*place, "look", key), usual or getattr(before, key), section=len(place))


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
            if ":" in event.get("camera", ""):
                kind, _, subject = event["camera"].partition(":")
                changed["camera"] = f"{kind}:{renamed(subject)}"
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
