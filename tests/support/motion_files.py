"""Small BVH files with known content, and other makers' files where the machine has them."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from greenroom import Stage

# Each joint's parent and offset, in centimetres, in a T-pose.
SKELETON = {
    "Hips": (None, (0, 0, 0)),
    "Spine": ("Hips", (0, 10, 0)),
    "Chest": ("Spine", (0, 20, 0)),
    "Neck": ("Chest", (0, 22, 0)),
    "Head": ("Neck", (0, 9, 0)),
}
for _side, _x in (("Left", 1), ("Right", -1)):
    SKELETON |= {
        f"{_side}UpLeg": ("Hips", (9 * _x, -4, 0)),
        f"{_side}Leg": (f"{_side}UpLeg", (0, -44, 0)),
        f"{_side}Foot": (f"{_side}Leg", (0, -42, 0)),
        f"{_side}Toe": (f"{_side}Foot", (0, -6, 13)),
        f"{_side}Arm": ("Chest", (18 * _x, 16, 0)),
        f"{_side}ForeArm": (f"{_side}Arm", (28 * _x, 0, 0)),
        f"{_side}Hand": (f"{_side}ForeArm", (25 * _x, 0, 0)),
    }
ARMS_DOWN = {"LeftArm": (0, 0, -75), "RightArm": (0, 0, 75)}


def standing(time):
    return (0, 98, 0), ARMS_DOWN


def waving(time):
    """The left arm rises to 60 degrees above level in 2 s, with its elbow bent forward."""
    return (0, 98, 0), ARMS_DOWN | {"LeftArm": (0, 0, min(time / 2, 1) * 120 - 60), "LeftForeArm": (0, -40, 0)}


def bvh(pose=waving, seconds=3, orders=("ZXY",), rename=str, unit=1, axes=None, position_first=True, bones=SKELETON):
    """`pose` gives the hips' place, and rotation vectors in degrees by joint. `axes` turns it into the file's axes."""
    axes, lines, written = axes or Rotation.identity(), ["HIERARCHY"], []

    def numbers(vector):
        return " ".join(f"{value:.6f}" for value in vector)

    def write(name):
        order = orders[len(written) % len(orders)]
        written.append((name, order))
        parent, offset = bones[name]
        turns, moves = [f"{axis}rotation" for axis in order], [f"{axis}position" for axis in "XYZ" if not parent]
        channels = moves + turns if position_first else turns + moves
        lines.extend([f"{'JOINT' if parent else 'ROOT'} {rename(name)}", "{"])
        lines.extend([f"OFFSET {numbers(axes.apply(offset) * unit)}", f"CHANNELS {len(channels)} {' '.join(channels)}"])
        children = [child for child in bones if bones[child][0] == name]
        for child in children:
            write(child)
        lines.extend(
            ["}"] if children else ["End Site", "{", f"OFFSET {numbers(axes.apply(offset) * unit / 2)}", "}", "}"]
        )

    write("Hips")
    times = np.arange(round(seconds * 30) + 1) / 30
    places, poses = zip(*map(pose, times), strict=True)
    columns = [
        Rotation.from_rotvec(axes.apply([each.get(name, (0, 0, 0)) for each in poses]), True).as_euler(
            order, True, suppress_warnings=True
        )
        for name, order in written
    ]
    columns.insert(0 if position_first else 1, axes.apply(places) * unit)
    lines += ["MOTION", f"Frames: {len(times)}", "Frame Time: 0.0333333", *map(numbers, np.hstack(columns))]
    return "\n".join(lines) + "\n"


def stage_with(folder, motion, keys="", cast="", seed=1):
    """One character, `a`, and the clip `mine`, from a file or from BVH text."""
    if not isinstance(motion, Path):
        (folder / "mine.bvh").write_bytes(motion if isinstance(motion, bytes) else motion.encode())
    file = motion if isinstance(motion, Path) else "mine.bvh"
    scene = f"[cast.a]\nposition = [0, 0]\nfacing = 0\n{cast}\n[clips.mine]\nfile = '{file}'\n{keys}"
    (folder / "scene.toml").write_text(scene)
    return Stage.load(folder / "scene.toml", seed)


def playing(*arguments, **options):
    """A stage at the first moment of the clip."""
    stage = stage_with(*arguments, **options)
    stage.send({"type": "gesture", "character": "a", "clip": "mine"})
    stage.step(0.1)
    return stage
