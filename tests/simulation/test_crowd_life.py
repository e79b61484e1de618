"""Walking, storage and editing."""

import gzip
import json
import re
import tomllib

import numpy as np
import pytest
from scipy.spatial import KDTree

from greenroom import GreenroomError, Stage
from greenroom.bodies.scenery.solids import solids_by_prop
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.scene_files import load_scene
from greenroom.content.scenes.sets import Part, Set, load_set
from greenroom.stage.recordings import recorder
from places import ROOT, manual_page
from staging import send, stage_of

SQUARE = """
[cast.a]
[cast.b]
[crowd]
count = 160
area = [24, 14]
emotions = { joy = [0, 1], sadness = [0, 1] }
[crowd.groups.commuters]
count = 60
walk = "commute"
mask = {}
"""
BANG = {"type": "stimulus", "position": [0, 0], "radius": 6, "emotion": "fear", "intensity": 1}


def crowd(stage):
    return stage._performance.simulation.crowd


def follow(stage, seconds):
    """Places and headings, each (ticks + 1, agents)."""
    moments = [(crowd(stage).places.copy(), crowd(stage).heading.copy())]
    for _ in range(seconds * 10):
        stage.step(0.1)
        moments.append((crowd(stage).places.copy(), crowd(stage).heading.copy()))
    return map(np.array, zip(*moments, strict=True))


def closest(places):
    points = np.stack([places.real, places.imag], 1)
    return KDTree(points).query(points, 2)[0][:, 1].min()


def test_even_in_a_stampede_nobody_passes_through_anyone_or_leaves_the_area():
    stage = stage_of(SQUARE)
    stage.send(BANG | {"at": 6})
    places, headings = follow(stage, 16)
    assert min(map(closest, places)) > 0.499
    cast = stage._performance.simulation.model.motion.marks[:, :2] @ (1, 1j)
    assert np.abs(places[..., None] - cast).min() > 0.74
    assert np.abs(places.real).max() <= 12
    assert np.abs(places.imag).max() <= 7
    steps = np.diff(places, axis=0)
    assert 0.2 < np.abs(steps).max() <= 0.301
    sideways = (steps * (np.sin(headings[1:]) - 1j * np.cos(headings[1:]))).imag
    assert np.abs(sideways).max() < 0.07


def test_a_standing_crowd_makes_way_for_someone_who_leaves():
    stage = stage_of("[cast.a]\n[cast.b]\n[crowd]\ncount = 200\narea = [20, 14]\nwalk = 'stand'", 3)
    send(stage, "leave", "a")
    for _ in range(45):
        stage.step(0.1)
        cast = stage._performance.simulation.state.acting.footwork.root[:, :2] @ (1, 1j)
        assert np.abs(crowd(stage).places[:, None] - cast).min() > 0.55


def test_nobody_starts_in_or_runs_through_a_set_s_walls_and_furniture():
    stage = stage_of('set = "restaurant"\n[crowd]\ncount = 70\narea = [16, 12]')
    stage.send(BANG | {"at": 4})
    places, _ = follow(stage, 9)
    assert np.abs(np.diff(places[:40], axis=0)).mean() > 0.04
    room = load_set("restaurant").room
    indoors = (np.abs(places.real) < room.width / 2) & (places.imag > room.back) & (places.imag < room.front)
    assert 15 < indoors[0].sum() < 55
    assert (indoors == indoors[0]).all()
    hips = np.stack([places.real, np.full(places.shape, 0.6), places.imag], -1)[::5]
    assert min(solid.distance(hips).min() for prop in solids_by_prop(load_set("restaurant")) for solid in prop) > 0.1


