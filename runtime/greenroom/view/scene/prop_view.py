"""Draws what the cast is holding."""

from collections.abc import Sequence

from panda3d.core import NodePath

from greenroom.base.arrays import Floats
from greenroom.bodies.held_props import prop_mesh
from greenroom.content.animation.props import PropName
from greenroom.motion.pose.world import HeldProp
from greenroom.view.gl.geoms import load_shader, mesh_node, uniform_array


class PropView:
    """Keeps a node for each prop for as long as it is held."""

    def __init__(self, parent: NodePath, defines: tuple[str, ...] = ()) -> None:
        self._defines = defines
        self.root = parent.attach_new_node("props")
        self._shown: dict[tuple[int, PropName], tuple[NodePath, Floats]] = {}  # by holder and name

    def show(self, props: Sequence[HeldProp]) -> None:
        before, self._shown = self._shown, {}
        for prop in props:
            key = prop.holder, prop.name
            _, placing = self._shown[key] = before.pop(key) if key in before else self._make(prop.name)
            placing[:] = (*prop.position, prop.size), prop.rotation
        for node, _ in before.values():
            node.remove_node()

    def _make(self, name: PropName) -> tuple[NodePath, Floats]:
        attributes = dict(prop_mesh(name))
        triangles = attributes.pop("triangles")
        node = mesh_node(attributes, triangles, name)
        node.set_shader(load_shader("prop.vert.glsl", "prop.frag.glsl", self._defines))
        node.reparent_to(self.root)
        return node, uniform_array(node, "placing", 2)
