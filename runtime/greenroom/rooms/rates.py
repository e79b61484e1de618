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

    def spend(self, sender: Hashable, patience: float = 0.0) -> float:
        """The seconds until the sender's turn. It is refused if that is longer than `patience`."""
        now = monotonic()
        left, then = self._buckets.pop(sender, (self._burst, now))
        left = min(left + (now - then) * self._per_second, self._burst)
        wait = max(1 - left, 0) / self._per_second
        self._buckets[sender] = left - (wait <= patience), now
        if len(self._buckets) > _MOST_SENDERS:
            self._buckets.popitem(last=False)
        if wait > patience:
            raise TryAgainError(self._refusal)
        return wait
