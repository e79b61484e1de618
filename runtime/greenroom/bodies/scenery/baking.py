"""Soft shadows, occlusion and haze, worked out once for each vertex so that drawing a set costs almost nothing."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.bodies.scenery.floors import HORIZON
from greenroom.bodies.scenery.solids import Solid
from greenroom.bodies.scenery.surfaces import Surface
from greenroom.bodies.shading import light_uniforms, linear
from greenroom.content.scenes.sets import Light, Sky
from greenroom.motion.body.quaternions import Y, cross, length, unit

_PROBES = np.array([0.1, 0.3, 0.7])  # metres along the normal at which the nearest solid is felt for
_PROBE_WEIGHTS = np.array([0.3, 0.36, 0.34])
_PENUMBRA, _PENUMBRA_GROWTH, _WIDEST_PENUMBRA = 0.1, 0.06, 0.6
_RAY_SAMPLES = np.linspace(0, 1, 7)
_SHADE = np.array([0.52, 0.53, 0.62])  # what is left of the ambient light in the deepest corner
_BOUNCE = 1.14  # Sets have more ambient light than the cast, which keeps their contrast the lower.
_FILL = 0.42  # of the key, thrown back on what faces away from it, so that a set is not dull from behind
_LAMP = 0.6  # the light beside a lamp
_CLEAR_AIR = 3.0  # metres around the cast with no haze


def illumination(surface: Surface, owners: Ints, solids: Sequence[Solid], light: Light) -> Floats:
    """(vertices, 3) of linear light. `owners` is each vertex's index in `solids`, which does not shade it, or -1."""
    lights = light_uniforms(light)
    facing = _smoothstep(-0.3, 1.1, surface.normals @ lights["key_direction"])
    sunlit = _sunlit(surface, owners, solids, lights["key_direction"])
    upward = surface.normals[:, 1:2] * 0.5 + 0.5
    ambient = (lights["ground_colour"] * (1 - upward) + lights["sky_colour"] * upward) * _BOUNCE
    fill = _FILL * (1 - _smoothstep(-0.6, 0.5, surface.normals @ lights["key_direction"])) * upward[:, 0]
    total = ambient + (facing * (0.14 + 0.76 * sunlit) + fill)[:, None] * lights["key_colour"]
    total += _lamplight(surface, solids)
    return np.asarray(total * (_SHADE + (1 - _SHADE) * _openness(surface, owners, solids)[:, None]))


def hazed(colours: Floats, positions: Floats, sky: Sky) -> Floats:
    """Haze grows with the distance from the cast, not from the camera, so it can be baked."""
    away = length(positions[:, ::2])
    clear = np.exp(-np.maximum(away - _CLEAR_AIR, 0) / sky.haze) * (away < HORIZON)
    # Mixed on square roots, because in linear light a little haze washes every dark colour out.
    return np.asarray((np.sqrt(colours) * clear[:, None] + np.sqrt(linear(sky.horizon)) * (1 - clear[:, None])) ** 2)


def _lamplight(surface: Surface, solids: Sequence[Solid]) -> Floats:
    """Lamps cast no shadows, and wrap a little way round what they light."""
    total = np.zeros_like(surface.positions)
    for lamp in (solid for solid in solids if solid.part.shine):
        toward = lamp.centre - surface.positions
        away = np.maximum(length(toward), 1e-6)
        facing = _smoothstep(-0.9, 0.6, np.vecdot(toward, surface.normals) / away)
        total += np.outer(_LAMP * facing * np.maximum(1 - away / lamp.part.shine, 0) ** 2, linear(lamp.colour))
    return total


def _smoothstep(low: float, high: float, values: Floats) -> Floats:
    share = np.clip((values - low) / (high - low), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _within(columns: Floats, low: Floats, high: Floats) -> Ints:
    """The indices of the points, given as (axes, points), that are inside a box."""
    found = np.flatnonzero((columns[0] > low[0]) & (columns[0] < high[0]))
    rest = columns[1:, found]
    return found[((rest > low[1:, None]) & (rest < high[1:, None])).all(axis=0)]


def _openness(surface: Surface, owners: Ints, solids: Sequence[Solid]) -> Floats:
    probes = surface.positions[:, None] + surface.normals[:, None] * _PROBES[:, None]
    clearance = np.minimum(probes[..., 1] + 0.02, _PROBES)  # the ground is in the way too
    columns = np.ascontiguousarray(surface.positions.T)
    for index, solid in enumerate(solids):
        if solid.shadow:
            reach = solid.extent(np.eye(3)) + 1.5 * _PROBES[-1]
            near = _within(columns, solid.centre - reach, solid.centre + reach)
            near = near[owners[near] != index]
            # A thin thing hides little of the sky, however near it is.
            bulk = np.minimum(np.median(solid.half) * 2.5 / _PROBES, 1)
            blocked = np.clip(_PROBES - solid.distance(probes[near]), 0, _PROBES) * bulk
            clearance[near] = np.minimum(clearance[near], _PROBES - blocked)
    return np.asarray(np.clip(clearance / _PROBES, 0, 1) @ _PROBE_WEIGHTS)


def _sunlit(surface: Surface, owners: Ints, solids: Sequence[Solid], toward: Floats) -> Floats:
    """A ray's shadow comes from how closely it passes each solid, which is searched for in two rounds."""
    side = unit(cross(Y, toward + np.array([1e-4, 0, 0])))
    axes = np.array([side, cross(toward, side), toward])
    starts = surface.positions + surface.normals * _PENUMBRA
    columns = axes @ starts.T
    lit = np.ones(len(starts))
    for index, solid in enumerate(solids):
        if not (solid.shadow and solid.part.blocks_key):
            continue
        centre, reach = axes @ solid.centre, solid.extent(axes)
        margin = np.array([_WIDEST_PENUMBRA, _WIDEST_PENUMBRA, 0])
        behind = _within(columns, centre - reach - margin - (0, 0, np.inf), centre + reach + margin)
        behind = behind[(owners[behind] != index) & (lit[behind] > 0)]
        low = np.maximum(centre[2] - reach[2] - columns[2, behind], 0)
        span = centre[2] + reach[2] - columns[2, behind] - low
        for _ in range(2):
            along = low[:, None] + span[:, None] * _RAY_SAMPLES
            distances = solid.distance(starts[behind, None] + along[..., None] * toward)
            closest = along[np.arange(len(behind)), distances.argmin(axis=1)]
            low, span = np.maximum(closest - span / 6, 0), span / 3
        penumbra = np.minimum(_PENUMBRA + _PENUMBRA_GROWTH * closest, _WIDEST_PENUMBRA)
        bulk = np.minimum(np.median(solid.half) * 2.5 / penumbra, 1)
        shadow = bulk * (1 - _smoothstep(-1, 1, distances.min(axis=1) / penumbra))
        lit[behind] = np.minimum(lit[behind], 1 - shadow)
    return lit
