"""Laying timed gestures over what the clips ask of each body. Later ones fade in over earlier ones."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK
from greenroom.content.animation.faces import FACE
from greenroom.content.animation.gestures import gesture_shapes
from greenroom.motion.body.rig import LEFT, SIGNS, UPPER_ARMS
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.clips.timed_gestures import (
    Gesturing,
    body_poses,
    fingers_behind,
    glance,
    hand_poses,
    progress,
    uses_hands,
)
from greenroom.motion.maths.ramps import DEGREE, TURN, clamp, ease, look_up, saturate, within
from greenroom.motion.model import MotionModel
from greenroom.motion.planning.gaze import AIM, CHEST_YAW, HEAD_PITCH, HEAD_YAW
from greenroom.motion.pose import sitting
from greenroom.motion.pose.arms import HANGING_TURN
from greenroom.motion.pose.buffers import Channels, Moment, Speaking
from greenroom.motion.pose.hand_blending import blend_hands

_HEAD_ROLL, _TRUNK, _SHOULDERS, _BROWS, _LIDS = 2, slice(3, 9), [9, 10, 9, 10], 11, 12  # in `body_poses`
_INNER_BROW, _OUTER_BROW, _FURROW = FACE["brow_inner"], FACE["brow_outer"], FACE["furrow"]
_OTHER_HAND = 0.8  # Its share of the amount, since two hands that match look mechanical.
# An arm's yaw toward its own side, by the target's. Where it cannot reach, it goes back round without a jump.
_WANTED_YAWS = np.array([-180, -130, -50, 115, 180]) * DEGREE
_REACHED_YAWS = np.array([115, -50, -50, 115, 115]) * DEGREE
_PITCHES = (-55 * DEGREE, 60 * DEGREE)
_CHEST_JOINS = 14 * DEGREE  # at most, toward a target at its side
_HEAD_FOLLOWS, _WIDEST_GLANCE, _LONGEST_GLANCE = 0.65, 85 * DEGREE, 70 * DEGREE  # The eyes make up the rest.
_NEAREST, _BENT_ARM_DROPS = 0.1, 0.08  # metres ahead of the shoulder, and down, for a wrist with no room
_LOWEST_OVER_TABLE = -8 * DEGREE


class Showing(NamedTuple):
    """A gesture at the moment that is being posed, as `progress` gives it."""

    who: int
    depth: int  # how many of that character's are under it
    gesture: Gesturing
    weight: float
    before: int
    after: int
    share: float
    fingers: float  # as `fingers_behind` gives it
    glancing: float  # as `glance` gives it


def showing(gestures: Mapping[int, Sequence[Gesturing]], time: float, speaking: Speaking) -> list[Showing]:
    """It also stills the small beats of speech, which would blur a gesture's stroke."""
    found = []
    for who, own in gestures.items():
        depth = 0
        for gesture in own:
            if (now := progress(gesture, time))[0] > 0:
                glancing = glance(gesture, time) if gesture.glances else 0.0
                found.append(Showing(who, depth, gesture, *now, fingers_behind(gesture, time), glancing))
                speaking.beat[who] *= 1 - now[0]
                depth += 1
    return found


def lay_over(
    shown: list[Showing],
    carrying: Mapping[int, float],
    motion: MotionModel,
    through: float,
    moment: Moment,
    channels: Channels,
) -> None:
    """`carrying` is how far each holder's hand is taken up with its prop."""
    _move_bodies(shown, moment, channels)
    with_hands = [each for each in shown if uses_hands(each.gesture.name)]
    for depth in sorted({each.depth for each in with_hands}):
        layer = [each for each in with_hands if each.depth == depth]
        _move_hands(layer, carrying, motion, through, moment, channels)


def _move_bodies(shown: list[Showing], moment: Moment, channels: Channels) -> None:
    added: dict[int, Floats] = {}
    for who, _, gesture, weight, before, after, share, *_ in shown:
        poses, size = body_poses(gesture.name, gesture.sides[0]), gesture.amount * weight
        own = poses[before] * (size * (1 - share)) + poses[after] * (size * share)
        added[who] = added[who] * (1 - weight * (not uses_hands(gesture.name))) + own if who in added else own
    rows, body = np.array(list(added)), np.array(list(added.values()))
    # With the gaze, and not with the clips, whose limit a hanging head has already reached.
    moment.turn[rows, HEAD_PITCH] += body[:, c.PITCH]
    moment.turn[rows, HEAD_YAW] += body[:, c.YAW]
    channels.head[rows, c.ROLL] += body[:, _HEAD_ROLL]
    channels.head[rows, c.LIDS] += body[:, _LIDS] * (1 - channels.head[rows, c.LIDS])
    channels.torso[rows] += np.hstack([body[:, _TRUNK], body[:, _SHOULDERS]])
    # The brows of a strong expression stay as they are.
    brows = body[:, _BROWS] * np.maximum(1 - np.abs(channels.face[rows, _INNER_BROW]), 0)
    channels.face[rows, _INNER_BROW] += brows
    channels.face[rows, _OUTER_BROW] += np.maximum(brows, 0)
    channels.face[rows, _FURROW] -= np.minimum(brows, 0)


