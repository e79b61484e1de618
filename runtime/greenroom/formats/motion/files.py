"""A scene's motion files, read into clips."""

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from greenroom.content import limits
from greenroom.content.clips import Clip
from greenroom.content.errors import GreenroomError
from greenroom.content.imported_clips import ImportedClip, check_unchanged
from greenroom.content.schema import FieldError, at_field
from greenroom.motion.capture import Capture


def load_captures(clips: Mapping[str, Clip | ImportedClip]) -> dict[str, Capture]:
    """Each file is checked against its hash every time, and worked on only once."""
    imported = {name: clip for name, clip in clips.items() if isinstance(clip, ImportedClip)}
    if len(imported) > limits.MOTION_CLIPS:
        raise FieldError(("clips",), f"has more than the limit of {limits.MOTION_CLIPS} imported clips")
    for clip in {(clip.path, clip.sha256): clip for clip in imported.values()}.values():
        check_unchanged(clip)
    captures, seconds = {}, 0.0
    for name, clip in imported.items():
        captures[name] = at_field(("clips", name), _capture, clip.model_dump_json())
        if (seconds := seconds + captures[name].seconds) > limits.SCENE_MOTION_SECONDS:
            limit = f"the limit of {limits.SCENE_MOTION_SECONDS:g} s"
            raise FieldError(("clips", name), f"takes the scene's imported motion over {limit}; trim some clips")
    return captures


@lru_cache(maxsize=limits.MOTION_CLIPS)
def _capture(stored: str) -> Capture:
    # Imported here, so that a scene with no such clips starts without them.
    from greenroom.formats.gltf.reader import Gltf, naming
    from greenroom.formats.motion.bvh import Bvh
    from greenroom.formats.motion.capturing import capture
    from greenroom.formats.motion.gltf_tracks import GltfTracks, animation_number
    from greenroom.formats.motion.retargeting import Retargeter
    from greenroom.formats.motion.tracks import Tracks

    clip = ImportedClip.model_validate_json(stored)
    path = Path(clip.path)
    with naming(path):
        tracks: Tracks
        if path.suffix.lower() != ".bvh":
            gltf = Gltf(path)
            tracks = GltfTracks(gltf, animation_number(gltf, clip.animation))
        elif clip.animation is None:
            tracks = Bvh.read(path)
        else:
            raise GreenroomError("a BVH file holds one animation, with no name; remove `animation`")
        return capture(tracks, Retargeter(tracks, clip.bones), clip)
