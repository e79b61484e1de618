"""The processes that pose and review."""

import asyncio
import os

import numpy as np
import pytest

from classroom import in_event_loop
from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerPool
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.staging.room_stage import Opening, RoomStage
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording
from greenroom.web.classroom.playing.rounds import Round, StageOrder, play
from greenroom.web.classroom.playing.sources import RoomSource
from greenroom.web.classroom.posing_worker import replayed_frame


@in_event_loop
async def test_a_rooms_frame_has_springs_and_is_posed_once_while_frozen():
    live = RoomStage(load_scenario("school_bullying").scene, tick=500).live
    live._performance.step(0.55)
    live.pause(True)
    source = RoomSource(live, asyncio.Lock(), lambda: True)
    frame = await source.next_frame()
    assert frame.springs
    assert frame is await source.next_frame()


@in_event_loop
async def test_rooms_that_are_all_due_leave_the_event_loop_free_between_their_frames():
    scene, turn = load_scenario("school_bullying").scene, asyncio.Lock()
    sources = [RoomSource(RoomStage(scene).live, turn, lambda: True) for _ in range(3)]
    frames = [asyncio.create_task(each.next_frame()) for each in sources]
    done = [0]
    while done[-1] < len(frames):
        await asyncio.sleep(0)
        done.append(sum(each.done() for each in frames))
    assert set(done) == {0, 1, 2, 3}
    assert all(each.result().figures for each in frames)


@pytest.mark.process
@in_event_loop
async def test_a_frame_posed_elsewhere_is_the_same_even_after_that_process_has_died():
    recording, posing = Recording(load_scenario("school_bullying").scene), WorkerPool()
    playback = Playback(recording)
    playback.seek(0.55)
    here = playback.frame()
    try:
        for _ in range(2):
            assert await posing.call(replayed_frame, 1, None, 0.55) is None
            there = await posing.call(replayed_frame, 1, recording, 0.55)
            assert there.figures == here.figures
            assert np.array_equal(there.pose.rotations, here.pose.rotations)
            assert np.array_equal(there.faces, here.faces)
            np.testing.assert_equal(there.springs, here.springs)
            with pytest.raises(GreenroomError, match="started again"):
                await posing.call(os._exit, 1)
        abandoned = asyncio.create_task(posing.call(abs, -1))
        await asyncio.sleep(0)
        abandoned.cancel()
        assert await asyncio.gather(posing.call(abs, -2), posing.call(abs, -3)) == [2, 3]
    finally:
        posing.close()


@pytest.mark.process
def test_a_stage_that_cannot_be_made_does_not_stop_the_others_in_its_worker():
    scene = load_scenario("school_bullying").scene
    scenes = {1: scene.model_copy(update={"set": "Zebedee"}), 2: scene}
    orders = {key: StageOrder(Opening(each), [], True, {(0, None)}, set()) for key, each in scenes.items()}
    with WorkerPool() as worker:
        reports, _ = worker.submit(play, Round(orders, set(orders), False, {})).result()
    assert "Error" in reports[1].fault
    assert "Zebedee" not in reports[1].fault
    assert reports[2].updates[0, None].frame
