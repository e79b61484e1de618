import re
from itertools import combinations

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.base.paths import SCENES, built_in_names
from greenroom.content.psychology.actions import resolve_actions
from greenroom.content.psychology.relationships import built_in_kinds, resolve_responses
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.motion.body import quaternions as q
from staging import cast, of, stage_of

PAIR = cast("lisa", "dave")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('titel = "x"', "line 1: titel: unknown key 'titel'; did you mean 'title'?"),
        ("format = 2", "line 1: format: format 2 is not one"),
        ('set = "schoolyrd"', "did you mean 'schoolyard'?"),
        ("[cast.lisa]\n\npositon = [0, 0]", "line 3: cast.lisa.positon: unknown key"),
        ("[cast.lisa]\nposition = [0, nan]", "line 2: cast.lisa.position[1]: should be a finite number"),
        ("[cast.lisa]\nbase = { sadnes = 0.2 }", "line 2: cast.lisa.base.sadnes: unknown emotion"),
        ('[cast.lisa]\ncharacter = "liza"', "did you mean 'lisa'?"),
        ('[cast.lisa]\ncharacter = "no/such.toml"', "such.toml: cannot be read"),
        (PAIR + "[cast.LISA]", "line 3: cast.LISA: is the same name as 'lisa'"),
        (PAIR + "[relationships.dave.liza]", "line 3: relationships.dave.liza: unknown character"),
        (PAIR + "[relationships.dave.dave]", "cannot respond to itself"),
        (PAIR + '[relationships.dave.lisa]\nkind = "frend"', "line 4: relationships.dave.lisa.kind: unknown"),
        (
            PAIR + '[relationships.dave.lisa]\nresponses = [{ sees = "sad", feels = "joy", weight = 2 }]',
            "line 4: relationships.dave.lisa.responses[0].weight: should be less than or equal to 1, not 2",
        ),
        ('[emotions.joy]\nfamily = "love"', "already an emotion"),
        ("title = \u201cx\u201d", "line 1: is not valid TOML: Invalid value; replace its curly quotes"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_a_fault_is_reported_with_its_file_line_and_fix(text, message):
    with pytest.raises(GreenroomError, match=rf"scene\.toml.*{re.escape(message)}"):
        stage_of(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_crlf_read_like_a_clean_file(tmp_path, encoding):
    for file in SCENES.glob("school_gate.*"):
        (tmp_path / file.name).write_bytes(file.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert Stage.load(tmp_path / "school_gate.toml").snapshot() == Stage.load("school_gate").snapshot()


def test_a_script_fault_names_its_line(tmp_path):
    (tmp_path / "s.jsonl").write_text('\n{"at": 1, "type": "emotion", "character": "nobody", "emotion": "sad"}')
    with pytest.raises(GreenroomError, match=r"s\.jsonl, line 2: character: unknown character 'nobody'"):
        Stage.load("school_gate", script=tmp_path / "s.jsonl")


def test_a_character_file_gives_a_base_that_the_cast_table_can_change(tmp_path):
    (tmp_path / "pat.toml").write_text("base = { sad = 0.3, fear = 0.2 }\n[look]\nheight = 1.9")
    (tmp_path / "scene.toml").write_text('[cast.pat]\ncharacter = "pat.toml"\nbase = { fear = 0.1 }')
    stage = Stage.load(tmp_path)
    assert of(stage, "pat")["felt"] == {"sadness": 0.3, "fear": 0.1}
    assert stage.pose().positions[0, :, 1].max() > 1.6


def test_the_kinds_are_well_formed_and_cannot_echo_for_ever():
    kinds = built_in_kinds()
    assert " ".join(kinds) == (
        "friend parent child partner sibling protector admirer acquaintance stranger rival bully victim"
    )
    for kind in kinds.values():
        assert resolve_responses(kind.responses, Vocabulary()) == kind.responses
        assert resolve_actions(kind.actions, Vocabulary()) == kind.actions != ()
        assert all(0 < response.weight < 1 for response in kind.responses)


@pytest.mark.parametrize("count", [2, 3, 5, 12, 30])
def test_a_cast_with_no_places_is_given_room_beside_one_that_has(count):
    stage = stage_of("[cast.fixed]\nposition = [0.3, 0]\n" + cast(*(f"p{number}" for number in range(count - 1))))
    hips = stage.pose().positions[:, 0, ::2]
    assert np.allclose(hips[0], (0.3, 0), atol=0.08)
    assert min(q.length(first - second) for first, second in combinations(hips, 2)) > 0.55


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in_names(SCENES))
def test_each_built_in_scene_plays_to_its_end(name, caplog):
    stage = Stage.load(name)
    stage.step(120)
    assert stage._performance.is_finished
    assert not caplog.records


def test_in_the_demo_the_bully_gloats_and_the_friend_saddens_at_the_same_victim():
    stage = Stage.load("school_gate")
    stage.step(8)
    shown = {name: of(stage, name)["shown"]["emotion"] for name in ("lisa", "mayid", "elise")}
    assert shown == {"lisa": "sadness", "mayid": "gloating", "elise": "sadness"}
    assert of(stage, "mayid")["focus"] == of(stage, "elise")["focus"] == "lisa"
