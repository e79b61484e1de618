"""Transcripts with directions, performed from start to end."""

import os
from pathlib import Path

import pytest

from greenroom.base import limits
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.performance import Performance

VISIT = """ACT I

[A drawing-room. Mrs. Vane sits on the sofa.]

MRS. VANE. Nobody ever calls on a wet day.

[Enter Tom.]

TOM [shaking hands with her] I do. [He sits in the armchair.]

MRS. VANE. Then go, and come back dry.

TOM. Very well. [Exit.]

[Tom returns.]

TOM. It has stopped.
"""


def performed(scene, events):
    """Its notices, each with who was on stage and in what posture."""
    performance, told = Performance.of(scene, events), []

    def note(notices):
        for each in (each for each in notices if each["type"] != "emotion_changed"):
            characters = performance.state()["characters"]
            told.append(each | {"room": {name: it["posture"] for name, it in characters.items()}})

    performance.listeners.append(note)
    while not performance.is_finished:
        performance.step(1)
    assert not [each for each in told if each["type"] in ("blocked", "line_dropped") or each.get("interrupted")]
    return told


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [None, 12.0], ids=["at speaking pace", "with a slow voice"])
def test_actions_keep_in_step_with_lines_however_long_those_take(tmp_path, caplog, seconds):
    (tmp_path / "visit.txt").write_text(VISIT)
    scene, events = read_scene_and_script(tmp_path / "visit.txt")
    told = performed(scene, [it.model_copy(update={"seconds": seconds}) if it.type == "say" else it for it in events])
    began = [each for each in told if each["type"] == "line_began"]
    assert [list(each["room"]) for each in began] == [["MRS. VANE"], *[["MRS. VANE", "TOM"]] * 4]
    assert {each["room"]["MRS. VANE"] for each in began} == {"sit"}
    handshake = next(each for each in told if each.get("id", "").startswith("interact"))
    assert began[1]["time"] < handshake["time"] <= began[2]["time"]
    assert "Skipped" not in caplog.text


@pytest.mark.slow
def test_a_screenplay_may_have_more_speakers_than_fit_on_the_stage(tmp_path):
    pairs = range(limits.CAST // 2 + 1)
    text = "".join(f"INT. CAFE - DAY\n\nGUEST {n}A\nOne.\n\nGUEST {n}B\nTwo.\n\n" for n in pairs)
    (tmp_path / "film.fountain").write_text(text)
    scene, events = read_scene_and_script(tmp_path / "film.fountain")
    assert (len(scene.cast), len(scene.everyone())) == (2, limits.CAST + 2)
    began = [each for each in performed(scene, events[:22]) if each["type"] == "line_began"]
    assert list(began[5]["room"]) == ["GUEST 2A", "GUEST 2B"]


@pytest.mark.slow
@pytest.mark.thorough
def test_the_third_act_of_pygmalion_has_the_right_people_in_the_room(caplog):
    path = Path(os.environ.get("GREENROOM_TEST_DATA", "missing")) / "plays" / "pygmalion.txt"
    if not path.is_file():
        pytest.skip("needs plays/pygmalion.txt in GREENROOM_TEST_DATA")
    told = performed(*read_scene_and_script(path, part="act 3"))

    def room_at(words):
        return next(each["room"] for each in told if each["type"] == "line_began" and each["text"].startswith(words))

    assert room_at("Well, this isn't a phonetic job") == {"MRS. HIGGINS": "sit", "HIGGINS": "sit"}
    at_tea = room_at("My aunt died of influenza")
    assert set(at_tea) == {"MRS. HIGGINS", "HIGGINS", "MRS. EYNSFORD HILL", "CLARA", "PICKERING", "FREDDY", "LIZA"}
    assert [name for name in at_tea if at_tea[name] != "sit"] == []  # The hostess sits again, though nothing says so.
    assert set(room_at("You silly boy")) == {"MRS. HIGGINS", "HIGGINS", "PICKERING"}
    assert set(room_at("Oh, men!")) == {"MRS. HIGGINS"}
    assert "Skipped" not in caplog.text
