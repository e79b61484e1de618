"""Any motion, written again as a BVH file whose bones have other axes, as other exporters write it."""

import numpy as np
from scipy.spatial.transform import Rotation

from greenroom.formats.matrices import decompose
from greenroom.formats.motion.retargeting import Retargeter
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS

X, Y, Z = np.eye(3)


def along(axis, side=Z, backward=(), rolls=None):
    """Each bone points along `axis`, or against it if its name has one of the `backward` words."""

    def axes(joint, direction):
        way = -axis if any(word in joint for word in backward) else axis
        hinge = Y if abs(direction[0]) > 0.8 * np.linalg.norm(direction) else X
        turn = Rotation.align_vectors([direction, hinge], [way, side], [np.inf, 1])[0]
        return turn if rolls is None else turn * Rotation.from_rotvec(way * rolls.uniform(0, 2 * np.pi))

    return axes


def reaxed(tracks, axes, times, world_turn=None):
    """`axes` takes a joint and its direction at rest, and gives the turn from its new axes to the world's.

    With no `axes`, all bones keep the world's, and the first frame becomes the rest pose.
    """
    retargeter = Retargeter(tracks, {})
    humanoid, rest = retargeter.humanoid, retargeter.rest
    bones = {name: humanoid.bones[JOINT[name]] for name in JOINTS if humanoid.bones[JOINT[name]] >= 0}
    bones = {name: bone for name, bone in bones.items() if not name.endswith(("Eye", "jaw", "al", "ate"))}
    world, upright = tracks.world(bones.values(), times), Rotation.from_quat(humanoid.upright)
    to_file = (world_turn or Rotation.identity()) * upright
    lines, columns = ["HIERARCHY"], []

    def parent_of(name):
        parent = JOINTS[PARENTS[JOINT[name]]]
        return parent if parent in bones else parent_of(parent)

    def write(name, above, above_places):
        bone, children = bones[name], [each for each in list(bones)[1:] if parent_of(each) == name]
        ways = [rest.bones.positions[bones[child]] - rest.bones.positions[bone] for child in children[:1]]
        ways += [rest.bones.pointing(bone)] * (name != "head") + [upright.inv().apply(Y) * humanoid.leg_length / 5]
        way = next(each for each in ways if np.linalg.norm(each) > 1e-3 * humanoid.leg_length)
        moved = to_file * Rotation.from_quat(decompose(world[bone] @ np.linalg.inv(rest.world[bone]))[1])
        turns = moved * (upright.inv() * axes(name, upright.apply(way)) if axes else moved[0].inv())
        places = to_file.apply(world[bone][:, :3, 3])
        offsets = above.inv().apply(places - above_places)
        lines.extend([f"{'ROOT' if name == 'hips' else 'JOINT'} {name} {{", offset(offsets[0] * (name != "hips"))])
        lines.append("CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation")
        columns.extend([offsets, (above.inv() * turns).as_euler("ZXY", True, suppress_warnings=True)])
        for child in children:
            write(child, turns, places)
        lines.extend(["}"] if children else ["End Site {", offset((turns.inv() * moved)[0].apply(way)), "} }"])

    def offset(vector):
        return "OFFSET " + " ".join(f"{value:.6f}" for value in vector)

    write("hips", Rotation.identity(), 0)
    lines += ["MOTION", f"Frames: {len(times)}", f"Frame Time: {times[1] - times[0]:.6f}"]
    return "\n".join([*lines, *(" ".join(f"{value:.6f}" for value in row) for row in np.hstack(columns))])
