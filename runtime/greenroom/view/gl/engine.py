"""An OpenGL 3.2 core surface to draw on: a window, or a buffer that needs no display.

Panda3D's Z-up transforms, lenses and fixed-function pipeline are never used. Every node under `Engine.root` is placed
by its own shader, in the rig's Y-up world, from these uniforms: `mat4 view_projection`, `vec2 viewport` (pixels) and
those of lighting.glsl.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Self

from panda3d import core
from PIL import Image

from greenroom.base.errors import GreenroomError
from greenroom.bodies.shading import light_uniforms
from greenroom.content.scenes.sets import Light
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.view.gl.geoms import take_failed_shaders

_SETTINGS = """
gl-version 3 2
textures-power-2 none
audio-library-name null
model-cache-dir
print-pipe-types false
view-frustum-cull false
notify-level error
"""
_SAMPLES = 4
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render")
_NEEDS = "OpenGL 3.2 is needed; Panda3D's own p3tinydisplay will not do, as it runs no shaders"
_FIX = "on Debian or Ubuntu, install libegl1 and libgl1" if sys.platform == "linux" else "update the graphics driver"


class NoDisplayError(GreenroomError):
    """No window can be opened here. Drawing offscreen may still work."""


class Engine:
    """A surface to draw on, with its scene graph, camera and light.

    Open one with `Engine.offscreen` or `Engine.windowed`.
    """

    def __init__(self, output: core.GraphicsOutput, host: core.GraphicsOutput) -> None:
        self.output = output
        self._host = host
        self._side: core.GraphicsOutput | None = None
        self._closed = False
        self._picture = core.Texture("picture")
        output.add_render_texture(self._picture, core.GraphicsOutput.RTM_triggered_copy_ram)
        self.root: core.NodePath = core.NodePath("root")
        self.root.set_depth_test(True)
        self.root.set_depth_write(True)
        if output.get_fb_properties().multisamples:
            self.root.set_antialias(core.AntialiasAttrib.M_multisample)
        output.make_display_region().camera = self.root.attach_new_node(core.Camera("camera"))
        output.active = False
        output.set_clear_color_active(True)
        output.set_clear_depth_active(True)
        output.set_clear_color((0.86, 0.89, 0.92, 1))
        self.set_light(Light())
        self.set_camera(Camera((0, 1.2, 6), (0, 0.95, 0)))

    @classmethod
    def offscreen(cls, size: Size, antialias: bool = True, software_antialias: bool = True) -> Self:
        for module in ("p3headlessgl", "pandagl") if sys.platform == "linux" else ("pandagl",):
            if host := _open(module, core.WindowProperties(size=(16, 16)), core.GraphicsPipe.BF_refuse_window):
                break
        else:
            raise GreenroomError(f"cannot draw: {_NEEDS}; {_FIX}")
        antialias = antialias and (software_antialias or not is_software(host))
        largest = host.get_gsg().max_texture_dimension
        output = _buffer(host, size, antialias) if min(size) >= 1 and max(size) <= largest else None
        if output is None:
            host.engine.remove_window(host)
            raise GreenroomError(f"cannot draw {size[0]}x{size[1]} pixels; give a width and height of 1 to {largest}")
        host.active = False
        return cls(output, host)

    @classmethod
    def windowed(cls, size: Size, title: str, software_size: Size) -> Self:
        """Multisampled, unless the processor does the drawing. Then it opens at `software_size`."""
        if sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise NoDisplayError("there is no display (DISPLAY is not set)")
        if _pipe("pandagl") is None:
            raise NoDisplayError("no display answers, or it has no OpenGL")
        # Multisampling is fixed when a window opens, so ask a hidden surface first.
        probe = _open("pandagl", core.WindowProperties(size=(16, 16)), core.GraphicsPipe.BF_refuse_window)
        antialias = probe is None or not is_software(probe)
        if probe is not None:
            probe.engine.remove_window(probe)
        shape = core.WindowProperties(size=size if antialias else software_size, title=title)
        window = _open("pandagl", shape, core.GraphicsPipe.BF_require_window, antialias)
        if window is None:
            raise NoDisplayError(f"no window can be opened: {_NEEDS}; {_FIX}")
        return cls(window, window)

    @property
    def size(self) -> Size:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    @property
    def software(self) -> bool:
        """Whether the processor draws, for want of a GPU."""
        return is_software(self._host)

    def set_camera(self, camera: Camera) -> None:
        """Call it again when the size changes."""
        self.root.set_shader_inputs(
            view_projection=core.LMatrix4f(*camera.view_projection(self.size).T.flat),
            camera_position=core.LVecBase3f(*camera.eye),
            viewport=core.LVecBase2f(*self.size),
        )

    def set_light(self, light: Light) -> None:
        set_light(self.root, light)

    def side_buffer(self, texture: core.Texture) -> core.GraphicsOutput | None:
        """A multisampled surface of the present size that is drawn into `texture` first. It replaces the last one."""
        host = self._host
        if self._side is not None:
            host.engine.remove_window(self._side)
        self._side = _buffer(host, self.size, antialias=True, order=-1)
        if self._side is not None:
            self._side.add_render_texture(texture, core.GraphicsOutput.RTM_bind_or_copy)
            self._side.set_clear_depth_active(True)
        return self._side

    def render(self) -> None:
        # Panda3D draws every active surface in the process at once, so each is active only for its own turn.
        self.output.active = True
        try:
            self.output.engine.render_frame()
        finally:
            self.output.active = False
        # Without these, every change of a uniform would stay in Panda3D's caches.
        core.TransformState.garbage_collect()
        core.RenderState.garbage_collect()
        log = _log().data.decode(errors="replace")
        _log().clear_data()
        if failed := take_failed_shaders():
            raise GreenroomError(f"the graphics driver cannot compile {', '.join(failed)}:\n{log}")

    def capture(self) -> Image.Image:
        """Render, and return the picture as opaque RGB."""
        self.output.trigger_copy()
        self.render()
        picture = self._picture
        if not picture.has_ram_image():
            raise GreenroomError("the graphics driver returned no picture; try a smaller size")
        order = "BGRX" if picture.num_components == 4 else "BGR"
        pixels = memoryview(picture.get_ram_image())  # type: ignore[arg-type]
        return Image.frombytes("RGB", (picture.x_size, picture.y_size), pixels, "raw", order, 0, -1)

    def close(self) -> None:
        if self._closed:
            return
        self._closed = True
        self.root.get_children().detach()
        engine = self._host.engine
        for output in (self._side, self.output):
            if output is not None and output is not self._host:
                engine.remove_window(output)
        engine.remove_window(self._host)


@cache
def _log() -> core.StringStream:
    """Configure Panda3D, and keep its complaints for our own errors: those about absent devices are only noise."""
    os.environ.setdefault("EGL_LOG_LEVEL", "fatal")
    core.load_prc_file_data("greenroom", _SETTINGS)
    # Panda3D would order shapes by where their states lie in memory, and a picture would differ from run to run.
    core.CullBinManager.get_global_ptr().set_bin_type("opaque", core.CullBinManager.BT_unsorted)
    stream = core.StringStream()
    core.Notify.ptr().set_ostream_ptr(stream, True)
    return stream


_pipes: dict[tuple[str, str | None], core.GraphicsPipe] = {}


def _pipe(module: str) -> core.GraphicsPipe | None:
    """Pipes last as long as the process, because closing one closes the display under the others."""
    _log()
    key = (module, os.environ.get("DISPLAY") if module == "pandagl" else None)
    if key not in _pipes:
        with _xlib_silenced() if module == "pandagl" and sys.platform == "linux" else nullcontext():
            pipe = core.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
        if pipe is None or not pipe.is_valid():
            return None
        _pipes[key] = pipe
    return _pipes[key]


@contextmanager
def _xlib_silenced() -> Iterator[None]:
    """Xlib writes straight to standard error about extensions that are missing but not needed."""
    original = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(original, 2)
        os.close(original)


def _open(module: str, shape: core.WindowProperties, flags: int, antialias: bool = False) -> core.GraphicsOutput | None:
    pipe = _pipe(module)
    if pipe is None:
        return None
    bits = _bits(antialias)
    bits.back_buffers = 1 if flags & core.GraphicsPipe.BF_require_window else 0
    engine = core.GraphicsEngine.get_global_ptr()
    output = engine.make_output(pipe, "greenroom", 0, bits, shape, flags | core.GraphicsPipe.BF_fb_props_optional)
    if output is None:
        return None
    engine.open_windows()
    if not runs_our_shaders(output):
        engine.remove_window(output)
        return None
    return output


def _buffer(host: core.GraphicsOutput, size: Size, antialias: bool, order: int = 0) -> core.GraphicsOutput | None:
    flags = core.GraphicsPipe.BF_refuse_window | core.GraphicsPipe.BF_refuse_parasite
    shape = core.WindowProperties(size=size)
    return host.engine.make_output(host.pipe, "buffer", order, _bits(antialias), shape, flags, host.gsg, host)


def _bits(antialias: bool) -> core.FrameBufferProperties:
    bits = core.FrameBufferProperties()
    bits.rgb_color = True
    bits.set_rgba_bits(8, 8, 8, 0)
    bits.depth_bits = 24
    bits.multisamples = _SAMPLES if antialias else 0
    return bits


def set_light(node: core.NodePath, light: Light) -> None:
    node.set_shader_inputs(**{name: core.LVecBase3f(*value) for name, value in light_uniforms(light).items()})


def runs_our_shaders(output: core.GraphicsOutput) -> bool:
    gsg = output.get_gsg() if output.is_valid() else None
    return gsg is not None and (gsg.driver_shader_version_major, gsg.driver_shader_version_minor) >= (1, 50)


def is_software(output: core.GraphicsOutput) -> bool:
    renderer = output.get_gsg().driver_renderer.lower()
    return any(name in renderer for name in _SOFTWARE_RENDERERS)
