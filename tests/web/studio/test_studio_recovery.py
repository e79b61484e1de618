"""Neither unsaved edits nor changes made elsewhere are lost."""

import json

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.base.paths import SCENES
from greenroom.web.studio.editor import Editor
from places import FIXTURES

SCENE = 'title = "Old"\n[cast.ann]\n'
THEIRS = SCENE + "[cast.theirs]\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    return tmp_path / "scene.toml"


def started(path):
    editor = Editor(path)
    editor.keep_unsaved_edits()
    return editor


def do(editor, *requests):
    for request in requests:
        editor.handle({"do": request})


def retitle(editor, title="Mine"):
    editor.handle({"do": "edit", "edit": {"type": "setting", "key": "title", "value": title}})


def shown(editor):
    overview = json.loads(editor.overview)
    return overview["file"] | {"title": overview["settings"]["title"]}


def change_elsewhere(editor):
    editor.document.path.write_text(THEIRS)
    for _ in range(2):
        editor.look_at_files()


@pytest.mark.parametrize("was_edited", [True, False])
def test_undoing_past_a_change_made_elsewhere_is_a_conflict(path, was_edited):
    editor = Editor(path)
    if was_edited:
        retitle(editor)
    change_elsewhere(editor)
    do(editor, "reload", "undo")
    assert "changed elsewhere" in shown(editor)["conflict"]
    do(editor, "redo")
    assert shown(editor)["conflict"] is None
    do(editor, "undo")
    retitle(editor, "Later")
    with pytest.raises(GreenroomError, match="changed elsewhere"):
        do(editor, "save")
    assert path.read_text() == THEIRS
    do(editor, "overwrite", "undo", "save")
    assert "theirs" not in path.read_text()


def test_undoing_ones_own_edits_after_a_change_made_elsewhere_is_no_conflict(path):
    editor = Editor(path)
    change_elsewhere(editor)
    retitle(editor)
    do(editor, "save", "undo", "save")
    assert path.read_text() == THEIRS


@pytest.mark.parametrize(("ending", "title"), [("save", "Mine"), ("reload", "Old"), ("undo", "Old"), ("copy", "Old")])
def test_unsaved_edits_come_back_until_they_are_saved_or_discarded(path, ending, title):
    retitle(started(path))
    editor = started(path)
    assert [shown(editor)[key] for key in ("title", "dirty", "restored", "conflict")] == ["Mine", True, True, None]
    assert path.read_text() == SCENE
    do(editor, ending)
    assert not list(path.parent.glob(".*"))
    assert (shown(editor)["restored"], shown(started(path))["title"]) == (False, title)


@pytest.mark.parametrize("requests", [None, (), ("reload", "undo")])
def test_edits_that_come_back_are_not_saved_over_a_change_made_elsewhere(path, requests):
    retitle(first := started(path))
    if requests is None:
        path.write_text(THEIRS)
    else:
        change_elsewhere(first)
        do(first, *requests)
    started(path)
    editor = started(path)
    with pytest.raises(GreenroomError, match="changed elsewhere"):
        do(editor, "save")
    assert (shown(editor)["title"], path.read_text()) == ("Mine", THEIRS)


def test_edits_to_a_built_in_scene_are_kept_in_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    retitle(started(SCENES / "school_gate.toml"))
    assert len(list(tmp_path.iterdir())) == 1
    do(started(SCENES / "school_gate.toml"), "save")
    assert sorted(each.name for each in tmp_path.iterdir()) == ["school_gate.jsonl", "school_gate.toml"]
    assert shown(started(tmp_path / "school_gate.toml"))["title"] == "Mine"


def test_edits_that_no_longer_make_a_scene_are_handed_over_in_a_file(path):
    path.with_name("own.toml").write_text("")
    path.write_text(SCENE + 'character = "own.toml"\n')
    retitle(started(path))
    path.with_name("own.toml").unlink()
    path.write_text(SCENE)
    fault = shown(started(path))["recoveryFault"]
    assert "own.toml" in fault
    assert "scene-unsaved.toml" in fault
    assert "Mine" in path.with_name("scene-unsaved.toml").read_text()
    assert shown(started(path))["recoveryFault"] is None


def test_the_author_is_warned_when_edits_cannot_be_kept(path):
    path.with_name(".scene.toml.unsaved").mkdir()
    retitle(editor := started(path))
    assert "will be lost if the studio stops" in shown(editor)["recoveryFault"]
    do(editor, "save")
    assert (shown(editor)["recoveryFault"], "Mine" in path.read_text()) == (None, True)


def test_the_stored_unsaved_edits_come_back_and_can_be_saved(path):
    path.with_name(".scene.toml.unsaved").write_bytes((FIXTURES / "unsaved-edits-1.toml").read_bytes())
    do(started(path), "save")
    assert path.read_text() == SCENE.replace("Old", "Mine")
