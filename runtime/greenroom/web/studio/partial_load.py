"""Reading a scene without any avatar, clip or video that is faulty, so that the rest can still be edited and seen."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from greenroom.base.schema import FieldError, Place
from greenroom.content.appearance.avatars import Adjustments
from greenroom.content.psychology.vocabulary import spelling
from greenroom.content.scenes.scene_files import LoadedScene, SceneFile, resolve_scene
from greenroom.formats.motion.files import load_captures
from greenroom.web.studio.editing.places import matches

_NO_AVATAR = {"avatar": None, **Adjustments().model_dump()}


@dataclass(frozen=True, slots=True)
class OmittedPart:
    """A part of a scene that was left out of the preview, and why."""

    place: Place
    written: object  # What the scene said there.
    fault: str
    files: tuple[Path, ...]


def resolve_partly(
    written: SceneFile, folder: Path, opened: list[Path], known: Iterable[OmittedPart]
) -> tuple[LoadedScene, list[OmittedPart]]:
    """What is `known` to be faulty is not read again, because an avatar can take seconds to fail."""
    omitted = [each for each in known if _without(written, each.place)[1] == each.written]
    while True:
        rest = written
        for each in omitted:
            rest = _without(rest, each.place)[0]
            opened += each.files
        files: list[Path] = []
        try:
            loaded = resolve_scene(rest, folder, files)
            load_captures(loaded.scene.clips)
        except FieldError as error:
            part = _without(rest, error.place)[1]
            if part is None:
                raise
            omitted.append(OmittedPart(error.place, part, str(error).replace(f"{folder}/", ""), tuple(files)))
        else:
            opened += files
            return loaded, omitted


def _without(written: SceneFile, place: Place) -> tuple[SceneFile, object]:
    """The file without the part at `place`, and that part; or None if it is no part that can be omitted."""
    name = str(place[1]) if place[1:] else ""
    if place == ("scenario", "media") and written.scenario:
        scenario = written.scenario.model_copy(update={"media": None})
        return written.model_copy(update={"scenario": scenario}), written.scenario.media
    if matches(place[:3], *(f"cast * {key}" for key in _NO_AVATAR)) and name in written.cast:
        table = written.cast[name]
        cast = written.cast | {name: table.model_copy(update=_NO_AVATAR)}
        return written.model_copy(update={"cast": cast}), table.avatar and table.model_dump(include=set(_NO_AVATAR))
    if matches(place[:2], "clips *"):
        clips = {key: each for key, each in written.clips.items() if spelling(key) != spelling(name)}
        emotions = {
            key: each.model_copy(update={"clips": tuple(c for c in each.clips if spelling(c) != spelling(name))})
            for key, each in written.emotions.items()
        }
        part = next((each for key, each in written.clips.items() if key not in clips), None)
        return written.model_copy(update={"clips": clips, "emotions": emotions}), part
    return written, None
