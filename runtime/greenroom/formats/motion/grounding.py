"""Keeping a retargeted body on the floor and at its mark, with feet that stay put wherever the source's did."""

import numpy as np
from scipy import ndimage

from greenroom.base.arrays import Bools, Floats
from greenroom.formats.motion.retargeting import LEG, REST, Retargeted, joint_positions
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, both
from greenroom.motion.body.soles import ankle_height
from greenroom.motion.easing import ease, soft_cap
from greenroom.motion.maths import rotations as r

# What else may rest on the floor, and the flesh under each joint.
_FLESH = {JOINT["hips"]: 0.11, JOINT["upperChest"]: 0.1, JOINT["head"]: 0.13} | {
    joint: flesh for bone, flesh in (("LowerLeg", 0.05), ("LowerArm", 0.04), ("Hand", 0.02)) for joint in both(bone)
}
_LONGEST_FLIGHT = 1.1  # seconds; whatever stays up longer is standing on something that the stage lacks
_TOUCHING = 0.035  # The gap under a foot is closed below half of this, and whole above one and a half.
_STILL = 0.3  # metres a second
_SLOWEST_BELT, _STRAY = 0.2, 0.4
_ROAMING = 0.22
_FRONT = np.radians(35)
_LEVEL_WITHIN = np.radians(22)


def heading_of(rotations: Floats) -> Floats:
    """The turn about Y of (frames, 4), with no jumps. Upside down it is undefined, and runs straight through."""
    sure = np.hypot(rotations[:, 1], rotations[:, 3]) > 0.5
    if not sure.any():
        return np.zeros(len(rotations))
    turns = np.unwrap(2 * np.arctan2(rotations[sure, 1], rotations[sure, 3]))
    return np.asarray(np.interp(np.arange(len(sure)), np.flatnonzero(sure), turns))


def faced_front(motion: Retargeted) -> Retargeted:
    """Turned so that it mostly faces +Z, or begins so if it has no main way. One that nearly does is left alone."""
    hips, head = (np.exp(1j * heading_of(motion.rotations[:, JOINT[name]])) for name in ("hips", "head"))
    way, looking = (np.angle(each.mean() if abs(hips.mean()) > 0.8 else each[0]) for each in (hips, head))
    if min(abs(way), abs(looking)) < _FRONT:
        return motion
    back = q.about(q.Y, -way)
    return Retargeted(q.multiply(back, motion.rotations), q.rotate(back, motion.sockets), q.rotate(back, motion.ankles))


def ground(motion: Retargeted, rate: float) -> tuple[Floats, Floats]:
    """The world rotations, and a `Capture`'s places."""
    rotations, count = motion.rotations.copy(), len(motion.rotations)
    speed = q.length(np.gradient(_smooth(motion.ankles, 0.04 * rate), axis=0)) * rate
    _level_feet(rotations, (speed < _STILL) & (motion.ankles[..., 1] < motion.ankles[..., 1].min(1)[:, None] + 0.03))
    body = joint_positions(rotations)
    body += (motion.sockets - body[:, both("UpperLeg")].mean(1))[:, None]
    hips, ankles = motion.sockets.copy(), body[:, both("Foot")]
    ankles[..., 1] = motion.ankles[..., 1]

    feet, toes = (map(r.read, rotations[:, both(bone)].reshape(-1, 4)) for bone in ("Foot", "Toes"))
    soles = np.reshape([ankle_height(*each, REST) for each in zip(feet, toes, strict=True)], (count, 2))
    others = np.min([body[:, joint, 1] - flesh for joint, flesh in _FLESH.items()], axis=0)
    lowest = np.minimum((ankles[..., 1] - soles).min(1), others)
    floor = ndimage.grey_opening(lowest, (round(_LONGEST_FLIGHT * rate) | 1,), mode="reflect")
    floor = np.minimum(_smooth(floor, 0.03 * rate), others)
    gap = np.maximum(ankles[..., 1] - soles - floor[:, None], 0)
    still = ease(2 - speed / _STILL)
    closed = gap * (1 - (1 - ease(gap / _TOUCHING - 0.5)) * np.maximum(still, gap == gap.min(1)[:, None]))
    closed = np.maximum(_smooth(closed, 0.015 * rate), 0)
    hips[:, 1] -= floor
    ankles[..., 1] = closed

    path = _smooth(hips * (1, 0, 1), 0.25 * rate)
    roamed = path - path.mean(0)
    kept = q.unit(roamed) * soft_cap(q.length(roamed), _ROAMING, _ROAMING / 2)[:, None]
    hips -= path - kept
    # A foot follows the source's, plus an offset for our proportions and the travel taken out, which waits for a step.
    offsets = (ankles - motion.ankles - (path - kept)[:, None])[..., ::2]
    planted = (closed < 0.02) & (speed < 1.5 * _STILL)
    for foot in range(2):
        held = _held(offsets[:, foot], planted[:, foot], speed[:, foot])
        ankles[:, foot, ::2] = motion.ankles[:, foot, ::2] + _smooth(held, 0.02 * rate)
    if _on_a_treadmill(motion, gap < _TOUCHING, rate):
        _mark_time(rotations, hips, ankles, rate)
    away = (ankles - hips[:, None]) * (1, 0, 1)
    ankles += q.unit(away) * (soft_cap(q.length(away), 1.1 * LEG, 0.05) - q.length(away))[..., None]
    return rotations, np.concatenate([hips[:, None], ankles], 1)


