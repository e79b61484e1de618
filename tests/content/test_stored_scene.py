"""A scene as format 1 wrote it opens whole."""

import pytest

from greenroom import Stage
from places import FIXTURES
from staging import felt, of


def test_a_format_1_scene_still_means_the_same():
    stage = Stage.load(FIXTURES / "scene-format-1")
    stage.step(9.5)
    assert list(stage.state()["characters"]) == ["lisa", "ann", "bo", "cy", "dave"]
    assert felt(stage, "lisa", "sadness") == pytest.approx(0.8)
    assert felt(stage, "ann", "pity") == pytest.approx(0.4, abs=0.001)
    assert (of(stage, "bo")["caught"]["from"], of(stage, "bo")["mask"]["emotion"]) == ("lisa", "neutral")
    assert of(stage, "cy")["why"]["goal"] == "win"
    assert felt(stage, "dave", "homesick") > 0
    assert stage.state()["crowd"]["feeling"]["fear"] == 12
