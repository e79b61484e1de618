"""The cast and their props, as a branch of the host's scene graph."""

import numpy as np
from panda3d import core

from greenroom.base.arrays import Floats
from greenroom.base.errors import GreenroomError
from greenroom.bodies.cache import Detail
from greenroom.content.scenes.sets import Light, load_set
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.eye_contact import meet_lens
from greenroom.stage.frames.frame import Frame
from greenroom.view.gl.engine import set_light
from greenroom.view.gl.geoms import failed_shaders
from greenroom.view.hosted import host_view
from greenroom.view.scene.figures import Figures
from greenroom.view.scene.mesh_builder import MeshBuilder
from greenroom.view.scene.prop_view import PropView

_HOSTED = ("HOSTED",)
_BEYOND_JOINTS = 0.7  # metres that hair, clothes, a large head or a prop may reach


class HostedCast:
    """Draws frames under a node of the host's. The first waits for its meshes, and no later one does."""

    def __init__(self, parent: core.NodePath) -> None:
        host_view.check_some_surface()
        axes = core.ModelNode("cast")
        axes.set_preserve_transform(core.ModelNode.PT_no_touch)  # Flattening cannot move what a shader places.
        self._root = parent.attach_new_node(axes)
        self._root.set_mat(core.LMatrix4f.convert_mat(core.CS_yup_right, core.CS_default))
        detail: Detail = "light" if host_view.has_no_gpu() else "full"
        self._figures, self._builder = Figures(self._root, detail, defines=_HOSTED), MeshBuilder(detail)
        self._props = PropView(self._root, _HOSTED)
        self._light: Light | None = None
        self._is_linear: bool | None = None
        self._has_shown = False

    def show(self, frame: Frame) -> None:
        """If this fails, nothing is drawn until a later call succeeds."""
        try:
            self._show(frame)
        except Exception:
            self._root.hide()
            raise
        self._root.show()

    def close(self) -> None:
        self._builder.close()
        self._root.remove_node()

    def _show(self, frame: Frame) -> None:
        if failed := failed_shaders():
            raise GreenroomError(f"the graphics driver cannot compile {', '.join(failed)}; Panda3D's log says why")
        view = host_view.main_view_of(self._root)
        if view:
            host_view.check(view.output)
        if view and not self._root.get_net_transform().is_singular():
            x, y, z = view.camera.get_pos(self._root)
            frame = meet_lens(frame, Camera((x, y, z), target=(0, 0, 0)))  # Only its place matters.
        self._set_colours(load_set(frame.set).light, view is not None and view.is_linear)

        looks = [figure.look for figure in frame.figures]
        if self._has_shown:
            self._builder.attend(looks)
        self._figures.waits, self._has_shown = self._builder.failed or not self._has_shown, True
        self._figures.update(looks, frame.pose, frame.faces, frame.springs)
        nodes = self._figures.nodes
        for row, node in nodes.items():
            _bound(node, frame.pose.positions[row])
        props = [prop for prop in frame.props if prop.holder in nodes]
        self._props.show(props)
        if props:
            _bound(self._props.root, np.array([prop.position for prop in props]))

    def _set_colours(self, light: Light, is_linear: bool) -> None:
        if light is not self._light or is_linear != self._is_linear:
            self._light, self._is_linear = light, is_linear
            set_light(self._root, light)
            self._root.set_shader_input("host_is_linear", float(is_linear))


def _bound(node: core.NodePath, points: Floats) -> None:
    """So that the host can cull it. The meshes below cannot say where they are, as only their shaders know."""
    for mesh in node.find_all_matches("**/+GeomNode"):
        if mesh.node().get_internal_bounds().is_infinite():
            mesh.node().set_bounds(core.BoundingSphere())
    low, high = points.min(axis=0), points.max(axis=0)
    radius = float(np.linalg.norm(high - low)) / 2 + _BEYOND_JOINTS
    node.node().set_bounds(core.BoundingSphere(core.LPoint3f(*(low + high) / 2), radius))
    node.node().set_final(True)