def _on_a_treadmill(motion: Retargeted, touching: Bools, rate: float) -> bool:
    """Whether it is a cycle made on the spot, whose feet all slide one way under a body that stays."""
    if touching.sum(0).min() < max(0.05 * len(touching), 1):
        return False
    velocities = np.gradient(motion.ankles[..., ::2], axis=0) * rate
    left, right = (np.median(velocities[touching[:, foot], foot], axis=0) for foot in range(2))
    belt = float(np.min(np.array([left, right]) @ q.unit(left + right)))
    travel = float(q.length((motion.sockets[-1] - motion.sockets[0])[::2])) * rate / len(touching)
    return belt > _SLOWEST_BELT and travel < 0.3 * belt


def _mark_time(rotations: Floats, hips: Floats, ankles: Floats, rate: float) -> None:
    """The ball of each foot keeps one place on the floor, and strays from it only in the air."""
    for joints in (both("Foot"), both("Toes")):  # A foot that no longer reaches forward does not land on its heel.
        ahead = q.rotate(rotations[:, joints], q.Z)
        lowered = q.unit(ahead - np.maximum(ahead[..., 1:2], 0) * 0.9 * q.Y)
        rotations[:, joints] = q.multiply(q.between(ahead, lowered), rotations[:, joints])
    to_ball = q.rotate(rotations[:, both("Foot")], REST[both("Toes")] - REST[both("Foot")])[..., ::2]
    balls, legs = ankles[..., ::2] + to_ball, hips[:, None] - ankles
    home = balls.mean(0)
    ankles[..., ::2] = home + (balls - home) * _STRAY * ease((ankles[..., 1:2] - 0.02) / 0.15) - to_ball
    # The hips sank to make each stride, and would now bend the knees instead.
    aside = (hips[:, None] - ankles)[..., ::2]
    rise = np.sqrt(np.maximum(q.dot(legs, legs) - q.dot(aside, aside), 0)) - legs[..., 1]
    hips[:, 1] += _smooth(np.clip(rise.min(1), 0, 0.2 * LEG), 0.03 * rate)


def _smooth(values: Floats, frames: float) -> Floats:
    """A steady slope stays steady at the ends."""
    pad = int(4 * frames + 1)
    padded = np.pad(values, [(pad, pad)] + [(0, 0)] * (values.ndim - 1), "reflect", reflect_type="odd")
    return np.asarray(ndimage.gaussian_filter1d(padded, frames, axis=0)[pad:-pad])


def _level_feet(rotations: Floats, standing: Bools) -> None:
    """A skeleton does not say where its soles are, so the way that a standing foot usually lies is taken as flat."""
    for foot, joints in enumerate(zip(both("Foot"), both("Toes"), strict=True)):
        for joint in joints if standing[:, foot].any() else ():
            ups = q.rotate(q.inverse(rotations[standing[:, foot], joint]), q.Y)
            up = q.unit(np.median(ups, axis=0))
            if up[1] > np.cos(_LEVEL_WITHIN):
                rotations[:, joint] = q.multiply(rotations[:, joint], q.between(q.Y, up))


def _held(offsets: Floats, planted: Bools, speed: Floats) -> Floats:
    """Each spell on the floor keeps its mean offset, and the difference is made up as the foot travels."""
    if not planted.any():
        return offsets
    spells = np.cumsum(np.diff(planted, prepend=False) & planted)[planted] - 1
    means = np.stack([np.bincount(spells, axis) / np.bincount(spells) for axis in offsets[planted].T], 1)
    travelled = np.cumsum(speed + 1e-3)
    errors = means[spells] - offsets[planted]
    return np.asarray(offsets + np.stack([np.interp(travelled, travelled[planted], axis) for axis in errors.T], 1))
