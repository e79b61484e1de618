"""The floor that the tableau must show: where people are, where they are going, and where they just were."""

from collections.abc import Sequence
from math import dist

from greenroom.stage.cameras.stature import SEATED_FEET, stature
from greenroom.stage.frames.frame import Figure

Stand = tuple[float, float, float, float]  # x, z, the height of the head, and how far the feet are in front; metres

_HELD_SECONDS = 2.0  # The camera waits this long before it closes in, in case they set off again.
_FARTHEST_AHEAD = 3.5  # metres toward a goal
_AT_GOAL = 0.25
_DIGITS = 1  # of a walker's position, so that one walk leaves few stands to remember


def stands_of(figures: Sequence[Figure]) -> list[Stand]:
    """Someone who walks on or off is not followed into the wings."""
    stands = []
    for figure in figures:
        if figure.leaving:
            continue
        body, away = (stature(figure), SEATED_FEET * (figure.seated or 0)), dist(figure.position, figure.place)
        if figure.entering or away <= _FARTHEST_AHEAD:
            stands.append((*figure.place, *body))
        if not figure.entering and away > _AT_GOAL:
            (x, z), (to_x, to_z) = figure.position, figure.place
            for share in (0.0, _FARTHEST_AHEAD / away) if away > _FARTHEST_AHEAD else (0.0,):
                stands.append((round(x + share * (to_x - x), _DIGITS), round(z + share * (to_z - z), _DIGITS), *body))
    return stands


class FloorInUse:
    """Remembers the stands of the last moments, so that the tableau widens at once and closes in late."""

    def __init__(self) -> None:
        self._last_used: dict[Stand, float] = {}  # stage seconds

    def follow(self, figures: Sequence[Figure], time: float) -> tuple[Stand, ...]:
        """It forgets whatever lies in the future, after a seek."""
        recent = {stand: used for stand, used in self._last_used.items() if 0 < time - used <= _HELD_SECONDS}
        self._last_used = recent | dict.fromkeys(stands_of(figures), time)
        return tuple(sorted(self._last_used))
