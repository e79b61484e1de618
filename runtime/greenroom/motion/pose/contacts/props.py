"""Carrying a prop: the pose of the hand that holds it, the glances at it, and where it is in the world."""

import math

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.content.animation.props import PROPS, PropName, carrying
from greenroom.motion.body.rig import HANDS, LEFT
from greenroom.motion.body.skeleton import Skeletons
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, TURN, clamp, ease
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.planning import holding
from greenroom.motion.planning.gaze import HEAD_PITCH, HEAD_YAW
from greenroom.motion.planning.holding import Holding
from greenroom.motion.pose.buffers import Channels, Moment, Speaking
from greenroom.motion.pose.contacts import hand_poses
from greenroom.motion.pose.contacts.parts import CENTIMETRE, Part
from greenroom.motion.pose.contacts.posed_body import PosedBody
from greenroom.motion.pose.world import HeldProp

_GLANCE_PERIODS, _GLANCE_SECONDS, _GLANCE_RAMP = (7.0, 11.0), 3.0, 0.7  # Each holder has a period between those two.
_SIZES = (0.9, 1.15)  # A prop suits its holder, within these limits.
_STREAM_STEPS = 1000
_READING_SIGHT, _READING_HEAD = (42 * DEGREE, 14 * DEGREE), (22 * DEGREE, 9 * DEGREE)  # pitch and yaw
_PASSES_WITHIN = 0.4  # The share of a change in which a prop changes hands. It turns round in the rest.
_SWING, _SWING_SECONDS = 7 * DEGREE, 1.0  # of something that hangs, in a walk


def holders(state: Holding, through: float) -> dict[int, Floats]:
    """The shares of the carrying poses, for each character who has any."""
    rows = np.flatnonzero(state.prop + state.changing).tolist()
    return {who: holding.shares(state, who, through) for who in rows}


def carry(
    held: dict[int, Floats],
    parts: dict[int, Part],
    motion: MotionModel,
    time: float,
    speaking: Speaking,
    moment: Moment,
    channels: Channels,
) -> dict[int, float]:
    """It gives how far each holder's hand is taken up with its prop."""
    taken = {}
    for who, shares in held.items():
        hand, pose, total, reading = channels.hands[who, LEFT], np.zeros(h.HAND_CHANNELS), 0.0, 0.0
        is_free = (1 - speaking.share[who]) * (1 - moment.pace[who]) * (1 - parts[who].ready if who in parts else 1)
        for name, share in zip(PROPS, shares.tolist(), strict=True):
            if share:
                ways = carrying()[name]
                glance = share * float(is_free) * _glance(int(motion.streams[who]), time) if ways.read else 0.0
                pose += hand_poses.fitted(ways.carried, *motion.build_of(who)) * (share - glance)
                if ways.read and glance:
                    pose += hand_poses.fitted(ways.read, *motion.build_of(who)) * glance
                total, reading = total + share, reading + glance
        if total:
            pose /= total
            hand[h.THUMB_CURL :] += (pose[h.THUMB_CURL :] - hand[h.THUMB_CURL :]) * total
            hand_poses.lay_over(hand, pose, total * (1 - hand[h.AIMED]))  # It may point with what it holds.
        if reading:
            _look_down(who, reading, moment, channels)
        taken[who] = total
    return taken


def place_props(
    held: dict[int, Floats],
    state: Holding,
    motion: MotionModel,
    time: float,
    through: float,
    moment: Moment,
    skeletons: Skeletons,
) -> tuple[HeldProp, ...]:
    """It also levels each hand that holds something level."""

    def in_hand(who: int, name: PropName, share: float) -> tuple[Vector, Rotation, float]:
        body = PosedBody(motion, skeletons, who, moment.root)
        swing = _SWING * float(moment.pace[who]) * math.sin(TURN * time / _SWING_SECONDS)
        return *_gripped(body, name, share, swing), clamp(body.measures.scale, *_SIZES)

    props = []
    for who, shares in held.items():
        other, done = int(state.passed[who]), holding.progress(state, who, through)
        is_passing = other != NOBODY and done < 1
        number = int(state.prop[who]) - 1 if is_passing else int(shares.argmax())
        if number < 0 or not (shown := 1.0 if is_passing else ease(2 * float(shares[number]) - 1)):
            continue
        position, rotation, size = in_hand(who, PROPS[number], float(shares[number]))
        if is_passing:
            from_position, from_rotation, from_size = in_hand(other, PROPS[number], 1 - ease(done))
            share, turned = ease(done / _PASSES_WITHIN), ease(done)
            # The two face each other, so their grips are half a turn apart, and a blend could go either way round.
            rotation = r.blend(from_rotation, r.multiply(r.about(v.Y, math.pi), rotation), share)
            rotation = r.multiply(r.about(v.Y, -math.pi * turned), rotation)
            position, size = v.mix(from_position, position, share), from_size + (size - from_size) * turned
        props.append(HeldProp(PROPS[number], who, position, rotation, size * shown))
    return tuple(props)


def _gripped(body: PosedBody, name: PropName, share: float, swing: float) -> tuple[Vector, Rotation]:
    ways, hand = carrying()[name], body.turn(HANDS[LEFT])
    rotation = hand
    if ways.keeps == "level":
        rotation = r.multiply(r.between(r.rotate(hand, v.Z), v.Y), hand)
        body.turn_hand(LEFT, r.blend(hand, rotation, share))
        body.settle()
        rotation = r.multiply(rotation, r.about(v.X, math.pi / 2))  # Its top is toward the thumb.
    elif ways.keeps == "hanging":
        rotation = r.multiply(body.facing, r.about(v.X, swing))
    along, out, thumbward = v.scale(ways.at, CENTIMETRE * body.measures.scale)
    return body.carried(HANDS[LEFT], v.add(body.measures.palm, (along, -out, thumbward))), rotation


def _glance(stream: int, time: float) -> float:
    own = stream % _STREAM_STEPS / _STREAM_STEPS
    period = _GLANCE_PERIODS[0] + (_GLANCE_PERIODS[1] - _GLANCE_PERIODS[0]) * own
    since = (time + stream // _STREAM_STEPS % _STREAM_STEPS) % period
    return ease(since / _GLANCE_RAMP) * ease((_GLANCE_SECONDS + _GLANCE_RAMP - since) / _GLANCE_RAMP)


def _look_down(who: int, share: float, moment: Moment, channels: Channels) -> None:
    turn = moment.turn[who]
    turn *= 1 - share
    turn[HEAD_PITCH] += _READING_HEAD[c.PITCH] * share
    turn[HEAD_YAW] += _READING_HEAD[c.YAW] * share
    moment.sight[who] += (_READING_SIGHT - moment.sight[who]) * share
    channels.head[who, : c.YAW + 1] *= 1 - share
