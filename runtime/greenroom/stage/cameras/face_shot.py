"""A face from straight in front, with the lens level with its eyes. It follows the place, and not the acting."""

from math import atan, degrees

from greenroom.motion.body.rig import EYES
from greenroom.motion.proportions import body_of
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.frames.frame import Figure
from greenroom.stage.frames.labels import head_of

_DISTANCE = 2.0  # metres
_HIGH, _WIDE = 2.8, 2.4  # the least that the picture shows, in radii of the head with its hair


def face_shot(figure: Figure, size: Size) -> Shot:
    (x, z), body, (_, radius) = figure.position, body_of(figure.look), head_of(figure.look)
    eyes = float(body.rest[EYES[0], 1]) * body.scale - figure.lowered
    seen = radius * max(_HIGH, _WIDE * size[1] / size[0])
    fov, yaw = 2 * degrees(atan(seen / 2 / _DISTANCE)), (figure.facing + 180) % 360 - 180
    return Shot((x, eyes, z), _DISTANCE, 0.0, fov, eyes, yaw, (figure.name,))
