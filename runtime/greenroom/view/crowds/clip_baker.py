"""Bakes a crowd's emotions in another process, so that the window never waits for one."""

from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from greenroom.base.arrays import Ints
from greenroom.base.worker_pool import WorkerPool
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.motion.crowd.baked_clips import baked_clips_of, prepare
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame

_IDLE_SECONDS = 1.0


class ClipBaker:
    """Fills the disk cache with the baked clips that a crowd lacks, and supplies stand-ins meanwhile."""

    def __init__(self) -> None:
        self._pool = WorkerPool(idle_seconds=_IDLE_SECONDS)
        self._baking: Future[None] | None = None
        self._ordered: tuple[object, list[int]] = None, []  # a clip library, and labels of it
        self._failed = False  # The worker crashed or had nowhere to keep its work, so posing bakes for itself.

    def posable(self, crowd: CrowdFrame, who: Ints) -> CrowdFrame | None:
        """The crowd, acting neutral in place of what is not baked yet for `who`. None while even neutral is not."""
        if self._failed or not len(who):
            return crowd
        idle = self._baking is None or self._baking.done()  # Asked first, or it might finish after the cache is read.
        labels = crowd.motion.label
        missing = baked_clips_of(crowd.clip_library).missing(np.union1d(labels[:, who], [NEUTRAL_INDEX]).tolist())
        if not missing:
            return crowd
        if idle:
            clip_library, ordered = self._ordered
            self._failed = clip_library is crowd.clip_library and not set(ordered).isdisjoint(missing)
            if self._failed:
                return crowd
            missing.sort(key=lambda label: label != NEUTRAL_INDEX)
            self._ordered = crowd.clip_library, missing
            self._baking = self._pool.submit(prepare, crowd.clip_library, missing)
        if NEUTRAL_INDEX in missing:
            return None
        stand_ins = np.where(np.isin(labels, missing), NEUTRAL_INDEX, labels)
        return replace(crowd, motion=crowd.motion._replace(label=stand_ins))

    def close(self) -> None:
        self._pool.close()
