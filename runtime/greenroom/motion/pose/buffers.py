"""The arrays that the passes of posing hand on to each other, each with a row for every character."""

from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats1, Floats2, Floats3
from greenroom.content.animation.faces import FACE_CHANNELS
from greenroom.motion.clips.channels import COUNTS
from greenroom.motion.clips.gait_style import GAIT_CHANNELS
from greenroom.motion.clips.hand_keys import HAND_CHANNELS
from greenroom.motion.planning.gaze import FOLLOWERS


class Moment(NamedTuple):
    """What the tick planned, at the moment that is being posed."""

    root: Floats2  # (n, 3): x and z in metres, and the facing in radians
    turn: Floats2  # (n, FOLLOWERS), as in `Gaze`
    sight: Floats2  # (n, 2), the pitch and yaw that the eyes look along
    seated: Floats1  # (n,), 0..1, on anything, or kneeling
    at_table: Floats1  # (n,), the same for those who have the table in front of them, and otherwise 0
    lap: Floats1  # (n,), the height in its own space that seated arms keep above, away from a table
    head_shift: Floats2  # (n, 3), as in `Footwork`
    gait: Floats2  # (n, GAIT_CHANNELS), as in clips.gait_style
    pace: Floats1  # (n,), 0 standing to 1 walking
    vigour: Floats1  # (n,), as in `Expressions`
    blink: Floats1  # (n,), 0..1


class Channels(NamedTuple):
    """What is asked of each body, before any joint is turned."""

    head: Floats2  # (n, channels), as in clips.channels
    torso: Floats2
    legs: Floats2
    hands: Floats3  # (n, 2 hands, HAND_CHANNELS), as in clips.hand_keys
    face: Floats2  # (n, FACE_CHANNELS)


class Speaking(NamedTuple):
    """What each character's line does to it."""

    mouth: Floats2  # (n, FACE_CHANNELS), added to the face
    share: Floats1  # (n,), 0..1, how far speech has taken over the mouth
    beat: Floats1  # (n,), 1 on a stressed word, and a little below 0 just before it


def allocate(count: int) -> tuple[Moment, Channels, Speaking]:
    seated, at_table, lap, pace, vigour, blink, share, beat = np.zeros((8, count))
    root, head_shift = np.empty((2, count, 3))
    turn, sight, gait = np.empty((count, FOLLOWERS)), np.empty((count, 2)), np.empty((count, GAIT_CHANNELS))
    face, mouth = np.zeros((2, count, len(FACE_CHANNELS)))
    head, torso, legs = (np.zeros((count, COUNTS[part])) for part in COUNTS)
    return (
        Moment(root, turn, sight, seated, at_table, lap, head_shift, gait, pace, vigour, blink),
        Channels(head, torso, legs, np.zeros((count, 2, HAND_CHANNELS)), face),
        Speaking(mouth, share, beat),
    )
