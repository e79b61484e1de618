"""A crowd's pose as a pure function of its state and the time.

It multiplies no large matrices: that would wake BLAS's threads, which then spin on the cores that drawing needs.
"""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.base.timing import TICK
from greenroom.content.animation.faces import FACE, FACE_CHANNELS
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS, both
from greenroom.motion.crowd import baking, column_quaternions
from greenroom.motion.crowd.baked_clips import BakedClips
from greenroom.motion.crowd.baking import AGE, BUILDS, ROTATIONS, STRIDE, STRIDES
from greenroom.motion.crowd.crowd_motion import FADE, STRENGTHS, VARIANTS, CrowdMotionState
from greenroom.motion.crowd.legs import Feet, place_feet, place_hips, pose_legs
from greenroom.motion.easing import clamp, ease, mix
from greenroom.motion.motion_state import FACE_SIZES
from greenroom.motion.pose.posing import Posed

_CHUNK = 512  # So many people's joints stay in the processor's cache.
_RESTS = np.array([physique(AGE, build).rest for build in BUILDS], np.float32).T  # (3, joints, builds)
_BONES = _RESTS - _RESTS[:, np.maximum(PARENTS, 0)]
_ANCESTRY = np.eye(len(JOINTS), dtype=np.float32)
for _joint in range(1, len(JOINTS)):
    _ANCESTRY[_joint] += _ANCESTRY[PARENTS[_joint]]
_LEGS = np.array([both(bone) for bone in ("UpperLeg", "LowerLeg", "Foot", "Toes")])
_ARMS = np.flatnonzero(_ANCESTRY[:, both("Shoulder")].any(1))
_DEPTHS = np.where(np.isin(np.arange(len(JOINTS)), _LEGS), 0, _ANCESTRY.sum(1))
_LEVELS = [np.flatnonzero(depth == _DEPTHS) for depth in range(2, int(_DEPTHS.max()) + 1)]
_TRUNK = [JOINT[name] for name in ("spine", "chest", "upperChest", "neck", "head")]
# Each of those joints' share of: a look, a look with the head in the hands, a lean, and undoing the hips' swing.
_LOOK, _HELD_LOOK, _LEAN, _UNSWING = np.array(
    [[0.06, 0.08, 0.1, 0.3, 0.4], [0.14, 0.16, 0.16, 0, 0], [0.7, 0.3, 0, -0.3, -0.45], [0.6, 0.6, 0.5, -0.3, -0.4]],
    np.float32,
)[..., None]
_EXPRESSIVE = np.array([name not in ("blink", "gaze_x", "gaze_y") for name in FACE_CHANNELS], np.float32)


def pose(state: CrowdMotionState, build: Ints, baked: BakedClips, through: float) -> Posed:
    """Everyone, `through` of the way from one tick to the next. `build` indexes BUILDS."""
    count = len(build)
    posed = Posed(np.empty((count, len(JOINTS), 3)), np.empty((count, len(JOINTS), 4)), np.empty((count, len(FACE))))
    for first in range(0, count, _CHUNK):
        some = slice(first, first + _CHUNK)
        positions, rotations, posed.faces[some] = _pose(state.of(some), build[some], baked, through)
        posed.positions[some], posed.rotations[some] = positions.T, rotations.T
    return posed


