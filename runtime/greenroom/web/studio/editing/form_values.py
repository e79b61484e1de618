"""Writing a form's value at its place in a scene's text, so that nothing else in the scene changes its meaning."""

from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Place, dotted
from greenroom.content.psychology.personality import LINKS, Disposition
from greenroom.content.psychology.vocabulary import Vocabulary, spelling
from greenroom.content.scenes.scene import Roster, Scene
from greenroom.web.studio.editing import places
from greenroom.web.studio.editing.toml_text import TomlText, value_at
from greenroom.web.studio.values import implied_card, values


def put(toml: TomlText, scene: Scene, place: Place, value: Any) -> None:
    """None removes the value. The caller checks that the page may write there."""
    vocabulary, meant = Vocabulary(scene.emotions), values(scene, toml.data)
    known, place = places.as_spelt(place, meant, vocabulary), places.as_spelt(place, toml.data, vocabulary)
    if place[0] == "cast":
        _write_inherited(toml, scene, known, place)
    for length in range(1, len(place)):
        _open(toml, place[:length], place[length], value_at(meant, known[:length]), creating=value is not None)
    if value is None:
        _remove(toml, place)
    elif places.is_section(place) and isinstance(value, dict):
        if toml.get(place) is not None:
            raise GreenroomError(f"{dotted(place)}: is there already")
        _open_section(toml, place, value)
    elif isinstance(value, dict) and isinstance(toml.get(place), dict):
        for key, each in value.items():
            toml.put((*place, key), each)
    else:
        if not toml.is_one_value(place):
            toml.remove(place, keep=len(place) - 1)
        if isinstance(value, str) and toml.get(place) is None:
            toml.put(place, "", section=_owner(place))  # Only a value that is replaced can take several lines.
        toml.put(place, value, section=_owner(place))


def _owner(place: Place) -> int:
    """How many keys name the table that a value belongs to."""
    return {"cast": 2, "relationships": 3}.get(str(place[0]), 0)


def _write_inherited(toml: TomlText, scene: Scene, known: Place, place: Place) -> None:
    """A cast table replaces whole what it takes from elsewhere, so the rest of that is written out."""
    name = Roster(each.name for each in scene.cast).find(str(place[1]))
    member = next(each for each in scene.cast if each.name == name)
    if place[2] == "card" and toml.get(place[:3]) is None:
        _open_section(toml, place[:3], implied_card(toml.get(place[:2])))
    elif place[2] in ("goals", "attitudes") and place[3:] and toml.get(place[:4]) is None:
        inherited = getattr(member, str(place[2])).get(known[3])
        if inherited is not None and place[4:]:
            _open_section(toml, place[:4], inherited.model_dump(mode="json", exclude_defaults=True))


def _open(toml: TomlText, place: Place, key: str | int, meant: Any, creating: bool) -> None:
    """Make `place` something that can hold `key`."""
    written, holder = toml.get(place), list if isinstance(key, int) else dict
    if written is not None and not isinstance(written, holder):
        if not isinstance(meant, holder) or isinstance(written, dict):
            raise GreenroomError(f"{dotted(place)}: has no part called {key}")
        # It is a shorthand, such as one number for every family.
        written = {k: each for k, each in meant.items() if each is not None} if isinstance(meant, dict) else meant
        toml.put(place, written)
    if isinstance(key, int) and key > len(written or ()):
        raise GreenroomError(f"{dotted(place)}: has no entry {key + 1}")
    if written is None and creating and places.is_section(place):
        _open_section(toml, place, {})


def _open_section(toml: TomlText, place: Place, entries: dict[str, Any]) -> None:
    if places.is_section(place):
        toml.add_table(place)
    else:
        toml.put(place, {}, section=_owner(place))
    for key, value in entries.items():
        toml.put((*place, key), value)


def _remove(toml: TomlText, place: Place) -> None:
    if places.matches(place, "cast * personality"):
        for key in Disposition.model_fields:  # Goals or attitudes alone would keep it.
            toml.remove((*place[:-1], key), keep=len(place) - 1)
    if toml.get(place) is None:
        return
    if places.matches(place, "cast * goals *"):
        _unlink(toml, place)
    while places.is_holder(place[:-1]) and len(toml.get(place[:-1])) == 1:
        place = place[:-1]
    toml.remove(place, keep=len(place) - 1)


def _unlink(toml: TomlText, goal: Place) -> None:
    for name, other in toml.get(goal[:-1]).items():
        for key in other.keys() & {*LINKS, "parent"}:
            named = [other[key]] if isinstance(other[key], str) else other[key]
            kept = [each for each in named if spelling(each) != spelling(str(goal[-1]))]
            if not kept:
                toml.remove((*goal[:-1], name, key), keep=len(goal))
            elif kept != named:
                toml.put((*goal[:-1], name, key), kept)
