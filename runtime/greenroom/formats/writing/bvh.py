"""One character as a Biovision Hierarchy: centimetres, Y up, facing +Z in a T-pose."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import numpy as np
from scipy.spatial.transform import Rotation

from greenroom.base.arrays import Floats
from greenroom.formats.writing.joints import UNITY_NAMES, AnimatedCharacter
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS

_CENTIMETRES = 100
_ORDER: Final = "ZXY"
_TOE_BEYOND_BALL, _FINGERTIP = 0.5, 0.8  # of the bone before


def write_bvh(path: Path, character: AnimatedCharacter, fps: float) -> None:
    order: list[int] = []
    header = ["HIERARCHY", *_joint(0, character.offsets * _CENTIMETRES, order), "MOTION"]
    header += [f"Frames: {len(character.hips)}", f"Frame Time: {1 / fps:.8f}"]
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # At gimbal lock the rotation is still right.
        angles = Rotation.from_quat(character.rotations[:, order].reshape(-1, 4)).as_euler(_ORDER, degrees=True)
    angles = np.unwrap(angles.reshape(len(character.hips), -1), period=360, axis=0)
    with path.open("w", encoding="ascii", newline="\n") as file:
        file.write("\n".join(header) + "\n")
        np.savetxt(file, np.hstack([character.hips * _CENTIMETRES, angles]), "%.4f")


def _joint(joint: int, offsets: Floats, order: list[int]) -> Iterator[str]:
    """`order` collects the joints as they are written."""
    order.append(joint)
    channels = [f"{axis}position" for axis in "XYZ" if not joint] + [f"{axis}rotation" for axis in _ORDER]
    lines = [_offset(offsets[joint] * bool(joint)), f"CHANNELS {len(channels)} {' '.join(channels)}"]
    children = np.flatnonzero(joint == PARENTS).tolist()
    for child in children:
        lines += _joint(child, offsets, order)
    if not children:
        lines += ["End Site", "{", "\t" + _offset(_tip(joint, offsets)), "}"]
    yield f"{'JOINT' if joint else 'ROOT'} {UNITY_NAMES[joint]}"
    yield from ("{", *("\t" + line for line in lines), "}")


def _tip(joint: int, offsets: Floats) -> Floats:
    if PARENTS[joint] == JOINT["head"]:
        return np.asarray(2 * q.Z)
    return np.asarray(offsets[joint] * (q.Z * _TOE_BEYOND_BALL if JOINTS[joint].endswith("Toes") else _FINGERTIP))


def _offset(offset: Floats) -> str:
    return "OFFSET " + " ".join(f"{value:.4f}" for value in np.round(offset, 4) + 0.0)
