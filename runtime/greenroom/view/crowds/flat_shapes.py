"""What is flat in a crowd: the ground, the map of the farthest people, far people as sprites, and shadows."""

import numpy as np
from panda3d import core

from greenroom.base.arrays import Floats, Ints
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.view.crowds.data_texture import DEFINES, DataTexture, repeat
from greenroom.view.gl.geoms import load_shader, mesh_node
from greenroom.view.overlay.cards import channels

_BATCH = 64  # cards in an instance, because each instance has a cost of its own
_CORNERS, _TRIANGLES = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), np.array([(0, 1, 2), (0, 2, 3)])
PEOPLE_ORDER = 4  # after the sky and before the ground, which then need not be shaded behind them
_GROUND_ORDER = PEOPLE_ORDER + 1


class Ground:
    """Draws the paving under a crowd, and on it the colour map of the people who are too far away to draw."""

    def __init__(self, parent: core.NodePath) -> None:
        self._root = parent.attach_new_node("ground")
        self._paving, self._plan = (self._sheet(order, *each) for order, each in enumerate([(), ("PLAN",)]))
        self._plan.set_transparency(core.TransparencyAttrib.M_alpha)
        self._plan.set_depth_offset(1)
        self._texture = core.Texture("plan")
        self._texture.minfilter = self._texture.magfilter = core.SamplerState.FT_nearest
        self._texture.wrap_u = self._texture.wrap_v = core.SamplerState.WM_clamp
        self._plan.set_shader_input("plan", self._texture)

    def draw(self, crowd: CrowdFrame, horizon: str | None, plan: Ints | None) -> None:
        """With no `horizon` colour there is no paving, because the set has ground of its own."""
        self._root.set_shader_inputs(area=crowd.area, centre=crowd.centre, horizon=channels(horizon or "#000000")[:3])
        repeat(self._paving, horizon is not None)
        repeat(self._plan, plan is not None)
        if plan is not None:
            self._texture.setup_2d_texture(
                plan.shape[1], plan.shape[0], core.Texture.T_unsigned_byte, core.Texture.F_rgba8
            )
            self._texture.set_ram_image(plan[..., [2, 1, 0, 3]].tobytes())

    def _sheet(self, order: int, *defines: str) -> core.NodePath:
        node = mesh_node({"corner": _CORNERS}, _TRIANGLES[:, ::-1], "ground")
        node.set_shader(load_shader("crowd_ground.vert.glsl", "crowd_ground.frag.glsl", defines))
        node.set_bin("background", _GROUND_ORDER + order)
        node.set_depth_write(False)
        node.reparent_to(self._root)
        return node


class Sprites:
    """Draws far people as flat shapes that face the camera, and the shadows under the nearer people."""

    def __init__(self, parent: core.NodePath) -> None:
        self._root = parent.attach_new_node("sprites")
        self._records = DataTexture(self._root)
        self._people, self._shadows = self._cards(), self._cards("SHADOW")
        self._shadows.set_transparency(core.TransparencyAttrib.M_alpha)
        self._shadows.set_depth_write(False)
        self._shadows.set_bin("background", _GROUND_ORDER + 2)

    def draw(self, places: Floats, scale: Floats, dyes: Ints, solid: int) -> None:
        """The first `solid` people have bodies already, and get only shadows."""
        rows = np.zeros((len(scale), 8), np.float32)
        rows[:, :2], rows[:, 2], rows[:, 4:] = places[:2].T, scale, dyes[:, :4]
        self._records.write(rows)
        for node, first, end in ((self._shadows, 0, solid), (self._people, solid, len(scale))):
            repeat(node, -((first - end) // _BATCH))
            node.set_shader_input("people", (first, end))

    def _cards(self, *defines: str) -> core.NodePath:
        slots = np.arange(_BATCH)
        corners = np.column_stack([np.tile(_CORNERS, (_BATCH, 1)), slots.repeat(4)])
        node = mesh_node({"corner": corners}, (4 * slots[:, None, None] + _TRIANGLES).reshape(-1, 3), "cards")
        node.set_shader(
            load_shader("crowd_sprite.vert.glsl", "crowd_sprite.frag.glsl", (*DEFINES, f"BATCH {_BATCH}", *defines))
        )
        node.reparent_to(self._root)
        return node
