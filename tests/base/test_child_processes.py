"""No process that we start outlives us."""

import subprocess
import sys

import psutil
import pytest

from waiting import wait_for

PARENT = """
import subprocess, sys
from greenroom.base.processes import python_command
subprocess.run(python_command("greenroom", *sys.argv[1:]))
"""


@pytest.mark.graphics
@pytest.mark.process
def test_a_renderer_ends_and_removes_its_drafts_when_its_parent_is_killed(tmp_path):
    render = "render", "school_gate", "--seconds", "3000", "--size", "64x36", "-o", tmp_path / "room.mp4"
    with subprocess.Popen([sys.executable, "-c", PARENT, *render]) as parent:
        (renderer,) = wait_for(psutil.Process(parent.pid).children, "the renderer to start")
        try:
            wait_for(lambda: list(tmp_path.glob(".room.*.mp4")), "its draft")
            parent.kill()
            wait_for(lambda: not renderer.is_running() or renderer.status() == "zombie", "the renderer to end")
        except BaseException:
            renderer.kill()
            raise
    assert list(tmp_path.iterdir()) == []
