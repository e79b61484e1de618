"""Head and shoulders from in front, as in a video call. It follows the place and the height, and not the acting."""

from math import atan, degrees

from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.close_shots import WIDEST_YAW
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.stature import head_length, stature
from greenroom.stage.frames.frame import Figure

_ABOVE, _BELOW = 0.11, 0.3  # metres of picture over the top of the head, and under the neck
_NARROWEST = 0.66  # metres
_DISTANCE, _PITCH = 1.7, 2.0
_FACE_BELOW_TOP = 0.17


def portrait(figure: Figure, size: Size) -> Shot:
    (x, z), top = figure.position, stature(figure)
    wanted = _ABOVE + head_length(figure.look) + _BELOW
    seen = max(wanted, _NARROWEST * size[1] / size[0])
    yaw = min(max((figure.facing + 180) % 360 - 180, -WIDEST_YAW), WIDEST_YAW)
    target, fov = (x, top + seen * (_ABOVE / wanted - 0.5), z), 2 * degrees(atan(seen / 2 / _DISTANCE))
    return Shot(target, _DISTANCE, _PITCH, fov, top - _FACE_BELOW_TOP, yaw, (figure.name,))
