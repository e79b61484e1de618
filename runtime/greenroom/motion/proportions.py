"""Fitting a pose to an imported avatar's proportions.

A stand-in is posed as any generated body is. It has the avatar's own legs, so feet find their places. The avatar then
takes its rotations, and each hand goes to the place on or near its own body that matches the stand-in's.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.appearance.avatars import SOLE_POINTS, TORSO_LEVELS, ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.furniture import SEAT_HEIGHT, TABLE_GAP, TABLE_HEIGHT
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.arm_clearing import SeenBodies
from greenroom.motion.body.eye_ranges import WHOLE_RANGES, mapped_eyes, own_ranges
from greenroom.motion.body.physique import FOREARM, HEAD_RADII, UPPER_ARM, Physique, physique
from greenroom.motion.body.rig import JOINT, both
from greenroom.motion.body.skeleton import Skeleton
from greenroom.motion.clips.sitting import table_place
from greenroom.motion.easing import clamp, ease, mix, soft_cap

_REFERENCE = physique("teen", "average")
_SOCKET, _HEAD, _CHEST = JOINT["leftUpperLeg"], JOINT["head"], JOINT["upperChest"]
HIPS_OVER_SOCKETS = float(_REFERENCE.rest[0, 1] / _REFERENCE.rest[_SOCKET, 1])

_LEGS = [0, *both("UpperLeg"), *both("LowerLeg"), *both("Foot"), *both("Toes")]
_SHOULDERS, _ELBOWS, _WRISTS, _EYES = (both(bone) for bone in ("UpperArm", "LowerArm", "Hand", "Eye"))
_KNUCKLES = both("MiddleProximal")
_ARMS, _LEG_BONES = [_SHOULDERS, _ELBOWS, _WRISTS], [both(bone) for bone in ("UpperLeg", "LowerLeg", "Foot")]
_SOLES = [*both("Foot"), *both("Toes")]
_ELBOW_HINGES, _KNEE_HINGES = np.array([-q.Y, q.Y]), np.array([q.X, q.X])
_TORSO_HEIGHTS = np.linspace(_REFERENCE.rest[_SOCKET, 1], _REFERENCE.rest[_SHOULDERS[0], 1], TORSO_LEVELS)
_TOUCHING, _FREE = 0.07, 0.24  # gaps between a hand and the body, in the stand-in's units
_SKIN = 0.02
_UNSEEN, _MOST_LIFT = 0.003, 0.25
_SEATED_SOCKETS = 0.06
_STRAIGHTEST_ARM = 0.998


@lru_cache(maxsize=256)
def body_of(look: Look) -> Physique:
    """The body that is seen. An avatar's torso is not described."""
    usual = physique(look.age, look.build, look.height)
    if not isinstance(look, ImportedLook):
        return usual
    measures, height = look.avatar.measures, (look.height or 1) / usual.scale
    size = float(np.mean(np.divide(measures.head_radii, HEAD_RADII))) * height / 1.1  # The usual head has hair too.
    centre = np.multiply(measures.head_centre, height)
    return replace(usual, rest=np.multiply(measures.rest, height), head_centre=centre, head_size=size)


@lru_cache(maxsize=256)
def stand_in(look: Look) -> Physique:
    """The body that clips are played on. For a generated look it is the one that is seen."""
    usual = physique(look.age, look.build, look.height)
    if not isinstance(look, ImportedLook):
        return usual
    own = np.multiply(look.avatar.measures.rest, look.height or 1)
    scale, rest = float(own[_SOCKET, 1] / usual.rest[_SOCKET, 1]), usual.rest.copy()
    rest[_LEGS] = own[_LEGS] / scale
    return replace(usual, scale=scale, rest=rest)


