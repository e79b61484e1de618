"""Fitting the keys of arms clips to one build: from named places and directions to channels that blend well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.animation.clips import Clip
from greenroom.content.animation.hands import Hand, Place, direction, hand_presets
from greenroom.motion.body import arm_ik
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.anatomy import Anatomy, hips_share
from greenroom.motion.body.clearance import LOWER_SPINE, Obstacles, escape
from greenroom.motion.body.physique import PALM_HALF_THICKNESS, Physique
from greenroom.motion.body.rig import JOINT
from greenroom.motion.easing import ease

# One hand's channels, always as a left hand on a body at rest. The wrist is placed in cylindrical coordinates about
# the spine, so that a blend between two places goes round the body and not through it.
AROUND, RADIUS, HEIGHT, SWIVEL = range(4)
WRIST, COLLARBONE = slice(4, 7), slice(7, 9)
ON_HEAD, ON_HIPS, UPRIGHT, AIMED, FREE = range(9, 14)  # What the place moves with; the rest is the upper chest.
HEAD_FINGERS, HEAD_PALM = slice(14, 17), slice(17, 20)  # Directions, times ON_HEAD.
CURL, SPREAD = slice(20, 25), 25
HAND_CHANNELS = 26

_WRIST_TO_PALM = 0.048
_FITTING_ROUNDS, _CLEARING_ROUNDS = 3, 6


@dataclass(frozen=True, slots=True)
class HandKeys:
    """The keys of arms clips as arrays, before they are fitted to a build."""

    place: Ints  # (keys, 2 hands), an index into the hand book's places
    offset: Floats  # (keys, 2 hands, 3), from that place, in the reference teenager's metres
    fingers: Floats  # (keys, 2 hands, 3), the unit direction in which they point
    palm: Floats  # (keys, 2 hands, 3), the unit direction that it faces
    elbow: Floats  # (keys, 2 hands, 3), the unit direction in which it points
    shape: Floats  # (keys, 2 hands, 6): five curls, where 1 is a fist, and the spread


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
                ways = [each for words in (hand.fingers, hand.palm, hand.elbow) for each in direction(str(words))]
                rows.append([places[str(hand.at)], *(hand.offset or (0, 0, 0)), *ways, *shape.curl, shape.spread])
    table = np.array(rows, dtype=float).reshape(-1, 2, 19)
    fingers, palm, elbow = (q.unit(table[..., first : first + 3]) for first in (4, 7, 10))
    return HandKeys(table[..., 0].astype(int), table[..., 1:4] / 100, fingers, palm, elbow, table[..., 13:])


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
    anatomy = Anatomy.of([physique])
    places = list(hand_presets().places.values())
    palm_at = np.array([_locate(place, anatomy) for place in places])[keys.place] + keys.offset
    channels = np.zeros((*keys.place.shape, HAND_CHANNELS))
    channels[..., ON_HEAD : FREE + 1] = np.array([_moves_with(place) for place in places])[keys.place]
    channels[..., CURL.start :] = keys.shape
    channels[..., COLLARBONE] = _collarbone_for(palm_at - physique.rest[JOINT["leftUpperArm"]])
    root, shoulder = physique.rest[[JOINT["leftShoulder"], JOINT["leftUpperArm"]]]
    shoulder = root + q.rotate(arm_ik.collarbone(channels[..., COLLARBONE]), shoulder - root)

    # A wrist cannot always bend as asked. The palm keeps its place, and the fingers point as near as they can.
    pointing = keys.fingers
    for _ in range(_FITTING_ROUNDS):
        wrist = palm_at - pointing * _WRIST_TO_PALM
        swivel = arm_ik.swivel_toward(shoulder, wrist, keys.elbow)
        arm = arm_ik.reach(shoulder, wrist, swivel)
        angles = arm_ik.wrist_angles(arm.lower, keys.fingers, keys.palm)
        pointing = q.rotate(arm_ik.hand_rotation(arm.lower, angles), q.X)
    at_rest = Obstacles(
        anatomy, physique.head_centre, q.IDENTITY, q.IDENTITY[None].repeat(len(LOWER_SPINE), 0), np.zeros((1, 3))
    )
    for _ in range(_CLEARING_ROUNDS):
        shift, turn = escape(arm, angles, keys.shape[..., :-1], at_rest)
        wrist, swivel = wrist + shift, swivel + turn
        arm = arm_ik.reach(shoulder, wrist, swivel)
        angles = arm_ik.wrist_angles(arm.lower, keys.fingers, keys.palm)

    hand = arm_ik.hand_rotation(arm.lower, angles)
    # A hand gets behind the back round its own side, and to the other side across the front.
    channels[..., AROUND] = (np.arctan2(wrist[..., 0], wrist[..., 2]) + np.pi / 2) % (2 * np.pi) - np.pi / 2
    channels[..., RADIUS] = q.length(wrist[..., ::2])
    channels[..., HEIGHT] = wrist[..., 1]
    channels[..., SWIVEL] = swivel
    channels[..., WRIST] = angles
    channels[..., HEAD_FINGERS] = q.rotate(hand, q.X) * channels[..., ON_HEAD, None]
    channels[..., HEAD_PALM] = q.rotate(hand, -q.Y) * channels[..., ON_HEAD, None]
    return channels


def _locate(place: Place, anatomy: Anatomy) -> Floats:
    around = np.radians(place.around)
    if place.on == "torso":
        width, depth = anatomy.torso_radii(np.array([place.height / 100]))[0] + PALM_HALF_THICKNESS
        point = np.array([width * np.sin(around), place.height / 100, depth * np.cos(around)])
    elif place.on == "head":
        up = np.radians(place.height)
        outward = np.array([np.cos(up) * np.sin(around), np.sin(up), np.cos(up) * np.cos(around)])
        point = anatomy.head_centre[0] + outward * (anatomy.head_radii[0] + PALM_HALF_THICKNESS)
    else:
        point = anatomy.rest[0, JOINT["leftUpperArm" if place.on == "shoulder" else "rightUpperArm"]]
    return np.asarray(point + np.array(place.offset) / 100)


def _moves_with(place: Place) -> list[float]:
    touching_torso = place.on == "torso" and place.follows == "surface"
    on_hips = float(hips_share(np.array(place.height / 100))) if touching_torso else 0.0
    on_head = place.on == "head" and place.follows == "surface"
    return [on_head, on_hips, place.follows == "gravity", place.follows == "focus", place.free]


def _collarbone_for(from_shoulder: Floats) -> Floats:
    """The shoulder rises under a raised arm, and comes forward with an arm that reaches ahead or across."""
    out, up, forward = np.moveaxis(from_shoulder, -1, 0)
    raised = 23 * ease((up - 0.02) / 0.48) - 3
    ahead = 8 * ease((forward - 0.2) / 0.25) + 20 * ease((-out - 0.08) / 0.22) * np.sign(forward)
    return np.asarray(np.radians(np.stack([raised, np.maximum(ahead, -10)], -1)))
