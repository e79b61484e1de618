"""The kernel that paints small figures' strokes into pixels, in the shapes of crowd_stick_figure.vert.glsl."""

from math import ceil, floor, sqrt
from typing import Annotated, NamedTuple

from greenroom.base.arrays import Floats2, Ints, Layout, Singles2, Singles3
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.view.crowds.strokes import NOSE, SKULL, StrokeFigures, Strokes

Pair = tuple[float, float]
Vector = tuple[float, float, float]

SLOPE_STEPS = 15  # as in crowd_painted.frag.glsl
_FORWARD = 0.7  # A stroke lies this share of its radius nearer the camera than its ends do.
_NEAREST = 0.05  # metres
_TINY = 1e-9
# A head, on a ball of radius 1, as in crowd_stick_figure.frag.glsl:
_FRINGE, _HAIRLINE_BACK, _HAIRLINE_DEPTH = 0.42, 0.75, 0.7
_EYE_ASIDE, _EYE_UP, _EYE_RADIUS = 0.36, -0.05, 0.16
_QUARTER_BRIGHT = 0x3F3F3F  # what remains of a colour that is shifted by two bits


class Picture(NamedTuple):
    """A part of the screen to paint in, with its rows from the bottom up."""

    to_camera: Floats2  # (3, 4), from the world to metres right of the camera, above it and behind it
    focal: float  # pixels that a metre spans at a distance of one metre
    centre: Pair  # the column and row of the camera's line of sight, with pixels' centres whole
    # (rows, columns): the dye, under a byte for how far the surface faces up and to the right, in four bits each
    paint: Annotated[Ints, Layout("uint32", 2)]
    nearness: Singles2  # (rows, columns), 1 over the metres ahead of the camera, and 0 where nothing is painted


class _Outline(NamedTuple):
    """A stroke in the picture. Lengths are in pixels, and each change is from its start to its end."""

    x: float
    y: float
    run: float
    rise: float
    radius: float
    widening: float
    nearness: float
    nearing: float


@kernel_for(CROWDS)
def paint_figures(figures: StrokeFigures, strokes: Strokes, picture: Picture) -> None:
    """Any order gives the same picture, but it is quickest with the nearest first."""
    points, to_camera = figures.points, picture.to_camera
    rows, columns = picture.nearness.shape
    for figure in range(len(figures.size)):
        pose = min(figure, len(points) - 1)
        stand = figures.places[figure, 0], figures.places[figure, 1], figures.size[figure]
        for stroke in range(len(strokes.seam)):
            start = _seen(points, pose, strokes.ends[stroke, 0], stand, to_camera)
            end = _seen(points, pose, strokes.ends[stroke, 1], stand, to_camera)
            if not (start[2] < -_NEAREST and end[2] < -_NEAREST):
                continue
            is_head = strokes.ends[stroke, 0] == SKULL
            thickness = figures.size[figure] * (1 - strokes.swell * start[2] / picture.focal)
            up = ahead = (0.0, 0.0, 0.0)
            if is_head:
                up, ahead = _direction(start, end), _direction(start, _seen(points, pose, NOSE, stand, to_camera))
            else:
                thickness *= figures.girth[figure]
            radii = thickness * strokes.radii[stroke, 0], thickness * strokes.radii[stroke, 1]
            line = _outline(start, end, radii, picture.focal, picture.centre)
            widest = line.radius + max(line.widening, 0.0)
            left, right = _span(line.x, line.run, widest, columns)
            low, high = _span(line.y, line.rise, widest, rows)
            per_length = 1 / (line.run * line.run + line.rise * line.rise + _TINY)
            for row in range(low, high):
                for column in range(left, right):
                    x, y = column - line.x, row - line.y
                    along = min(max((x * line.run + y * line.rise) * per_length, 0.0), 1.0)
                    x, y = x - along * line.run, y - along * line.rise
                    radius, nearness = line.radius + along * line.widening, line.nearness + along * line.nearing
                    if (x * x + y * y < radius * radius) & (nearness > picture.nearness[row, column]):
                        x, y = x / radius, y / radius
                        past_seam, on_eye = along >= strokes.seam[stroke], False
                        if is_head:
                            past_seam, on_eye = _hair_and_eye(x, y, up, ahead, figures.hair_length[figure])
                        dye = figures.dyes[figure, strokes.dyes[stroke, int(past_seam)]]
                        picture.paint[row, column] = _packed(x, y, dye, on_eye)
                        picture.nearness[row, column] = nearness


