"""`Stage.picture`, as a host program uses it."""

import asyncio
import copy
import subprocess
import sys

import numpy as np
import pytest

from displays import changed_share
from greenroom import GreenroomError
from staging import cast, send, stage_of
from waiting import PATIENCE

SMALL = (240, 135)
HOST = """
import sys
from greenroom import Stage
stage = Stage.load("school_gate")
assert stage.picture((64, 36)).size == (64, 36)
assert not [name for name in sys.modules if name.startswith("panda3d")]

import psutil
(drawing,) = psutil.Process().children()
sys.modules["greenroom.api.pictures"]._LINGER_SECONDS = 0.1
del stage
drawing.wait(60)
"""


@pytest.mark.parametrize("size", [(0, 10), (10, -1), (10, 8193), (10.5, 10), (True, 10), (1, 2, 3), "64", 640, None])
def test_a_bad_size_is_refused_by_name(size):
    with pytest.raises(GreenroomError, match=r"size: should be .* from 1 to 8192"):
        stage_of(cast("a")).picture(size)


@pytest.mark.graphics
@pytest.mark.process
def test_pictures_show_each_stage_and_its_bubbles_and_change_nothing():
    quiet, talking = stage_of(cast("a")), stage_of(cast("a"))
    send(talking, "say", "a", text="Can everyone at the back hear me?")
    for stage in (quiet, talking):
        stage.step(1)
    before = talking.snapshot()

    async def both():
        return await asyncio.gather(*(asyncio.to_thread(stage.picture, SMALL) for stage in (quiet, talking)))

    plain, bubbled = asyncio.run(both())
    assert (plain.size, plain.mode) == (SMALL, "RGB")
    white = [(np.asarray(picture).min(axis=2) > 240).mean() for picture in (plain, bubbled)]
    assert white[1] > white[0] + 0.01
    assert talking.snapshot() == before
    assert talking.picture([33, 77]).size == (33, 77)
    assert changed_share(talking.picture(SMALL), bubbled) == 0
    assert changed_share(copy.deepcopy(quiet).picture(SMALL), plain) == 0


@pytest.mark.graphics
@pytest.mark.process
def test_a_crash_while_drawing_costs_one_picture_at_most():
    stage = stage_of(cast("a"))
    first = stage.picture(SMALL)
    stage._pictures._process.pool._workers[0].process.kill()
    try:
        again = stage.picture(SMALL)
    except GreenroomError:
        again = stage.picture(SMALL)
    assert changed_share(first, again) == 0


@pytest.mark.graphics
@pytest.mark.process
def test_the_host_loads_no_panda3d_and_the_drawing_process_ends_with_the_last_stage():
    subprocess.run([sys.executable, "-c", HOST], check=True, timeout=PATIENCE)
