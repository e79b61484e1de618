"""Cards and curved strokes over the stage, in pixels from the top left. Later ones cover earlier ones."""

import numpy as np
from panda3d import core

from greenroom.base.arrays import Floats
from greenroom.view.gl.geoms import load_shader, mesh_node
from greenroom.view.overlay.cards import Card

_SEGMENTS = 20
_AFTER_THE_STAGE = 1000


class Canvas:
    """The flat layer over the scene, on which cards and strokes are drawn.

    Call `begin`, then draw the whole layer. Nodes and textures are reused from the frame before.
    """

    def __init__(self, parent: core.NodePath) -> None:
        self._root = parent.attach_new_node("canvas")
        self._root.set_depth_test(False)
        self._root.set_depth_write(False)
        self._root.set_two_sided(True)
        self._root.set_transparency(core.TransparencyAttrib.M_alpha)
        self._quad = _strip(np.array([0.0, 1.0]), np.array([0.0, 1.0]), "card")
        self._ribbon = _strip(np.linspace(0, 1, _SEGMENTS + 1), np.array([-1.0, 1.0]), "stroke")
        self._textures: dict[Card, core.Texture] = {}
        self._earlier_textures: dict[Card, core.Texture] = {}

    def begin(self) -> None:
        self._root.get_children().detach()
        self._earlier_textures, self._textures = self._textures, {}

    def card(self, card: Card, left: float, top: float) -> None:
        """Placed on whole pixels, so that its text stays sharp."""
        if card not in self._textures:
            self._textures[card] = self._earlier_textures[card] if card in self._earlier_textures else _texture(card)
        rectangle = core.LVecBase4f(round(left) - card.margin, round(top) - card.margin, *card.image.size)
        self._add(self._quad).set_shader_inputs(rectangle=rectangle, picture=self._textures[card])

    def stroke(self, curve: Floats, widths: tuple[float, float], colour: tuple[float, ...]) -> None:
        """`curve` is a start, a control point and an end. `widths` are those at the start and the end."""
        start, control, end = curve
        self._add(self._ribbon).set_shader_inputs(
            ends=core.LVecBase4f(*start, *end),
            bend=core.LVecBase4f(*control, *np.divide(widths, 2)),
            colour=core.LVecBase4f(*colour),
        )

    def _add(self, shape: core.NodePath) -> core.NodePath:
        node = shape.copy_to(self._root)
        node.set_bin("fixed", _AFTER_THE_STAGE + self._root.get_num_children())
        return node


def _strip(along: Floats, sides: Floats, shader: str) -> core.NodePath:
    corners = np.stack(np.meshgrid(along, sides, indexing="ij"), -1).reshape(-1, 2)
    triangles = np.arange(len(corners) - 2)[:, None] + np.arange(3)
    node = mesh_node({"corner": corners}, triangles, shader)
    node.set_shader(load_shader(f"{shader}.vert.glsl", f"{shader}.frag.glsl"))
    return node


def _texture(card: Card) -> core.Texture:
    texture = core.Texture("card")
    texture.setup_2d_texture(*card.image.size, core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
    texture.set_ram_image(card.image.tobytes("raw", "BGRA"))
    texture.minfilter = texture.magfilter = core.SamplerState.FT_nearest
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp
    return texture
