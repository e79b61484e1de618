"""The stage as one of the cast sees it."""

from dataclasses import replace
from math import atan, atan2, cos, degrees, dist, radians, remainder, sin, tan

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.stature import stature
from greenroom.stage.frames.frame import Figure, Frame, Viewpoint

_WIDTH = 70.0  # degrees across the picture
_TALLEST = 75.0  # degrees from its top to its bottom, which a narrow picture reaches
_EYES_BELOW_TOP = 0.12  # metres
_AHEAD, _BEHIND = 0.35, 0.35  # metres from the head, of what the lens turns about and of the lens
_FULL_TURN = 360.0
_STEPS_ASIDE = 0.0, 0.35, -0.35, 0.7, -0.7, 1.0, -1.0  # metres that the camera may take, to see past someone
_ELBOW_ROOM = 0.42  # metres from the middle of a body within which it blocks the view
_STEP_COST = 0.1  # of a metre aside, as metres of view blocked


def seen_by(frame: Frame, name: str, watched: str | None) -> Frame:
    """With that character unseen and the camera in their place, facing `watched` or else whoever is nearest.

    While they are not on the stage, it is the same frame.
    """
    own = next((each for each in frame.figures if each.name == name), None)
    if own is None:
        return frame
    rows = [row for row, each in enumerate(frame.figures) if each is not own]
    others = tuple(frame.figures[row] for row in rows)
    pose = replace(
        frame.pose,
        characters=tuple(each.name for each in others),
        positions=frame.pose.positions[rows],
        rotations=frame.pose.rotations[rows],
    )
    return replace(
        frame,
        figures=others,
        pose=pose,
        faces=frame.faces[rows],
        unseen=(*frame.unseen, own),
        props=tuple(replace(prop, holder=rows.index(prop.holder)) for prop in frame.props if prop.holder in rows),
        springs={other: moves for other, moves in frame.springs.items() if other != name},
        viewpoint=_viewpoint(own, others, watched),
    )


def viewpoint_shot(viewpoint: Viewpoint, size: Size, last_yaw: float) -> Shot:
    """Its yaw is within half a turn of `last_yaw`, so that the camera turns the shorter way."""
    (x, y, z), heading = viewpoint.eye, radians(viewpoint.heading)
    target = x + _AHEAD * sin(heading), y, z + _AHEAD * cos(heading)
    yaw = last_yaw + remainder(viewpoint.heading + _FULL_TURN / 2 - last_yaw, _FULL_TURN)
    fov = min(2 * degrees(atan(tan(radians(_WIDTH) / 2) * size[1] / size[0])), _TALLEST)
    return Shot(target, _AHEAD + _BEHIND, 0.0, fov, y, yaw)


def _viewpoint(own: Figure, others: tuple[Figure, ...], watched: str | None) -> Viewpoint:
    """People often stand in a row, so it takes the shortest step aside from which the face is seen."""
    here, height = np.array(own.position), stature(own) - _EYES_BELOW_TOP
    faced = min(others, key=lambda each: (each.name != watched, dist(each.position, own.position)), default=own)
    if not (way := faced.position - here).any():
        return Viewpoint((own.position[0], height, own.position[1]), own.heading)
    target, across = here + way, np.array([way[1], -way[0]]) / np.linalg.norm(way)
    bodies = np.array([each.position for each in others if each is not faced]).reshape(-1, 2)
    step = min(_STEPS_ASIDE, key=lambda each: _blocked(here + each * across, target, bodies) + _STEP_COST * abs(each))
    x, z = (here + step * across).tolist()
    return Viewpoint((x, height, z), degrees(atan2(target[0] - x, target[1] - z)))


def _blocked(eye: Floats, target: Floats, bodies: Floats) -> float:
    """How deeply the line from the lens to the target cuts those bodies, in metres. All are x and z."""
    length = float(np.linalg.norm(target - eye))
    way = (target - eye) / length
    along = np.clip((bodies - eye) @ way, -_BEHIND, max(length - _ELBOW_ROOM, 0))
    gaps = np.linalg.norm(bodies - eye - np.outer(along, way), axis=1)
    return float(np.maximum(_ELBOW_ROOM - gaps, 0).sum())
