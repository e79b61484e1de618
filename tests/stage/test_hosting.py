"""A `Stage` inside someone else's program."""

import gc
import runpy
import threading
import tomllib
import tracemalloc
from pathlib import Path
from types import MappingProxyType

import numpy as np
import pytest
from PIL import Image

from greenroom import GreenroomError, Stage
from greenroom.base.compiling import argument_checks
from places import ROOT


def test_a_mapping_plays_as_its_file_does_and_is_not_kept(monkeypatch):
    monkeypatch.chdir(ROOT / "scenes")
    mapping = tomllib.loads(Path("school_gate.toml").read_text("utf-8"))
    stages = Stage.load(mapping, seed=3), Stage.load("school_gate.toml", seed=3)
    mapping["cast"].clear()
    for stage in stages:
        stage.step(8)
    assert stages[0].state() == stages[1].state()


def test_a_mapping_may_hold_a_program_s_own_kinds_of_value(tmp_path):
    (script := tmp_path / "script.txt").write_text("ana: Hello")
    ana = MappingProxyType({"position": np.array([1.0, 0.5]), "facing": np.float32(10), "voice": None})
    stage = Stage.load({"seed": np.int64(2), "script": script, "cast": {"ana": ana, "bo": {"position": (0, 0)}}})
    stage.step(1)
    assert [stage.state()["characters"]["ana"][key] for key in ("position", "speaking")] == [[1.0, 0.5], True]


@pytest.mark.parametrize(
    "text",
    ["[cats.a]", "[cast.a]\nfacing = 'left'", "[cast.a]\nfacing = nan", "[cast.a]\n[relationships.a.b]", "set = 'mon'"],
)
def test_a_wrong_mapping_gets_the_message_of_a_wrong_file(tmp_path, text):
    (tmp_path / "scene.toml").write_text(text)
    with pytest.raises(GreenroomError) as of_file:
        Stage.load(tmp_path)
    with pytest.raises(GreenroomError) as of_mapping:
        Stage.load(tomllib.loads(text))
    assert str(of_file.value).endswith(f": {of_mapping.value}")


@pytest.mark.graphics
def test_the_example_reads_notices_and_a_face_and_saves_a_picture(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "examples" / "in_python.py"))
    notices, smile = capsys.readouterr().out.splitlines()
    assert "line_began" in notices
    assert float(smile.split()[-1]) > 0.2
    with Image.open("stage.png") as picture:
        assert picture.size == (640, 360)


def test_what_no_file_could_hold_is_refused():
    endless = {}
    endless["cast"] = endless
    for scene, reason in [
        (endless, "holds itself"),
        ({"cast": {"ana", "bo"}}, "something that a file could not"),
        ({"title": ["long" * 1000] * 10**6}, "larger than the limit"),
        (["ana"], "a scene is a path"),
    ]:
        with pytest.raises(GreenroomError, match=reason):
            Stage.load(scene)


@pytest.mark.slow
def test_making_and_dropping_a_stage_a_hundred_times_leaks_nothing():
    def play(times):
        for _ in range(times):
            stage = Stage.load({"staging": "natural", "cast": {"ana": {"personality": {}}, "bo": {}}})
            stage.send({"type": "say", "character": "ana", "text": "I am so glad, Bo!", "open": True})
            stage.step(0.3)
            stage.pose()
        argument_checks._checked.clear()  # It has a limit, and how near it is depends on the tests that ran before.
        gc.collect()
        return tracemalloc.get_traced_memory()[0], threading.active_count()

    play(1)
    tracemalloc.start()
    try:
        (before, threads), (between, _), (after, threads_after) = play(20), play(50), play(50)
    finally:
        tracemalloc.stop()
    assert min(between - before, after - between) < 50_000  # One of Python's own tables may grow once.
    assert threads_after <= threads
