"""The parts of a generated character that swing: their spring joints, their colliders and their vertices' weights.

A part hangs on a few chains of joints. Lengths are the reference teenager's.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.bottoms import SKIRT_SQUARENESS, skirt_weights
from greenroom.bodies.people.curves import direction_at, mix, profile, ramp, squircle, turn, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.surfaces import HAIR_CHAINS, SKIRT_CHAINS
from greenroom.bodies.people.weights import body_weights, hair_weights, rigid
from greenroom.content.appearance.springs import CARRIERS, NO_JOINT, BodyPoint, SpringJoint, Springs
from greenroom.content.appearance.wardrobe import Swing, hair_styles
from greenroom.motion.body.physique import HEAD_RADII
from greenroom.motion.body.quaternions import dot, length, unit
from greenroom.motion.body.rig import SIDES

_PANELS, _LONG_PANELS = 12, 8  # chains round a skirt
_SKIRT_TOP, _KNEE = 0.67, 0.45  # heights; above the first, hands hang against it
_LONG_SKIRT = 0.33  # One that ends below this bends at the knee.
_THIGH, _SHIN, _UPPER_ARM, _NECK, _YOKE = 0.062, 0.05, 0.045, 0.05, 0.05  # radii
_TRUNK_HEIGHTS = (1.0, 1.07, 1.13)
_WALL_RADIUS, _WALL_ANGLES = 2.0, np.radians([-28, 28])
_FLATNESS = 0.5  # The body is wider than it is deep, so its surface faces more to the front and back than a circle's.
_BLEND = 0.35  # A joint takes over from its parent along this share of its bone, on each side of its head.
_AMID = 0.3, 0.6  # the nearness of a vertex's third chain, against that of its first
_ON_A_CHAIN = 0.005


class _Capsule(NamedTuple):
    ends: Floats  # (2, 3)
    weights: Floats  # (2, 55)
    radius: float


@dataclass(frozen=True, slots=True)
class _Chain:
    kind: Floats  # HAIR_CHAINS or SKIRT_CHAINS
    path: Floats  # (joints + 1, 3)
    weights: Floats  # (joints + 1, 55), those of the skin at each point
    swing: Swing
    is_cloth: bool


def generated_springs(fitting: Fitting) -> Springs:
    if not (chains := _chains(fitting)):
        return Springs()
    capsules, joints = _capsules(fitting), list[SpringJoint]()
    colliders = capsules.copy()
    for chain, clearances in zip(chains, _clearances(chains, capsules), strict=True):
        points, swing = list(map(_point, chain.path, chain.weights)), chain.swing
        for link, bone in enumerate(np.diff(chain.path, axis=0)):
            # What was modelled standing out from the body holds itself up.
            hanging = max(-float(unit(bone)[1]), 0) ** 2
            walls = _walls(chain, link + 1) if chain.is_cloth else []
            joint = SpringJoint(
                head=points[link],
                tail=points[link + 1],
                parent=len(joints) - 1 if link else NO_JOINT,
                stiffness=swing.stiffness,
                gravity=(0, -swing.gravity * hanging, 0),
                drag=swing.drag,
                air=swing.air,
                widest=swing.widest,
                clearances=tuple(enumerate(clearances[link].tolist())),
                keeps_side=True,
                walls=tuple(range(len(colliders), len(colliders) + len(walls))),
            )
            joints.append(joint)
            colliders += walls
    ends = [tuple(map(_point, each.ends, each.weights)) for each in colliders]
    return Springs.model_validate({"joints": joints, "colliders": ends})


def spring_weights(fitting: Fitting, points: Floats, loose: Floats) -> Floats:
    """(vertices, spring joints). `loose` is the vertices' layer of that name. A row adds up to 1 at most."""
    chains = _chains(fitting)
    if not chains:
        return np.zeros((len(points), 0))
    gaps, along = np.array([_beside(chain.path, points) for chain in chains]).transpose(1, 2, 0)
    belongs = loose @ np.array([chain.kind for chain in chains]).T
    nearness = belongs / (gaps + _ON_A_CHAIN) ** 2
    # A vertex hangs on its two nearest chains, or on four if it is amid them, as the floor inside a skirt is.
    first, _, third, _, fifth = -np.sort(-np.pad(nearness, ((0, 0), (0, 5))), axis=1)[:, :5].T
    amid = ramp(*_AMID, third / np.maximum(first, 1e-9))
    nearness = np.maximum(nearness - mix(third, fifth, amid)[:, None], 0)
    shares = nearness / np.maximum(nearness.sum(1, keepdims=True), 1e-9) * belongs
    columns = []
    for number, chain in enumerate(chains):
        heads = np.arange(len(chain.path) - 1)
        past = ramp(np.maximum(heads - _BLEND, 0), heads + _BLEND, along[:, number, None])
        columns.append(-np.diff(past, append=0) * shares[:, number, None])
    return np.hstack(columns)


