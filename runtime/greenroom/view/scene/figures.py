"""The cast's bodies, skinned and shaded on the GPU."""

import threading
from collections.abc import Mapping, Sequence

import numpy as np
from panda3d.core import LVecBase4f, NodePath, Texture, TransparencyAttrib

from greenroom.base.arrays import Floats
from greenroom.bodies.cache import Detail, is_prepared, load_figure
from greenroom.bodies.shader_inputs import (
    DEFINES,
    FACE_VECTORS,
    LANDMARKS,
    bind_pose,
    dual_quaternions,
    look_uniforms,
    spring_table,
)
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.rig import JOINT, JOINTS, Pose
from greenroom.view.gl.geoms import load_shader, mesh_node, table_texture, uniform_array
from greenroom.view.scene.avatar_meshes import AvatarMeshes, Unpacked, unpack

_BEYOND_JOINTS = 0.5  # metres that hair, a hat, a skirt or a shadow may reach
_BGRA = [2, 1, 0, 3]
_SQUARE = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]), np.array([(0, 1, 2), (0, 2, 3)])


class Figures:
    """Draws the bodies of the cast.

    With `wait` off, a figure is left out until `bodies.cache.prepare` has built it, or a thread has read it.
    """

    def __init__(self, parent: NodePath, detail: Detail, wait: bool = True, defines: tuple[str, ...] = ()) -> None:
        self.hide_faces = False
        self._root = parent.attach_new_node("figures")
        self._detail: Detail = detail
        self.waits = wait
        self._defines = (*DEFINES, *defines)
        self._looks: list[Look] = []
        self._figures: list[_Figure | None] = []
        self._avatars: dict[Look, list[Unpacked | None]] = {}  # Each list is empty until its avatar has been read.

    @property
    def nodes(self) -> dict[int, NodePath]:
        """Of those who are drawn, by their rows."""
        return {row: figure.node for row, figure in enumerate(self._figures) if figure}

    def update(
        self, looks: Sequence[Look], pose: Pose, faces: Floats, springs: Mapping[str, Floats] | None = None
    ) -> None:
        """`faces` and `springs` are as in a `Frame`."""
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
            figure.show_springs((springs or {}).get(pose.characters[row]), pose.positions[row, JOINT["hips"]])
            figure.show_face(faces[row], self.hide_faces)

    def cull(self, pose: Pose, view_projection: Floats) -> None:
        """Hide those who are wholly outside the picture. An imported body may reach any distance from its joints."""
        sides = np.concatenate([view_projection[3] + view_projection[:2], view_projection[3] - view_projection[:2]])
        sides /= np.linalg.norm(sides[:, :3], axis=1, keepdims=True)
        inside = (pose.positions @ sides[:, :3].T + sides[:, 3]).max(axis=1, initial=-np.inf).min(axis=1)  # metres
        for figure, depth in zip(self._figures, inside.tolist(), strict=True):
            if isinstance(figure, _Generated):
                (figure.node.hide if depth < -_BEYOND_JOINTS else figure.node.show)()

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
        awaited = {look for look, figure in zip(looks, self._figures, strict=True) if not figure}
        self._avatars = {look: read for look, read in self._avatars.items() if look in awaited}

    def _make(self, look: Look) -> "_Figure | None":
        if isinstance(look, ImportedLook):
            unpacked = self._unpacked(look)
            return _Imported(self._root, unpacked, self._defines) if unpacked else None
        is_ready = self.waits or is_prepared(look, self._detail)
        return _Generated(self._root, look, self._detail, self._defines) if is_ready else None

    def _unpacked(self, look: ImportedLook) -> Unpacked | None:
        if look not in self._avatars:
            read = self._avatars[look] = []
            light = self._detail == "light"
            if self.waits:
                read.append(unpack(look, light))
            else:
                threading.Thread(target=lambda: read.append(unpack(look, light)), name="avatar", daemon=True).start()
        return next(iter(self._avatars[look]), None)


class _Figure:
    def __init__(self, parent: NodePath, bind: tuple[Floats, Floats], defines: tuple[str, ...]) -> None:
        self.bind = bind
        self.node = parent.attach_new_node("figure")
        self.skin = uniform_array(self.node, "skin", 2 * len(JOINTS))  # (2 * joints, 4), dual quaternions
        self.landmarks = uniform_array(self.node, "landmarks", len(LANDMARKS))  # (LANDMARKS, 4), positions in metres
        self._springs, self._hangs_still = table_texture("springs"), False
        self.node.set_shader_input("spring_table", self._springs)
        shadow = mesh_node({"corner": _SQUARE[0]}, _SQUARE[1], "shadow")
        shadow.set_shader(load_shader("contact.vert.glsl", "contact.frag.glsl", defines))
        shadow.set_transparency(TransparencyAttrib.M_alpha)
        shadow.set_depth_write(False)
        shadow.set_bin("fixed", 0)
        shadow.reparent_to(self.node)

    def show_springs(self, moves: Floats | None, hips: Floats) -> None:
        if moves is None and self._hangs_still:
            return
        table, self._hangs_still = spring_table(moves, hips), moves is None
        if (self._springs.y_size, self._springs.x_size) != table.shape[:2]:
            self._springs.setup_2d_texture(table.shape[1], len(table), Texture.T_float, Texture.F_rgba32)
        self._springs.set_ram_image(table[..., _BGRA].astype(np.float32).tobytes())

    def show_face(self, face: Floats, hidden: bool) -> None:
        raise NotImplementedError


class _Generated(_Figure):
    def __init__(self, parent: NodePath, look: Look, detail: Detail, defines: tuple[str, ...]) -> None:
        super().__init__(parent, bind_pose(look), defines)
        self.node.set_shader_inputs(**{name: LVecBase4f(*value) for name, value in look_uniforms(look).items()})
        self._expression = uniform_array(self.node, "expression", FACE_VECTORS)
        self._features_shown = uniform_array(self.node, "features_shown", 1)
        for material, mesh in load_figure(look, detail).items():
            attributes = {name: values for name, values in mesh.items() if name != "triangles"}
            part = mesh_node(attributes, mesh["triangles"], material)
            part.set_shader(load_shader("figure.vert.glsl", f"{material}.frag.glsl", (*defines, material.upper())))
            part.reparent_to(self.node)

    def show_face(self, face: Floats, hidden: bool) -> None:
        self._expression.flat[: len(face)] = face
        self._features_shown[:] = not hidden


class _Imported(_Figure):
    def __init__(self, parent: NodePath, unpacked: Unpacked, defines: tuple[str, ...]) -> None:
        super().__init__(parent, (unpacked.model.bind_positions, unpacked.model.bind_rotations), defines)
        self._meshes = AvatarMeshes(self.node, unpacked, defines)

    def show_face(self, face: Floats, hidden: bool) -> None:
        """Its features cannot be taken away, so a hidden face is a blank one."""
        self._meshes.show(face * (not hidden))
