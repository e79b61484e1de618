"""Keys joined by monotone cubics: motion flows through a key on its way, and comes to rest at an extreme."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats5, Ints, Ints1
from greenroom.base.compiling.kernels import compiled
from greenroom.content.animation.clips import Clip


class Timeline(NamedTuple):
    """When the keys of one body part's clips fall. The keys of all those clips lie end to end."""

    # For each clip of a library. One that does not move this part has the keys of standing at ease.
    first_key: Ints1  # (clips,)
    last_key: Ints1  # (clips,)
    seconds: Floats1  # (clips,)
    loop_from: Floats1  # (clips,), seconds
    # For each key:
    times: Floats1  # (keys,), seconds into its clip
    spans: Floats1  # (keys,), seconds until the key that follows
    following: Ints1  # (keys,)


class Curves(NamedTuple):
    """All that is needed to sample one body part's clips."""

    timeline: Timeline
    cubics: Floats5  # (builds, mirrored, keys, 4 powers, channels); the first key is standing at ease
    build: Ints1  # (n,), each character's
    sizes: Floats2  # (clips, 2), the least and the most by which a clip's movement may be scaled


def timeline_of(clips: Sequence[Clip], places: Ints) -> Timeline:
    """`places` says which of `clips` each clip of the library is."""
    times: list[float] = []
    following: list[int] = []
    spans: list[float] = []
    for clip in clips:
        own = [key.time for key in clip.keys]
        following += [len(times) + number for number in (*range(1, len(own)), own.index(clip.loop_from))]
        spans += np.diff([*own, clip.seconds]).tolist()
        times += own
    counts = np.array([len(clip.keys) for clip in clips])
    return Timeline(
        first_key=(counts.cumsum() - counts)[places],
        last_key=(counts.cumsum() - 1)[places],
        seconds=np.array([clip.seconds for clip in clips], float)[places],
        loop_from=np.array([clip.loop_from for clip in clips], float)[places],
        times=np.array(times, float),
        spans=np.array(spans, float),
        following=np.array(following),
    )


def fit(timeline: Timeline, values: Floats) -> Floats:
    """From (keys, channels) to each segment's cubic, (keys, 4, channels)."""
    spans, following = timeline.spans[:, None], timeline.following
    rise = values[following] - values
    leaving = rise / spans
    # A key where a loop begins is reached twice. It has a slope only if both ways in agree with the way out.
    lowest, highest = np.full_like(values, np.inf), np.full_like(values, -np.inf)
    np.minimum.at(lowest, following, leaving)
    np.maximum.at(highest, following, leaving)
    arriving = np.where(np.isfinite(lowest), np.where(leaving > 0, lowest, highest), 0)
    agree = arriving * leaving > 0
    slope = 2 * arriving * leaving * agree / np.where(agree, arriving + leaving, 1)
    first, last = slope * spans, slope[following] * spans
    return np.stack([values, first, 3 * rise - 2 * first - last, first + last - 2 * rise], axis=1)


@compiled
def locate(timeline: Timeline, clip: int, elapsed: float) -> tuple[int, float]:
    """The key that a clip last passed, and its progress toward the next."""
    loop_from, moment = timeline.loop_from[clip], max(elapsed, 0.0)
    if elapsed >= loop_from:
        moment = loop_from + (elapsed - loop_from) % (timeline.seconds[clip] - loop_from)
    key = timeline.first_key[clip]
    while key < timeline.last_key[clip] and timeline.times[key + 1] <= moment:
        key += 1
    return key, (moment - timeline.times[key]) / timeline.spans[key]
