"""Checking a glTF, GLB or VRM file, which may hold an avatar, motion or both."""

from collections.abc import Sequence
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError
from greenroom.content.appearance.avatar_files import convert
from greenroom.content.appearance.avatars import Adjustments
from greenroom.formats.gltf.reader import Gltf, naming
from greenroom.formats.motion import report


def describe_model(path: Path) -> tuple[str, Sequence[str], Sequence[str]]:
    """A summary, sentences and warnings."""
    with naming(path):
        gltf = Gltf(path)
    if gltf.document.animations and not gltf.document.meshes:
        motion = report.describe(path)
        return motion.summary, motion.sentences, ()
    try:
        found, _ = convert(path, Adjustments(), [])
    except FieldError as error:
        raise GreenroomError(error.reason) from None
    *sentences, licence = found.sentences
    warnings = list(found.warnings)
    if gltf.document.animations:
        try:
            sentences.append(report.describe_animations(gltf))
        except GreenroomError as error:
            warnings.append(f"its animations cannot be clips: {error}")
    return f"ok, a {found.kind} avatar", [*sentences, licence], warnings
