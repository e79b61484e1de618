"""Rate limits that allow a burst."""

from collections import OrderedDict
from collections.abc import Hashable
from time import monotonic

from greenroom.rooms.errors import TryAgainError

_MOST_SENDERS = 10_000


class Allowance:
    """A token bucket for each sender."""

    def __init__(self, rate: tuple[int, float]) -> None:
        self._burst, self._per_second = rate
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()  # what was left, and when

    def take(self, sender: Hashable) -> bool:
        now = monotonic()
        left, then = self._buckets.pop(sender, (self._burst, now))
        left = min(left + (now - then) * self._per_second, self._burst)
        self._buckets[sender] = left - (left >= 1), now
        if len(self._buckets) > _MOST_SENDERS:
            self._buckets.popitem(last=False)
        return left >= 1


class RateLimit:
    """An allowance that refuses, with a message, whoever has used theirs up."""

    def __init__(self, rate: tuple[int, float], refusal: str) -> None:
        self._allowance, self._refusal = Allowance(rate), refusal

    def spend(self, sender: Hashable) -> None:
        if not self._allowance.take(sender):
            raise TryAgainError(self._refusal)
