"""Draws the chairs and the table, with their shadows, and the obstacles."""

import numpy as np
from panda3d.core import LVecBase3f, NodePath, TransparencyAttrib

from greenroom.bodies.scenery.furniture import CHAIR_SHADE, chair_mesh, obstacle_mesh, table_mesh
from greenroom.bodies.scenery.meshes import Piece
from greenroom.content.scenes.sets import Light
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.furniture_placement import TABLE_SHADE, FurniturePlacer
from greenroom.view.gl.geoms import load_shader, mesh_node

_SQUARE = np.array([(-1, -1), (-1, 1), (1, 1), (1, -1)]), np.array([(0, 1, 2), (0, 2, 3)])


class FurnitureView:
    """Draws the chairs and the table of a seated cast, and rebuilds their nodes only when they change."""

    def __init__(self, parent: NodePath) -> None:
        self._root = parent.attach_new_node("furniture")
        self._shadow = mesh_node({"corner": _SQUARE[0]}, _SQUARE[1], "shadow")
        self._shadow.set_shader(load_shader("shade.vert.glsl", "shade.frag.glsl"))
        self._shadow.set_transparency(TransparencyAttrib.M_alpha)
        self._shadow.set_depth_write(False)
        self._shadow.set_bin("fixed", -1)
        self._shown: object = None
        self._placer = FurniturePlacer()
        self._nodes: dict[Piece, NodePath] = {}

    def show(self, frame: Frame, light: Light) -> None:
        furniture = self._placer.furnish(frame)
        if (furniture, light) == self._shown:
            return
        self._shown = furniture, light
        pieces = [(chair_mesh(chair.facing, light), chair.place, CHAIR_SHADE) for chair in furniture.chairs.values()]
        if table := furniture.table:
            pieces.append((table_mesh(table, furniture.diners, light), table.centre, TABLE_SHADE * table.radius))
        pieces += [(obstacle_mesh(each.size, light), each.at, 0.0) for each in furniture.obstacles]
        self._nodes = {piece: self._nodes.get(piece) or _node(piece) for piece, _, _ in pieces}
        self._root.get_children().detach()
        for piece, (x, z), shade in pieces:
            self._nodes[piece].copy_to(self._root).set_shader_input("offset", LVecBase3f(x, 0, z))
            self._shadow.copy_to(self._root).set_shader_input("disc", LVecBase3f(x, z, shade))


def _node(piece: Piece) -> NodePath:
    node = mesh_node({"position": piece.positions, "colour": piece.colours}, piece.triangles)
    node.set_shader(load_shader("set.vert.glsl", "set.frag.glsl", ("MOVABLE",)))
    return node
