"""How high a figure reaches, apart from its acting."""

from functools import lru_cache

from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.furniture import SEAT_HEIGHT
from greenroom.motion.body.rig import JOINT
from greenroom.motion.proportions import body_of
from greenroom.stage.frames.frame import Figure

SEATED_FEET = 0.35  # metres in front of the mark

_SEATED_HIPS = SEAT_HEIGHT + 0.09


def stature(figure: Figure) -> float:
    """Metres from the floor to the top of the head, in whatever posture."""
    return _measures(figure.look)[0] - figure.lowered


@lru_cache(maxsize=1024)
def head_length(look: Look) -> float:
    """Metres from the base of the neck to the top of the head."""
    body = body_of(look)
    return _measures(look)[0] - float(body.rest[JOINT["neck"], 1]) * body.scale


def lowered(look: Look, hips_height: float) -> float:
    """How far hips at this height have come down to a chair, from 0 to 1."""
    _, standing = _measures(look)
    return min(max((standing - hips_height) / (standing - _SEATED_HIPS), 0.0), 1.0)


@lru_cache(maxsize=1024)
def _measures(look: Look) -> tuple[float, float]:
    """The standing heights of the top of the head and of the hips."""
    body = body_of(look)
    hips = float(body.rest[JOINT["hips"], 1]) * body.scale
    return look.height or builds().ages[look.age].height, hips
