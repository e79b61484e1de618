"""Marks for a cast: an arc opened to the audience, so that a face turned to a neighbour can still be seen."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.furniture import TABLE_GAP, Table
from greenroom.content.scenes.places import CAMERA_AT
from greenroom.content.scenes.scene import Member, Scene

_LONGEST_ROW = 12
_ROW_DEPTH = 1.3
_TURNED_IN = 0.55  # 1 would face the arc's centre.
_TURNED_TO_TABLE = 0.55
_SEAT_WIDTH = 0.68
_TABLE_UPSTAGE = 0.6
_ELBOW_ROOM = 0.7
_OFF_STAGE_BEYOND, _OFF_STAGE_BEHIND = 2.6, 0.7


def line_up(scene: Scene, cast: Sequence[Member]) -> list[Member]:
    """The cast in order of place, with a stand-in for each empty chair, so that nobody has to change seats."""
    unplaced = {member.name: member for member in cast}
    empty = Member(name="empty", look=Look(), seated=True)
    return [unplaced.pop(name or "", empty) for name in scene.seating] + list(unplaced.values())


def seating_after(scene: Scene, cast: Sequence[Member], moving: Member) -> tuple[str | None, ...]:
    """`Scene.seating` once a member of `cast` has left, or someone else has joined it."""
    if moving.unseen:
        return scene.seating
    cast = [member for member in cast if not member.unseen]
    order = [member.name if member in cast else None for member in line_up(scene, cast)]
    has_chair = scene.is_seated(moving) and moving.position is None
    if moving in cast:
        order = [None if name == moving.name else name for name in order if has_chair or name != moving.name]
    elif has_chair and None in order:
        order[order.index(None)] = moving.name
    return tuple(order) if scene.seating or None in order else ()


def table_for(scene: Scene, cast: Sequence[Member]) -> Table | None:
    diners = sum(scene.is_seated(member) and member.position is None for member in line_up(scene, cast))
    if not scene.table or not diners:
        return None
    radius = max(_SEAT_WIDTH * (diners - 1) / _table_span(diners), 0.75)
    return Table((0.0, radius - _TABLE_UPSTAGE), radius - TABLE_GAP)


def marks(scene: Scene, cast: Sequence[Member]) -> Floats:
    """(n, 3): x, z and facing in radians. Those who stand at a table stand behind its seats."""
    order = line_up(scene, cast)
    place_of = {id(member): number for number, member in enumerate(order)}
    return _marks_in_order(scene, order, table_for(scene, cast))[[place_of[id(member)] for member in cast]]


def unseen_place(member: Member) -> tuple[float, float, float]:
    """At the camera unless they have a position, and facing the middle of the stage unless they have a facing."""
    x, z = member.position or (CAMERA_AT[0], CAMERA_AT[2])
    return x, z, float(np.arctan2(0.0 - x, 0.0 - z) if member.facing is None else np.radians(member.facing))


def _marks_in_order(scene: Scene, cast: Sequence[Member], table: Table | None) -> Floats:
    if table is None:
        return _in_arcs(cast)
    dines = np.array([scene.is_seated(member) and member.position is None for member in cast])
    found = np.zeros((len(cast), 3))
    angles = np.linspace(-0.5, 0.5, dines.sum()) * _table_span(int(dines.sum()))
    found[dines, :2] = table.centre + (table.radius + TABLE_GAP) * np.stack([np.sin(angles), -np.cos(angles)], 1)
    found[dines, 2] = -_TURNED_TO_TABLE * angles
    others = [member for member, diner in zip(cast, dines, strict=True) if not diner]
    found[~dines] = _in_arcs(others)
    found[~dines & [member.position is None for member in cast], 1] -= _TABLE_UPSTAGE + 0.75
    for mark, member in zip(found, cast, strict=True):
        mark[2] = mark[2] if member.facing is None else np.radians(member.facing)
    return found


def _table_span(diners: int) -> float:
    return float(np.radians(np.interp(diners, [1, 2, 5, 10], [1, 80, 118, 160])))


def _in_arcs(cast: Sequence[Member]) -> Floats:
    """Members with no position share the places that the others leave free."""
    free = [place for row, first in enumerate(range(0, len(cast), _LONGEST_ROW)) for place in _arc(cast, first, row)]
    placed = [np.array(member.position) for member in cast if member.position is not None]
    for position in placed:
        free.pop(int(np.argmin([np.linalg.norm(place[:2] - position) for place in free])))
    found = np.zeros((len(cast), 3))
    for mark, member in zip(found, cast, strict=True):
        if member.position is None:
            mark[:] = free.pop(0)
            while any(np.linalg.norm(mark[:2] - other) < _ELBOW_ROOM for other in placed):
                mark[1] -= _ELBOW_ROOM / 4
            placed.append(mark[:2])
        else:
            mark[:] = (*member.position, -np.arctan2(member.position[0], 2.5))
        if member.facing is not None:
            mark[2] = np.radians(member.facing)
    return found


def off_stage_place(mark: Floats, all_marks: Floats) -> Floats:
    """Where someone enters from and leaves to: off the nearer side, upstage of the cast, facing inward."""
    side = 1.0 if mark[0] >= 0 else -1.0
    beyond = np.abs(all_marks[:, 0]).max(initial=abs(mark[0])) + _OFF_STAGE_BEYOND
    return np.array([side * beyond, min(mark[1], 0.0) - _OFF_STAGE_BEHIND, -side * np.pi / 2])


def _arc(cast: Sequence[Member], first: int, row: int) -> Floats:
    count = min(len(cast) - first, _LONGEST_ROW)
    if count == 1:
        return np.array([[0.0, -row * _ROW_DEPTH, 0.0]])
    span = np.radians(np.interp(count, [2, 3, 5, 8, 12], [56, 56, 60, 56, 44]))
    radius = np.interp(count, [2, 3, 5, 8], [1.25, 1.05, 0.92, 0.85]) * (count - 1) / span
    angles = np.linspace(-span / 2, span / 2, count)
    depth = -radius * np.cos(angles)
    depth -= (depth.min() + depth.max()) / 2 + row * _ROW_DEPTH
    return np.stack([radius * np.sin(angles), depth, -_TURNED_IN * angles], 1)
