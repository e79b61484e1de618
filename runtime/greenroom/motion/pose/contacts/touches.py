"""Making hands meet. It works in the world, on the bodies that are seen, so any two builds or avatars can touch."""

import math
from functools import cache

from greenroom.base.arrays import Floats
from greenroom.content.animation.hands import direction
from greenroom.content.animation.touches import Reaching
from greenroom.motion.body.rig import HEAD, SIGNS, SPINE, UPPER_ARMS, UPPER_CHEST
from greenroom.motion.body.skeleton import Skeletons
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, ease, soft_cap
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.pose.contacts.parts import CENTIMETRE, Part, between_keys, freedom
from greenroom.motion.pose.contacts.posed_body import PosedBody

_EASY_REACH, _EASY_RISE = 0.92, 0.62  # shares of an arm's length: before the trunk helps, and up or down to a meeting
_LEAN_SOFTNESS, _RAISED_FROM = 0.04, 0.1  # metres
_MOST_BEND, _BEND_SOFTNESS = 48 * DEGREE, 14 * DEGREE
_LEAST_LEVERAGE = 0.12  # metres that the shoulder comes nearer for each radian of bend
_DEPTH_PER_ARM = 0.235  # a usual torso's half depth
_GOES_ROUND_UNTIL, _MOST_FORWARD = 1.1, 1.1  # times its own size, and then a radian for each time more, up to so many
_HEADS_OVERLAP = 0.96  # Hair gives a little.
_HEADS_PART_BY = 0.5  # of the way to contact
_CRADLES_FROM, _CRADLING_RAMP = 1.22, 0.08  # times the partner's size
_BEHIND_HEAD, _OVER_HAIR = (0.4, 0.42, -0.8), 1.2  # a direction, and times the head's radius
_FOLLOWS_ARM = 0.8  # How far fingers that rest on someone turn toward the line of the arm.


def make_contact(
    parts: dict[int, Part], carrying: dict[int, float], motion: MotionModel, root: Floats, skeletons: Skeletons
) -> None:
    """`carrying` is how far each holder's left hand is taken up with its prop."""
    touching = {who: part for who, part in parts.items() if part.contact}
    involved = {*touching, *(part.partner for part in touching.values())}
    bodies = {who: PosedBody(motion, skeletons, who, root) for who in involved}
    hands = [
        _Hand(bodies[who], bodies[part.partner], part, parts.get(part.partner), side, reaching, share)
        for who, part in touching.items()
        for side, reaching in part.hands
        if reaching.on and (share := part.contact * freedom(part, side, carrying.get(who, 0.0)))
    ]
    for hand in hands:
        hand.aim()
    for hand in hands:
        if hand.side == hand.part.lead:
            hand.lean()
    for who, part in touching.items():
        if part.role.head:
            angles = r.mirror(r.from_angles(*v.scale(part.role.head, DEGREE)), SIGNS[part.lead])
            bodies[who].turn_head(r.multiply(bodies[who].turn(UPPER_CHEST), angles), part.contact)
    reachers = {who: part for who, part in touching.items() if part.role.reaches}
    for who, part in reachers.items():
        if who < part.partner or part.partner not in reachers:
            _part_heads(bodies[who], bodies[part.partner], part, reachers.get(part.partner))
    for who, part in reachers.items():
        _keep_head_out_of_trunk(bodies[who], bodies[part.partner], part.contact)
    for hand in hands:
        if hand.reaching.on != "between" and hand.partner.has_bent:
            hand.aim()
        hand.reach()
    for body in bodies.values():
        body.settle()


