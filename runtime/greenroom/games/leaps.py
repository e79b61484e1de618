"""Drawing a fighter's leap to a distant target and back. Only the picture changes, and on the stage nobody moves."""

from dataclasses import replace
from math import copysign, dist, pi, sin

import numpy as np

from greenroom.games.turns import Strike
from greenroom.stage.frames.frame import Frame

_REACH = 1.4  # metres, with a lunge
_BESIDE, _BEHIND = 0.8, 0.6  # He lands upstage of the target, clear of those who stand in line.
_HEIGHT = 0.3
_SECONDS, _SHARES = (0.2, 0.7, 1.1, 1.55), (0, 1, 1, 0)  # of the way there, since the strike began


def with_leap(frame: Frame, strike: Strike | None) -> Frame:
    marks = {figure.name: figure.place for figure in frame.figures}
    if strike is None or not {strike.attacker, strike.target} <= marks.keys():
        return frame
    (x, z), (target_x, target_z) = start, end = marks[strike.attacker], marks[strike.target]
    share = float(np.interp(frame.time - strike.time, _SECONDS, _SHARES))
    if not share or dist(start, end) <= _REACH:
        return frame
    positions = frame.pose.positions.copy()
    positions[frame.pose.characters.index(strike.attacker)] += (
        (target_x + copysign(_BESIDE, x - target_x) - x) * share,
        _HEIGHT * sin(pi * share),
        (target_z - _BEHIND - z) * min(3 * share, 1),
    )
    return replace(frame, pose=replace(frame.pose, positions=positions))
