"""Laying imported clips over a pose.

The torso and head add to that pose, which keeps gaze, breath and the beats of speech. The arms and legs replace it.
"""

from greenroom.base.arrays import Floats, Floats1, Ints
from greenroom.base.compiling.kernels import IMPORTS, compiled, kernel_for
from greenroom.motion.body.rig import ARM_JOINTS, HEAD, HIPS, NECK, PARENTS, SPINE
from greenroom.motion.body.skeleton import (
    EVERY_JOINT,
    Skeletons,
    add_turn,
    set_turn,
    skeleton_of,
    turn_of,
    update_positions,
)
from greenroom.motion.clips import channels as c
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths.ramps import ease
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.planning import composition as parts
from greenroom.motion.planning.composition import LAYERS, ByLayer
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.mocap.legs import pose_legs
from greenroom.motion.pose.mocap.playing import Part, Playing, mixed, part_of, total, value_in

_OWN_GAZE = 2  # The column of `Capture.eyes` that says whether a clip has one.


@kernel_for(IMPORTS)
def pose_bodies(playing: Playing, moment: Moment, channels: Channels, skeletons: Skeletons) -> None:
    """Everything but the arms. Someone who sits or walks keeps the legs that they have."""
    captures = playing.captures
    for who in range(len(moment.root)):
        if not playing.layers.showing[who]:
            continue
        skeleton, head = skeleton_of(skeletons, who), part_of(playing, who, parts.HEAD)
        legs, hips = part_of(playing, who, parts.LEGS), turn_of(skeleton.rotations, HIPS)
        standing = (1 - moment.pace[who]) * (1 - ease(moment.seated[who]))
        on_legs = total(legs.shares) * standing
        if on_legs:
            moment.root[who, 2] += playing.layers.heading[who] * standing
            moment.sight[who, c.YAW] -= playing.layers.heading[who] * standing
            pose_legs(
                legs, captures.places, playing.imported, playing.layers.progress[who, parts.LEGS], standing, skeleton
            )
        distracted = total(head.shares) - _blend_of(head, captures.attention, 0)
        _pose_spine(part_of(playing, who, parts.TORSO), head, distracted, on_legs, hips, skeleton.rotations)
        for channel in range(channels.face.shape[1]):
            channels.face[who, channel] += _blend_of(head, captures.faces, channel)
        _aim_eyes(head, captures.eyes, channels.head[who])


@kernel_for(IMPORTS)
def pose_arms(playing: Playing, seated: Floats1, skeletons: Skeletons) -> None:
    """Seated, a hand that the clip lowers keeps its authored rest, on the lap or the table.

    It comes last, so it also lifts a body that a cross-fade has swung through the floor.
    """
    for who in range(len(seated)):
        if not playing.layers.showing[who]:
            continue
        skeleton, arms = skeleton_of(skeletons, who), part_of(playing, who, parts.ARMS)
        for side in range(2 if total(arms.shares) else 0):
            shares = _unless_resting(arms, playing.captures.lowered, side, ease(seated[who]))
            _pose_arm(arms, shares, ARM_JOINTS[side], skeleton.rotations)
        update_positions(skeleton, EVERY_JOINT)
        lowest = 0.0
        for joint in range(EVERY_JOINT):
            lowest = min(lowest, skeleton.positions[joint, 1])
        skeleton.positions[HIPS, 1] -= lowest


@compiled
def _blend_of(part: Part, frames: Floats, column: int) -> float:
    blend = 0.0
    for layer in range(LAYERS):
        blend += value_in(part, layer, frames, column) * part.shares[layer]
    return blend


@compiled
def _pose_spine(torso: Part, head: Part, distracted: float, on_legs: float, hips: Rotation, rotations: Floats) -> None:
    """`hips` is their authored rotation. A head that is `distracted` from the front gives up the authored gaze."""
    parent = hips
    for joint in range(SPINE, HEAD + 1):
        authored, part = turn_of(rotations, joint), head if joint >= NECK else torso
        local = r.blend(r.multiply(r.inverse(parent), authored), r.IDENTITY, distracted)
        local = r.multiply(local, mixed(part, part.shares, joint, r.IDENTITY))
        if joint == SPINE:  # Without the clip's legs, the spine does the leaning that its hips did.
            local = r.multiply(
                r.blend(mixed(torso, torso.shares, PARENTS[joint], r.IDENTITY), r.IDENTITY, on_legs), local
            )
        set_turn(rotations, joint, r.multiply(turn_of(rotations, PARENTS[joint]), local))
        parent = authored


@compiled
def _aim_eyes(head: Part, eyes: Floats, channels: Floats) -> None:
    """A clip with its own gaze averts the eyes, as an authored clip's channels do."""
    own = _blend_of(head, eyes, _OWN_GAZE)
    if own > 0:
        authored = min(channels[c.AVERT], 1.0) * (1 - own)
        channels[c.AVERT] = authored + own
        for axis in range(2):
            aimed = channels[c.EYES_LEFT + axis] * authored + _blend_of(head, eyes, axis)
            channels[c.EYES_LEFT + axis] = aimed / (authored + own)


@compiled
def _unless_resting(arms: Part, lowered: Floats, side: int, seated: float) -> ByLayer:
    return (
        arms.shares[0] * (1 - value_in(arms, 0, lowered, side) * seated),
        arms.shares[1] * (1 - value_in(arms, 1, lowered, side) * seated),
        arms.shares[2] * (1 - value_in(arms, 2, lowered, side) * seated),
        arms.shares[3] * (1 - value_in(arms, 3, lowered, side) * seated),
    )


@compiled
def _pose_arm(arms: Part, shares: ByLayer, joints: Ints, rotations: Floats) -> None:
    """Joints blend against their parents, so the children are taken apart first and put back last."""
    for number in range(len(joints) - 1, -1, -1):
        joint = joints[number]
        add_turn(rotations, joint, r.inverse(turn_of(rotations, PARENTS[joint])))
    for number in range(len(joints)):
        joint = joints[number]
        local = mixed(arms, shares, joint, turn_of(rotations, joint))
        set_turn(rotations, joint, r.multiply(turn_of(rotations, PARENTS[joint]), local))
