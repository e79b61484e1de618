"""Measuring each frame of a video as it is drawn, for a CSV file beside it."""

import csv
import math
from collections.abc import Iterator, Sequence
from typing import TextIO

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.schema import fold
from greenroom.base.spreadsheets import inert
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import EYES, HEAD
from greenroom.motion.body.unit_levels import levels_in
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.eye_contact import line_of_sight, meet_lens
from greenroom.stage.frames.frame import Frame
from greenroom.stage.output.face_places import FEATURES, face_points
from greenroom.stage.output.frame_columns import distance_column, frame_columns, unit_columns

_Measures = Iterator[tuple[str, float]]
_DECIMALS = {"seconds": 6, "metres": 4, "degrees": 3, "pixels": 1, "0 to 1": 4}


class FrameData:
    """Writes a row for each character in each frame. `frame_columns` says what the columns hold."""

    def __init__(self, file: TextIO, names: Sequence[str], size: Size) -> None:
        """`names` are those of everyone who is ever on stage."""
        self._columns, self._size, self._units = frame_columns(names), size, list(unit_columns())
        self._distances = {fold(name): distance_column(name).column for name in names}
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(inert(each.column) for each in self._columns)

    def add(self, number: int, time: float, frame: Frame, camera: Camera) -> None:
        """`time` is the video's."""
        frame = meet_lens(frame, camera)
        for row, figure in enumerate(frame.figures):
            values: dict[str, float | str] = {"frame": number, "time": time, "stage_time": frame.time}
            values |= {"character": figure.name, "speaking": int(figure.speech is not None)}
            values.update(_in_the_world(frame, row, camera))
            values.update(_in_the_picture(frame, row, camera, self._size))
            levels = levels_in(frame.faces[row])
            values |= {each.column: levels[side, place] for each, side, place in self._units}
            for other in frame.figures:
                values[self._distances.get(fold(other.name), "")] = math.dist(figure.position, other.position)
            self._writer.writerow(_cell(values.get(each.column, math.nan), each.unit) for each in self._columns)


def _in_the_world(frame: Frame, row: int, camera: Camera) -> _Measures:
    figure, head = frame.figures[row], frame.pose.rotations[row, HEAD]
    eyes, sight = frame.pose.positions[row, list(EYES)].mean(0), line_of_sight(head, frame.faces[row])
    yield from zip(("position_x", "position_z"), figure.position, strict=True)
    yield "facing", (figure.heading + 180) % 360 - 180
    yield from zip(("head_x", "head_y", "head_z"), eyes, strict=True)

    to_body = q.about(q.Y, -math.radians(figure.heading))
    left, up, ahead = q.rotate(q.multiply(to_body, head), np.eye(3))
    for part, way in (("head", ahead), ("gaze", q.rotate(to_body, sight)), ("eyes", q.rotate(q.inverse(head), sight))):
        down, yaw = np.degrees(q.pitch_and_yaw(way))
        yield from ((f"{part}_yaw", yaw), (f"{part}_pitch", -down))
    yield "head_roll", -math.degrees(math.atan2(left[1], up[1]))

    to_lens = camera.eye - eyes
    for part, way in (("head", q.rotate(head, q.Z)), ("gaze", sight)):
        yield f"{part}_from_lens", math.degrees(math.atan2(q.length(q.cross(way, to_lens)), way @ to_lens))
    yield "lens_distance", float(q.length(to_lens))


def _in_the_picture(frame: Frame, row: int, camera: Camera, size: Size) -> _Measures:
    features, surface = face_points(frame.figures[row].look, frame.pose.positions[row], frame.pose.rotations[row])
    pixels, scales = camera.project(surface, size)
    if not scales.all():
        yield "face_in_picture", 0.0
        return
    box = np.array([pixels.min(0), pixels.max(0)])
    yield from zip(("face_left", "face_top", "face_right", "face_bottom"), box.flat, strict=True)
    yield "face_in_picture", _area(np.clip(box, 0, size)) / _area(box)
    for name, (x, y) in zip(FEATURES, camera.project(features, size)[0], strict=True):
        yield from ((f"{name}_x", x), (f"{name}_y", y))


def _area(box: Floats) -> float:
    return float(np.prod(box[1] - box[0]))


def _cell(value: float | str, unit: str) -> object:
    if isinstance(value, str):
        return inert(value)
    if unit not in _DECIMALS:
        return value
    return "" if math.isnan(value) else round(float(value), _DECIMALS[unit]) + 0.0  # The sum makes -0.0 plain 0.0.
