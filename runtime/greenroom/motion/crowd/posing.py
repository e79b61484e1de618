"""A crowd's pose as a pure function of its state and the time.

Baked takes stand in for the cast's passes from sampling to the face. The legs and the world are the cast's own passes.
"""

import numpy as np

from greenroom.base.arrays import Ints
from greenroom.base.compiling.threads import in_parallel
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.motion.body.physique import physique
from greenroom.motion.body.skeleton import Skeletons, unposed
from greenroom.motion.crowd import bodies, sampling, stepping
from greenroom.motion.crowd.baked_clips import BakedClips, Tables
from greenroom.motion.crowd.baking import AGE, BUILDS, CHANNELS
from greenroom.motion.crowd.crowd_motion import CrowdMotionState
from greenroom.motion.pose import legs
from greenroom.motion.pose.world import Posed, place_in_world

_BATCH = 256  # So many people's joints stay in the processor's cache from pass to pass.
_LEAST_FOR_A_THREAD = 1024
_RESTS = np.array([physique(AGE, build).rest for build in BUILDS])


def pose(state: CrowdMotionState, build: Ints, baked: BakedClips, through: float) -> Posed:
    """Everyone, `through` of the way from one tick to the next. `build` indexes BUILDS."""
    skeletons = unposed(_RESTS, build.astype(int))
    posed = Posed(skeletons.positions, skeletons.rotations, np.empty((len(build), len(FACE_CHANNELS))))
    tables = baked.tables_for(state.label)
    in_parallel(_pose, len(build), _LEAST_FOR_A_THREAD, state, tables, float(through), skeletons, posed)
    return posed


def _pose(
    start: int,
    stop: int,
    state: CrowdMotionState,
    tables: Tables,
    through: float,
    everyone: Skeletons,
    posed: Posed,
) -> None:
    for first in range(start, stop, _BATCH):
        some = slice(first, min(first + _BATCH, stop))
        skeletons = Skeletons(everyone.rest, everyone.body[some], everyone.positions[some], everyone.rotations[some])
        count = len(skeletons.body)
        acted, root, feet = np.empty((count, CHANNELS), np.float32), np.empty((count, 3)), legs.unplaced_feet(count)

        sampling.sample_takes(state, first, tables, skeletons.body, through, acted, posed.faces[some])
        stepping.take_steps(state, first, through, acted, skeletons, root, feet)
        bodies.pose_bodies(state, first, through, acted, tables.strides, feet, skeletons)
        legs.pose_legs(feet, legs.CROWD_LIMITS, skeletons)
        place_in_world(root, state.scale[some].astype(float), skeletons)