class _Hand:
    """One hand that is on its way to a place, or there."""

    def __init__(
        self,
        body: PosedBody,
        partner: PosedBody,
        part: Part,
        theirs: Part | None,
        side: int,
        reaching: Reaching,
        share: float,
    ) -> None:
        self.body, self.partner, self.part, self.side, self.reaching = body, partner, part, side, reaching
        self._share, self._wrist, self._turn = share, v.ZERO, r.IDENTITY
        faces_them = reaching.on not in ("between", "shoulder")
        self._their_side = 1 - side if faces_them or theirs is None else theirs.lead

    def aim(self) -> None:
        reaching, path, sign = self.reaching, self.reaching.path, SIGNS[self.side]
        before, after, share = between_keys([key[0] for key in path], self.part.time)
        size = (self.body.measures.scale + self.partner.measures.scale) / 2 * CENTIMETRE
        offset = v.scale(v.mix(path[before][1:], path[after][1:], share), size)
        shoulder = self.body.at(UPPER_ARMS[self.side])
        way = sign if reaching.on == "between" else SIGNS[self._their_side]
        if reaching.on == "between":
            point, frame = self._between(shoulder, offset)
        else:
            point, frame = self._on_partner(str(reaching.on), shoulder)
            point = v.add(point, r.rotate(frame, v.mirror(offset, way)))
        palm = r.rotate(frame, v.mirror(_unit(reaching.palm), way))
        fingers = r.rotate(frame, v.mirror(_unit(reaching.fingers), way))
        if reaching.on == "shoulder":  # It may be reached from any side.
            fingers = v.add_scaled(fingers, v.unit(v.subtract(point, shoulder)), _FOLLOWS_ARM)
        self._turn = _hand_turn(fingers, palm, sign)
        self._wrist = v.subtract(point, r.rotate(self._turn, v.mirror(self.body.measures.palm, sign)))

    def lean(self) -> None:
        """Bends the trunk toward a place that the arm alone cannot reach."""
        body, shoulder = self.body, self.body.at(UPPER_ARMS[self.side])
        line, easy = v.subtract(self._wrist, shoulder), _EASY_REACH * body.measures.arm
        distance = v.length(line)
        if short := distance - soft_cap(distance, easy, _LEAN_SOFTNESS):
            leverage = v.cross(v.subtract(shoulder, body.at(SPINE)), v.unit(line))
            angle = soft_cap(short / max(v.length(leverage), _LEAST_LEVERAGE), _MOST_BEND, _BEND_SOFTNESS)
            body.bend(v.unit(leverage), angle * self._share)

    def reach(self) -> None:
        body, sign, share = self.body, SIGNS[self.side], self._share
        arc = v.scale(self.reaching.arc, 4 * (1 - share) * CENTIMETRE * body.measures.scale)
        wrist = v.add(self._wrist, r.rotate(body.facing, v.mirror(arc, sign)))
        body.reach(
            self.side, wrist, self._turn, r.rotate(body.facing, v.mirror(_unit(self.reaching.elbow), sign)), share
        )

    def _as_left(self, point: Vector, turn: Rotation = r.IDENTITY) -> tuple[Vector, Rotation]:
        """A place on the partner, as it would be if neither had walked or turned since letting go."""
        if self.part.parted is None:
            return point, turn
        (x, z, facing), body, partner = self.part.parted, self.body, self.partner
        back = r.multiply(r.multiply(body.facing, r.about(v.Y, facing)), r.inverse(partner.facing))
        ground = v.add(body.ground, r.rotate(body.facing, (x, 0.0, z)))
        return v.add(ground, r.rotate(back, v.subtract(point, partner.ground))), r.multiply(back, turn)

    def _on_partner(self, name: str, shoulder: Vector) -> tuple[Vector, Rotation]:
        """Someone much smaller reaches less far round the other, and less far up."""
        arm, theirs = self.body.measures.arm, self.partner.measures
        larger = max(theirs.arm / arm, theirs.sections["upper_back"][2] / (_DEPTH_PER_ARM * arm))
        forward = clamp(larger - _GOES_ROUND_UNTIL, 0.0, _MOST_FORWARD)
        point, frame = self.partner.place(name, self._their_side, forward)
        if name == "upper_back" and self.side != self.part.lead:
            point = v.mix(point, self._behind_head(frame), self._cradling())
        point, frame = self._as_left(point, frame)
        rise = point[1] - shoulder[1]
        too_high = rise - soft_cap(rise, _EASY_RISE * arm, _LEAN_SOFTNESS)
        down = r.rotate(self._as_left(point, self.partner.turn(SPINE))[1], v.DOWN) if too_high else v.DOWN
        return v.add_scaled(point, down, too_high), frame

    def _cradling(self) -> float:
        """0..1. An arm that went to a child's back would cross their face, so this hand holds their head instead."""
        return ease((self.body.measures.scale / self.partner.measures.scale - _CRADLES_FROM) / _CRADLING_RAMP)

    def _behind_head(self, frame: Rotation) -> Vector:
        way = r.rotate(frame, v.mirror(v.unit(_BEHIND_HEAD), SIGNS[self._their_side]))
        return v.add_scaled(self.partner.head_centre(), way, self.partner.measures.head_radius * _OVER_HAIR)

    def _between(self, shoulder: Vector, offset: Vector) -> tuple[Vector, Rotation]:
        """The same point for both, which is nearer to the one with the shorter arm and within the reach of each."""
        theirs, _ = self._as_left(self.partner.at(UPPER_ARMS[self._their_side]))
        own_arm, their_arm = self.body.measures.arm, self.partner.measures.arm
        x, y, z = v.mix(shoulder, theirs, own_arm / (own_arm + their_arm))
        lowest = max(shoulder[1] - _EASY_RISE * own_arm, theirs[1] - _EASY_RISE * their_arm)
        rise = _EASY_RISE * ease(offset[1] / _RAISED_FROM + 1)  # A low touch stays below the shorter one's face.
        highest = min(shoulder[1] + rise * own_arm, theirs[1] + rise * their_arm)
        # Where no height suits both, the taller stoops, as the shorter cannot stretch.
        y = min(clamp(y + offset[1], lowest, max(lowest, highest)), highest)
        ahead = v.subtract(self._as_left(self.partner.at(SPINE))[0], self.body.at(SPINE))
        frame = r.about(v.Y, math.atan2(ahead[0], ahead[2]))
        return v.add((x, y, z), r.rotate(frame, (offset[0] * SIGNS[self.side], 0.0, offset[2]))), frame


