"""One version of a scene's file: its bytes, and what they mean."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.toml_files import load_toml, located_in
from greenroom.content.protocol.events import Event
from greenroom.content.protocol.scripts import scene_and_script
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.scene_files import SceneFile
from greenroom.web.studio.editing.toml_text import plain_newlines
from greenroom.web.studio.partial_load import OmittedPart, resolve_partly

# UTF-32's little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (b"", "utf-8"),
)


@dataclass(frozen=True, slots=True)
class Draft:
    """The bytes of a scene file, with the scene and the script that were read from them."""

    data: bytes
    scene: Scene
    script: Path | None
    events: list[Event]
    script_fault: str | None  # A scene can be edited while its script is being mended.
    files: list[Path]  # that the scene names, and its own
    omitted: list[OmittedPart]
    written: SceneFile


def read_draft(path: Path, data: bytes, known: Iterable[OmittedPart] = ()) -> Draft:
    if len(data) > limits.TOML_BYTES:
        raise GreenroomError(f"{path}: would be larger than the limit of {limits.TOML_BYTES // 2**20} MiB")
    try:
        text = plain_newlines(text_of(data))
    except UnicodeDecodeError:
        raise GreenroomError(f"{path}: is not valid Unicode text; save the file as UTF-8") from None
    files, written = [path], load_toml(path, SceneFile, text)
    with located_in(path, text):
        loaded, omitted = resolve_partly(written, path.parent, files, known)
    scene, events, fault = loaded.scene, list[Event](), None
    if loaded.script:
        files.append(loaded.script)
        try:
            scene, events = scene_and_script(loaded.script, loaded.scene, files)
        except GreenroomError as error:
            fault = str(error).replace(str(loaded.script), loaded.script.name, 1)
    return Draft(data, scene, loaded.script, events, fault, files, omitted, written)


def named_files(draft: Draft) -> set[tuple[str, str]]:
    """The character, role, avatar and media files that it names, each after its kind."""
    named = {("media", draft.written.scenario.media if draft.written.scenario else None)}
    for table in draft.written.cast.values():
        named |= {("character", table.character), ("avatar", table.avatar), ("role", table.actor)}
        named.add(("role", table.card.role if table.card else None))
    return {(kind, name) for kind, name in named if name and any(mark in name for mark in "./\\")}


def text_of(data: bytes) -> str:
    """With its own line ends, and without its byte-order mark."""
    mark, encoding = _encoding(data)
    return data.removeprefix(mark).decode(encoding)


def encoded_like(data: bytes, text: str) -> bytes:
    mark, encoding = _encoding(data)
    return mark + text.encode(encoding)


def _encoding(data: bytes) -> tuple[bytes, str]:
    return next((mark, encoding) for mark, encoding in _MARKS if data.startswith(mark))
