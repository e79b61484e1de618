"""Fitting the keys of arms clips to one build: from named places and directions to channels that blend well."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats2, Floats3, Ints2
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.animation.clips import Clip
from greenroom.content.animation.hands import Hand, Place, direction, hand_presets
from greenroom.motion.body import arm, clearance
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.anatomy import Anatomy, anatomy_of, hips_share, torso_radii
from greenroom.motion.body.clearance import NO_TABLE, UNMOVED, Obstacles
from greenroom.motion.body.physique import PALM_HALF_THICKNESS, Physique
from greenroom.motion.body.rig import LEFT, RIGHT, UPPER_ARMS
from greenroom.motion.body.skeleton import at
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, TURN, ease
from greenroom.motion.maths.vectors import Vector

# One hand's channels, always as a left hand on a body at rest. The wrist is placed in cylindrical coordinates about
# the spine, so that a blend between two places goes round the body and not through it.
AROUND, RADIUS, HEIGHT, SWIVEL = range(4)
WRIST_TWIST, WRIST_BEND, WRIST_SIDEWAYS, COLLARBONE_RAISED, COLLARBONE_FORWARD = range(4, 9)
ON_HEAD, ON_HIPS, UPRIGHT, AIMED, FREE = range(9, 14)  # What the place moves with; the rest is the upper chest.
HEAD_FINGERS, HEAD_PALM = 14, 17  # Each begins a direction, times ON_HEAD.
THUMB_CURL, FINGER_CURLS, SPREAD = 20, 21, 25  # Four fingers follow the thumb.
HAND_CHANNELS = 26

_CENTIMETRES = 100
_WRIST_TO_PALM = 0.048
_FITTING_ROUNDS, _CLEARING_ROUNDS = 3, 6
# The collarbone follows a palm that goes up, ahead or across: from what distance, over what further one, and how far.
_RAISING, _REACHING, _CROSSING = (0.02, 0.48, 23 * DEGREE), (0.2, 0.25, 8 * DEGREE), (0.08, 0.22, 20 * DEGREE)
_COLLARBONE_DROOP, _FARTHEST_BACK = 3 * DEGREE, -10 * DEGREE


class HandKeys(NamedTuple):
    """The keys of arms clips as arrays, before they are fitted to a build."""

    place: Ints2  # (keys, 2 hands), an index into the hand presets' places
    offset: Floats3  # (keys, 2 hands, 3), from that place, in the reference teenager's metres
    fingers: Floats3  # (keys, 2 hands, 3), the unit direction in which they point
    palm: Floats3  # (keys, 2 hands, 3), the unit direction that it faces
    elbow: Floats3  # (keys, 2 hands, 3), the unit direction in which it points
    shape: Floats3  # (keys, 2 hands, 6): five curls, where 1 is a fist, and the spread


def read_keys(clips: Sequence[Clip]) -> HandKeys:
    book = hand_presets()
    places = {name: number for number, name in enumerate(book.places)}
    rows = []
    for clip in clips:
        hands = [_moved(Hand(), Hand(at="side"))] * 2
        for key in clip.keys:
            for side, own in enumerate((key.left, key.right)):
                hand = hands[side] = _moved(_moved(hands[side], key.both), own)
                shape = book.shapes[str(hand.shape)]
                ways = [direction(str(words)) for words in (hand.fingers, hand.palm, hand.elbow)]
                rows.append([places[str(hand.at)], hand.offset or (0, 0, 0), *ways, (*shape.curl, shape.spread)])
    place, offset, fingers, palm, elbow, shapes = (
        np.array(column, float).reshape(len(rows) // 2, 2, -1) for column in zip(*rows, strict=True)
    )
    return HandKeys(
        place[..., 0].astype(int), offset / _CENTIMETRES, q.unit(fingers), q.unit(palm), q.unit(elbow), shapes
    )


def _moved(hand: Hand, change: Hand | None) -> Hand:
    """Naming a place starts again from that place's way of holding the hand."""
    if change is None:
        return hand
    if change.at is not None:
        place = hand_presets().places[change.at]
        hand = Hand.model_construct(fingers=place.fingers, palm=place.palm, elbow=place.elbow, shape=place.shape)
    return hand.model_copy(update={name: value for name, value in change if value is not None})


def fit(keys: HandKeys, physique: Physique) -> Floats:
    """(keys, 2 hands, HAND_CHANNELS) for this build."""
    anatomy, places = anatomy_of([physique]), list(hand_presets().places.values())
    hands = np.zeros((*keys.place.shape, HAND_CHANNELS))
    hands[..., ON_HEAD : FREE + 1] = np.array([_moves_with(place) for place in places])[keys.place]
    hands[..., THUMB_CURL:] = keys.shape
    _fit_arms(keys, np.array([_locate(place, anatomy) for place in places]), anatomy, hands)
    return hands


