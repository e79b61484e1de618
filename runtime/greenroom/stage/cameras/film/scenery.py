"""A set as the film camera must know it: what blocks a view, and where a lens cannot be."""

from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.bodies.scenery.solids import Solid, solids_by_prop
from greenroom.content.scenes.sets import Room, load_set

_LOWEST_TOP = 0.6  # metres; no lens or face is below this
_SMALLEST = 0.06  # metres from its middle; a knob or a cup hides nobody
_LENS_ROOM = 0.22  # metres that are kept clear round the lens
_FARTHEST = 40.0  # metres from the middle, beyond which scenery is only background


class _Prop:
    """The solids of one prop, each of which is a unit ball or else a unit cube in its own space."""

    def __init__(self, solids: list[Solid]) -> None:
        tapers = np.array([(each.part.taper[0], 1, each.part.taper[1]) for each in solids])
        self._halves = (np.array([each.half for each in solids]) * np.maximum(tapers, 1)).T[:, None]  # (3, 1, solids)
        self._axes = np.array([each.axes for each in solids]).transpose(1, 2, 0)  # (its axis, the world's, solids)
        self._centres = np.array([each.axes @ each.centre for each in solids]).T[:, None]
        self._is_ball = np.array([each.part.shape == "ball" for each in solids])

    def blocks(self, starts: Floats, ends: Floats) -> Bools:
        start = (starts @ self._axes - self._centres) / self._halves
        way = (ends - starts) @ self._axes / self._halves
        hits = _crosses(start, way, -1.0, 1.0)
        in_box = hits & self._is_ball
        start, way = start[:, in_box], way[:, in_box]
        along = np.clip(-(start * way).sum(axis=0) / np.maximum((way * way).sum(axis=0), 1e-9), 0, 1)
        hits[in_box] = ((start + way * along) ** 2).sum(axis=0) < 1
        return np.asarray(hits.any(axis=1))

    def touches(self, points: Floats) -> Bools:
        reach = np.abs(points @ self._axes - self._centres) / (self._halves + _LENS_ROOM)
        return np.asarray((np.where(self._is_ball, (reach**2).sum(axis=0), reach.max(axis=0)) < 1).any(axis=1))


class Scenery:
    """The solid parts of a set. A room's front wall is taken away for a lens that is outside it, as in a studio."""

    def __init__(self, name: str | None) -> None:
        """With no name, there is only a flat picture behind the cast."""
        design = None if name is None else load_set(name)
        self.is_flat = design is None
        self.room: Room | None = design.room if design else None
        groups = [list(filter(_matters, group)) for group in solids_by_prop(design)] if design else []
        groups = [group for group in groups if group]
        self._props = [_Prop(group) for group in groups]
        self._bounds = np.array([_bounds(group) for group in groups]).reshape(-1, 2, 3)
        self._is_front_wall = np.zeros(len(groups), bool)
        if self.room:
            low, high = self._bounds[:, 0], self._bounds[:, 1]
            self._is_front_wall = (high[:, 2] > self.room.front) & (high[:, 0] - low[:, 0] > self.room.width)
            self._is_front_wall &= low[:, 2] > (self.room.front + self.room.back) / 2

    def is_outside(self, lenses: Floats) -> Bools:
        return np.asarray(lenses[..., 2] > (self.room.front if self.room else np.inf))

    def blocks(self, lenses: Floats, points: Floats) -> Bools:
        """Whether something lies between each lens and its point. The two are broadcast together."""
        lenses, points = np.broadcast_arrays(lenses, points)
        starts, ends = lenses.reshape(-1, 3), points.reshape(-1, 3)
        low, high = self._bounds.transpose(1, 2, 0)[:, :, None]
        near = _crosses(starts.T[..., None], (ends - starts).T[..., None], low, high)
        near &= ~(self.is_outside(starts)[:, None] & self._is_front_wall)
        blocked = np.zeros(len(starts), bool)
        for number in np.flatnonzero(near.any(axis=0)):
            rays = np.flatnonzero(near[:, number] & ~blocked)
            blocked[rays] = self._props[number].blocks(starts[rays], ends[rays])
        return blocked.reshape(lenses.shape[:-1])

    def touches(self, lenses: Floats) -> Bools:
        low, high = self._bounds[:, 0] - _LENS_ROOM, self._bounds[:, 1] + _LENS_ROOM
        near = np.asarray(((lenses[:, None] > low) & (lenses[:, None] < high)).all(axis=-1))
        touching = np.zeros(len(lenses), bool)
        for number in np.flatnonzero(near.any(axis=0)):
            touching[near[:, number]] |= self._props[number].touches(lenses[near[:, number]])
        return touching


@lru_cache(maxsize=8)
def scenery_of(name: str | None) -> Scenery:
    return Scenery(name)


def _matters(solid: Solid) -> bool:
    extent = solid.extent(np.eye(3))
    is_large = solid.half.max() > _SMALLEST and solid.centre[1] + extent[1] > _LOWEST_TOP
    return bool(is_large and (np.abs(solid.centre) - extent).max() < _FARTHEST)


def _bounds(solids: list[Solid]) -> Floats:
    centres, extents = np.array([(each.centre, each.extent(np.eye(3))) for each in solids]).swapaxes(0, 1)
    return np.array([(centres - extents).min(axis=0), (centres + extents).max(axis=0)])


def _crosses(start: Floats, way: Floats, low: Floats | float, high: Floats | float) -> Bools:
    """Whether the segments from `start` to `start + way` pass through boxes. The first axis is x, y and z."""
    rate = 1 / np.where(np.abs(way) < 1e-9, 1e-9, way)
    first, second = (low - start) * rate, (high - start) * rate
    enters, leaves = np.minimum(first, second), np.maximum(first, second)
    inside_from = np.maximum(np.maximum(enters[0], enters[1]), np.maximum(enters[2], 0))
    return np.asarray(inside_from <= np.minimum(np.minimum(leaves[0], leaves[1]), np.minimum(leaves[2], 1)))
