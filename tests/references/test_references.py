"""The built-in scenes still give the traces, poses and pictures in `expected`.

After a change that is meant to alter them, run these with --update-references, and look at the new pictures.
`tableau` holds the scenes as they were first released, whose traces that option never replaces.
"""

import csv
import gzip
import json
import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from displays import changed_share
from greenroom import Stage
from running import greenroom, invoke

HERE = Path(__file__).parent
BUILT_IN = sorted(path.stem for path in (HERE.parents[1] / "scenes").glob("*.toml"))
SCENES = [*BUILT_IN, pytest.param(HERE / "chat.toml", id="chat")]
RELEASED = sorted((HERE / "tableau").glob("*.toml"))
SECONDS = 45
MOMENTS = (0.25, 3.0, 7.33, 16.0, 30.0)
CROWD_MEMBERS = 6


@pytest.fixture
def expected(request):
    """Gives the path of a reference, which `write` first replaces if that was asked for."""

    def path_of(scene, ending, write):
        path = HERE / "expected" / f"{Path(scene).stem}.{ending}"
        if request.config.getoption("--update-references"):
            write(path)
        return path

    return path_of


def leaves(value, place=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {inner: leaf for key, each in items for inner, leaf in leaves(each, f"{place}/{key}").items()}
    return {place: value}


def cell(text):
    try:
        return float(text)
    except ValueError:
        return text


def trace_and_state(scene, tmp_path):
    invoke("simulate", scene, "--seconds", SECONDS, "--trace", tmp_path / "trace.csv")
    with (tmp_path / "trace.csv").open(newline="") as file:
        rows = [{column: cell(text) for column, text in row.items()} for row in csv.DictReader(file)]
    stage = Stage.load(scene)
    stage.step(SECONDS)
    return {"trace": rows, "state": stage.state()}


def assert_as_stored(now, path, with_clips=True):
    before, now = leaves(json.loads(gzip.decompress(path.read_bytes()))), leaves(now)
    before = {place: leaf for place, leaf in before.items() if with_clips or "/clips/" not in place}
    changed = [place for place in before if now[place] != before[place]]  # Fields may be added.
    assert {place: now[place] for place in changed} == pytest.approx({at: before[at] for at in changed}, abs=1e-6)


@pytest.mark.parametrize("scene", SCENES)
def test_the_trace_and_the_last_state(scene, expected, tmp_path):
    now = trace_and_state(scene, tmp_path)
    packed = gzip.compress(json.dumps(now).encode(), mtime=0)
    assert_as_stored(now, expected(scene, "json.gz", lambda path: path.write_bytes(packed)))


@pytest.mark.parametrize("scene", RELEASED, ids=lambda scene: scene.stem)
def test_a_tableau_keeps_its_released_trace(scene, tmp_path):
    """Which clips act an emotion is no part of that promise."""
    path = HERE / "expected" / "tableau" / f"{scene.stem}.json.gz"
    assert_as_stored(trace_and_state(scene, tmp_path), path, with_clips=False)


def test_in_the_first_ten_seconds_of_the_demo_someone_crosses_the_stage_to_a_friend():
    stage, gaps = Stage.load("school_gate"), []
    for seconds in (0, 10):
        stage.step(seconds)
        cast = stage.state()["characters"]
        gaps.append(math.dist(cast["elise"]["position"], cast["lisa"]["position"]))
    assert gaps[1] < 0.9 < 2 < gaps[0]


@pytest.mark.parametrize("scene", SCENES)
def test_the_poses(scene, expected):
    stage, poses = Stage.load(scene), []
    kept = len(stage.pose().characters) + CROWD_MEMBERS
    for seconds in np.diff(MOMENTS, prepend=0):
        stage.step(seconds)
        pose = stage.pose(crowd=True)
        poses.append(np.concatenate([pose.positions, pose.rotations], axis=-1)[:kept])
    now = np.concatenate(poses).astype(np.float32)
    before = np.load(expected(scene, "npy", lambda path: np.save(path, now)))
    assert np.abs(now - before)[..., :3].max() < 0.001  # metres
    alike = np.abs((now * before)[..., 3:].sum(axis=-1)).clip(max=1)
    assert np.degrees(2 * np.arccos(alike)).max() < 0.25


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.parametrize(
    ("scene", "options"),
    [("school_gate", ["--overlay"]), ("dinner", []), ("new_girl", ["--camera", "closeup:lisa"]), ("panic", [])],
)
def test_the_picture(scene, options, expected, tmp_path):
    greenroom("render", scene, "--at", 8, "--size", "400x225", *options, "-o", tmp_path / "now.png")
    now = Image.open(tmp_path / "now.png").convert("RGB")
    assert changed_share(now, Image.open(expected(scene, "png", now.save))) < 0.005
