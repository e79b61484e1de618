"""Rate limits that allow a burst."""

from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic

from greenroom.rooms.errors import TryAgainError

_MOST_SENDERS = 10_000


class RateLimit:
    """A token bucket for each sender."""

    def __init__(self, rate: tuple[int, float], refusal: str) -> None:
        self._burst, self._per_second = rate
        self._refusal = refusal
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()  # what was left, and when

    def spend(self, sender: Hashable) -> None:
        now = monotonic()
        left, then = self._buckets.pop(sender, (self._burst, now))
        left = min(left + (now - then) * self._per_second, self._burst)
        self._buckets[sender] = left - (left >= 1), now
        if len(self._buckets) > _MOST_SENDERS:
            self._buckets.popitem(last=False)
        if left < 1:
            raise TryAgainError(self._refusal)
