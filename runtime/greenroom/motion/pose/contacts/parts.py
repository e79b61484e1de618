"""Each character's part in a touch at one moment, and what that asks of its body before any joint is turned."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Floats
from greenroom.base.timing import TICK
from greenroom.content.animation.touches import TOUCHES, Reaching, Role, TouchName, touches
from greenroom.motion.body.rig import LEFT, SIGNS
from greenroom.motion.body.skeleton import at
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths.ramps import DEGREE, clamp, ease
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.motion_state import MotionState
from greenroom.motion.planning.gaze import CHEST_YAW, HEAD_YAW, SLACK
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.contacts import hand_poses

CENTIMETRE = 0.01

_READYING, _CONTACTING = 0.85, 0.6  # The first share of a reach, and the last. A release has them in the other order.
_CROUCHES_FROM, _CROUCH = 0.25, 0.3  # Someone taller by more than these metres sinks by this share of the rest.
_DEEPEST_CROUCH = 0.14
_CROUCH_BACK = 0.5  # how far the hips go back as they go down
_GRIP_SECONDS = 0.25
_TURNS_TO_FOCUS = [HEAD_YAW, CHEST_YAW, SLACK]
_FIELDS = {"waist": 3, "chest": 3, "head": 3, "hips": 3, "shoulders": 2, "lids": 1}
_WAIST_AND_CHEST, _HEAD, _HIPS, _SHOULDERS, _LIDS = slice(0, 6), slice(6, 9), slice(9, 12), slice(12, 14), 14
_UNITS = np.array([*[DEGREE] * 9, *[CENTIMETRE] * 3, DEGREE, DEGREE, 1])
_MIRROR = np.array([*(1, -1, -1) * 3, -1, 1, 1, 1, 1, 1])


class Part(NamedTuple):
    """One character's part in a touch, as it is now."""

    name: TouchName
    partner: int
    role: Role
    lead: int  # a side
    hands: list[tuple[int, Reaching]]  # those that take part, each with its side
    time: float  # seconds, in the role's keys
    ready: float  # 0..1, how far the body has left its own acting
    contact: float  # 0..1, how far the hands have gone to their places
    body: Floats  # in the order of _FIELDS
    parted: Vector | None  # as in `Touching`, once it has let go


def parts_now(state: MotionState, through: float) -> dict[int, Part]:
    touching, found = state.touching, {}
    for who in np.flatnonzero(touching.touch).tolist():
        name, number, lead = TOUCHES[touching.touch[who] - 1], int(touching.role[who]), int(touching.lead[who])
        role, age = touches()[name].roles[number], float(touching.age[who]) + through * TICK
        lets_go, partner = float(touching.lets_go[who]), int(touching.partner[who])
        rising, falling = (min(age, lets_go + role.release) - role.begins) / role.reach, (age - lets_go) / role.release
        ready = ease(rising / _READYING) * ease((1 - falling) / _READYING)
        contact = ease(1 - (1 - rising) / _CONTACTING) * ease(1 - falling / _CONTACTING) * (partner != NOBODY)
        times, values = _body_keys(name, number)
        if role.repeats_from is not None and age > times[-1]:
            age = role.repeats_from + (age - role.repeats_from) % (times[-1] - role.repeats_from)
        before, after, share = between_keys(times, age)
        body = values[lead, before] * (1 - share) + values[lead, after] * share
        hands = [(side, hand) for side, hand in ((lead, role.lead), (1 - lead, role.other)) if hand]
        found[who] = Part(
            name,
            partner,
            role,
            lead,
            hands,
            age,
            ready,
            contact,
            body,
            at(touching.parted, who) if falling > 0 else None,
        )
    return found


def freedom(part: Part, side: int, carrying: float) -> float:
    """How far a hand may touch. One that carries something only gets ready, unless it is handing that over."""
    return 1 - carrying if side == LEFT and part.name != "give" else 1.0


def prepare(
    parts: dict[int, Part], carrying: dict[int, float], motion: MotionModel, moment: Moment, channels: Channels
) -> None:
    for who, part in parts.items():
        body, torso = part.body * part.ready, channels.torso[who]
        kept = 1 - part.role.calm * part.ready
        torso *= kept
        channels.legs[who, : c.PELVIS + 3] *= kept
        torso[c.WAIST : c.CHEST + 3] += body[_WAIST_AND_CHEST]
        for side in range(len(SIGNS)):
            torso[c.SHOULDER_RAISED[side] : c.SHOULDER_FORWARD[side] + 1] += body[_SHOULDERS]
        channels.head[who, : c.ROLL + 1] += body[_HEAD]
        channels.head[who, c.LIDS] += body[_LIDS] * (1 - channels.head[who, c.LIDS])
        channels.legs[who, : c.HIPS_FORWARD + 1] += body[_HIPS]
        if part.role.reaches and part.partner != NOBODY:
            drop = _crouch(motion, who, part.partner) * part.ready * (1 - moment.seated[who])
            channels.legs[who, c.HIPS_UP : c.HIPS_FORWARD + 1] -= drop, drop * _CROUCH_BACK
        moment.turn[who, _TURNS_TO_FOCUS] *= 1 - part.role.opens * part.ready
        for side, reaching in part.hands:
            hand, free = channels.hands[who, side], freedom(part, side, carrying.get(who, 0.0))
            fingers, share = hand[h.THUMB_CURL :].copy(), part.ready * (1 if reaching.on else free)
            if reaching.hands_over:
                other, is_free = channels.hands[who, 1 - side], freedom(part, 1 - side, carrying.get(who, 0.0))
                hand_poses.lay_over(other, hand, share * is_free * ease(hand[h.ON_HEAD] - other[h.ON_HEAD]))
            hand_poses.lay_over(hand, hand_poses.fitted(reaching.ready, *motion.build_of(who)), share)
            if grip := reaching.grip:
                hand_poses.shape_fingers(hand, grip.shape, part.contact * ease((part.time - grip.time) / _GRIP_SECONDS))
            if free < 1:
                hand[h.THUMB_CURL :] += (fingers - hand[h.THUMB_CURL :]) * (1 - free)


def _crouch(motion: MotionModel, who: int, partner: int) -> float:
    """How far it lowers its hips toward someone who is much shorter."""
    taller = float(motion.members.head_height[who] - motion.members.head_height[partner])
    return clamp(_CROUCH * (taller - _CROUCHES_FROM) / float(motion.anatomy.scale[who]), 0.0, _DEEPEST_CROUCH)


def between_keys(times: Sequence[float], time: float) -> tuple[int, int, float]:
    """The keys on either side of a time, and the later one's eased share."""
    after = bisect_right(times, time)
    if after in (0, len(times)):
        return max(after - 1, 0), max(after - 1, 0), 0.0
    return after - 1, after, ease((time - times[after - 1]) / (times[after] - times[after - 1]))


@cache
def _body_keys(name: TouchName, role: int) -> tuple[list[float], Floats]:
    """Their times, and their values (2 lead sides, keys, values)."""
    keys, rows = touches()[name].roles[role].body, []
    latest = {field: np.zeros(count) for field, count in _FIELDS.items()}
    for key in keys:
        latest |= {field: np.atleast_1d(value) for field in _FIELDS if (value := getattr(key, field)) is not None}
        rows.append(np.concatenate(list(latest.values())) * _UNITS)
    return [key.time for key in keys], np.array([rows, rows * _MIRROR])