class Proportions:
    """Carries the poses of stand-ins over to the imported avatars in a cast. Lengths are in the stand-ins' units."""

    def __init__(self, looks: Sequence[Look]) -> None:
        avatars = {row: look for row, look in enumerate(looks) if isinstance(look, ImportedLook)}
        self.rows = list(avatars)
        self._stand_ins = Anatomy.of([stand_in(look) for look in avatars.values()])
        units = np.array([look.height for look in avatars.values()]) / self._stand_ins.scale
        measures = [look.avatar.measures for look in avatars.values()]
        # Their own measurements: (avatars, joints, 3), (avatars, 3), (avatars, 3) and (avatars, TORSO_LEVELS, 3).
        self._rest, self._centre, self._radii, self._torso = (
            np.array([np.multiply(getattr(each, name), unit) for each, unit in zip(measures, units, strict=True)])
            for name in ("rest", "head_centre", "head_radii", "torso")
        )
        soles = np.array([each.soles or np.zeros((4 * SOLE_POINTS, 3)) for each in measures])
        # (avatars, 4 joints, SOLE_POINTS, 3), from each ankle and toe
        self._soles = soles.reshape(-1, 4, SOLE_POINTS, 3) * units[:, None, None, None]
        # (avatars, 4, 2), degrees, as in body.eye_ranges
        self._eye_ranges = np.array(
            [WHOLE_RANGES if each is None else each for each in map(own_ranges, avatars.values())]
        )
        self.head_lift = np.zeros(len(looks))  # (n,), metres from each stand-in's head up to the one that is seen
        if avatars:
            self.head_lift[self.rows] = (self._rest - self._stand_ins.rest)[:, _HEAD, 1] * self._stand_ins.scale

    def seen(self, anatomy: Anatomy) -> SeenBodies:
        """`anatomy` is the whole cast's, with stand-ins."""
        rest, centre, radii = anatomy.rest.copy(), anatomy.hair_centre.copy(), anatomy.hair_radii.copy()
        if self.rows:
            rest[self.rows], centre[self.rows], radii[self.rows] = self._rest, self._centre, self._radii
        return SeenBodies(anatomy.scale, rest, centre, radii)

    def sit(self, skeleton: Skeleton, seated: Floats) -> None:
        """Legs too short to reach the floor from a chair hang over its edge. Call it once the legs are posed."""
        if not self.rows or not seated.any():
            return
        rest, rows = self._rest, np.array(self.rows)
        seat = SEAT_HEIGHT / self._stand_ins.scale + _SEATED_SOCKETS
        dangling = ease(seated[rows]) * ease((seat - rest[:, JOINT["leftLowerLeg"], 1] - 0.15) / 0.15)
        skeleton.hips[rows, 1] = mix(skeleton.hips[rows, 1], seat + rest[:, 0, 1] - rest[:, _SOCKET, 1], dangling)
        for bone, pitch in (("UpperLeg", -1.5), ("LowerLeg", -0.25), ("Foot", 0), ("Toes", 0)):
            legs = rows[:, None], both(bone)
            skeleton.rotations[legs] = q.blend(skeleton.rotations[legs], q.about(q.X, pitch), dangling[:, None])

    def positions(self, skeleton: Skeleton, seated: Floats, at_table: bool) -> Floats:
        """The whole cast's, as `Skeleton.positions`. It changes the avatars' rotations to match."""
        positions = skeleton.positions()
        if not self.rows:
            return positions
        acted, down = positions[self.rows], ease(seated[self.rows])
        own = Skeleton(self._rest, skeleton.hips[self.rows])
        own.rotations[:] = skeleton.rotations[self.rows]
        head = own["head"][:, None]
        eyes = mapped_eyes(q.multiply(q.inverse(head), own.rotations[:, _EYES]), self._eye_ranges)
        own.rotations[:, _EYES] = q.multiply(head, eyes)
        copied = own.positions()
        wrists = self._wrists(own, acted, copied)
        if at_table:
            wrists = self._over_the_table(wrists, acted[:, _WRISTS], down)
        _reach(own, copied, _ARMS, wrists, _ELBOW_HINGES, _STRAIGHTEST_ARM)
        self._out_of_the_floor(own, copied)
        skeleton.rotations[self.rows], positions[self.rows] = own.rotations, own.positions()
        return positions

    def _out_of_the_floor(self, own: Skeleton, positions: Floats) -> None:
        """A boot that is longer or wider than the rig's foot would dip as it tilts, so its knee bends to lift it."""
        ups = q.rotate(q.inverse(own.rotations[:, _SOLES]), q.Y)
        lowest = (positions[:, _SOLES, 1] + q.dot(self._soles, ups[:, :, None]).min(2)).reshape(-1, 2, 2).min(1)
        if (lowest < -_UNSEEN).any():
            lifts = clamp(-lowest - _UNSEEN, 0, _MOST_LIFT)
            _reach(own, positions, _LEG_BONES, positions[:, _LEG_BONES[2]] + lifts[..., None] * q.Y, _KNEE_HINGES)

    def _wrists(self, own: Skeleton, acted: Floats, copied: Floats) -> Floats:
        """A hand near the stand-in's torso or head keeps its place against the avatar's. A free one keeps its way."""
        stand_ins = self._stand_ins
        # It is the middle of the hand that touches things, and hands differ in length.
        to_palm, to_own_palm = (
            q.rotate(own.rotations[:, _WRISTS], rest[:, _KNUCKLES] - rest[:, _WRISTS])
            for rest in (stand_ins.rest, self._rest)
        )
        palms = acted[:, _WRISTS] + to_palm
        places: Floats = copied[:, _WRISTS] + to_own_palm
        arm = q.length(self._rest[:, _WRISTS] - self._rest[:, _SHOULDERS]) / (UPPER_ARM + FOREARM)

        def unposed(joint: int, points: Floats, posed: Floats, rest: Floats) -> Floats:
            return rest[:, [joint]] + q.rotate(q.inverse(own.rotations[:, [joint]]), points - posed[:, [joint]])

        def posed(joint: int, points: Floats) -> Floats:
            return copied[:, [joint]] + q.rotate(own.rotations[:, [joint]], points - self._rest[:, [joint]])

        upper = ease((unposed(0, palms, acted, stand_ins.rest)[..., 1:2] - 0.85) / 0.25)
        low, high = (unposed(joint, palms, acted, stand_ins.rest) for joint in (0, _CHEST))
        (low, low_gap), (high, high_gap) = self._by_the_torso(low, arm), self._by_the_torso(high, arm)
        bent = ease((0.97 - q.length(acted[:, _WRISTS] - acted[:, _SHOULDERS]) / (UPPER_ARM + FOREARM)) / 0.12)
        near = _nearness(mix(low_gap, high_gap, upper[..., 0])) * bent
        places = mix(places, mix(posed(0, low), posed(_CHEST, high), upper), near[..., None])
        for joint, share in ((0, 1 - upper), (_CHEST, upper)):
            inside = unposed(joint, places, copied, self._rest)
            places = places + q.rotate(own.rotations[:, [joint]], self._out_of_the_torso(inside, arm)) * share

        from_head = unposed(_HEAD, palms, acted, stand_ins.rest) - stand_ins.head_centre[:, None]
        outward = q.unit(from_head / stand_ins.head_radii[:, None])
        gap = q.length(from_head) - q.length(outward * stand_ins.head_radii[:, None])
        on_head = self._centre[:, None] + outward * self._radii[:, None] + q.unit(from_head) * (gap * arm)[..., None]
        return np.asarray(mix(places, posed(_HEAD, on_head), _nearness(gap + 0.05)[..., None]) - to_own_palm)

    def _by_the_torso(self, points: Floats, arm: Floats) -> tuple[Floats, Floats]:
        """From places by the stand-in's torso at rest to those by the avatar's, and how far off they are."""
        share = (points[..., 1] - _TORSO_HEIGHTS[0]) / (_TORSO_HEIGHTS[-1] - _TORSO_HEIGHTS[0])
        radii = self._stand_ins.torso_radii(np.minimum(points[..., 1], _TORSO_HEIGHTS[-1]))
        outward = q.unit(points[..., ::2] / radii)
        gap = q.length(points[..., ::2]) - q.length(outward * radii)
        section, mapped = self._section(share), np.empty_like(points)
        mapped[..., ::2] = outward * section[..., :2] + q.unit(points[..., ::2]) * (gap * arm)[..., None]
        mapped[..., 1] = mix(self._rest[:, [_SOCKET], 1], self._rest[:, _SHOULDERS, 1], clamp(share, 0, 1))
        beyond = points[..., 1] - clamp(points[..., 1], _TORSO_HEIGHTS[0], _TORSO_HEIGHTS[-1])
        mapped[..., 1] += beyond * arm
        mapped[..., 2] += section[..., 2]
        return mapped, np.hypot(gap, beyond)

    def _out_of_the_torso(self, points: Floats, arm: Floats) -> Floats:
        bottom, top = self._rest[:, [_SOCKET], 1], self._rest[:, _SHOULDERS, 1]
        share = (points[..., 1] - bottom) / (top - bottom)
        section, push = self._section(share), np.zeros_like(points)
        across = points[..., ::2] - section[..., 2:] * (0, 1)
        level = np.maximum(q.length(across / (section[..., :2] + _SKIN * arm[..., None])), 0.3)
        push[..., ::2] = across * (np.maximum(1 / level - 1, 0) * ease((1.2 - share) / 0.2))[..., None]
        return push

    def _section(self, share: Floats) -> Floats:
        between = clamp(share, 0, 1)[..., None] * (TORSO_LEVELS - 1)
        return np.asarray(np.maximum(1 - np.abs(between - np.arange(TORSO_LEVELS)), 0) @ self._torso)

    def _over_the_table(self, wrists: Floats, acted: Floats, down: Floats) -> Floats:
        """A hand that rests on the stand-in's table rests on the real one, and no other goes through it."""
        top, edge = (each / self._stand_ins.scale[:, None] for each in (TABLE_HEIGHT, TABLE_GAP))
        its_top, its_edge = (each[:, None] for each in table_place(self._stand_ins))
        above, beyond = acted[..., 1] - its_top, acted[..., 2] - its_edge
        resting = ease((0.16 - above) / 0.1) * ease(beyond / 0.1 + 1.6) * down[:, None]
        wrists = mix(wrists, np.stack([wrists[..., 0], top + above, edge + beyond], -1), resting[..., None])
        over = ease((wrists[..., 2] - edge) / 0.12 + 1) * down[:, None]
        wrists[..., 1] += np.maximum(top + _SKIN - wrists[..., 1], 0) * over
        return wrists


