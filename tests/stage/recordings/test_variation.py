import json

import pytest

from greenroom import GreenroomError
from greenroom.stage.sources import open_source
from running import PAIR, feel, greenroom, lines

SCRIPT = [
    feel(intensity=0.8),
    {"type": "look", "character": "dave", "target": "lisa", "seconds": 1000},
    {"type": "join", "character": "kim", "at": 1},
]
GLOAT = '[relationships.Dave.lisa]\nresponses = [{ sees = "sad", feels = "joy", weight = 0.5 }]'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("variation")
    (folder / "scene.toml").write_text('script = "script.jsonl"\n' + PAIR)
    (folder / "script.jsonl").write_bytes(lines(*SCRIPT))
    assert greenroom("simulate", folder, "--seconds", 12, "--record", folder / "take.jsonl").returncode == 0
    return folder


def felt_with(folder, text, name="take.jsonl"):
    (folder / "other.toml").write_text(text)
    run = open_source(str(folder / name), varied=str(folder / "other.toml")).start()
    getattr(run, "seek", run.step)(11)  # Past a stored snapshot.
    return {
        name: {label: round(value, 3) for label, value in each["felt"].items()}
        for name, each in run.state()["characters"].items()
    }


@pytest.mark.process
@pytest.mark.parametrize("name", ["take.jsonl", "scene.toml"])
def test_other_weights_change_the_response_to_the_same_events(folder, name):
    assert felt_with(folder, "", name)["dave"] == {"sadness": 0.4}
    assert felt_with(folder, GLOAT, name)["dave"] == {"joy": 0.4}


def test_part_of_the_cast_changes_only_what_it_lists(folder):
    felt = felt_with(folder, "[cast.dave]\nbase = { fear = 0.1 }\n[cast.kim]\nbase = { joy = 0.3 }")
    assert felt["dave"] == {"sadness": 0.4, "fear": 0.1}
    assert felt["kim"] == {"joy": 0.3}


def test_the_whole_cast_replaces_every_relationship(folder):
    assert felt_with(folder, "[cast.lisa]\n[cast.dave]")["dave"] == {}
    own_kind = 'default_relationship = "x"\n[kinds.x]\nresponses = [{ sees = "sad", feels = "fear", weight = 0.25 }]\n'
    assert felt_with(folder, own_kind + "[cast.lisa]\n[cast.dave]")["dave"] == {"fear": 0.2}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("\n[cast.liza]", r"line 2: cast.liza: .*did you mean 'lisa'"),
        ('[relationships.dave.lisa]\nkind = "frend"', "line 2: .*did you mean 'friend'"),
        ("[relationships.dave.dave]", "cannot respond to itself"),
    ],
)
def test_a_fault_in_the_other_scene_is_placed(folder, text, words):
    with pytest.raises(GreenroomError, match=words):
        felt_with(folder, text)


@pytest.mark.process
def test_simulate_takes_with(folder):
    (folder / "gloat.toml").write_text(GLOAT)
    state = json.loads(greenroom("simulate", "take.jsonl", "--with", "gloat.toml", cwd=folder).stdout)
    assert (state["time"], state["characters"]["dave"]["shown"]["emotion"]) == (12, "joy")
