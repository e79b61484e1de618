"""A pose as a pure function of motion's state and the time, so that it never depends on the frame rate."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK
from greenroom.content.animation.faces import FACE, FACE_CHANNELS
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.arm_clearing import clear_arms
from greenroom.motion.body.rig import JOINT
from greenroom.motion.body.skeleton import Skeleton
from greenroom.motion.clips import channels, hand_keys, sitting
from greenroom.motion.easing import ease, mix
from greenroom.motion.model import MotionModel
from greenroom.motion.motion_state import MotionState, resting_heads
from greenroom.motion.planning import composer, footwork, gaze, mood_style
from greenroom.motion.planning.composer import ARMS, HEAD, LEGS, TORSO
from greenroom.motion.pose import mocap_overlay, speech
from greenroom.motion.pose.arms import blend_hands, pose_arms
from greenroom.motion.pose.face import JAW_OPENING, compose_face
from greenroom.motion.pose.head import parallax, pose_eyes, pose_head
from greenroom.motion.pose.idle import Idle, idle
from greenroom.motion.pose.legs import Feet, place_feet, place_hips, pose_legs
from greenroom.motion.pose.speech import Utterance

_SPINE = [JOINT[name] for name in ("hips", "spine", "chest", "upperChest")]
# Each spine joint's share, hips first, of: the pelvis's angles, the waist's, the chest's, and the turn to the focus.
# The spine undoes most of the pelvis's tilt, as a person's does when the weight goes onto one leg.
_OF_PELVIS = np.array([1.0, 0.45, 0.0, -0.2])[:, None]
_OF_WAIST = np.array([0.15, 0.65, 1.0, 1.0])[:, None]
_OF_CHEST = np.array([0.0, 0.0, 0.4, 1.0])[:, None]
_OF_GAZE = np.array([0.25, 0.45, 0.75, 1.0])
_DEGREE = np.pi / 180
_MOST_CARRIED = 45 * _DEGREE


@dataclass(frozen=True, slots=True)
class Posed:
    """The joints and faces of several characters at one moment, in world space."""

    positions: Floats  # (n, joints, 3), metres
    rotations: Floats  # (n, joints, 4), xyzw
    faces: Floats  # (n, FACE_CHANNELS), -1..1


def pose(
    state: MotionState, motion: MotionModel, utterances: Mapping[int, Utterance], tick: int, through: float
) -> Posed:
    """The cast, `through` of the way from one tick to the next. `utterances` are by character."""
    anatomy, time = motion.anatomy, (tick + through) * TICK
    if not len(anatomy.rest):
        return Posed(anatomy.rest.copy(), np.zeros((0, len(JOINT), 4)), np.zeros((0, len(FACE_CHANNELS))))
    head, torso, legs = (
        composer.blended(state.composition, motion, part, time, through) for part in (HEAD, TORSO, LEGS)
    )
    seated = _now(state.footwork.seated, through)
    hands = _hands(state, motion, seated, time, through)
    vigour, pace = _now(state.expressions.vigour, through), _now(state.footwork.pace, through)
    root, turn = footwork.root_at(state.footwork, through), gaze.turned(state.gaze, through)
    life = idle(motion.streams, time)
    mouth, speaking, beat = _speech(utterances, len(root), time)

    legs *= (1 - pace)[:, None]
    if state.expressions.moods.any():
        moods = _now(state.expressions.moods, through)
        head += moods @ mood_style.mood_styles().head
        torso += moods @ mood_style.mood_styles().torso
    _add_life(head, torso, legs, hands, life, vigour)
    _add_beats(head, torso, hands, beat * vigour)
    sitting.lower_body(seated, anatomy, torso, legs)
    feet = place_feet(state.footwork, anatomy, root, legs, time)
    _add_walk(torso, legs, hands, feet, pace)

    spine = _spine_angles(torso, legs, turn, hands[..., hand_keys.ON_HEAD].mean(1))
    rotations = q.from_angles(spine)
    hips = place_hips(
        anatomy.rest, anatomy.rest[:, 0] + legs[:, channels.HIPS], rotations[:, 0], feet, np.maximum(pace, seated)
    )
    skeleton = Skeleton(anatomy.rest, hips)
    skeleton.rotations[:, _SPINE] = rotations
    pose_legs(skeleton, feet)
    motion.proportions.sit(skeleton, seated)

    skeleton["neck"] = q.multiply(skeleton["upperChest"], q.about(q.X, head[:, channels.JUT]))
    heads = _to_world(skeleton.positions(), root, anatomy.scale)[:, JOINT["head"]]
    heads[:, 1] += motion.proportions.head_lift
    shift, settled = parallax(state.gaze, through, resting_heads(motion, root, seated), heads)
    pose_head(skeleton, head, spine[:, -1], turn, shift, settled)
    sight = _now(state.gaze.eyes, through) + shift + life.dart * (1.2 * _DEGREE, 2 * _DEGREE)
    expression = _now(state.expressions.face, through)
    if imported := mocap_overlay.overlay(state.composition, motion.clip_library, time):
        turned = imported.pose_body(skeleton, (1 - pace) * (1 - ease(seated)))
        root[:, 2], sight[:, 1] = root[:, 2] + turned, sight[:, 1] - turned
        imported.add_faces(expression)
        imported.aim_eyes(head)
    looking = pose_eyes(skeleton, head, sight)
    shoulders = torso[:, channels.SHOULDERS].reshape(-1, 2, 2)
    at_table = seated * (motion.seating.table is not None)
    pose_arms(skeleton, anatomy, hands, shoulders, turn[:, gaze.AIM], at_table)
    if imported:
        imported.pose_arms(skeleton, ease(at_table))

    closed = np.maximum(life.blink, head[:, channels.LIDS] + expression[:, FACE["blink"]])
    faces = compose_face(expression, mouth, speaking, beat, closed, looking)
    skeleton["jaw"] = q.multiply(skeleton["head"], q.about(q.X, JAW_OPENING * faces[:, FACE["mouth_open"]]))
    positions = motion.proportions.positions(skeleton, seated, motion.seating.table is not None)
    if imported or motion.proportions.rows:
        unchecked = imported.arm_shares(len(root)) if imported else np.zeros(len(root))
        unchecked[motion.proportions.rows] = 1
        clear_arms(skeleton, positions, motion.seen, unchecked, ease(2 * at_table - 1))
    world = q.multiply(q.about(q.Y, root[:, 2:]), skeleton.rotations)
    return Posed(_to_world(positions, root, anatomy.scale), world, faces)


def _now(moments: Floats, through: float) -> Floats:
    return mix(moments[..., 0], moments[..., 1], through)


def _hands(state: MotionState, motion: MotionModel, seated: Floats, time: float, through: float) -> Floats:
    values, shares = composer.layers(state.composition, motion, ARMS, time, through)
    layers = values.reshape(*shares.shape, 2, hand_keys.HAND_CHANNELS)
    if seated.any():
        sitting.rest_hands(seated, motion.seating.table is not None, motion.anatomy, motion.seated_hands, layers)
    return blend_hands(layers, shares)


def _to_world(positions: Floats, root: Floats, scale: Floats) -> Floats:
    world = q.rotate(q.about(q.Y, root[:, 2:]), positions * scale[:, None, None])
    world[..., ::2] += root[:, None, :2]
    return world


def _speech(utterances: Mapping[int, Utterance], count: int, time: float) -> tuple[Floats, Floats, Floats]:
    mouth, edge, beat = np.zeros((count, len(FACE_CHANNELS))), np.zeros(count), np.zeros(count)
    for character, utterance in utterances.items():
        mouth[character], beat[character] = speech.perform(utterance, time)
        edge[character] = min(time - utterance.began, utterance.began + utterance.seconds - time)
    return mouth, ease(edge / 0.15), beat


def _spine_angles(torso: Floats, legs: Floats, turn: Floats, hands_on_head: Floats) -> Floats:
    angles = legs[:, None, channels.PELVIS] * _OF_PELVIS
    angles += torso[:, None, channels.WAIST] * _OF_WAIST + torso[:, None, channels.CHEST] * _OF_CHEST
    angles[..., 1] += turn[:, gaze.CHEST_YAW, None] * _OF_GAZE
    # A head that is held in the hands takes the chest round with it.
    behind = np.tanh((turn[:, gaze.HEAD_YAW] - angles[:, -1, 1]) / _MOST_CARRIED) * _MOST_CARRIED
    angles[..., 1] += (0.7 * hands_on_head * behind)[:, None] * _OF_GAZE
    return np.asarray(angles)


def _add_life(head: Floats, torso: Floats, legs: Floats, hands: Floats, life: Idle, vigour: Floats) -> None:
    breath = life.breath * vigour
    torso[:, channels.CHEST.start] -= 0.9 * _DEGREE * breath
    torso[:, channels.SHOULDERS][:, ::2] += 1.1 * _DEGREE * breath[:, None]
    torso[:, channels.WAIST] += life.drift[:, :3] * (0.6 * _DEGREE, 1.4 * _DEGREE, 0.7 * _DEGREE)
    head[:, channels.HEAD_ANGLES] += life.drift[:, 3:6] * (1.3 * _DEGREE, 1.5 * _DEGREE, 1.6 * _DEGREE)
    legs[:, channels.HIPS][:, ::2] += life.drift[:, [2, 6]] * (0.007, 0.005)
    hands[..., hand_keys.CURL] += 0.03 * life.drift[:, 4:6, None]
    # The hips go back as the trunk goes forward, or the body would topple.
    legs[:, channels.HIPS.stop - 1] -= 0.16 * torso[:, channels.WAIST.start]


def _add_beats(head: Floats, torso: Floats, hands: Floats, beat: Floats) -> None:
    head[:, channels.HEAD_ANGLES.start] += 2.6 * _DEGREE * beat
    torso[:, channels.CHEST.start] += 1.2 * _DEGREE * beat
    stroke = beat[:, None] * hands[..., hand_keys.FREE]
    hands[..., hand_keys.HEIGHT] -= 0.032 * stroke
    hands[..., hand_keys.RADIUS] += 0.014 * stroke
    hands[..., hand_keys.WRIST.stop - 1] -= 9 * _DEGREE * stroke


def _add_walk(torso: Floats, legs: Floats, hands: Floats, feet: Feet, pace: Floats) -> None:
    left_ahead = np.tanh((feet.ankle[:, 0, 2] - feet.ankle[:, 1, 2]) / 0.45) * pace
    legs[:, channels.PELVIS.start + 1] -= 8 * _DEGREE * left_ahead
    legs[:, channels.HIPS.start + 1] -= (0.024 - 0.018 * feet.swing.sum(1)) * pace  # Highest over the standing leg.
    torso[:, channels.CHEST.start + 1] += 4 * _DEGREE * left_ahead
    torso[:, channels.WAIST.start] += 3 * _DEGREE * pace
    swing = left_ahead[:, None] * (-1, 1) * hands[..., hand_keys.UPRIGHT]
    hands[..., hand_keys.AROUND] -= 0.75 * swing
    hands[..., hand_keys.RADIUS] += 0.065 * swing**2
    hands[..., hand_keys.HEIGHT] += 0.05 * swing**2 + 0.02 * swing
