"""The columns of a video's data, and the dictionary that says what each one holds."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from greenroom.base.spreadsheets import inert
from greenroom.content.animation.action_units import action_units, has_sides
from greenroom.motion.body.rig import SIDES
from greenroom.motion.body.unit_levels import UNITS


class FrameColumn(NamedTuple):
    """One row of the dictionary."""

    column: str
    unit: str
    meaning: str


_FROM_FACING = "from the way that the body faces"
_PLAIN = (
    ("frame", "", "The frame's number, from 0."),
    ("time", "seconds", "When the frame appears in the video."),
    ("stage_time", "seconds", "The moment of the performance that it shows, as a script and a trace count time."),
    ("character", "", "The character's name. Everyone who has a body has a row while they are on stage."),
    ("speaking", "0 or 1", "Whether they are speaking."),
    ("position_x", "metres", "Where they stand, to the audience's right of the middle of the stage."),
    ("position_z", "metres", "Where they stand, toward the audience."),
    ("facing", "degrees", "The way that the body faces: 0 is toward the audience, and more is to its own left."),
    ("head_x", "metres", "The point between the eyes, along the same axis as position_x."),
    ("head_y", "metres", "That point's height above the floor."),
    ("head_z", "metres", "That point, along the same axis as position_z."),
    ("head_yaw", "degrees", f"The head's turn to their left, {_FROM_FACING}."),
    ("head_pitch", "degrees", "The head's tilt upward from level, after that turn."),
    ("head_roll", "degrees", "The head's tilt toward their left shoulder, after the other two."),
    ("gaze_yaw", "degrees", f"The line of sight's turn to their left, {_FROM_FACING}."),
    ("gaze_pitch", "degrees", "The line of sight's tilt upward from level."),
    ("eyes_yaw", "degrees", "The eyes' turn to their left, within the head."),
    ("eyes_pitch", "degrees", "The eyes' turn upward, within the head."),
    ("head_from_lens", "degrees", "The angle between the way that the head faces and the line to the lens."),
    ("gaze_from_lens", "degrees", "The angle between the line of sight and the line to the lens. 0 is eye contact."),
    ("lens_distance", "metres", "From the point between the eyes to the lens."),
    ("face_left", "pixels", "The left of the box round the head without hair or ears, from the picture's left."),
    ("face_top", "pixels", "The top of that box, down from the picture's top."),
    ("face_right", "pixels", "The right of that box. A box may reach beyond the picture."),
    ("face_bottom", "pixels", "The bottom of that box. Pixels are empty for a head that is behind the lens."),
    ("face_in_picture", "0 to 1", "The share of that box that is inside the picture. Something may still hide it."),
    ("left_eye_x", "pixels", "The middle of their own left eye, from the picture's left."),
    ("left_eye_y", "pixels", "The middle of that eye, from the picture's top."),
    ("right_eye_x", "pixels", "The middle of their own right eye, from the picture's left."),
    ("right_eye_y", "pixels", "The middle of that eye, from the picture's top."),
    ("mouth_x", "pixels", "The middle of the lips at rest, from the picture's left. It is empty for an avatar."),
    ("mouth_y", "pixels", "The middle of the lips at rest, from the picture's top. It is empty for an avatar."),
)


def unit_columns() -> Iterator[tuple[FrameColumn, int, int]]:
    """Each, with its side and its place in `UNITS`."""
    for place, number in enumerate(UNITS):
        words = f"The intensity of action unit {number} ({action_units().units[number].name})"
        if has_sides(number):
            for side, name in enumerate(SIDES):
                yield FrameColumn(f"au{number:02}_{name}", "0 to 1", f"{words}, on their own {name}."), side, place
        else:
            yield FrameColumn(f"au{number:02}", "0 to 1", f"{words}."), 0, place


def distance_column(name: str) -> FrameColumn:
    meaning = f"Over the floor, from where they stand to where {name} does. It is empty while {name} is off stage."
    return FrameColumn(f"distance_to_{name}", "metres", meaning)


def frame_columns(names: Sequence[str]) -> list[FrameColumn]:
    """`names` are those of everyone who is ever on stage."""
    units = (column for column, _, _ in unit_columns())
    return [*map(FrameColumn._make, _PLAIN), *units, *map(distance_column, names)]


def dictionary_csv(names: Sequence[str]) -> bytes:
    text = io.StringIO()
    rows = (map(inert, each) for each in frame_columns(names))
    csv.writer(text, lineterminator="\n").writerows([FrameColumn._fields, *rows])
    return text.getvalue().encode()