@pytest.mark.parametrize(
    ("size", "turn", "passes"),
    [
        pytest.param([0.02, 2.5, 6], 0, False, id="a thin wall"),
        pytest.param([0.02, 2.5, 6], 45, False, id="a slanting one"),
        pytest.param([0.5, 1, 6], 0, True, id="a counter"),
        pytest.param([0.3, 3, 0.3], 0, True, id="a post"),
    ],
)
def test_emotion_passes_only_what_can_be_seen_over_or_round(monkeypatch, size, turn, passes):
    part = Part(shape="box", size=size, at=(0, size[1] / 2, 0), turn=turn)
    monkeypatch.setattr(Scene, "scenery", lambda _: Set(scenery=(part,)))
    posts = (("joyful", -0.9, "emotions = { joy = 1 }"), ("calm", 0.9, "channels = 1"))
    groups = "".join(
        f"[crowd.groups.{name}]\ncount = 1\narea = [0.1, 0.1]\ncentre = [{x}, 0]\n"
        f"walk = 'stand'\nfacing = {-100 * x}\n{keys}\n"
        for name, x, keys in posts
    )
    stage = stage_of(f"[crowd]\ncount = 2\narea = [10, 10]\n{groups}")
    stage.step(3)
    assert stage.state()["crowd"]["feeling"]["happiness"] == 1 + passes
    assert (crowd(stage).noticed >= 0).tolist() == [passes, passes]


def test_commuters_get_through_each_other():
    stage = stage_of("[crowd]\ncount = 200\narea = [50, 8]\nwalk = 'commute'\npace = 1.2")
    places, _ = follow(stage, 20)
    assert np.abs(np.diff(places.real, axis=0)).mean() > 0.08
    assert np.ptp(places.real, axis=0).min() > 4


def test_the_afraid_flee_and_those_who_may_not_stay():
    stage = stage_of(
        "[crowd]\ncount = 60\narea = [60, 60]\n[crowd.groups.posted]\ncount = 9\nwalk = 'stand'\nflees = false"
    )
    stage.send(BANG | {"radius": 99})
    places, _ = follow(stage, 4)
    gained, posted = np.abs(places[-1]) - np.abs(places[0]), np.arange(60) < 9
    assert gained[~posted & (np.abs(places[0]) < 19)].min() > 4
    assert np.abs(gained[posted]).max() < 0.7


def test_they_look_at_neighbours():
    stage = stage_of("[crowd]\ncount = 200\narea = [24, 24]")
    stage.step(5)
    state = crowd(stage)
    looking = np.flatnonzero(state.focus >= 0)
    way = state.places[state.focus[looking]] - state.places[looking]
    assert len(looking) > 40
    assert np.median(np.abs(way)) < 3
    assert np.median(np.cos(np.arctan2(way.real, way.imag) - state.look[looking])) > 0.99


def test_slicing_and_snapshots_change_nothing():
    whole, sliced = stage_of(SQUARE), stage_of(SQUARE)
    for stage in (whole, sliced):
        stage.send(BANG | {"at": 1})
    whole.step(5)
    for frame in range(120):
        sliced.step(1 / 24 if frame < 119 else 5 - sliced.state()["time"])
        if frame in (7, 55):
            sliced = Stage.restore(sliced.snapshot())
    assert sliced.snapshot() == whole.snapshot()
    assert stage_of(SQUARE, 1).state() != stage_of(SQUARE, 2).state()


def test_a_snapshot_is_compact_and_a_damaged_one_is_refused():
    stage = stage_of("[crowd]\ncount = 5000\narea = [140, 140]")
    stage.step(1)
    assert len(stage.snapshot()) < 250 * 5000
    data = json.loads(gzip.decompress(stage.snapshot()))
    data["simulation"]["crowd"]["arrays"]["places"]["bytes"] = "AAAA"
    with pytest.raises(GreenroomError, match="damaged"):
        Stage.restore(gzip.compress(json.dumps(data).encode()))


def test_a_recording_replays_the_crowd(tmp_path):
    from greenroom.stage.recordings.playback import Playback
    from greenroom.stage.recordings.recording import read_recording

    stage = stage_of(SQUARE)
    with recorder.recorded(stage._performance, tmp_path / "run.greenroom"):
        stage.send(BANG | {"at": 1})
        send(stage, "mask", "a", emotion="joy")
        stage.step(4)
    playback = Playback(read_recording(tmp_path / "run.greenroom"))
    playback.step(4)
    assert playback.state() == stage.state()
    assert (playback.simulation.crowd.places == crowd(stage).places).all()