def _chains(fitting: Fitting) -> list[_Chain]:
    body, style = fitting.body, hair_styles().styles[fitting.look.hair]
    chains = []
    for each in style.chains:
        for path in [np.array(each.path), np.multiply(each.path, (-1, 1, 1))][: 1 + each.mirror]:
            # A hijab's drape is fitted to the trunk, and hair to the head.
            if style.hijab:
                path[:, 2] = np.sign(path[:, 2]) * np.maximum(np.abs(path[:, 2]), fitting.section(path[:, 1])[1])
                chains.append(_Chain(HAIR_CHAINS, path, body_weights(path), style.swing, is_cloth=True))
            else:
                placed = path * body.head_size + body.head_centre
                chains.append(_Chain(HAIR_CHAINS, placed, hair_weights(path), style.swing, is_cloth=False))
    if (bottom := fitting.bottom).skirt:
        is_long = bottom.hem < _LONG_SKIRT
        heights, panels = np.array([_SKIRT_TOP, *[_KNEE] * is_long, bottom.hem]), _LONG_PANELS if is_long else _PANELS
        flare, (width, depth) = profile(bottom.radii, heights)[:, 0], fitting.section(heights)
        sine, cosine = squircle(turn(panels) + np.pi / panels, SKIRT_SQUARENESS)
        paths = vectors(np.outer(sine, width + flare), heights, np.outer(cosine, depth + bottom.depth_flare * flare))
        weights = skirt_weights(bottom, paths.reshape(-1, 3)).reshape(panels, len(heights), -1)
        # Seated, the back of a short hem lies in the crook of the knee, and a radius would push it through the chair.
        back = bottom.swing if is_long else bottom.swing.model_copy(update={"radius": 0})
        for path, own in zip(paths, weights, strict=True):
            chains.append(_Chain(SKIRT_CHAINS, path, own, back if path[-1, 2] < 0 else bottom.swing, is_cloth=True))
    return chains


def _capsules(fitting: Fitting) -> list[_Capsule]:
    def limb(joint: str, to: str, radius: float) -> _Capsule:
        ends = np.array([fitting.joint(joint), fitting.joint(to)])
        return _Capsule(ends, np.array([rigid(joint)] * 2), radius)

    def across(half: float, height: float, radius: float) -> _Capsule:
        ends = vectors(np.array([-half, half]), height, 0)
        return _Capsule(ends, body_weights(ends), radius)

    body = fitting.body
    skull = _Capsule(np.array([body.head_centre] * 2), np.array([rigid("head")] * 2), HEAD_RADII[0] * body.head_size)
    shoulder = fitting.joint("leftUpperArm")
    capsules = [skull, limb("neck", "head", _NECK), across(shoulder[0], shoulder[1], _YOKE)]
    for height, width, depth in zip(_TRUNK_HEIGHTS, *fitting.section(np.array(_TRUNK_HEIGHTS)), strict=True):
        capsules.append(across(width - depth, height, depth))
    for side in SIDES:
        capsules.append(limb(f"{side}UpperArm", f"{side}LowerArm", _UPPER_ARM * body.limbs))
        capsules.append(limb(f"{side}UpperLeg", f"{side}LowerLeg", _THIGH * body.limbs))
        capsules.append(limb(f"{side}LowerLeg", f"{side}Foot", _SHIN * body.limbs))
    return capsules


def _walls(chain: _Chain, point: int) -> list[_Capsule]:
    """Two large spheres that a point rests on, so that it can swing sideways only by also swinging out.

    Cloth is stretched between its chains, and a limb would come through it if they passed on either side.
    """
    place, weights = chain.path[point], np.array([chain.weights[point]] * 2)
    outward = direction_at(np.arctan2(place[0] * _FLATNESS, place[2]) + _WALL_ANGLES, np.zeros(2))
    return [_Capsule(np.array([place - _WALL_RADIUS * each] * 2), weights, _WALL_RADIUS) for each in outward]


def _clearances(chains: list[_Chain], capsules: list[_Capsule]) -> list[Floats]:
    """(joints, capsules) for each chain. None is more than as modelled, so a collider pushes nothing at rest."""
    tails, radii = [chain.path[1:] for chain in chains], np.array([each.radius for each in capsules])
    gaps = np.column_stack([_beside(each.ends, np.vstack(tails))[0] for each in capsules])
    by_chain = np.split(gaps, np.cumsum(list(map(len, tails)))[:-1])
    return [np.minimum(radii + chain.swing.radius, own) for chain, own in zip(chains, by_chain, strict=True)]


def _beside(path: Floats, points: Floats) -> tuple[Floats, Floats]:
    """Each point's distance from a path, and how many of its links lie before the nearest place on it."""
    spans, offsets = np.diff(path, axis=0), points[:, None] - path[:-1]
    shares = np.clip(dot(offsets, spans) / np.maximum(dot(spans, spans), 1e-12), 0, 1)
    gaps = length(offsets - shares[..., None] * spans)
    link = gaps.argmin(1)
    return gaps.min(1), link + shares[np.arange(len(points)), link]


def _point(place: Floats, weights: Floats) -> BodyPoint:
    joints = np.argsort(-weights, kind="stable")[:CARRIERS]
    shares = np.clip(weights[joints] / weights[joints].sum(), 0, 1)
    return BodyPoint(at=tuple(place.tolist()), on=tuple(zip(joints.tolist(), shares.tolist(), strict=True)))
