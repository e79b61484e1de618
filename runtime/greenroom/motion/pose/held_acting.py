"""Laying held faces and gazes over what the plan and the clips ask of each body."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.content.protocol.held_acting import Influence
from greenroom.motion.clips import channels as c
from greenroom.motion.maths.ramps import DEGREE, ease, mix, within, wrap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import Members
from greenroom.motion.planning.gaze import CHEST_YAW, HEAD_PITCH, HEAD_YAW, SLACK
from greenroom.motion.pose.buffers import Channels, Moment

Times = tuple[float, float, float, float]  # stage seconds: start, ready, relax and end

_QUICKEST = 0.08  # seconds, of any fade
_QUICKEST_TURN = 0.3
_EYES_LEAD = 2.5  # They get there so many times as quickly as the head.
# By influence: the chest's share of the yaw, and the most that it turns.
_CHEST = {"usual": (0.25, 30 * DEGREE), "shoulders": (0.45, 40 * DEGREE), "waist": (0.7, 60 * DEGREE)}
_NECK_TURNS, _NECK_BENDS = 72 * DEGREE, 40 * DEGREE
_FRONT_ONLY_FROM = 150 * DEGREE  # Beyond it a head comes back round, so that it never flips from one side to the other.
_CLIPS_YIELD = 0.85  # of their turns of the head and the trunk
_TURNS = [c.WAIST + c.YAW, c.CHEST + c.YAW]


class FaceLayer(NamedTuple):
    """One held face of one character."""

    who: int
    times: Times
    channels: Floats  # (FACE_CHANNELS,)


class GazeLayer(NamedTuple):
    """One held gaze of one character. Angles are radians."""

    who: int
    times: Times
    influence: Influence
    other: int  # whom it is on, or NOBODY
    point: Vector | None  # With neither, it is straight ahead.
    offset: tuple[float, float]  # pitch and yaw
    kept_turn: tuple[float, float, float]


class HeldLayers(NamedTuple):
    """What the cast is holding. Later gazes lie over earlier ones."""

    faces: Sequence[FaceLayer]
    gazes: Sequence[GazeLayer]


def weight(times: Times, time: float, quickest: float = _QUICKEST, haste: float = 1.0) -> float:
    start, ready, relax, end = times
    coming, going = (time - start) / max(ready - start, quickest), (time - relax) / max(end - relax, quickest)
    return ease(coming * haste) * (1 - ease(going))


def is_over(times: Times, time: float) -> bool:
    return time >= max(times[3], times[2] + _QUICKEST_TURN)


def move_faces(layers: Sequence[FaceLayer], time: float, channels: Channels) -> None:
    """Each channel goes a share of the way to its limit, so that a movement shows on any expression."""
    moves: dict[int, Floats] = {}
    for who, times, face in layers:
        moves[who] = moves.get(who, 0.0) + face * weight(times, time)
    for who, move in moves.items():
        share = np.minimum(np.abs(move), 1.0)
        channels.face[who] += (np.sign(move) - channels.face[who]) * share


def direct_gazes(
    layers: Sequence[GazeLayer], members: Members, time: float, moment: Moment, channels: Channels
) -> None:
    held_eyes: dict[int, float] = {}  # how far the layers so far have taken over each character's eyes
    held_heads: dict[int, float] = {}
    for layer in layers:
        who, turn, sight = layer.who, moment.turn[layer.who], moment.sight[layer.who]
        pitch, yaw = _bearing(layer, members, moment)
        head, eyes = weight(layer.times, time, _QUICKEST_TURN), weight(layer.times, time, haste=_EYES_LEAD)
        if layer.influence == "head_alone":
            eyes *= 1 - held_eyes.get(who, 0.0)
        else:
            held_eyes[who] = mix(held_eyes.get(who, 0.0), 1.0, eyes)
        if layer.influence == "eyes":
            head, wanted = head * (1 - held_heads.get(who, 0.0)), layer.kept_turn
        else:
            share, most = _CHEST.get(layer.influence, (0.0, 0.0))
            chest = within(yaw * share, most)
            wanted = within(pitch, _NECK_BENDS), chest + within(yaw - chest, _NECK_TURNS), chest
        held_heads[who] = mix(held_heads.get(who, 0.0), 1.0, head)
        for follower, angle in zip((HEAD_PITCH, HEAD_YAW, CHEST_YAW, SLACK), (*wanted, 0.0), strict=True):
            turn[follower] = mix(turn[follower], angle, head)
        sight[c.PITCH], sight[c.YAW] = mix(sight[c.PITCH], pitch, eyes), mix(sight[c.YAW], yaw, eyes)
        channels.head[who, : c.ROLL] *= 1 - _CLIPS_YIELD * head
        channels.torso[who, _TURNS] *= 1 - _CLIPS_YIELD * head
        channels.head[who, c.AVERT :] *= 1 - eyes


def _bearing(layer: GazeLayer, members: Members, moment: Moment) -> tuple[float, float]:
    """The pitch and yaw of the line of sight, against the body's facing."""
    point = layer.point if layer.other == NOBODY else _head_of(layer.other, members, moment)
    pitch = yaw = 0.0
    if point:
        x, y, z = (there - here for there, here in zip(point, _head_of(layer.who, members, moment), strict=True))
        pitch, yaw = -math.atan2(y, math.hypot(x, z)), math.atan2(x, z) - float(moment.root[layer.who, 2])
    yaw = wrap(yaw + layer.offset[1])
    yaw *= 1 - ease((abs(yaw) - _FRONT_ONLY_FROM) / (math.pi - _FRONT_ONLY_FROM))
    return within(pitch + layer.offset[0], math.pi / 2), yaw


def _head_of(who: int, members: Members, moment: Moment) -> Vector:
    (x, z, _), (across, up, along) = moment.root[who].tolist(), moment.head_shift[who].tolist()
    return x + across, float(members.head_height[who]) + up, z + along
