"""The manual's examples run, and its links lead somewhere."""

import re
import tomllib
from pathlib import Path

import pytest

from greenroom.content.clips import Clip
from greenroom.content.schema import validate
from staging import stage_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)
    assert found
    return found


@pytest.mark.parametrize("text", blocks("docs/scenes.md", "toml"))
def test_example_scenes_load(text):
    assert list(stage_of(text).state()["characters"]) == list(tomllib.loads(text)["cast"])


@pytest.mark.parametrize("text", blocks("docs/clips.md", "toml"))
def test_example_clips_play(text, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    part = validate(Clip, tomllib.loads(text)).part
    stage = stage_of(f"[cast.a]\n[clips.mine]\nfile = '{tmp_path / 'mine.toml'}'")
    stage.send({"type": "gesture", "character": "a", "clip": "mine"})
    stage.step(1)
    assert stage.state()["characters"]["a"]["clips"][part] == "mine"
    assert stage.pose().positions.max() < 2


@pytest.mark.parametrize("code", blocks("docs/python.md", "python"))
def test_python_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(code, names)
    assert names["stage"].state()["time"] > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
