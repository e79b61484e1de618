"""The processes that pose and review."""

import asyncio
import os
import pickle

import numpy as np
import pytest

from classroom import in_event_loop
from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerPool
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.web.classroom.sources import RoomSource


@pytest.mark.process
@in_event_loop
async def test_a_frame_posed_elsewhere_is_the_same_even_after_that_process_has_died():
    live, posing = RoomStage(load_scenario("school_bullying").scene, tick=500).live, WorkerPool()
    live._performance.send({"type": "say", "character": "Lisa", "text": "I am so sad"})
    live._performance.step(0.55)
    source = RoomSource(live, posing)
    try:
        for _ in range(2):
            live.pause(False)
            live.pause(True)
            there, here = await source.next_frame(), live._performance.frame()
            assert there.figures == here.figures
            assert np.array_equal(there.pose.rotations, here.pose.rotations)
            assert np.array_equal(there.faces, here.faces)
            with pytest.raises(GreenroomError, match="started again"):
                await posing.call(os._exit, 1)
        abandoned = asyncio.create_task(posing.call(abs, -1))
        await asyncio.sleep(0)
        abandoned.cancel()
        assert await asyncio.gather(posing.call(abs, -2), posing.call(abs, -3)) == [2, 3]
    finally:
        posing.close()
    assert len(pickle.dumps(live.unposed_frame().pose_input)) < 100_000  # The model alone is megabytes.
