"""A sweep that the first release ran, with a character, a clip and a role of its author's own."""

import shutil

import pytest

from greenroom import GreenroomError, Stage, sweep
from greenroom.lab.studies.study import load_study, write_default
from greenroom.lab.sweeps.conditions import read_sweep
from places import FIXTURES

SAMPLE = FIXTURES / "sweep-format-1"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_its_sweep_file_gives_the_same_conditions():
    written, conditions = read_sweep(SAMPLE / "sweep.toml")
    assert (written.seeds, written.video.camera) == ((1,), "closeup:coach")
    assert [list(each.values.values()) for each in conditions] == [["friend"], ["rival"]]


def test_its_character_clip_and_role_are_still_acted():
    stage = Stage.load(SAMPLE)
    stage.step(0.4)
    robin = stage.state()["characters"]["robin"]
    assert (robin["felt"], robin["clips"]["torso"]) == ({"fear": 0.15}, "bow")
    stage.step(10)
    replies = [each["text"] for each in stage.notices() if (each["type"], each["character"]) == ("line_began", "coach")]
    assert replies == ["Never mind the referee, Robin."]


def test_a_study_shows_its_videos(tmp_path):
    folder = shutil.copytree(SAMPLE / "results", tmp_path / "results")
    write_default(folder)
    assert load_study(folder).describe() == "each person rates 2 of 2 videos"


def test_its_runs_are_neither_replaced_nor_mixed_with_new_ones(tmp_path):
    folder = shutil.copytree(SAMPLE / "results", tmp_path / "results")
    before = files_in(folder)
    with pytest.raises(GreenroomError, match="2 of its runs were made from other inputs or another version"):
        sweep(SAMPLE / "sweep.toml", folder)
    assert files_in(folder) == before