def test_an_edit_keeps_those_who_are_still_there(tmp_path):
    def edit(text):
        (tmp_path / "scene.toml").write_text(text)
        stage._performance.revise(load_scene(tmp_path / "scene.toml").scene, [])

    stage = stage_of(SQUARE)
    stage.send(BANG)
    send(stage, "leave", "b")
    stage.step(2)
    places, feels = crowd(stage).places.copy(), crowd(stage).felt.copy()
    edit(SQUARE.replace("count = 160", "count = 180").replace("mask = {}", ""))
    assert (crowd(stage).places[:160] == places).all()
    assert (crowd(stage).shown[:160] == feels).all()
    stage.step(1)
    feels = crowd(stage).felt.copy()
    edit(SQUARE.replace("[24, 14]", "[12, 12]"))
    assert (crowd(stage).felt == feels[:160]).all()
    stage.step(1)
    assert np.abs(crowd(stage).places.real).max() <= 6
    edit("[cast.a]")
    stage.step(1)
    assert "crowd" not in stage.state()


@pytest.mark.parametrize(
    "keys", ["count = 0\narea = [5, 5]", "count = 400\narea = [0.01, 0.01]", "count = 9\narea = [0.1, 900]\nsight = 0"]
)
def test_odd_crowds_run(keys):
    stage = stage_of(f"[crowd]\n{keys}")
    stage.send(BANG)
    stage.step(1.2)
    twin = Stage.restore(stage.snapshot())
    assert np.isfinite(crowd(twin).places).all()
    assert sum(twin.state()["crowd"]["showing"].values()) == len(crowd(twin).places)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("count = 1000001\narea = [2000, 2000]", "line 2: crowd.count: .*1,000,000"),
        (f"count = {10**18}\narea = [9, 9]", "crowd.count"),
        ("count = -1\narea = [9, 9]", "crowd.count"),
        ("count = 1000000\narea = [0, 2000]", r"line 3: crowd.area\[0\]: .*no size"),
        ("count = 1000000\narea = [9, -1]", r"crowd.area\[1\]"),
        ("count = 1000000\narea = [9, nan]", r"crowd.area\[1\]"),
        ("count = 1000000", "crowd.area: is required"),
        ("count = 9\narea = [9, 9]\ngroups.a = { count = 10 }", "crowd.count: is fewer"),
        ("count = 9\narea = [9, 9]\ngroups.a = { count = 1, centre = [1, 0] }", "crowd.groups.a: reaches outside"),
        ("count = 9\narea = [9, 9]\nemotions = { jolly = 1 }", "crowd.emotions.jolly"),
        ("count = 9\narea = [9, 9]\npace = [2, 1]", "crowd.pace"),
    ],
)
def test_a_bad_crowd_is_refused_on_reading_before_any_array_is_made(keys, message, tmp_path):
    (tmp_path / "scene.toml").write_text(f"[crowd]\n{keys}")
    with pytest.raises(GreenroomError, match=message):
        load_scene(tmp_path / "scene.toml")


def test_a_stored_snapshot_with_a_crowd_a_mask_and_a_catch_opens():
    stage = Stage.restore((ROOT / "tests" / "fixtures" / "snapshot-format-1-crowd.json.gz").read_bytes())
    state = stage.state()
    assert (state["crowd"]["feeling"]["fear"], state["crowd"]["feeling"]["sadness"]) == (11, 13)
    assert (state["characters"]["a"]["mask"]["emotion"], state["characters"]["b"]["caught"]["from"]) == ("joy", "a")
    stage.step(1)
    assert stage.state()["characters"]["b"]["felt"] == {"joy": pytest.approx(0.7 * (1 - 1.5 / 20))}


@pytest.mark.parametrize("page", ["crowds.md", "contagion.md"])
def test_the_manual_s_scenes_load_as_written(page):
    examples = re.findall(r"^```toml\n(.*?)^```", manual_page(page), re.DOTALL | re.MULTILINE)
    assert examples
    for text in examples:
        state, written = stage_of(text).state(), tomllib.loads(text)
        assert list(state["characters"]) == list(written.get("cast", ()))
        assert ("crowd" in state) == ("crowd" in written)
