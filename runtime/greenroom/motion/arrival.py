"""Putting bodies at their goals with no walk, for a cut."""

import numpy as np

from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.body.skeleton import at
from greenroom.motion.maths import vectors as v
from greenroom.motion.model import MotionModel
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning import footwork, postures
from greenroom.motion.planning.goals import STAND
from greenroom.motion.planning.postures import ON_CHAIR


def put_at_goals(state: MotionState, motion: MotionModel) -> None:
    """Each is at rest there, and already in its posture."""
    steps, goals, members = state.footwork, state.goals, motion.members
    at_rest = footwork.initial(members, goals.place, state.composition, motion.clip_library.traits.stance)
    for array, fresh in zip(steps, at_rest, strict=True):
        array[:] = fresh
    steps.seated[:], steps.head_shift[:] = 0, 0
    for who in np.flatnonzero(goals.posture != STAND).tolist():
        place, scale = at(goals.place, who), members.scale[who]
        seat = steps.seat[who] = postures.seat_for(goals.posture[who], goals.support[who])
        steps.seated[who], steps.seat_place[who] = 1, postures.place_of(seat, at(goals.seat, who), place, scale)
        postures.shift_head(steps.head_shift[who], steps.seat_place[who], 1.0, members.seat_drop[who], place[2])
        steps.head_shift[who, 0] = steps.head_shift[who, 1]
        for side in (LEFT, RIGHT) if seat != ON_CHAIR else ():
            foot = footwork.foot_for(place, v.ZERO, side, members.half_stance[who], scale)
            steps.planted_at[who, side] = steps.lifted_from[who, side] = foot
