"""Draws a set, leaving out the props that would hide the cast or that the camera cannot see."""

from collections.abc import Sequence
from itertools import compress, product

import numpy as np
from panda3d.core import NodePath

from greenroom.base.arrays import Bools, Floats
from greenroom.bodies.scenery.cache import set_meshes
from greenroom.bodies.scenery.meshes import Piece
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.sightlines import hidden_props
from greenroom.view.gl.cached_backdrop import CachedBackdrop
from greenroom.view.gl.engine import Engine
from greenroom.view.gl.geoms import load_shader, mesh_node

_ARMS_REACH = 0.8
_FRAMES_BEFORE_CACHING = 4
_CORNERS = np.array(list(product((0, 1), repeat=3)))


class SetView:
    """Draws a set's sky, floor and props."""

    def __init__(self, engine: Engine, cache_backdrop: bool = False) -> None:
        """With `cache_backdrop`, what is behind the cast becomes a `CachedBackdrop` whenever the camera rests."""
        self._engine = engine
        self._root = engine.root.attach_new_node("set")
        self._root.set_shader(load_shader("set.vert.glsl", "set.frag.glsl"))
        self._backdrop = CachedBackdrop(engine) if cache_backdrop else None
        self._name: str | None = None
        self._props: list[NodePath] = []
        self._surroundings: list[NodePath] = []
        self._bounds = np.empty((0, 2, 3))  # (props, low and high, 3), metres
        self._view: object = None
        self._frames_at_rest = 0

    def show(self, name: str, camera: Camera, marks: Sequence[tuple[float, float]], is_still: bool = True) -> None:
        """Call it after `Engine.set_camera`. Any prop may hide a walker, so none is cached unless all `is_still`."""
        self._root.show()
        if name != self._name:
            self._load(name)
        view = name, camera, marks, self._engine.size, is_still
        self._frames_at_rest = self._frames_at_rest + 1 if view == self._view else 0
        self._view = view
        if self._frames_at_rest == 0:
            hidden = hidden_props(name, self._bounds, camera, marks)
            hidden |= _out_of_sight(self._bounds, camera.view_projection(self._engine.size))
            for node in self._root.get_children():
                node.show()
            for node in compress(self._props, hidden):
                node.hide()
            if self._backdrop is not None:
                self._backdrop.hide()
        elif self._frames_at_rest == _FRAMES_BEFORE_CACHING and self._backdrop is not None and is_still:
            shown = np.array([not node.is_hidden() for node in self._props], bool)
            behind = compress(compress(self._props, shown), _behind(self._bounds[shown], camera, marks))
            self._backdrop.replace([*behind, *self._surroundings])

    def hide(self) -> None:
        self._root.hide()
        self._view = None
        if self._backdrop is not None:
            self._backdrop.hide()

    def _load(self, name: str) -> None:
        meshes = set_meshes(name)
        self._root.get_children().detach()
        self._props = [self._attach(piece, 1) for piece in meshes.props]
        bounds = [(piece.positions.min(axis=0), piece.positions.max(axis=0)) for piece in meshes.props]
        self._bounds = np.array(bounds).reshape(-1, 2, 3)
        sky = self._attach(meshes.sky, 3)
        sky.set_shader(load_shader("set.vert.glsl", "set.frag.glsl", ("SKY",)))
        sky.set_depth_write(False)
        self._surroundings = [sky] if meshes.floor is None else [sky, self._attach(meshes.floor, 2)]
        self._name = name

    def _attach(self, piece: Piece, order: int) -> NodePath:
        node = mesh_node({"position": piece.positions, "colour": piece.colours}, piece.triangles)
        node.reparent_to(self._root)
        node.set_bin("background", order)
        return node


def _out_of_sight(bounds: Floats, view_projection: Floats) -> Bools:
    clip = bounds[:, _CORNERS, np.arange(3)] @ view_projection[:, :3].T + view_projection[:, 3]
    across, reach = clip[..., :2], clip[..., 3:]
    return np.asarray(np.any((across > reach).all(axis=1) | (across < -reach).all(axis=1), axis=1))


def _behind(bounds: Floats, camera: Camera, marks: Sequence[tuple[float, float]]) -> Bools:
    """Which boxes could hide nobody, nor any box that could."""
    forward = -camera.axes()[2]
    depths = bounds[:, _CORNERS, np.arange(3)] @ forward
    limit = max((np.dot((x, 0, z), forward) + _ARMS_REACH for x, z in marks), default=-np.inf)
    for near, far in sorted(zip(depths.min(axis=1), depths.max(axis=1), strict=True)):
        if near <= limit:
            limit = max(limit, far)
    return np.asarray(depths.min(axis=1) > limit)