@kernel
def _fit_arms(keys: HandKeys, places: Floats2, anatomy: Anatomy, hands: Floats3) -> None:
    rest, centre, radii = anatomy.rest[0], at(anatomy.head_centre, 0), at(anatomy.hair_radii, 0)
    unbent = (UNMOVED, UNMOVED, UNMOVED)
    at_rest = Obstacles(centre, r.IDENTITY, radii, anatomy.sections[0], anatomy.limbs[0], unbent, NO_TABLE)
    for key in range(len(hands)):
        for side in range(2):
            hand = hands[key, side]
            palm_at = v.add(at(places, keys.place[key, side]), at(keys.offset[key], side))
            raised, forward = _collarbone_for(v.subtract(palm_at, at(rest, UPPER_ARMS[LEFT])))
            hand[COLLARBONE_RAISED], hand[COLLARBONE_FORWARD] = raised, forward
            ways = at(keys.fingers[key], side), at(keys.palm[key], side), at(keys.elbow[key], side)
            _fit_arm(arm.shoulder_of(rest, arm.collarbone(raised, forward)), palm_at, ways, at_rest, hand)


@compiled
def _fit_arm(
    shoulder: Vector, palm_at: Vector, ways: tuple[Vector, Vector, Vector], obstacles: Obstacles, hand: Floats
) -> None:
    fingers, palm, elbow = ways
    probes = clearance.finger_probes(hand, FINGER_CURLS)
    wrist = v.add_scaled(palm_at, fingers, -_WRIST_TO_PALM)
    swivel = arm.swivel_toward(shoulder, wrist, elbow)
    for done in range(1, _FITTING_ROUNDS + _CLEARING_ROUNDS + 1):
        solved = arm.reach(shoulder, wrist, swivel)
        angles = arm.wrist_angles(solved.lower, fingers, palm)
        turn = r.multiply(solved.lower, arm.wrist_turn(angles))
        if done < _FITTING_ROUNDS:
            # A wrist cannot always bend as asked. The palm keeps its place, and the fingers point as near as they can.
            wrist = v.add_scaled(palm_at, r.rotate(turn, v.X), -_WRIST_TO_PALM)
            swivel = arm.swivel_toward(shoulder, wrist, elbow)
        elif done < _FITTING_ROUNDS + _CLEARING_ROUNDS:
            shift, swing = clearance.escape(solved, turn, probes, obstacles)
            wrist, swivel = v.add(wrist, shift), swivel + swing

    # A hand gets behind the back round its own side, and to the other side across the front.
    hand[AROUND] = (math.atan2(wrist[0], wrist[2]) + TURN / 4) % TURN - TURN / 4
    hand[RADIUS], hand[HEIGHT], hand[SWIVEL] = v.flat_length(wrist[0], wrist[2]), wrist[1], swivel
    hand[WRIST_TWIST], hand[WRIST_BEND], hand[WRIST_SIDEWAYS] = angles
    v.write(hand[HEAD_FINGERS:], v.scale(r.rotate(turn, v.X), hand[ON_HEAD]))
    v.write(hand[HEAD_PALM:], v.scale(r.rotate(turn, v.DOWN), hand[ON_HEAD]))


@compiled
def _collarbone_for(from_shoulder: Vector) -> tuple[float, float]:
    """The shoulder rises under a raised arm, and comes forward with an arm that reaches ahead or across."""
    out, up, forward = from_shoulder
    ahead = _followed(forward, _REACHING) + _followed(-out, _CROSSING) * np.sign(forward)
    return _followed(up, _RAISING) - _COLLARBONE_DROOP, max(ahead, _FARTHEST_BACK)


@compiled
def _followed(distance: float, ramp: Vector) -> float:
    begins, lasts, angle = ramp
    return angle * ease((distance - begins) / lasts)


def _locate(place: Place, anatomy: Anatomy) -> Floats:
    around = np.radians(place.around)
    if place.on == "torso":
        height = place.height / _CENTIMETRES
        width, depth = np.add(torso_radii(anatomy.sections[0], height), PALM_HALF_THICKNESS)
        point = np.array([width * np.sin(around), height, depth * np.cos(around)])
    elif place.on == "head":
        up = np.radians(place.height)
        outward = np.array([np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)])
        point = anatomy.head_centre[0] + outward * (anatomy.head_radii[0] + PALM_HALF_THICKNESS)
    else:
        point = anatomy.rest[0, UPPER_ARMS[LEFT if place.on == "shoulder" else RIGHT]]
    return np.asarray(point + np.array(place.offset) / _CENTIMETRES)


def _moves_with(place: Place) -> list[float]:
    touching_torso = place.on == "torso" and place.follows == "surface"
    on_hips = hips_share(place.height / _CENTIMETRES) if touching_torso else 0.0
    on_head = place.on == "head" and place.follows == "surface"
    return [on_head, on_hips, place.follows == "gravity", place.follows == "focus", place.free]
