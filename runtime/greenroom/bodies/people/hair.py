"""Hair, in the head's own space: a cap with locks, curls and tails on it. A turban is the same, in cloth."""

from functools import partial

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import direction_at, mix, ramp, spline, sunflower, turn, vectors
from greenroom.bodies.people.fields import cast
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.head import CRANIUM, CRANIUM_RADII, above_hairline, hairline_elevation, into_hair, skull
from greenroom.bodies.people.surfaces import GLOSSY, HAIR_CHAINS, Surface, join, loft, paired, sweep, tube
from greenroom.bodies.people.weights import chain, hair_weights
from greenroom.content.appearance.wardrobe import Curls, FacialHair, HairStyle, Locks, Tail
from greenroom.motion.body.quaternions import Y, between, cross, length, rotate, unit

_DROP_PER_DEGREE = 0.0023
_BEARD_LINKS = (("jaw", -0.09, -0.115), ("upperChest", -0.15, -0.32))  # A long beard lies on the chest.
_FULL_SECTION = np.array([(-1, 0), (-0.55, 0.75), (0, 1), (0.55, 0.75), (1, 0), (0, -0.8)])
_LIGHT_SECTION = np.array([(-1, 0), (-0.4, 0.9), (0.4, 0.9), (1, 0)])


def make_hair(fitting: Fitting, style: HairStyle) -> Surface:
    # The same style always falls the same way.
    generator = np.random.default_rng(0)
    parts = [_cap(fitting, style)]
    for locks in style.locks:
        made = join(_lock(fitting, style, locks, guide, generator) for guide in _fan(locks))
        made = made.having(loose=HAIR_CHAINS * locks.hanging)
        parts.append(paired(made) if locks.mirror else made)
    for tail in style.tails:
        made = _tail(fitting, tail).having(loose=HAIR_CHAINS)
        parts.append(paired(made) if tail.mirror else made)
    for curls in style.curls:
        made = _curls(fitting, style, curls, generator)
        parts.append(paired(made) if curls.mirror else made)
    hair = join(parts)
    hair = hair.having(colour=hair.layers["colour"] * fitting.colour("headwear" if style.cloth else "hair"))
    hair = hair.having(finish=GLOSSY * style.gloss, shading=0.75)
    return _weighted(hair)


def make_ties(fitting: Fitting, style: HairStyle) -> list[Surface]:
    colour = fitting.colour("headwear")
    ties = [_tail(fitting, tie).having(colour=colour, shading=0.4, loose=HAIR_CHAINS) for tie in style.ties]
    return [_weighted(paired(part) if tie.mirror else part) for part, tie in zip(ties, style.ties, strict=True)]


def make_whiskers(fitting: Fitting, beard: FacialHair) -> list[Surface]:
    """What stands clear of the face. The rest of a beard is part of the head."""
    tails = [paired(_tail(fitting, tail)) if tail.mirror else _tail(fitting, tail) for tail in beard.tails]
    return [
        tail.having(
            colour=tail.layers["colour"] * fitting.colour("hair"),
            weights=chain(tail.points[:, 1], "head", _BEARD_LINKS),
            shading=0.4,
        )
        for tail in tails
    ]


def _weighted(part: Surface) -> Surface:
    return part.having(weights=hair_weights(part.points))


def _grained(part: Surface, across: Floats, along: Floats) -> Surface:
    return part.having(weave=np.stack(np.broadcast_arrays(across, along[:, None], 1, 0), axis=-1).reshape(-1, 4))


def _crown(style: HairStyle, directions: Floats) -> Floats:
    return np.asarray(style.crown * np.maximum(directions[..., 1], 0) ** 4)


def _on_cap(fitting: Fitting, style: HairStyle, directions: Floats) -> Floats:
    scalp = cast(partial(skull, fitting), CRANIUM, directions)
    inland = np.clip(into_hair(style, scalp) / (0.006 + 0.9 * style.cap), 0, 1)
    thickness = style.cap + _crown(style, directions)
    return np.asarray(scalp + directions * (thickness * np.sqrt(inland * (2 - inland)) - 0.001)[..., None])


def _cap(fitting: Fitting, style: HairStyle) -> Surface:
    azimuth, rise = turn(fitting.around(48)), np.linspace(0, 1, fitting.count(11))
    edge = hairline_elevation(style.hairline, azimuth)
    if style.bald_line:
        top = np.maximum(hairline_elevation(style.bald_line, azimuth), edge + 0.001)
        elevation = mix(edge, top, ramp(0, 1, rise[:, None]))
    else:
        elevation = mix(edge, np.pi / 2 - 0.001, rise[:, None] ** 2)
    cap = loft(_on_cap(fitting, style, direction_at(azimuth, elevation)))
    return _grained(cap, np.abs(azimuth) * 0.12, rise).toned(0.8)