def _nearness(gap: Floats) -> Floats:
    return ease((_FREE - gap) / (_FREE - _TOUCHING))


def _reach(
    own: Skeleton, positions: Floats, limbs: list[list[int]], ends: Floats, hinges: Floats, straightest: float = 2
) -> None:
    """Bend each elbow or knee about its own hinge and swing the limb, by as little as takes its end there."""
    top, middle, end = (positions[:, joints] for joints in limbs)
    upper, lower = middle - top, end - middle
    a, b = q.length(upper), q.length(lower)
    span = np.maximum(soft_cap(q.length(ends - top) / (a + b), straightest, 0.005), 0.2) * (a + b)
    wanted = np.arccos(clamp((span**2 - a**2 - b**2) / (2 * a * b), -1, 1))
    # A straight limb has no plane of its own, and bends as the rig's do.
    hinge = q.unit(q.cross(q.unit(upper), q.unit(lower)) + 0.02 * q.rotate(own.rotations[:, limbs[0]], hinges))
    bend = q.about(hinge, wanted - np.arccos(clamp(q.dot(upper, lower) / (a * b), -1, 1)))
    swing = q.between(q.unit(upper + q.rotate(bend, lower)), q.unit(ends - top))
    own.rotations[:, limbs[0]] = q.multiply(swing, own.rotations[:, limbs[0]])
    own.rotations[:, limbs[1]] = q.multiply(q.multiply(swing, bend), own.rotations[:, limbs[1]])
