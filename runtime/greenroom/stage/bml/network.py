"""Difference constraints between moments, in whole milliseconds. It keeps the earliest times that satisfy them."""

import heapq
import math

from greenroom.base import limits
from greenroom.base.errors import GreenroomError

ZERO = 0  # the moment at which the block starts
LATEST = round(limits.BML_SECONDS * 1000)

Checkpoint = tuple[int, int]


class TooIntricateError(GreenroomError):
    """Solving has used up its steps."""


class Network:
    """Constraints are added one at a time, and one that cannot be met leaves it as it was."""

    def __init__(self) -> None:
        self.times = [0]
        self._after: list[list[tuple[int, int]]] = [[]]  # by moment: another, and how much later it is at the least
        self._added: list[int] = []
        self._raised: list[tuple[int, int]] = []  # a moment, and its time before
        self._steps = 0

    def new_moment(self) -> int:
        moment = len(self.times)
        self.times.append(0)
        self._after.append([(ZERO, -LATEST)])
        self._after[ZERO].append((moment, 0))
        return moment

    def checkpoint(self) -> Checkpoint:
        return len(self._added), len(self._raised)

    def restore(self, checkpoint: Checkpoint) -> None:
        while len(self._added) > checkpoint[0]:
            self._after[self._added.pop()].pop()
        while len(self._raised) > checkpoint[1]:
            moment, time = self._raised.pop()
            self.times[moment] = time

    def require(self, first: int, second: int, least: int | None, most: int | None) -> bool:
        """That `second` comes from `least` to `most` after `first`. False if it cannot."""
        checkpoint = self.checkpoint()
        if (least is None or self._add(first, second, least)) and (most is None or self._add(second, first, -most)):
            return True
        self.restore(checkpoint)
        return False

    def nearest_gap(self, first: int, second: int, wanted: int) -> int:
        """The time from `first` to `second` that is possible, and is nearest to `wanted`."""
        present = self.times[second] - self.times[first]
        if wanted < present:
            return present - self._slack(first, second, present - wanted)
        return present + self._slack(second, first, wanted - present)

    def _add(self, first: int, second: int, least: int) -> bool:
        """It raises whatever must be later. The constraints form a positive cycle if that comes back to `first`."""
        self._after[first].append((second, least))
        self._added.append(first)
        needed = self.times[first] + least - self.times[second]
        reached = self._reach(second, needed)
        if first in reached or ZERO in reached:
            return False
        for moment, slack in reached.items():
            self._raised.append((moment, self.times[moment]))
            self.times[moment] += needed - slack
        return True

    def _slack(self, source: int, target: int, most: int) -> int:
        return self._reach(source, most, target).get(target, most)

    def _reach(self, source: int, most: int, target: int | None = None) -> dict[int, int]:
        """The moments that a delay of `source` by `most` would move, and the delay at which each begins to."""
        times, reached, best, heap = self.times, {}, {source: 0}, [(0, source)] * (most > 0)
        while heap:
            slack, moment = heapq.heappop(heap)
            if moment in reached:
                continue
            reached[moment] = slack
            if moment == (ZERO if target is None else target):
                break
            self._steps += 1 + len(self._after[moment])
            if self._steps > limits.BML_SOLVER_STEPS:
                raise TooIntricateError("its constraints take too long to solve; split the block")
            for other, least in self._after[moment]:
                further = slack + times[other] - times[moment] - least
                if further < most and further < best.get(other, math.inf):
                    best[other] = further
                    heapq.heappush(heap, (further, other))
        return reached
