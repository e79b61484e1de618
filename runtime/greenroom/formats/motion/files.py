"""A scene's motion files, read into clips."""

from collections.abc import Mapping
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import FieldError, at_field
from greenroom.content.animation.clips import Clip
from greenroom.content.animation.imported_clips import ImportedClip, check_unchanged
from greenroom.motion.clips.mocap import Capture

if TYPE_CHECKING:
    from greenroom.formats.gltf.reader import Gltf

_made: dict[str, Capture] = {}  # by the clip's JSON, the latest used last
_made_lock = Lock()


def load_captures(clips: Mapping[str, Clip | ImportedClip]) -> dict[str, Capture]:
    """Each file is checked against its hash every time, and worked on only once."""
    imported = {name: clip for name, clip in clips.items() if isinstance(clip, ImportedClip)}
    if len(imported) > limits.MOTION_CLIPS:
        raise FieldError(("clips",), f"has more than the limit of {limits.MOTION_CLIPS} imported clips")
    for clip in {(clip.path, clip.sha256): clip for clip in imported.values()}.values():
        check_unchanged(clip)
    captures: dict[str, Capture] = {}
    libraries: dict[Path, Gltf] = {}
    for name, clip in imported.items():
        key = clip.model_dump_json()
        captures[name] = _made.get(key) or at_field(("clips", name), _capture, clip, libraries)
        _remember(key, captures[name])
        if sum(each.seconds for each in captures.values()) > limits.SCENE_MOTION_SECONDS:
            limit = f"the limit of {limits.SCENE_MOTION_SECONDS:g} s"
            raise FieldError(("clips", name), f"takes the scene's imported motion over {limit}; trim some clips")
    return captures


def _remember(key: str, capture: Capture) -> None:
    """As much as one scene may hold."""
    with _made_lock:
        _made.pop(key, None)
        _made[key] = capture
        while sum(each.seconds for each in _made.values()) > limits.SCENE_MOTION_SECONDS:
            del _made[next(iter(_made))]


def _capture(clip: ImportedClip, libraries: "dict[Path, Gltf]") -> Capture:
    # Imported here, so that a scene with no such clips starts without them.
    from greenroom.formats.gltf.reader import Gltf, naming
    from greenroom.formats.motion.bvh import Bvh
    from greenroom.formats.motion.capturing import capture
    from greenroom.formats.motion.gltf_tracks import GltfTracks, animation_number
    from greenroom.formats.motion.retargeting import Retargeter
    from greenroom.formats.motion.tracks import Tracks

    path = Path(clip.path)
    with naming(path):
        tracks: Tracks
        if path.suffix.lower() != ".bvh":
            gltf = libraries[path] = libraries.get(path) or Gltf(path)
            tracks = GltfTracks(gltf, animation_number(gltf, clip.animation))
        elif clip.animation is None:
            tracks = Bvh.read(path)
        else:
            raise GreenroomError("a BVH file holds one animation, with no name; remove `animation`")
        return capture(tracks, None if tracks.only_face else Retargeter(tracks, clip.bones), clip)