@compiled
def _seen(points: Singles3, pose: int, point: int, stand: Vector, to_camera: Floats2) -> Vector:
    """A point of a figure that stands at some x and z, in some size, as the camera sees it."""
    x, z, size = stand
    x, y, z = x + size * points[pose, point, 0], size * points[pose, point, 1], z + size * points[pose, point, 2]
    return (
        to_camera[0, 0] * x + to_camera[0, 1] * y + to_camera[0, 2] * z + to_camera[0, 3],
        to_camera[1, 0] * x + to_camera[1, 1] * y + to_camera[1, 2] * z + to_camera[1, 3],
        to_camera[2, 0] * x + to_camera[2, 1] * y + to_camera[2, 2] * z + to_camera[2, 3],
    )


@compiled
def _outline(start: Vector, end: Vector, radii: Pair, focal: float, centre: Pair) -> _Outline:
    zoom, end_zoom = focal / -start[2], focal / -end[2]
    x, y, radius = start[0] * zoom, start[1] * zoom, radii[0] * zoom
    run, rise, widening = end[0] * end_zoom - x, end[1] * end_zoom - y, radii[1] * end_zoom - radius
    nearness = 1 / max(-start[2] - _FORWARD * radii[0], _NEAREST)
    nearing = 1 / max(-end[2] - _FORWARD * radii[1], _NEAREST) - nearness
    return _Outline(centre[0] + x, centre[1] + y, run, rise, radius, widening, nearness, nearing)


@compiled
def _span(start: float, change: float, radius: float, pixels: int) -> tuple[int, int]:
    """The first pixel that a stroke may cover along one axis, and the one after the last."""
    first, last = start + min(change, 0.0) - radius, start + max(change, 0.0) + radius
    return max(ceil(first), 0), min(floor(last) + 1, pixels)


@compiled
def _packed(x: float, y: float, dye: int, darkened: bool) -> int:
    """A pixel of `Picture.paint`. A surface that faces the camera has an x and y of 0, and an edge has up to 1."""
    slope = int((y + 1) * (SLOPE_STEPS / 2) + 0.5) << 4 | int((x + 1) * (SLOPE_STEPS / 2) + 0.5)
    return slope << 24 | (dye >> 2 & _QUARTER_BRIGHT if darkened else dye)


@compiled
def _direction(start: Vector, end: Vector) -> Vector:
    x, y, z = end[0] - start[0], end[1] - start[1], end[2] - start[2]
    shrink = 1 / sqrt(x * x + y * y + z * z + _TINY)
    return x * shrink, y * shrink, z * shrink


@compiled
def _hair_and_eye(x: float, y: float, up: Vector, ahead: Vector, hair_length: float) -> tuple[bool, bool]:
    """Whether a place on a head's disc, whose radius is 1, is in the hair, and whether it is in an eye."""
    z = sqrt(max(1 - x * x - y * y, 0.0))
    height, front = x * up[0] + y * up[1] + z * up[2], x * ahead[0] + y * ahead[1] + z * ahead[2]
    share = min(max((front - hair_length + _HAIRLINE_BACK) / _HAIRLINE_DEPTH, 0.0), 1.0)
    hairline = share * share * (3 - 2 * share) * (_FRINGE + hair_length) - hair_length
    across, above = sqrt(max(1 - height * height - front * front, 0.0)) - _EYE_ASIDE, height - _EYE_UP
    return height > hairline, front > 0 and across * across + above * above < _EYE_RADIUS * _EYE_RADIUS
