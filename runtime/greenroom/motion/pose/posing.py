"""A pose as a pure function of motion's state and the time, so that it never depends on the frame rate."""

from collections.abc import Mapping, Sequence

from greenroom.base.arrays import some
from greenroom.base.timing import TICK
from greenroom.motion.body.skeleton import unposed
from greenroom.motion.clips.gait_style import SWINGING
from greenroom.motion.clips.timed_gestures import Gesturing
from greenroom.motion.model import MotionModel
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning.attentiveness import levels_at
from greenroom.motion.pose import (
    arms,
    attentiveness,
    buffers,
    exact_acting,
    face,
    floor_postures,
    gestures,
    head,
    held_acting,
    legs,
    life,
    postures,
    sampling,
    speech,
    stepping,
    stoop,
    trunk,
    walking,
)
from greenroom.motion.pose.avatars import arm_clearing, fitting
from greenroom.motion.pose.contacts import parts, props, touches
from greenroom.motion.pose.mocap import overlay, playing
from greenroom.motion.pose.speech import Utterance
from greenroom.motion.pose.world import Posed, place_in_world


def pose(
    state: MotionState,
    motion: MotionModel,
    utterances: Mapping[int, Utterance],
    tick: int,
    through: float,
    gesturing: Mapping[int, Sequence[Gesturing]] | None = None,
    held_layers: held_acting.HeldLayers | None = None,
    exact: Sequence[exact_acting.ExactLayers] = (),
) -> Posed:
    """The cast, `through` of the way from one tick to the next. `utterances` and `gesturing` are by character."""
    anatomy, count, time = motion.anatomy, len(motion.everyone), (tick + through) * TICK
    moment, channels, speaking = buffers.allocate(count)
    skeletons, feet = unposed(anatomy.rest, motion.everyone), legs.unplaced_feet(count)
    if not count:
        return Posed(skeletons.positions, skeletons.rotations, channels.face)
    imported = playing.clips_playing(state.composition, motion.clip_library, time)
    has_avatars = len(motion.avatars.rows) > 0

    # What is asked of each body, as channels.
    sampling.sample_plan(state, motion, through, moment, channels)
    sampling.sample_clips(state, motion, time, through, moment, channels)
    if motion.stoops is not None:
        stoop.add_stoop(motion.stoops, channels)
    if some(state.attentiveness.levels):
        attentiveness.show_attention(levels_at(state.attentiveness, through), moment, channels)
    if held_layers:
        held_acting.move_faces(held_layers.faces, time, channels)
        held_acting.direct_gazes(held_layers.gazes, motion.members, time, moment, channels)
    speech.perform_lines(utterances, time, speaking)
    shown = gestures.showing(gesturing, time, speaking) if gesturing else None
    life.add_life(motion.streams, motion.members.idles, time, speaking.beat, moment, channels)
    stepping.take_steps(state.footwork, anatomy.rest, anatomy.scale, time, moment, channels, feet)
    if some(moment.pace) or some(moment.gait[:, SWINGING]):
        walking.swing_arms(moment.gait, moment.pace, feet, motion.swinging_hands, channels.hands)
    touching, held = parts.parts_now(state, through), props.holders(state.holding, through)
    carrying = props.carry(held, touching, motion, time, speaking, moment, channels)
    if shown:
        gestures.lay_over(shown, carrying, motion, through, moment, channels)
    parts.prepare(touching, carrying, motion, moment, channels)
    if some(moment.seated):
        seats = state.footwork.seat, state.footwork.seat_place, motion.seats.drop
        postures.lower_bodies(*seats, anatomy.rest, anatomy.scale, moment, channels, feet)
        floor_postures.lower_to_floor(state.footwork, motion, moment.seated, channels, feet)

    # The joints, from the hips outward.
    exact_acting.steady_chests(exact, time, moment)
    trunk.pose_trunk(moment, channels, feet, skeletons)
    legs.pose_legs(feet, legs.CAST_LIMITS, skeletons)
    head.pose_heads(state.gaze.regard, motion.members, through, moment, channels, skeletons)
    if imported:
        overlay.pose_bodies(imported, moment, channels, skeletons)
    exact_acting.turn_heads(exact, time, skeletons)
    asked = exact_acting.set_faces(exact, time, moment, channels) if exact else channels.face
    face.pose_faces(speaking, moment, channels, skeletons)
    exact_acting.finish_faces(exact, time, asked, channels, skeletons)
    arms.pose_arms(anatomy, motion.seats, moment, channels, skeletons)
    if imported:
        overlay.pose_arms(imported, moment.seated, skeletons)

    # From stand-ins to the bodies that are seen, and into the world.
    if has_avatars:
        skeletons = fitting.fit_avatars(motion, moment.at_table, skeletons)
    if imported or has_avatars:
        arm_clearing.clear_arms(motion, imported, moment.at_table, skeletons)
    place_in_world(moment.root, anatomy.scale, skeletons)

    # Hands that touch someone or hold something, now that every body is where it is seen.
    if touching:
        touches.make_contact(touching, carrying, motion, moment.root, skeletons)
    in_hand = props.place_props(held, state.holding, motion, time, through, moment, skeletons) if held else ()
    return Posed(skeletons.positions, skeletons.rotations, channels.face, in_hand)
