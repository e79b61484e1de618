"""The cast's bodies, skinned and shaded on the GPU."""

from collections.abc import Sequence

import numpy as np
from panda3d.core import LVecBase4f, NodePath, PTA_LVecBase4f, TransparencyAttrib

from greenroom.bodies.cache import Detail, is_prepared, load_figure
from greenroom.bodies.puppetry import DEFINES, FACE_VECTORS, LANDMARKS, bind_pose, dual_quaternions, look_uniforms
from greenroom.content.arrays import Floats
from greenroom.content.looks import Look
from greenroom.motion.rig import JOINTS, Pose
from greenroom.view.geoms import load_shader, mesh_node

_SQUARE = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]), np.array([(0, 1, 2), (0, 2, 3)])


class Figures:
    """With `wait` off, a figure is left out until `bodies.cache.prepare` has built it."""

    def __init__(self, parent: NodePath, detail: Detail, wait: bool = True) -> None:
        self.hide_faces = False
        self._root = parent.attach_new_node("figures")
        self._detail: Detail = detail
        self._wait = wait
        self._looks: list[Look] = []
        self._figures: list[_Figure | None] = []

    def update(self, looks: Sequence[Look], pose: Pose, faces: Floats) -> None:
        """`faces` is (characters, face channels)."""
        if list(looks) != self._looks or None in self._figures:
            self._recast(looks)
        shown = {row: figure for row, figure in enumerate(self._figures) if figure}
        if not shown:
            return
        rows = list(shown)
        bind_positions, bind_rotations = map(np.array, zip(*(each.bind for each in shown.values()), strict=True))
        skins = dual_quaternions(bind_positions, bind_rotations, pose.positions[rows], pose.rotations[rows])
        for (row, figure), skin in zip(shown.items(), skins, strict=True):
            figure.skin[:] = skin.reshape(-1, 4)
            figure.landmarks[:, :3] = pose.positions[row, LANDMARKS]
            figure.expression.flat[: faces.shape[1]] = faces[row]
            figure.features_shown[:] = not self.hide_faces

    def _recast(self, looks: Sequence[Look]) -> None:
        spare: dict[Look, list[_Figure]] = {}
        for look, figure in zip(self._looks, self._figures, strict=True):
            if figure:
                spare.setdefault(look, []).append(figure)
        self._looks = list(looks)
        self._figures = [spare[look].pop() if spare.get(look) else self._make(look) for look in looks]
        for unused in spare.values():
            for figure in unused:
                figure.node.remove_node()

    def _make(self, look: Look) -> "_Figure | None":
        return _Figure(self._root, look, self._detail) if self._wait or is_prepared(look, self._detail) else None


class _Figure:
    def __init__(self, parent: NodePath, look: Look, detail: Detail) -> None:
        self.bind = bind_pose(look)
        self.node = parent.attach_new_node("figure")
        self.node.set_shader_inputs(**{name: LVecBase4f(*value) for name, value in look_uniforms(look).items()})
        self.skin = self._uniform("skin", 2 * len(JOINTS))
        self.landmarks = self._uniform("landmarks", len(LANDMARKS))
        self.expression = self._uniform("expression", FACE_VECTORS)
        self.features_shown = self._uniform("features_shown", 1)
        for material, mesh in load_figure(look, detail).items():
            attributes = {name: values for name, values in mesh.items() if name != "triangles"}
            part = mesh_node(attributes, mesh["triangles"], material)
            part.set_shader(load_shader("figure.vert.glsl", f"{material}.frag.glsl", (*DEFINES, material.upper())))
            part.reparent_to(self.node)
        shadow = mesh_node({"corner": _SQUARE[0]}, _SQUARE[1], "shadow")
        shadow.set_shader(load_shader("contact.vert.glsl", "contact.frag.glsl", DEFINES))
        shadow.set_transparency(TransparencyAttrib.M_alpha)
        shadow.set_depth_write(False)
        shadow.set_bin("fixed", 0)
        shadow.reparent_to(self.node)

    def _uniform(self, name: str, size: int) -> Floats:
        """An array of vec4 that Panda3D reads in place, so that a new frame makes no new render state."""
        array = PTA_LVecBase4f.empty_array(size)
        self.node.set_shader_input(name, array)
        values = np.asarray(array)
        values[:] = 0
        return values