def _part_heads(body: PosedBody, partner: PosedBody, part: Part, theirs: Part | None) -> None:
    """Each who is reaching bends aside, by enough to keep the two heads out of each other."""
    apart = v.subtract(body.head_centre(), partner.head_centre())
    needed = (body.measures.head_radius + partner.measures.head_radius) * _HEADS_OVERLAP
    if (depth := needed - v.length(apart)) > 0:
        yielding = [(body, 1.0, part.contact), *([(partner, -1.0, theirs.contact)] if theirs else [])]
        for each, sign, share in yielding:
            leverage = v.cross(v.subtract(each.at(HEAD), each.at(SPINE)), v.scale(v.unit(apart), sign))
            angle = depth / len(yielding) / max(v.length(leverage), _LEAST_LEVERAGE)
            each.bend(v.unit(leverage), angle * ease(share / _HEADS_PART_BY))


def _keep_head_out_of_trunk(body: PosedBody, partner: PosedBody, contact: float) -> None:
    """Someone much shorter, such as a child, leans back until their head rests on the other's chest."""
    head, waist = body.head_centre(), partner.at(SPINE)
    trunk = v.subtract(partner.at(UPPER_CHEST), waist)
    along = clamp(v.dot(v.subtract(head, waist), trunk) / v.dot(trunk, trunk), 0.0, 1.0)
    apart = v.subtract(head, v.add_scaled(waist, trunk, along))
    needed = (body.measures.head_radius + partner.measures.sections["chest"][2]) * _HEADS_OVERLAP
    if (depth := needed - v.length(apart)) > 0:
        leverage = v.cross(v.subtract(head, body.at(SPINE)), v.unit(apart))
        body.bend(v.unit(leverage), depth / max(v.length(leverage), _LEAST_LEVERAGE) * ease(contact / _HEADS_PART_BY))


def _hand_turn(fingers: Vector, palm: Vector, sign: float) -> Rotation:
    """The palm faces exactly that way, and the fingers point as nearly as they can."""
    ahead = v.scale(v.unit(v.add_scaled(fingers, palm, -v.dot(fingers, palm))), sign)
    return r.from_axes(ahead, v.scale(palm, -1.0))


@cache
def _unit(words: str) -> Vector:
    x, y, z = direction(words)
    return v.unit((x, y, z))