def _pose(state: CrowdMotionState, build: Ints, baked: BakedClips, through: float) -> tuple[Floats, Floats, Floats]:
    root = state.now(through)
    look, (walking, arms_walking), (running, arms_running) = root[3], ease(root[4:]), ease(root[4:] - 1)
    rows = _acted(state, build, baked, through)
    acted = np.ascontiguousarray(rows[:, : baking.FACES.start].T)
    standing = 1 - walking
    feet = place_feet(state, root, through, running, acted[baking.HEELS] * standing, acted[baking.RAISED] * standing)
    lead = clamp((feet.ankle[2, 0] - feet.ankle[2, 1]) / STRIDE, -1, 0.999)
    striding = _striding(baked, build, lead, arms_running)

    local = acted[ROTATIONS].reshape(4, len(JOINTS), -1)
    swinging = arms_walking * (1 - mix(acted[baking.KEEPS_ARMS][0], acted[baking.KEEPS_ARMS][1], arms_running))
    local[:, 0], local[:, _ARMS] = (
        mix(local[:, 0], striding[:, 0], walking),
        mix(local[:, _ARMS], striding[:, _ARMS], swinging),
    )
    turn = look * mix(_LOOK, _HELD_LOOK, acted[baking.HOLDS_HEAD] * (1 - swinging))
    turn += 0.15 * lead * walking * _UNSWING
    lean = (0.05 * walking + 0.2 * running) * _LEAN
    local[:, _TRUNK] = column_quaternions.multiply(
        column_quaternions.multiply(column_quaternions.about(1, turn), column_quaternions.about(0, lean)),
        local[:, _TRUNK],
    )
    rotations = column_quaternions.unit(local)

    bones = _BONES[..., build]
    sockets = column_quaternions.rotate(rotations[:, :1], bones[:, _LEGS[0]])
    hips = place_hips(_hips(acted[baking.HIPS], feet, walking, running), sockets, feet)
    heading = column_quaternions.about(1, root[2])
    rotations[:, _LEGS] = column_quaternions.multiply(heading, pose_legs(hips[:, None] + sockets, feet))
    rotations[:, 0] = column_quaternions.multiply(heading, rotations[:, 0])
    for level in _LEVELS:
        rotations[:, level] = column_quaternions.multiply(rotations[:, PARENTS[level]], rotations[:, level])

    offsets = column_quaternions.rotate(rotations[:, PARENTS], bones)
    offsets[:, 0] = column_quaternions.rotate(heading, hips)
    positions = offsets * state.scale
    for joint in range(1, len(JOINTS)):
        positions[:, joint] += positions[:, PARENTS[joint]]
    positions[::2] += root[:2, None]
    faces = rows[:, baking.FACES]
    faces[:, FACE["gaze_x"]] += 0.35 * look
    return positions, rotations, clamp(faces, -1, 1)


def _acted(state: CrowdMotionState, build: Ints, baked: BakedClips, through: float) -> Floats:
    """(n, CHANNELS): the newer take, faded in over the older."""

    def sample(layer: int, who: Ints | slice, intensity: Floats) -> Floats:
        take = state.take[layer, who]
        rows = baked.sample(state.label[layer, who], build[who], take, state.elapsed[layer, who] + through * TICK)
        # The body has three strengths, and the face every one between them.
        size = np.interp(intensity, *FACE_SIZES) / np.interp(STRENGTHS, *FACE_SIZES)[take // VARIANTS]
        rows[:, baking.FACES] *= 1 + (size[:, None] - 1) * _EXPRESSIVE
        return rows

    rows = sample(1, slice(None), mix(state.intensity[1], state.intensity[2], through))
    share = ease((state.age + through * TICK) / FADE)
    if (fading := np.flatnonzero(share < 1)).size:
        rows[fading] = mix(sample(0, fading, state.intensity[0, fading]), rows[fading], share[fading, None])
    return rows


def _striding(baked: BakedClips, build: Ints, lead: Floats, running: Floats) -> Floats:
    """(4, joints, n), against each joint's parent."""
    step, share = np.divmod((lead + 1) * ((STRIDES - 1) / 2), 1)
    around = baked.strides[build[:, None], :, step.astype(int)[:, None] + (0, 1), ROTATIONS]
    weights = np.stack([1 - share, share], 1)[..., None] * np.stack([1 - running, running], 1)[:, None]
    mixed = weights.reshape(-1, 1, 4).astype(np.float32) @ around.reshape(len(build), 4, -1)
    return np.asarray(mixed[:, 0].T).reshape(4, len(JOINTS), -1)


def _hips(acted: Floats, feet: Feet, walking: Floats, running: Floats) -> Floats:
    """A walker is highest over the standing leg, and a runner in the air."""
    airborne = feet.swing[0] + feet.swing[1]
    height = mix(0.776 + 0.02 * airborne, 0.748 - 0.025 * airborne, running)
    hips = mix(acted, np.array([0 * height, height, 0.03 * running]), walking)
    hips[0] -= (0.03 - 0.014 * walking) * (1 - running) * (feet.swing[0] - feet.swing[1])
    return hips
