"""How a full run shares its files among the workers.

Tests of browsers, windows and servers are long, and often wait. They start first, so that none is left to end the run
alone. The fourth worker, at a low priority, uses the time in which they wait for tests that only compute.
"""

import os
from collections import Counter

from xdist.scheduler import LoadFileScheduling

_BACKGROUND_WORKER, _BACKGROUND_NICENESS = "gw3", 5
# Roughly the seconds that a test with each mark takes.
_WAITING_SECONDS = {"browser": 5, "window": 5, "cluster": 5, "database": 3, "process": 3, "models": 3, "graphics": 1}


def in_order(items):
    """Files that wait come first, from the longest. The rest end with those that have the most slow tests."""
    waiting, slow = Counter(), Counter()
    for item in items:
        marks = {mark.name for mark in item.iter_markers()}
        waiting[item.path] += max((_WAITING_SECONDS.get(mark, 0) for mark in marks), default=0)
        slow[item.path] += "slow" in marks
    return sorted(items, key=lambda item: (-waiting[item.path], slow[item.path]))


def lower_priority_of_background_worker():
    if os.environ.get("PYTEST_XDIST_WORKER") == _BACKGROUND_WORKER and hasattr(os, "nice"):
        os.nice(_BACKGROUND_NICENESS)


class FromBothEnds(LoadFileScheduling):
    """The background worker takes the last file that is left, and the others take the first."""

    def _assign_work_unit(self, node):
        if node.gateway.id == _BACKGROUND_WORKER:
            self.workqueue.move_to_end(next(reversed(self.workqueue)), last=False)
        super()._assign_work_unit(node)
