"""Finding out how the host draws a node, by reading Panda3D's list of surfaces. Nothing here changes them."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from panda3d import core

from greenroom.base.errors import GreenroomError
from greenroom.view.gl.engine import is_software, runs_our_shaders

_SET = "before you make your ShowBase, call load_prc_file_data('', '{}')"


@dataclass(frozen=True, slots=True)
class HostView:
    """One of the host's surfaces, with the camera that shows a node on it."""

    output: core.GraphicsOutput
    camera: core.NodePath

    @property
    def is_linear(self) -> bool:
        """Whether it takes linear colours, which the driver or the host's tone mapping then encodes."""
        bits = self.output.get_fb_properties()
        return bits.srgb_color or bits.float_color


def main_view_of(node: core.NodePath) -> HostView | None:
    """The largest region of the last surface to be drawn, since reflections come earlier and insets are smaller."""
    top = node.get_top()
    regions = [
        (output, region)
        for output in _outputs()
        for region in output.get_active_display_regions()
        if not region.camera.is_empty() and region.camera.get_top() == top and not region.camera.node().as_light()
    ]
    if not regions:
        return None
    output, region = max(regions, key=lambda each: (each[0].sort, prod(each[1].pixel_size)))
    return HostView(output, region.camera)


def has_no_gpu() -> bool:
    return any(map(is_software, _outputs()))


def check_some_surface() -> None:
    """For a node that no camera shows yet. There may be no surface at all, as in a test."""
    outputs = list(_outputs())
    if outputs and not any(map(runs_our_shaders, outputs)):
        check(outputs[0])


def check(output: core.GraphicsOutput) -> None:
    """Raise an error that says what to set, if the cast cannot be drawn there."""
    if runs_our_shaders(output):
        return
    interface, gsg = output.pipe.interface_name, output.get_gsg()
    if interface != "OpenGL":
        fix = _SET.format("load-display pandagl")
        if sys.platform == "linux":
            fix += ", or name p3headlessgl if there is no display. On Debian or Ubuntu they need libgl1 and libegl1"
        raise GreenroomError(f"StageNode needs OpenGL 3.2, but this window draws with {interface}; {fix}")
    raise GreenroomError(
        f"StageNode needs OpenGL 3.2, but this window has {gsg.driver_version_major}.{gsg.driver_version_minor}; "
        f"{_SET.format('gl-version 3 2')}, which macOS always needs. If you have, update the graphics driver"
    )


def _outputs() -> Iterator[core.GraphicsOutput]:
    return (output for output in core.GraphicsEngine.get_global_ptr().windows if output.is_valid())
