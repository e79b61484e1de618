"""A picture of the scenery, drawn in its place while the camera is still.

A software renderer draws it in a third of the time, and can afford to antialias it because it is rendered only once.
"""

from collections.abc import Sequence

import numpy as np
from panda3d import core

from greenroom.view.gl.engine import Engine
from greenroom.view.gl.geoms import load_shader, mesh_node


def screen_filling(engine: Engine, texture: core.Texture) -> core.NodePath:
    """A hidden node that draws the texture, pixel for pixel, behind everything else."""
    texture.minfilter = texture.magfilter = core.SamplerState.FT_nearest
    texture.wrap_u = texture.wrap_v = core.SamplerState.WM_clamp
    screen = mesh_node({"corner": np.array([[0, 0], [2, 0], [0, 2]])}, np.array([[0, 1, 2]]), "backdrop")
    screen.reparent_to(engine.root)
    screen.set_shader(load_shader("backdrop.vert.glsl", "card.frag.glsl"))
    screen.set_shader_input("picture", texture)
    screen.set_bin("background", 0)
    screen.set_depth_test(False)
    screen.set_depth_write(False)
    screen.hide()
    return screen


class CachedBackdrop:
    """Renders some scenery once into a texture, and then shows the texture in its place."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._subject = core.NodePath("cached")
        self._camera = core.NodePath(core.Camera("backdrop"))
        self._buffer: core.GraphicsOutput | None = None
        self._texture = core.Texture("backdrop")
        self._screen = screen_filling(engine, self._texture)

    def replace(self, nodes: Sequence[core.NodePath]) -> None:
        """Capture the nodes in the next render, and hide them. Where that cannot be done they stay as they are."""
        if self._buffer is None or tuple(self._buffer.size) != self._engine.size:
            self._buffer = self._engine.side_buffer(self._texture)
            if self._buffer is None:
                return
            self._buffer.make_display_region().camera = self._camera
        self._subject.get_children().detach()
        self._camera.reparent_to(self._subject)
        for node in nodes:
            node.copy_to(self._subject).set_state(node.get_net_state())
            node.hide()
        self._subject.set_antialias(core.AntialiasAttrib.M_multisample)
        self._buffer.active = self._buffer.one_shot = True
        self._screen.show()

    def hide(self) -> None:
        self._screen.hide()
