"""Each kernel of a cast and of a crowd's pose, against its own source run as plain Python, which checks every index.

Whether that source is right is for the other tests here, and for tests/references.
"""

from copy import deepcopy

import numpy as np
import pytest

from box_avatars import Rig
from greenroom.base.compiling import kernel_cache
from motion_files import ARMS_DOWN, bvh, stage_with
from staging import feel, send, stage_of

OTHERS = """
[cast.b]
avatar = "boxes.glb"
[cast.c]
avatar = "boxes.glb"
seated = true
[cast.d]
seated = true
mask = { emotion = "joy", intensity = 0.5 }
[relationships.d.a]
kind = "friend"
"""
CAST = ("mind.attention", "mind.emotion", "motion.planning", "motion.clips", "motion.pose")
CROWD = ("motion.crowd.sampling", "motion.crowd.bodies", "motion.crowd.stepping")


def arrays_in(value):
    if isinstance(value, tuple):
        return [array for each in value for array in arrays_in(each)]
    return [] if value is None else [np.asarray(value, float)]


def compared(monkeypatch, packages, tolerance):
    """From now on, these packages' kernels are checked. It gives the names of those that have yet to be called."""
    kernels = [
        each for each in kernel_cache.every_kernel() if each.name.removeprefix("greenroom.").startswith(packages)
    ]
    uncalled = {each.name for each in kernels}

    def checking(kernel, run):
        def check(*arguments):
            copies = deepcopy(arguments)
            with np.errstate(over="ignore"):  # Random draws overflow on purpose.
                expected = kernel.function(*copies)
            found = run(*arguments)
            for ours, plain in zip(arrays_in((found, arguments)), arrays_in((expected, copies)), strict=True):
                assert np.allclose(ours, plain, rtol=0, atol=tolerance, equal_nan=True), kernel.name
            uncalled.discard(kernel.name)
            return found

        return check

    for each in kernels:
        monkeypatch.setattr(each, "run", checking(each, each.run))
    return uncalled


def turning(time):
    return (0, 98, 0), ARMS_DOWN | {"Hips": (0, 140 * time, 0), "LeftLeg": (30 * time, 0, 0)}


@pytest.mark.slow
@pytest.mark.thorough
def test_a_casts_kernels(tmp_path, monkeypatch):
    Rig().save(tmp_path / "boxes.glb")
    uncalled = compared(monkeypatch, CAST, 1e-4)  # Python keeps a clip's 32-bit numbers so for longer.
    stage = stage_with(tmp_path, bvh(turning), cast=OTHERS)
    for name, emotion in zip("abcd", ("sadness", "anger", "fear", "shame"), strict=True):
        feel(stage, name, emotion)
        send(stage, "gesture", name, clip="mine" if name in "ac" else "face_in_hands")
    send(stage, "say", "d", text="Oh no, please stop that!", emotion="fear", to="a")
    send(stage, "join", "e")
    send(stage, "leave", "b", at=2.5)
    for _ in range(16):
        stage.step(0.27)
        stage.pose()
    assert not uncalled


@pytest.mark.slow
def test_a_crowds_posing_kernels(monkeypatch):
    stage = stage_of("[crowd]\ncount = 12\narea = [8, 8]\n")
    stage.pose(crowd=True)
    uncalled = compared(monkeypatch, CROWD, 1e-3)
    for _ in range(10):
        stage.step(0.27)
        stage.pose(crowd=True)
    assert not uncalled


@pytest.mark.slow
def test_the_kernels_of_attitudes_and_varied_gaze(monkeypatch):
    uncalled = compared(monkeypatch, ("mind.attitudes", "mind.knowledge", "mind.varied_gaze"), 1e-9)
    stage = stage_of('staging = "natural"\ndefault_relationship = "friend"\n[cast.a]\n[cast.b]\n[cast.c]\n')
    feel(stage, "a", "sadness", seconds=3)
    send(stage, "say", "b", text="Oh no, please stop that!", emotion="fear", to="a")
    send(stage, "leave", "c", at=2.5)
    stage.step(8)
    assert not uncalled
