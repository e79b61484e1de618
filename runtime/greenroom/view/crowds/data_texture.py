"""The float texture that carries a crowd's numbers to its shaders, and the nodes that draw many people at once."""

import numpy as np
from panda3d import core

from greenroom.base.arrays import Floats

DEFINES = ("BGRA",)

_WIDTH = 1024  # as in crowd_records.glsl


class DataTexture:
    """A float texture that hands an array of any length to a node's shaders, as the uniform `records`."""

    def __init__(self, node: core.NodePath) -> None:
        self._texture = core.Texture("records")
        self._texture.minfilter = self._texture.magfilter = core.SamplerState.FT_nearest
        self._rows = 0
        self.write(np.zeros(4))
        node.set_shader_input("records", self._texture)

    def write(self, values: Floats) -> None:
        rows = 1 << (max(values.size - 1, 0) // (4 * _WIDTH)).bit_length()
        if not self._rows // 4 <= rows <= self._rows:
            self._rows = rows
            self._texture.setup_2d_texture(_WIDTH, rows, core.Texture.T_float, core.Texture.F_rgba32)
        pixels = np.frombuffer(memoryview(self._texture.modify_ram_image()), np.float32)  # type: ignore[arg-type]
        pixels[: values.size] = values.ravel()


def repeat(node: core.NodePath, times: int) -> None:
    """Panda3D takes no instances to mean one."""
    if times:
        node.show()
        node.set_instance_count(times)
    else:
        node.hide()
