"""A Panda3D program that hosts a cast. Each of its checks needs a process, as ShowBase is global."""

import gc
import logging
import runpy
import sys
import time
import weakref
from logging.handlers import BufferingHandler
from pathlib import Path

import numpy as np
import pytest
from direct.showbase.ShowBase import ShowBase
from direct.task.TaskManagerGlobal import taskMgr
from panda3d import core

from greenroom import GreenroomError, Stage
from greenroom.panda import StageNode

PATIENCE = 100  # seconds
SETTINGS = "load-display p3headlessgl\nwindow-type offscreen\nwin-size 160 120\naudio-library-name null\n"
LISA = {"cast": {"lisa": {"position": [0, 0], "facing": 0}}}


def open_host(settings=""):
    core.load_prc_file_data("", SETTINGS)
    core.load_prc_file_data("", settings)
    base = ShowBase()
    if base.win:
        base.set_background_color(0, 0, 0)
        base.camera.set_pos(0, -4, 0.9)
    return base


def picture(base):
    base.task_mgr.step()
    return np.frombuffer(base.win.get_screenshot().get_ram_image_as("RGB"), np.uint8).reshape(120, 160, 3).astype(int)


def covered(base):
    return picture(base).max(axis=2) > 0


def play(stage, node, seconds):
    for _ in range(round(seconds * 10)):
        stage.step(0.1)
        node.update()


def colours(settings, path):
    base = open_host(settings)
    StageNode(Stage.load(LISA), base.render)
    np.save(path, picture(base))


def scene_graph():
    base = open_host()
    pages = core.ConfigPageManager.get_global_ptr().get_num_explicit_pages()
    stage = Stage.load(LISA)
    node = StageNode(stage, parent=base.render)
    rows, columns = np.nonzero(covered(base))
    assert np.ptp(rows) > 2 * np.ptp(columns) > 20, "she stands upright"

    card = core.CardMaker("wall")
    card.set_frame(-3, 3, -3, 3)
    wall = base.render.attach_new_node(card.generate())
    wall.set_color(0, 0, 0)
    for y, share in ((1, 1), (-1, 0)):
        wall.set_y(y)
        assert covered(base).sum() == pytest.approx(share * len(rows), rel=0.1)
    wall.remove_node()

    twin = StageNode(stage, parent=base.render)
    twin.set_pos_hpr_scale((1, 0, 0), (90, 0, 0), (0.5, 0.5, 0.5))
    node.hide()
    twin_rows, twin_columns = np.nonzero(covered(base))
    assert np.ptp(twin_rows) == pytest.approx(np.ptp(rows) / 2, rel=0.15)
    assert twin_columns.min() > 110
    twin.set_scale(0)
    assert not covered(base).any()
    twin.remove_node()
    twin.update()
    node.show()

    stage.send({"type": "place", "character": "lisa", "position": [-1.2, 0]})
    play(stage, node, 0.5)
    assert np.nonzero(covered(base))[1].max() < 50
    stage.send({"type": "join", "character": "dave", "position": [0.8, 0]})
    stage.send({"type": "leave", "character": "lisa"})
    stage.step(15)
    ends = time.monotonic() + PATIENCE
    while not covered(base)[:, 80:].any():
        assert time.monotonic() < ends
        node.update()
    assert not covered(base)[:, :80].any()

    before = picture(base)
    assert stage.picture((32, 18)).size == (32, 18)
    base.render.flatten_strong()
    assert (picture(base) == before).all()
    assert core.ConfigPageManager.get_global_ptr().get_num_explicit_pages() == pages
    assert not logging.getLogger("greenroom").handlers
    props_and_eye_contact(base, node)
    nothing_is_left(base)


def props_and_eye_contact(base, other):
    other.remove_node()
    events = {
        "plain": [],
        "prop": [{"type": "hold", "prop": "bag"}],
        "stare": [{"type": "look", "target": "camera", "seconds": 9}],
    }
    base.camera.set_pos(3, -1.5, 0.9)
    base.camera.look_at(0, 0, 0.9)
    pictures = {}
    for name, sent in events.items():
        stage = Stage.load(LISA)
        node = StageNode(stage, base.render)
        for event in sent:
            stage.send({"character": "lisa", **event})
        play(stage, node, 2)
        pictures[name] = picture(base)
        node.remove_node()
    assert (pictures["prop"] != pictures["plain"]).any(axis=2).sum() > 50
    faces = {name: each[85:] for name, each in pictures.items()}  # The bottom row comes first.
    skin = {name: ((each[..., 0] > 170) & (each[..., 2] > 110)).sum() for name, each in faces.items()}
    assert skin["stare"] > 1.3 * skin["plain"] > 0, "she turns her face to the host's camera"


def nothing_is_left(base):
    def held():
        gc.collect()
        for _ in range(3):
            base.task_mgr.step()
        uploaded = base.win.gsg.prepared_objects
        return base.render.count_num_descendants(), uploaded.get_num_prepared(), core.RenderState.get_num_states()

    counts = []
    for drop in ("removeNode", "remove_node", "detach_node"):
        stage = Stage.load(LISA)
        node, alive = StageNode(stage, base.render), weakref.ref(stage)
        assert covered(base).any()
        getattr(node, drop)()
        del stage, node
        counts.append(held())
        assert alive() is None
    assert counts[1] == counts[2], counts  # The first may include what an earlier node left in a cache.


def no_shaders():
    base = open_host("load-display p3tinydisplay\nwindow-type none")
    records, stage = BufferingHandler(100), Stage.load(LISA)
    logging.getLogger("greenroom").addHandler(records)
    early = StageNode(stage, base.render)
    base.make_default_pipe()
    base.open_default_window(type="offscreen")
    base.camera.set_pos(0, -4, 0.9)
    for _ in range(3):
        early.update()
        base.task_mgr.step()
    (record,) = records.buffer
    assert "load-display pandagl" in record.getMessage()
    with pytest.raises(GreenroomError, match="load-display pandagl"):
        StageNode(stage, base.render)
    with pytest.raises(GreenroomError, match="parent: should be a NodePath"):
        StageNode(stage, base)
    with pytest.raises(GreenroomError, match="stage: should be a Stage"):
        StageNode("school_gate", base.render)


def old_opengl():
    base = open_host()
    with pytest.raises(GreenroomError, match=r"has 2\.1; .*gl-version 3 2"):
        StageNode(Stage.load(LISA), base.render)


def example(path):
    """Runs a program for a few frames, and checks that it draws people."""
    core.load_prc_file_data("", SETTINGS)

    def look(task):
        if task.frame < 3:
            return task.cont
        base = sys.modules["builtins"].base
        node, pictures = base.render.find("**/greenroom"), []
        for _ in range(2):
            base.graphics_engine.render_frame()
            pictures.append(np.frombuffer(base.win.get_screenshot().get_ram_image(), np.uint8))
            node.hide()
        assert (pictures[0] != pictures[1]).mean() > 0.01
        raise SystemExit

    taskMgr.add(look, sort=99)
    sys.path.insert(0, str(Path(path).parent))
    runpy.run_path(path, run_name="__main__")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
