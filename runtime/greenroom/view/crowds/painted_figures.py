"""Small people on a software renderer, painted into one picture that the scene then lights.

Such a renderer shades a whole block of pixels for every triangle, and a small figure has more triangles than pixels.
A kernel paints it several times faster.
"""

import numpy as np
from panda3d import core

from greenroom.base.arrays import AnyArray, Floats, Ints
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.view.crowds.data_texture import repeat
from greenroom.view.crowds.stroke_painting import Picture, paint_figures
from greenroom.view.crowds.strokes import SPRITE, SPRITE_POSE, STICK_FIGURE, StrokeFigures
from greenroom.view.gl.geoms import load_shader, mesh_node

_MIDDLE, _REACH = 0.9, 1.6  # metres: the height of a person's middle, and how far from it anything is painted
_BLOCK = 32  # The painted part of the screen grows by this many pixels at a time, so that its textures seldom change.
_LEAN = 0.3  # A sprite leans back from a high camera, as in crowd_sprite.vert.glsl.
_SHORT_HAIR = 0.4


class PaintedFigures:
    """Draws stick figures and sprites as a picture with depth, on the part of the screen that they take up."""

    def __init__(self, parent: core.NodePath) -> None:
        corners, triangles = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]), np.array([(0, 1, 2), (0, 2, 3)])
        self._node = mesh_node({"corner": corners}, triangles, "painted figures")
        self._node.set_shader(load_shader("crowd_painted.vert.glsl", "crowd_painted.frag.glsl"))
        self._node.reparent_to(parent)
        self._node.hide()
        self._paint, self._nearness = core.Texture("paint"), core.Texture("nearness")
        for texture in (self._paint, self._nearness):
            texture.minfilter = texture.magfilter = core.SamplerState.FT_nearest
            self._node.set_shader_input(texture.name, texture)

    def draw(self, stick_figures: StrokeFigures, sprites: StrokeFigures, camera: Camera, size: Size) -> None:
        axes, focal = camera.axes(), size[1] / 2 / float(np.tan(np.radians(camera.fov) / 2))
        to_camera = np.column_stack([axes, -axes @ camera.eye])
        places = np.concatenate([stick_figures.places, sprites.places])
        left, bottom, width, height = _box(places, to_camera, focal, size)
        repeat(self._node, int(width > 0 and height > 0))
        if self._node.is_hidden():
            return
        if (self._paint.x_size, self._paint.y_size) != (width, height) or not self._paint.has_ram_image():
            self._paint.setup_2d_texture(width, height, core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
            self._nearness.setup_2d_texture(width, height, core.Texture.T_float, core.Texture.F_r32)
        centre = (size[0] - 1) / 2 - left, (size[1] - 1) / 2 - bottom
        picture = Picture(
            to_camera, focal, centre, _pixels(self._paint, np.uint32), _pixels(self._nearness, np.float32)
        )
        picture.nearness.fill(0)
        paint_figures(stick_figures, STICK_FIGURE, picture)
        paint_figures(sprites, SPRITE, picture)
        self._node.set_shader_inputs(
            box=(left, bottom, width, height),
            camera_right=core.LVecBase3f(*axes[0]),
            camera_up=core.LVecBase3f(*axes[1]),
            depth_line=_depth_line(camera, size),
        )


def sprite_figures(places: Floats, size: Floats, dyes: Ints, camera: Camera) -> StrokeFigures:
    """People who all stand alike, facing the camera. `places` are (x and z, n)."""
    right, up, back = camera.axes()
    pose = SPRITE_POSE @ np.array([right, np.add((0, 1, 0), _LEAN * back[1] ** 2 * up), back])
    return StrokeFigures(
        places=np.ascontiguousarray(places.T, np.float32),
        points=pose[None].astype(np.float32),
        size=size.astype(np.float32),
        girth=np.ones(len(size), np.float32),
        hair_length=np.full(len(size), _SHORT_HAIR, np.float32),
        dyes=dyes,
    )


def _box(places: Floats, to_camera: Floats, focal: float, size: Size) -> tuple[int, int, int, int]:
    """The left, bottom, width and height of the pixels that people in these places may cover."""
    if not len(places):
        return 0, 0, 0, 0
    x, z = np.ascontiguousarray(places.T)
    *aside, back = (a * x + c * z + (b * _MIDDLE + d) for a, b, c, d in to_camera.tolist())
    zoom = focal / np.maximum(-back, 1)
    low, high = (
        np.array([pick((each + reach) * zoom) for each in aside]) + np.divide(size, 2)
        for pick, reach in ((np.min, -_REACH), (np.max, _REACH))
    )
    left, bottom = np.clip(low // _BLOCK * _BLOCK, 0, size).astype(int).tolist()
    right, top = np.clip(-(-high // _BLOCK) * _BLOCK, 0, size).astype(int).tolist()
    return left, bottom, right - left, top - bottom


def _depth_line(camera: Camera, size: Size) -> tuple[float, float]:
    """The depth buffer holds the first of these, plus the second over the metres ahead of the camera."""
    depth = camera.view_projection(size)[2]
    return float(1 - depth[:3] @ camera.axes()[2]) / 2, float(depth @ (*camera.eye, 1)) / 2


def _pixels(texture: core.Texture, dtype: type[np.generic]) -> AnyArray:
    """The texture's own memory, as (rows, columns)."""
    memory = memoryview(texture.modify_ram_image())  # type: ignore[arg-type]
    return np.frombuffer(memory, dtype).reshape(texture.y_size, texture.x_size)
