"""Keys joined by monotone cubics: motion flows through a key on its way, and comes to rest at an extreme."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.animation.clips import Clip


class Timeline:
    """The keys of many clips laid end to end, so that any number of them are sampled in one search."""

    def __init__(self, clips: Sequence[Clip]) -> None:
        self.seconds = np.array([clip.seconds for clip in clips])  # (clips,)
        self._loop_from = np.array([clip.loop_from for clip in clips])  # (clips,), seconds
        self._start = np.cumsum(self.seconds + 1) - self.seconds - 1  # (clips,), seconds
        times: list[float] = []
        following: list[int] = []
        spans: list[float] = []
        for start, clip in zip(self._start, clips, strict=True):
            own = [key.time for key in clip.keys]
            following += [len(times) + number for number in (*range(1, len(own)), own.index(clip.loop_from))]
            spans += np.diff([*own, clip.seconds]).tolist()
            times += [start + time for time in own]
        # Each is (keys,): a key's time, the key that follows it, and the seconds until then.
        self._times, self._following, self._spans = np.array(times), np.array(following), np.array(spans)

    def fit(self, values: Floats) -> Floats:
        """From (keys, channels) to each segment's cubic, (keys, 4, channels)."""
        spans = self._spans[:, None]
        rise = values[self._following] - values
        leaving = rise / spans
        # A key where a loop begins is reached twice. It has a slope only if both ways in agree with the way out.
        lowest, highest = np.full_like(values, np.inf), np.full_like(values, -np.inf)
        np.minimum.at(lowest, self._following, leaving)
        np.maximum.at(highest, self._following, leaving)
        arriving = np.where(np.isfinite(lowest), np.where(leaving > 0, lowest, highest), 0)
        agree = arriving * leaving > 0
        slope = 2 * arriving * leaving * agree / np.where(agree, arriving + leaving, 1)
        first, last = slope * spans, slope[self._following] * spans
        return np.stack([values, first, 3 * rise - 2 * first - last, first + last - 2 * rise], axis=1)

    def locate(self, clip: Ints, elapsed: Floats) -> tuple[Ints, Floats]:
        """The segment that each clip has reached, and the four powers of the progress through it."""
        loop_from = self._loop_from[clip]
        looped = loop_from + (elapsed - loop_from) % (self.seconds[clip] - loop_from)
        moment = self._start[clip] + np.where(elapsed < loop_from, np.maximum(elapsed, 0), looped)
        segment = self._times.searchsorted(moment, side="right") - 1
        progress = (moment - self._times[segment]) / self._spans[segment]
        return segment, progress[..., None] ** np.arange(4)
