"""Pockets, lapels, laces and buttons: pieces cut from a garment's own mesh and raised, so they never sink into it."""

from collections.abc import Iterable

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import mix, turn
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.surfaces import GLOSSY, MATTE, PATTERNED, Surface, clip, join
from greenroom.content.appearance.wardrobe import Panel
from greenroom.motion.body.quaternions import cross, unit

# The axes of each view's outline, and the direction in which a panel must lie from the garment's middle.
_VIEWS = {"front": ([0, 1], (0, 0, 1)), "back": ([0, 1], (0, 0, -1)), "side": ([2, 1], None), "above": ([0, 2], None)}
_PAST_THE_MIDDLE = 0.012
_EDGE_TONE = 0.5


def make_panels(fitting: Fitting, garment: Surface, panels: Iterable[Panel], stretch: float = 1) -> list[Surface]:
    """`stretch` widens the outlines to suit a build."""
    pieces = []
    for panel in panels:
        if panel.fine and fitting.fineness < 1:
            continue
        for outline in _outlines(panel):
            piece = _cut_out(garment, panel.view, outline * (stretch, 1))
            if len(piece.triangles):
                finish = GLOSSY if panel.glossy else PATTERNED if panel.patterned else MATTE
                weave = piece.layers["weave"] * (1, 1, 0, 0) + (0, 0, 1, 0)
                pieces.append(raised(piece.having(colour=fitting.dye(panel), finish=finish, weave=weave), panel.lift))
    return pieces


def _outlines(panel: Panel) -> list[Floats]:
    corners = np.array(panel.outline)
    if panel.radius:
        corners = corners[0] + panel.radius * np.column_stack([np.sin(turn(8)), np.cos(turn(8))])
    if panel.rounded:
        following = np.roll(corners, -1, axis=0)
        corners = np.stack([mix(corners, following, 0.2), mix(corners, following, 0.8)], axis=1).reshape(-1, 2)
    copies = [corners + np.multiply(panel.step, index) for index in range(panel.count)]
    return copies + [copy * (-1, 1) for copy in copies if panel.mirror]


def _cut_out(garment: Surface, view: str, outline: Floats) -> Surface:
    axes, toward = _VIEWS[view]
    seen = garment.points[:, axes][garment.triangles]
    near = (seen.max(axis=1) > outline.min(axis=0)) & (seen.min(axis=1) < outline.max(axis=0))
    piece = garment.only(near.all(axis=1))
    if toward:
        piece = clip(piece, -piece.points @ toward - _PAST_THE_MIDDLE)
    for corner, following in zip(outline, np.roll(outline, -1, axis=0), strict=True):
        across = (following - corner)[::-1] * (1, -1)
        outward = across * np.sign(across @ (corner - outline.mean(axis=0)))
        piece = clip(piece, (piece.points[:, axes] - corner) @ outward)
    return piece


def raised(piece: Surface, lift: float) -> Surface:
    """With a bevelled edge that darkens toward the garment, which stands in for its shadow."""
    edges = np.stack([piece.triangles, np.roll(piece.triangles, -1, axis=1)], axis=-1).reshape(-1, 2)
    size = len(piece.points)
    edges = edges[~np.isin(edges @ (size, 1), edges @ (1, size))]
    rim, ends = np.unique(edges, return_inverse=True)
    start, end = ends.reshape(-1, 2).T
    outward: Floats = np.zeros((len(rim), 3))
    sideways = unit(cross(piece.points[edges[:, 1]] - piece.points[edges[:, 0]], piece.normals[edges[:, 0]]))
    np.add.at(outward, np.concatenate([start, end]), np.tile(sideways, (2, 1)))
    outward = unit(outward)

    below = len(rim)
    walls = np.vstack(
        [np.column_stack([start, start + below, end]), np.column_stack([end, start + below, end + below])]
    )
    wall = piece.picked(np.tile(rim, 2), walls)
    normals = piece.normals[rim]
    points = wall.points + np.vstack([normals * lift, outward * (0.0008 + 0.3 * lift)])
    wall = wall.at(points).facing(np.vstack([normals + 0.4 * outward, 0.3 * normals + outward]))
    return join([piece.at(piece.points + piece.normals * lift), wall.toned(np.repeat([0.95, _EDGE_TONE], below))])