def _fan(locks: Locks) -> Floats:
    """Each lock's path, spread evenly over the guides."""
    guides = np.array(locks.guides)
    if len(guides) == 1:
        return guides
    return spline(guides.reshape(len(guides), -1), locks.count or len(guides)).reshape(-1, *guides.shape[1:])


def _lock(fitting: Fitting, style: HairStyle, locks: Locks, guide: Floats, generator: np.random.Generator) -> Surface:
    azimuth, elevation, lift = guide.T.copy()
    elevation[-1] += locks.ragged * generator.uniform(-1, 1)
    lift[1:] += 0.0025 * generator.uniform(-1, 1)
    level = np.maximum(elevation, 0) if locks.hanging else elevation
    drop = (level - elevation) * _DROP_PER_DEGREE
    count = fitting.count(locks.rings + 2, 5)
    rows = spline(np.column_stack([direction_at(np.radians(azimuth), np.radians(level)), lift, drop]), count)
    outward = unit(rows[:, :3])
    rise = rows[:, 3:4] + _crown(style, outward)[:, None]
    path = CRANIUM + outward * (CRANIUM_RADII + rise) - np.outer(rows[:, 4], Y)
    along = np.linspace(0, 1, count)
    girth = spline(np.array(locks.taper)[:, None], count)[:, 0]
    section = _FULL_SECTION if fitting.fineness == 1 else _LIGHT_SECTION
    lock = sweep(path, outward, locks.width * girth, locks.thickness * girth, section)
    # Leaning the normals outward lights the locks as one mass, with grooves in it.
    lock = lock.facing(lock.normals + 0.8 * np.repeat(outward, len(section), axis=0))
    tones = np.outer(mix(0.85, 1.1, along), mix(0.72, 1.05, np.clip(section[:, 1], 0, 1))) * generator.uniform(
        0.92, 1.08
    )
    return _grained(lock, section[:, 0] * locks.width + generator.uniform(0, 1), along).toned(tones.ravel())


def _tail(fitting: Fitting, tail: Tail) -> Surface:
    """Strands wound about a path: loosely for a ponytail, tightly for a braid or a bun."""
    count = fitting.count(tail.rings, 5)
    rows = spline(tail.path, count)
    path, radius = rows[:, :3], rows[:, 3]
    along, angles = np.linspace(0, 1, count), turn(fitting.around(12 if tail.strands == 1 else 6))
    up = np.array(tail.up, float)
    if tail.strands == 1:
        return _grained(tube(path, up, radius, len(angles)), np.abs(angles) * 0.03, along)
    side = unit(cross(np.gradient(path, axis=0), up))
    strands = []
    for phase in turn(tail.strands):
        wound = (phase + 2 * np.pi * tail.turns * along)[:, None]
        outward = np.cos(wound) * up + np.sin(wound) * side
        strand = tube(path + 0.5 * radius[:, None] * outward, outward, 0.58 * radius, len(angles))
        strand = strand.facing(strand.normals + 0.4 * np.repeat(outward, len(angles), axis=0))
        tones = np.tile(0.85 + 0.2 * np.cos(angles), count)
        strands.append(_grained(strand, np.sin(angles) * 0.02 + phase, along).toned(tones))
    return join(strands)


def _curls(fitting: Fitting, style: HairStyle, curls: Curls, generator: np.random.Generator) -> Surface:
    """Domes strewn over the cap, or over a ball. Coarser hair has fewer and larger ones."""
    count = fitting.count(curls.count)
    directions = unit(sunflower(count) + generator.normal(0, 0.3 / count**0.5, (count, 3)))
    parts = []
    if curls.ball:
        centre, radius = np.array(curls.ball[:3]), curls.ball[3]
        core = direction_at(turn(10), np.linspace(-1.57, 1.57, 7)[:, None])
        parts.append(loft(centre + radius * core).toned(0.6))
        centres = centre + radius * directions
    else:
        directions = directions[above_hairline(style.hairline, CRANIUM + directions) > 0.2 * curls.size]
        centres = _on_cap(fitting, style, directions)
    latitude = np.array([-0.75, 0.0, 0.6, 1.1, 1.57] if fitting.fineness == 1 else [-0.5, 0.55, 1.57])
    dome = loft(direction_at(turn(fitting.count(7, 5)), latitude[:, None]))
    dome = dome.facing(dome.points).toned(mix(0.65, 1.2, ramp(-0.3, 1.0, dome.points[:, 1])))
    for centre, outward in zip(centres, directions, strict=True):
        size = curls.size * generator.uniform(0.82, 1.18) / fitting.fineness**0.4
        upright = between(Y, outward)
        normals = rotate(upright, dome.normals)
        coil = length(dome.points[:, ::2] - generator.normal(0, 0.35, 2)) * 0.03
        curl = dome.at(centre + size * (normals - 0.3 * outward)).facing(normals + 0.8 * outward)
        parts.append(
            curl.having(weave=np.column_stack([coil, vectors(0 * coil, 1, 0)])).toned(generator.uniform(0.9, 1.1))
        )
    return join(parts)
