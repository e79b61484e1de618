"""Motion's whole state, and its part of a tick. `pose.posing` turns this state and a time into a pose."""

from typing import NamedTuple

from greenroom.base.arrays import Floats
from greenroom.motion.model import MotionCues, MotionModel
from greenroom.motion.planning import (
    attentiveness,
    composer,
    expressions,
    footwork,
    gaze,
    goals,
    holding,
    locomotion,
    mocap_sync,
    touching,
)
from greenroom.motion.planning.attentiveness import Attentiveness
from greenroom.motion.planning.composition import Composition
from greenroom.motion.planning.expressions import Expressions
from greenroom.motion.planning.footwork import Footwork
from greenroom.motion.planning.gaze import Gaze
from greenroom.motion.planning.goals import Goals
from greenroom.motion.planning.holding import Holding
from greenroom.motion.planning.touching import Touching


class MotionState(NamedTuple):
    """Everything about the cast's motion that a tick changes, in place: clips, gaze, steps, expressions and goals."""

    composition: Composition
    gaze: Gaze
    footwork: Footwork
    expressions: Expressions
    goals: Goals
    touching: Touching
    holding: Holding
    attentiveness: Attentiveness


def initial(motion: MotionModel, cues: MotionCues, root: Floats) -> MotionState:
    composition = composer.initial(motion, cues, (root != motion.marks).any(1))
    mocap_sync.start_in_step(composition, motion.clip_library)
    steps = footwork.initial(motion.members, root, composition, motion.clip_library.traits.stance)
    first_goals = goals.initial(motion.marks, motion.seating.has_chair)
    rest = touching.initial(len(root)), holding.initial(len(root)), attentiveness.initial(len(root), cues.tick)
    return MotionState(composition, gaze.initial(motion), steps, expressions.initial(motion, cues), first_goals, *rest)


def update(state: MotionState, motion: MotionModel, cues: MotionCues, of_face: MotionCues | None = None) -> None:
    """`of_face` is for when the body is to show something else than the face."""
    steps = state.footwork
    locomotion.update(steps, state.goals, motion, state.composition, state.expressions.moods, cues)
    gaze.update(state.gaze, state.goals, motion.members, cues, steps.root, steps.head_shift, steps.pace)
    composer.update(state.composition, motion, cues, state.gaze.aim, steps.root, state.goals.place)
    mocap_sync.keep_in_step(state.composition, motion.clip_library, cues.tick)
    touching.update(state.touching, steps.root, steps.velocity)
    holding.update(state.holding, state.composition, motion.clip_library.traits.aimed, cues.tick)
    expressions.update(state.expressions, motion, of_face or cues, cues)
