"""The clips that are playing on each part of each body.

Each part keeps a short stack of layers. A new clip fades in over whatever the stack shows, so it can interrupt a
cross-fade without a jump.
"""

from typing import Annotated, NamedTuple, TypeAlias

from greenroom.base.arrays import (
    AnyArray,
    Bools2,
    Bools3,
    Column,
    Floats,
    Floats1,
    Floats2,
    Floats3,
    Ints1,
    Ints2,
    Ints3,
)
from greenroom.base.compiling.kernels import compiled
from greenroom.content.animation.clips import PARTS
from greenroom.motion.clips.clip_library import ACTIVITIES
from greenroom.motion.maths.ramps import ease

HEAD, TORSO, ARMS, LEGS = range(len(PARTS))
PART_COUNT, LAYERS = len(PARTS), 4
NEWEST = LAYERS - 1
NO_CLIP = -1
SAME_LABEL = -2

ByLayer: TypeAlias = tuple[float, float, float, float]


class Composition(NamedTuple):
    """The clips that are playing on each part of each character's body, and when the next will be drawn."""

    # The layers, with the newest last:
    clip: Annotated[Ints3, Column(holds="clips")]  # (n, parts, LAYERS)
    began: Floats3  # (n, parts, LAYERS), seconds
    fade: Floats3  # (n, parts, LAYERS), seconds that it takes to fade in
    tempo: Floats3  # (n, parts, LAYERS), a factor on the clip's speed
    mirrored: Bools3  # (n, parts, LAYERS)
    size: Floats3  # (n, parts, LAYERS), a factor on the clip's movement, at the end of this tick
    size_before: Floats3  # (n, parts, LAYERS), the same at its start
    # The next draw:
    due: Floats2  # (n, parts), seconds
    urgent: Bools2  # (n, parts), whether something has happened that the part has yet to show
    requested: Annotated[Ints2, Column(holds="clips")]  # (n, parts), a gesture that waits for a layer, or NO_CLIP
    requested_seconds: Floats2  # (n, parts), how long that is to last, or 0 for its own length
    gesture_ends: Floats2  # (n, parts), seconds, or -1 with no gesture
    # What the present clips were drawn for:
    label: Annotated[Ints1, Column(holds="emotions")]  # (n,)
    other_label: Ints2  # (n, parts), a part's own label where that was not `label`, and otherwise SAME_LABEL
    intensity: Floats1  # (n,), 0..1, of the arms
    activity: Annotated[Ints1, Column(choices=len(ACTIVITIES))]  # (n,)
    felt_at: Floats1  # (n,), the time in seconds at which the emotion began


def stacks(composition: Composition) -> tuple[AnyArray, ...]:
    c = composition
    return c.clip, c.began, c.fade, c.tempo, c.mirrored, c.size, c.size_before


@compiled
def fading(began: Floats, fade: Floats, time: float) -> ByLayer:
    """How far each of one part's layers is through its fade. The oldest has nothing to fade in over."""
    return 1.0, (time - began[1]) / fade[1], (time - began[2]) / fade[2], (time - began[3]) / fade[3]


@compiled
def shares_of(progress: ByLayer) -> ByLayer:
    """Each layer's share of the blend, as it fades in over those before it."""
    second, third, newest = ease(progress[1]), ease(progress[2]), ease(progress[3])
    under_third = (1 - third) * (1 - newest)
    return (1 - second) * under_third, second * under_third, third * (1 - newest), newest
