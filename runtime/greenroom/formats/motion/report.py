"""What `greenroom check` says about a motion file."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from greenroom.base.errors import GreenroomError
from greenroom.formats.gltf.reader import Gltf, naming
from greenroom.formats.licences import licence
from greenroom.formats.motion.bvh import Bvh
from greenroom.formats.motion.gltf_tracks import GltfTracks, animation_names, animation_number, animation_seconds
from greenroom.formats.motion.retargeting import Retargeter
from greenroom.formats.motion.tracks import Tracks
from greenroom.motion.body.rig import FINGERS, JOINT, JOINTS, SIDES

_FOUND_BY = {"map": "the file's own map", "names": "their names", "shape": "the skeleton's shape, which is a guess"}
_NO_MATTER = ("Eye", "jaw", *FINGERS)


@dataclass(frozen=True, slots=True)
class Report:
    """The description of a motion file: a one-line verdict, and the details."""

    summary: str
    sentences: list[str]


def describe(path: Path) -> Report:
    with naming(path):
        if path.suffix.lower() == ".bvh":
            bvh = Bvh.read(path)
            terms = "Licence: BVH files state none; see where this one came from."
            return Report(f"ok, a motion of {_length(bvh.seconds)}", [*_skeleton(bvh), terms])
        gltf = Gltf(path)
        listed = describe_animations(gltf)
        tracks = GltfTracks(gltf, 0)
        body = ["It moves no bone, so the body carries on acting."] if tracks.only_face else _skeleton(tracks)
        count = len(gltf.document.animations)
        summary = f"ok, a motion of {_length(tracks.seconds)}" if count == 1 else f"ok, motion with {count} animations"
        return Report(summary, [listed, *body, *_face(tracks), licence(gltf.document)])


def describe_animations(gltf: Gltf) -> str:
    names = animation_names(gltf)
    animation_number(gltf, names[0] if names else None)
    each = (f"{name} ({_length(seconds)})" for name, seconds in zip(names, animation_seconds(gltf), strict=True))
    return f"Animations: {', '.join(each)}."


def _length(seconds: float) -> str:
    return f"{seconds:,.1f} s" if seconds else "one pose"


def _skeleton(tracks: Tracks) -> list[str]:
    try:
        retargeter = Retargeter(tracks, {})
    except GreenroomError as error:
        raise GreenroomError(f"cannot be a clip, as what it moves {error}") from None
    retargeter.at(np.linspace(0, tracks.seconds, 8))
    humanoid, bones = retargeter.humanoid, retargeter.rest.bones
    found = humanoid.labels(bones)
    body = [joint for joint in JOINTS if not any(word in joint for word in _NO_MATTER)]
    pairs = ", ".join(f"{joint} = {found[joint]}" for joint in body if joint in found)
    up, ahead = humanoid.axes
    leg = f"a leg is {humanoid.leg_length:.3g} units long"
    guessed = [f"{up} is up", f"it faces {ahead}", leg, f"it rests in {humanoid.pose}"]
    missing = [joint for joint in body if joint not in found]
    missing += [f"{side} fingers" for side in SIDES if not retargeter.moved[JOINT[f"{side}IndexProximal"]]]
    return [
        f"Found {len(found)} of the rig's {len(JOINTS)} joints, by {_FOUND_BY[humanoid.method]}: {pairs}.",
        f"Guessed: {'; '.join([*guessed, *retargeter.notes])}.",
        f"Missing: {', '.join(missing)}. The clip plays without." if missing else "Missing: nothing.",
    ]


def _face(tracks: Tracks) -> list[str]:
    sentences = []
    if expressions := tracks.expressions(np.zeros(1)):
        sentences.append(f"Expressions: {', '.join(expressions)}.")
    if tracks.gaze(np.zeros(1)) is not None:
        sentences.append("It moves the eyes.")
    return sentences
