"""`StageNode`, in programs that have their own ShowBase."""

import math
import os
import subprocess
import sys
from importlib import import_module

import numpy as np
import pytest

from places import ROOT
from waiting import PATIENCE

pytestmark = pytest.mark.slow


def host(*arguments, **environment):
    command = [sys.executable, "-P", ROOT / "tests/support/panda_host.py", *arguments]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=2 * PATIENCE)
    assert done.returncode == 0, done.stderr[-1500:]


@pytest.mark.graphics
@pytest.mark.process
class TestInAHost:
    @pytest.mark.thorough
    def test_the_cast_is_a_part_of_the_hosts_scene_graph_and_leaves_nothing_behind(self):
        host("scene_graph")

    @pytest.mark.thorough
    def test_colours_are_the_same_under_other_settings(self, tmp_path):
        host("colours", "", tmp_path / "usual.npy")
        host("colours", "gl-version 3 2\nframebuffer-srgb true\ncompressed-textures true", tmp_path / "other.npy")
        usual, other = (np.load(tmp_path / name) for name in ("usual.npy", "other.npy"))
        body = usual.max(axis=2) > 60
        assert body.sum() > 500
        assert np.abs(usual - other)[body].mean() < 2

    def test_a_window_with_no_shaders_is_told_what_to_set_once_and_stays_open(self):
        host("no_shaders")

    @pytest.mark.skipif(sys.platform != "linux", reason="only Mesa can be told to be old")
    def test_an_old_opengl_is_told_what_to_set(self):
        host("old_opengl", MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLSL_VERSION_OVERRIDE="120")

    @pytest.mark.parametrize("example", ["panda_cast.py", "shop/play.py"])
    def test_the_examples_draw_people(self, example):
        host("example", ROOT / "examples" / example)


@pytest.fixture
def shop(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/shop")
    yield import_module("rules").Shop()
    del sys.modules["rules"]


def wait(shop, seconds):
    """What was said meanwhile."""
    said = set()
    for _ in range(10 * seconds):
        shop.step(0.1, 0, 0)
        said |= set(shop.lines.values())
    return said


def walk(shop, *places):
    for place in places:
        for _ in range(100):
            ways = [to - at for to, at in zip(place, shop.position, strict=True)]
            shop.step(0.1, *((way > 0.1) - (way < -0.1) for way in ways))
            if math.dist(place, shop.position) < 0.15:
                break


def test_kindness_makes_the_shops_book_cheap_enough_to_give(shop):
    walk(shop, (-1.9, -0.4))
    shop.act()
    walk(shop, (-1.9, 1.2), (1.7, 1.2), (2.2, 0))
    assert shop.price("book") > shop.coins
    for _ in range(3):
        shop.remark("kindness")
        wait(shop, 8)
    shop.act()
    walk(shop, (1.4, 0.6))
    shop.act()
    wait(shop, 12)
    assert "Well done" in shop.aim


def test_a_theft_from_the_shop_is_remembered(shop):
    walk(shop, (-1.9, -0.4))
    shop.act()
    walk(shop, (-2.9, -1.5), (-2.9, -3))
    wait(shop, 30)
    walk(shop, (-2.9, -1.5), (-1.9, -1))
    assert "I haven't forgotten what you took." in wait(shop, 3)
    assert shop.price("book") > 10
