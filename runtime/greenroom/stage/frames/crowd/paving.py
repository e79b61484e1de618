"""Whether a crowd needs paving drawn under it, which it does unless the set has ground."""

from greenroom.content.scenes.sets import load_set
from greenroom.stage.frames.frame import Frame


def horizon_over(frame: Frame) -> str | None:
    """The colour that the crowd's ground fades into, or None if it needs none."""
    design = load_set(frame.set)
    return None if frame.backdrop or design.ground or design.floor else design.sky.horizon