def _move_hands(
    shown: list[Showing],
    carrying: Mapping[int, float],
    motion: MotionModel,
    through: float,
    moment: Moment,
    channels: Channels,
) -> None:
    """Of one gesture for each of some characters. Each hand fades by itself, so each has a row of its own."""
    hands = [(each, side) for each in shown for side in each.gesture.sides]
    cells = [each.who for each, _ in hands], [side for _, side in hands]
    layers, shares = np.empty((len(hands), 2, 2, h.HAND_CHANNELS)), np.empty((len(hands), 2))
    layers[:, 0] = channels.hands[cells][:, None]
    for row, ((who, _, gesture, weight, before, after, share, fingers, glancing), side) in enumerate(hands):
        shape, amount = gesture_shapes()[gesture.name], gesture.amount * (side == gesture.sides[0] or _OTHER_HAND)
        poses = hand_poses(gesture.name, amount, *motion.build_of(who))
        hand = poses[before] * (1 - share) + poses[after] * share
        if moment.seated[who]:
            sitting.lift_hand(hand, who, motion.seats, moment)
        if shape.aim:
            yaw = _aim(hand, who, side, gesture, weight, motion, through, moment, channels)
            if glancing and side == gesture.sides[0]:
                _glance(who, yaw, glancing, moment)
        if side == LEFT and who in carrying:
            fingers *= 1 - carrying[who]
            weight *= 1 if shape.with_prop else 1 - carrying[who]
        if fingers < 1:
            hand[h.THUMB_CURL :] += (layers[row, 0, 0, h.THUMB_CURL :] - hand[h.THUMB_CURL :]) * (1 - fingers)
        layers[row, 1], shares[row] = hand, (1 - weight, weight)
    blended = np.empty((len(hands), 2, h.HAND_CHANNELS))
    blend_hands(layers, shares, blended)
    channels.hands[cells] = blended[:, 0]


def _aim(
    hand: Floats,
    who: int,
    side: int,
    gesture: Gesturing,
    weight: float,
    motion: MotionModel,
    through: float,
    moment: Moment,
    channels: Channels,
) -> float:
    """It swings a hand that is written straight ahead about its shoulder, and gives the yaw that it reaches.

    With no target, it follows the gaze.
    """
    sign, (out, height, ahead) = float(SIGNS[side]), motion.anatomy.rest[who, UPPER_ARMS[LEFT]].tolist()
    yaw, pitch = float(moment.turn[who, AIM]), 0.0
    if gesture.point:
        (x, z, facing), scale = moment.root[who].tolist(), float(motion.anatomy.scale[who])
        x = gesture.point[0] + gesture.drift[0] * through * TICK - x - sign * out * scale * math.cos(facing)
        z = gesture.point[2] + gesture.drift[1] * through * TICK - z + sign * out * scale * math.sin(facing)
        yaw = math.atan2(x, z) - facing
        if gesture_shapes()[gesture.name].aim == "straight":
            above = height * scale + float(moment.head_shift[who, 1] + motion.members.head_lift[who])
            pitch = clamp(math.atan2(gesture.point[1] - above, math.hypot(x, z)), *_PITCHES)
            pitch += max(_LOWEST_OVER_TABLE - pitch, 0.0) * ease(float(moment.at_table[who]))
    if side == gesture.sides[0]:
        moment.turn[who, CHEST_YAW] += _CHEST_JOINS * weight * math.sin(yaw - moment.turn[who, CHEST_YAW])
    twist = channels.torso[who, c.WAIST + c.YAW] + channels.torso[who, c.CHEST + c.YAW]
    chest = float(moment.turn[who, CHEST_YAW] + twist)
    yaw = look_up((sign * (yaw - chest) + TURN / 2) % TURN - TURN / 2, _WANTED_YAWS, _REACHED_YAWS)
    reached, yaw = sign * yaw + chest, yaw + sign * chest * (1 - HANGING_TURN)

    around, radius, level = hand[: h.HEIGHT + 1].tolist()
    x, y, z = radius * math.sin(around) - out, level - height, radius * math.cos(around) - ahead
    z -= max(z - _NEAREST, 0.0) * (1 - gesture.reach)
    y -= _BENT_ARM_DROPS * (1 - gesture.reach)
    y, z = y * math.cos(pitch) + z * math.sin(pitch), z * math.cos(pitch) - y * math.sin(pitch)
    x, z = out + x * math.cos(yaw) + z * math.sin(yaw), ahead + z * math.cos(yaw) - x * math.sin(yaw)
    hand[: h.HEIGHT + 1] = math.atan2(x, z), math.hypot(x, z), y + height
    hand[h.UPRIGHT], hand[h.AIMED] = 1, 0
    return reached


def _glance(who: int, yaw: float, share: float, moment: Moment) -> None:
    turn = saturate(_HEAD_FOLLOWS * within(yaw, _WIDEST_GLANCE) - moment.turn[who, HEAD_YAW], _LONGEST_GLANCE)
    moment.turn[who, HEAD_YAW] += turn * share
    moment.sight[who, c.YAW] += (yaw - moment.sight[who, c.YAW]) * share
