import json
import tomllib

import pytest

from greenroom import GreenroomError
from greenroom.stage.loading import read_scene_and_script
from running import invoke
from small_disk import small_disk

SPEECH = "I have come a long way on a wet day, and there is a good deal that I mean to say about it. " * 20
PLAY = f"""Title: Plums

A preface, which nobody speaks.

ACT I

SCENE I. A kitchen.

[The kettle sings a madrigal.]

MRS. ASH. {SPEECH}

TOM. {SPEECH}

SCENE II. A forest.

TOM. {SPEECH}

A PORTER. {SPEECH}

ACT II

[A drawing room. Mrs. Ash is sitting.]

MRS. ASH. {SPEECH}

[Enter IDA.]

IDA. {SPEECH}

ACT III

[The same.]

IDA. Well.

TOM. Well.
"""


@pytest.fixture
def play(tmp_path):
    (tmp_path / "play.txt").write_text(PLAY)
    return tmp_path / "play.txt"


def speakers(events):
    return [event.character for event in events if event.type == "say"]


@pytest.mark.slow
def test_a_long_play_is_drafted_by_act_and_each_gives_the_film_of_that_part(play):
    done = invoke("draft", play, "-o", "out", cwd=play.parent)
    assert done.stdout.split() == [f"out/act-{number}/scene.toml" for number in (1, 2, 3)]
    scenes = []
    for number in (1, 2, 3):
        scenes.append(drafted := read_scene_and_script(play.parent / "out" / f"act-{number}"))
        assert drafted == read_scene_and_script(play, part=f"act {number}")
    first, second, third = ({member.name: member.look for member in scene.everyone()} for scene, _ in scenes)
    assert (first.keys(), second.keys()) == ({"MRS. ASH", "TOM", "A PORTER"}, {"MRS. ASH", "IDA"})
    assert (first["MRS. ASH"], first["TOM"]) == (second["MRS. ASH"], third["TOM"])
    assert [(scene.set, scene.title) for scene, _ in scenes] == [
        ("kitchen", "Plums: Act 1"),
        ("drawing_room", "Plums: Act 2"),
        ("drawing_room", "Plums: Act 3"),
    ]
    written = "".join(path.read_text() for path in (play.parent / "out").glob("*/*"))
    assert "preface" not in written
    assert '# Line 9, not acted: "The kettle sings a madrigal"' in written
    assert "# Set: the text says 'kitchen' (line 7)." in written


@pytest.mark.parametrize(
    ("part", "said"),
    [
        ("Act II", ["MRS. ASH", "IDA"]),
        ("3", ["IDA", "TOM"]),
        ("act one, scene 2", ["TOM", "A PORTER"]),
        ("forest", ["TOM", "A PORTER"]),
    ],
)
def test_a_part_is_named_by_its_numbers_or_its_heading(play, part, said):
    assert speakers(read_scene_and_script(play, part=part)[1]) == said


@pytest.mark.parametrize(
    ("part", "fault"), [("act 9", "one of: act 1, act 2, act 3$"), ("scene 1", "several parts"), ("", "no part")]
)
def test_a_part_that_is_not_there_or_not_the_only_one_is_refused(play, part, fault):
    with pytest.raises(GreenroomError, match=fault):
        read_scene_and_script(play, part=part)


def test_a_whole_play_changes_its_set_and_cast_at_each_heading(play):
    scene, events = read_scene_and_script(play)
    assert (scene.set, [member.name for member in scene.cast]) == ("kitchen", ["MRS. ASH", "TOM"])
    assert [event.set for event in events if event.type == "set"][-3:] == ["forest", "drawing_room", "drawing_room"]
    assert "A PORTER" in {event.character for event in events if event.type == "leave"}


def test_only_a_play_has_parts(tmp_path):
    (tmp_path / "chat.txt").write_text("Ann: Hello.")
    assert "has no acts" in invoke("simulate", tmp_path / "chat.txt", "--part", "1").stderr
    assert "this is a scene" in invoke("simulate", "school_gate", "--part", "1").stderr


def test_what_people_wrote_stays_in_its_string_or_comment(tmp_path):
    names, text = ['A"]\\ # x', "B.c = '''"], 'x"}\n{"type": "leave"} \u2028 [cast.eve] \\'
    path = tmp_path / 'Odd "name"\n[cast.eve].json'
    path.write_text(json.dumps([{"speaker": name, "text": text} for name in names]))
    assert invoke("draft", path, "-o", tmp_path / "out").returncode == 0
    assert list(tomllib.loads((tmp_path / "out/scene.toml").read_text("utf-8"))["cast"]) == names
    drafted = read_scene_and_script(tmp_path / "out")
    assert drafted == read_scene_and_script(path)
    assert speakers(drafted[1]) == names


def test_a_draft_overwrites_nothing_and_then_writes_nothing(play):
    (play.parent / "act-3").mkdir()
    done = invoke("draft", play, "-o", play.parent)
    assert (done.returncode, "act-3: already exists" in done.stderr) == (2, True)
    assert sorted(path.name for path in play.parent.rglob("*")) == ["act-3", "play.txt"]


def test_a_scene_is_not_drafted_as_if_it_were_a_conversation(tmp_path):
    (tmp_path / "scene.toml").write_text('title = "Act: one"\n[cast.ann]')
    assert "is not a conversation" in invoke("draft", "scene.toml", "-o", "out", cwd=tmp_path).stderr
    assert not (tmp_path / "out").exists()


def test_a_full_disk_leaves_no_part_of_a_draft(play, tmp_path):
    with small_disk(tmp_path / "disk", 1) as disk:
        (disk / "filler").write_bytes(bytes(2**20 - 5 * 4096))
        done = invoke("draft", play, "-o", disk / "new" / "out")
        assert "No space left" in done.stderr
        assert [path.name for path in disk.iterdir()] == ["filler"]


def test_check_tells_the_casting_and_how_a_scenes_transcript_was_read(tmp_path):
    (tmp_path / "chat.txt").write_text("Grandma: Tea?\nTom: Please.")
    assert "Grandma, an elderly woman; Tom, a man" in invoke("check", tmp_path / "chat.txt").stdout
    (tmp_path / "scene.toml").write_text('script = "chat.txt"\n[cast.Grandma]\n[cast.Tom]')
    assert "Layout: lines that begin with a name" in invoke("check", tmp_path / "scene.toml").stdout
