"""The edits behind the studio's forms, renaming, and the files that a scene names."""

import json
import random
import tomllib

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.base.paths import SCENARIOS
from greenroom.content.appearance.builds import builds
from greenroom.content.scenes.scenarios import load_scenario
from greenroom.content.scenes.sets import load_set, set_names
from greenroom.web.studio.document import ScriptNeedsError
from greenroom.web.studio.editing.edits import parse_edit
from greenroom.web.studio.editing.toml_text import value_at
from greenroom.web.studio.editor import Editor
from greenroom.web.studio.values import values
from motion_files import bvh
from places import FIXTURES
from video_files import video_file

SHORTHANDS = """\
# Opening.
default_relationship = "friend"
default_model = "contagion"
mask_weights = [{ felt = "sad", mask = "happy", weight = 2 }]  # a brave face

[scenario]
questions = [
    # The first.
    "Why did Lisa go?",
    "Who is Lisandro?",
]

[cast.Lisa]
susceptibility = 0.9   # open
goals."Pass Exam" = { events = { Revision = 0.2, results = "happened" }, leads_to = "college" }
goals.college = {}

# About Dave.
[cast.dave]
actor = "mediator"
attitudes = { LISA = { liking = 0.5 } }

[relationships]
dave = { lisa = { kind = "rival" } }
lisa.dave.kind = "victim"  # wary

[crowd]
count = 20
area = [8, 8]
channels = [0.4, 1]
emotions = { sad = 0.5 }
"""
TABLES = """\
camera = "closeup:lisa"
[[mask_weights]]
felt = "sad"
mask = "happy"
weight = 2
[cast.lisa.susceptibility]
fear = 0.1
[cast.lisa.goals.pass_exam]
[cast.lisa.goals.pass_exam.events.revision]
likelihood = 0.2
[cast.lisa.goals.college]
parent = "pass_exam"
[cast.dave.card.moves.press]
lines = ["Lisa!"]
[[relationships.dave.lisa.responses]]
sees = "joy"
feels = "joy"
weight = 1
[crowd.groups.calm]
count = 2
[crowd]
count = 20
area = [8, 8]
"""
INLINE = """\
cast = { lisa.facing = 3, lisa.goals.pass_exam = {}, dave = { mask = {} } }
relationships = { lisa.dave.kind = "rival" }
crowd = { count = 20, area = [8, 8] }"""


@pytest.fixture
def bench(tmp_path):
    def open_scene(text=SHORTHANDS):
        (tmp_path / "scene.toml").write_text(text)
        return Editor(tmp_path / "scene.toml")

    return open_scene


def edit(editor, kind, **fields):
    editor.handle({"do": "edit", "edit": {"type": kind, **fields}})
    return editor.document.draft.scene


def put(editor, place, value):
    keys = [int(key) if key.isdigit() else key for key in place.split()]
    return edit(editor, "put", place=keys, value=value)


def text(editor):
    return editor.document.draft.data.decode()


def upload(editor, name, data, key="media", **about):
    for at in range(0, len(data), 4):
        editor.upload({"key": key, "name": name, "size": len(data), "at": at, **about}, data[at : at + 4])


def test_editing_part_of_a_shorthand_keeps_the_rest_of_its_meaning(bench):
    editor = bench()
    put(editor, "cast lisa susceptibility fear", 0.1)
    put(editor, "cast lisa goals pass_exam events revision completion", 0.3)
    put(editor, "cast lisa goals pass_exam events results desirability", -0.1)
    put(editor, "crowd emotions sadness", [0.1, 0.2])
    scene = put(editor, "crowd channels face", [0, 0])
    lisa, events = scene.cast[0], scene.cast[0].goals["pass_exam"].events
    assert (lisa.susceptibility.fear, lisa.susceptibility.love) == (0.1, 0.9)
    assert (events["revision"].likelihood, events["revision"].completion) == (0.2, 0.3)
    assert events["results"].outcome == "happened"
    assert (scene.crowd.channels.face, scene.crowd.channels.body) == ((0, 0), (0.4, 1))
    assert "emotions = { sad = [0.1, 0.2] }" in text(editor)
    assert text(editor).count("#") == SHORTHANDS.count("#")


@pytest.mark.parametrize(
    "change",
    [
        {"type": "put", "place": ["relationships", "lisa", "dave", "power"], "value": 0.5},
        {"type": "kind", "character": "lisa", "to": "dave", "value": "friend"},
        {"type": "weight", "character": "lisa", "to": "dave", "sees": "fear", "feels": "joy", "value": 0.1},
    ],
)
def test_a_pair_keeps_the_default_kind_and_model_when_it_is_first_edited(bench, change):
    editor = bench('default_relationship = "friend"\ndefault_model = "contagion"\n[cast.lisa]\n[cast.dave]\n')
    editor.handle({"do": "edit", "edit": change})
    pair = editor.document.draft.scene.relationships["lisa"]["dave"]
    assert (pair.kind, pair.model) == ("friend", "contagion")


def test_what_a_character_file_or_an_actor_implied_survives_an_edit(bench, tmp_path):
    (tmp_path / "own.toml").write_text('[goals.win]\ndesirability = 0.9\nevents = { goal = "happened" }\n')
    editor = bench('[cast.ann]\ncharacter = "own.toml"\nactor = "mediator"\n')
    before = editor.document.draft.scene.cast[0].goals["win"]
    scene = put(editor, "cast ann goals win likelihood", 0.1)
    assert scene.cast[0].goals["win"] == before.model_copy(update={"likelihood": 0.1})
    put(editor, "cast ann card brief", "Keep the peace.")
    assert text(editor).endswith('[cast.ann.card]\nrole = "mediator"\nbit_part = true\nbrief = "Keep the peace."\n')

    edit(editor, "part", character="ann", key="character", value="lisa")
    assert ["character", "own.toml"] in json.loads(editor.overview)["files"]
    edit(editor, "part", character="ann", key="character", value="own.toml")
    assert 'character = "own.toml"' in text(editor)


@pytest.mark.parametrize(("scene", "goal"), [(SHORTHANDS, "college"), (TABLES, "pass_exam")])
def test_a_goal_takes_the_links_to_it_and_a_personality_takes_the_goals(bench, scene, goal):
    editor = bench(scene)
    (left,) = put(editor, f"cast lisa goals {goal}", None).cast[0].goals.values()
    assert (left.leads_to, left.parent) == ((), None)
    assert put(editor, "cast lisa personality", None).cast[0].personality is None


SOUND = {
    "scenario story": ["Two\nlines, \"quoted\" \\ # and '''", '\n"""', None],
    "scenario questions 0": ["Why?"],
    "models gaze": ["none", None],
    "contagion decay_seconds": [5.0, None],
    "mask_weights 0": [{"felt": "fear", "mask": "joy", "weight": 1.0}, None],
    "crowd channels voice": [[0.1, 0.2], None],
    "crowd mask": [{}, None],
    "crowd mask mode": ["leak", None],
    "crowd emotions fear": [[0.1, 0.3], None],
    "crowd groups new count": [3],
    "crowd groups new": [None],
    "cast lisa susceptibility": [0.3, None],
    "cast lisa susceptibility anger": [0.2, None],
    "cast lisa goals pass_exam events revision likelihood": [0.4, None],
    "cast lisa goals pass_exam events revision": [None],
    "cast lisa goals pass_exam traits openness": [0.4, None],
    "cast dave personality drift": [True, None],
    "cast dave personality": [None],
    "cast dave attitudes rain liking": [-0.5, None],
    "cast dave mask emotion": ["joy", None],
    "cast dave card moves press lines 0": ["Hello, {name}.", None],
    "cast dave card cues why,how": ["Because.", None],
    "cast dave card out_of_role 0": ["hate", None],
}


@pytest.mark.slow
@pytest.mark.parametrize("scene", [SHORTHANDS, TABLES, INLINE])
def test_any_values_land_at_their_places_and_undoing_them_restores_the_bytes(bench, scene):
    document, chance = bench(scene).document, random.Random(scene)
    for _ in range(60):
        where = chance.choice(list(SOUND))
        place, value = [int(key) if key.isdigit() else key for key in where.split()], chance.choice(SOUND[where])
        document.edit(parse_edit({"type": "put", "place": place, "value": value}))
        shown = values(document.draft.scene, tomllib.loads(document.draft.data.decode()))
        shown["cast"] = {name.lower(): each for name, each in shown["cast"].items()}
        if value and where != "cast lisa susceptibility":
            assert value_at(shown, place) == value
    assert "# About Dave.\n[cast.dave]" in document.draft.data.decode() or scene != SHORTHANDS
    while document.can_undo:
        document.undo()
    assert document.draft.data == scene.encode()


@pytest.mark.parametrize(
    ("place", "value", "reason"),
    [
        ("scenario media", "other.png", "cannot be set this way"),
        ("scenario", {"media": "other.png"}, "cannot be set this way"),
        ("cast lisa avatar", "other.vrm", "cannot be set this way"),
        ("cast lisa card", {"role": "other.toml"}, "cannot be set this way"),
        ("cast lisa card role", "other.toml", "cannot be set this way"),
        ("clips wave file", "other.bvh", "cannot be set this way"),
        ("cast nobody decay", "prompt", "unknown character"),
        ("crowd count", 10**7, "past the limit"),
        ("crowd count", None, "is required"),
        ("crowd count 0", 1, "has no part"),
        ("crowd 0", 1, "has no part"),
        ("crowd groups 0", 1, "should be a table"),
        ("crowd", {"count": 1}, "there already"),
        ("crowd mask", {"a": {"b": None}}, "should be text"),
        ("crowd mask", {"emotion": None}, "should be text"),
        ("scenario questions 5", "Late?", "has no entry"),
        ("scenario questions first", "Why?", "has no part"),
        ("cast lisa goals college parent", "college", "the goal itself"),
        ("cast dave card moves press lines 0", "Hi {nmae}", "did you mean 'name'"),
    ],
)
def test_a_bad_value_or_place_is_refused_and_changes_nothing(bench, place, value, reason):
    editor = bench()
    with pytest.raises(GreenroomError, match=reason):
        put(editor, place, value)
    assert text(editor) == SHORTHANDS


@pytest.mark.parametrize("scene", [SHORTHANDS, TABLES, INLINE])
def test_renaming_changes_every_reference_and_nothing_else(bench, scene):
    editor = bench(scene)
    before = editor.document.draft.scene.model_dump_json()
    after = edit(editor, "rename", character="lisa", value="Mrs O'Neil").model_dump_json()
    assert after.replace("Mrs O'Neil", "lisa").lower() == before.lower()
    assert text(editor).lower().count("lisa") == 1 + scene.count("Lisandro")  # The one left keeps her look.
    assert text(editor).count("#") == scene.count("#")


@pytest.mark.parametrize("new", ["Tom", "Dave", "Lisa"])
@pytest.mark.parametrize(
    "scene",
    [
        "[cast.Ann]\n[cast.zed]\n",
        '[cast.Ann]\nlook = { bottom = "skirt", hair = "bun" }\n',
        "cast = { Ann.facing = 3 }",
        'cast.Ann.look.age = "adult"',
        "[cast]\nAnn = {}\n",
        f"[cast.Ann]\navatar = '{FIXTURES / 'avatar' / 'boxes.glb'}'",
    ],
)
def test_renaming_keeps_a_look_that_came_from_the_name(bench, scene, new):
    def look(scene):
        found = scene.cast[0].look
        return found.model_copy(update={"height": found.height or builds().ages[found.age].height})

    editor = bench(scene)
    before = look(editor.document.draft.scene)
    assert look(edit(editor, "rename", character="Ann", value=new)) == before
    assert look(edit(editor, "rename", character=new, value="Someone else")) == before
    edit(editor, "resetlook", character="Someone else")
    assert "look" not in text(editor)


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in set_names() if load_set(name).room])
def test_a_crowd_is_brought_within_the_walls_of_any_indoor_set(bench, name):
    groups = "groups.far = { count = 2, area = [2, 2], centre = [0, -9] }"
    editor = bench(f'set = "{name}"\n[cast.ann]\n[crowd]\ncount = 20\narea = [16, 10]\ncentre = [0, -6]\n{groups}')
    edit(editor, "fitcrowd")
    room, homes = load_set(name).room, editor.preview.model.crowd.home
    assert all(abs(home.real) < room.width / 2 and room.back < home.imag < room.front for home in homes)


@pytest.mark.slow
def test_renaming_follows_into_a_scenarios_story_and_cards(bench):
    editor = bench((SCENARIOS / "school_bullying.toml").read_text())
    with pytest.raises(GreenroomError, match="in the cast already"):
        edit(editor, "rename", character="Lisa", value="dave")
    edit(editor, "rename", character="Lisa", value="Priya")
    editor.handle({"do": "save"})
    scenario = load_scenario(editor.document.path)
    assert scenario.story.startswith("Priya joined the school")
    assert scenario.scene.relationships["Mayid"]["Priya"].kind == "bully"
    assert "Lisa" not in text(editor)


def test_someone_whom_the_script_names_is_renamed_in_a_copy_of_it_on_request(bench, tmp_path):
    script = (
        '{"type": "say", "character": "ann", "to": "DAVE", "text": "Hello, Dave."}\n\n'
        '{"type":"cancel","character":"ann"}\n{"type": "happen", "name": "dave", "affects": ["dave"]}\n'
    )
    (tmp_path / "lines.jsonl").write_text(script)
    editor = bench('script = "lines.jsonl"\n[cast.dave]\n[cast.ann]\n')
    with pytest.raises(ScriptNeedsError):
        edit(editor, "rename", character="dave", value="tom")
    edit(editor, "rename", character="dave", value="tom", copy_script=True)
    expected = script.replace("DAVE", "tom").replace("Dave", "Tom").replace('["dave"]', '["tom"]')
    assert editor.document.draft.script.read_text() == expected
    editor.handle({"do": "undo"})
    assert editor.document.draft.script.read_text() == script
    edit(editor, "rename", character="dave", value="tom", detach_script=True)
    assert editor.document.draft.script is None


def test_the_preview_takes_a_mask_a_personality_and_a_crowds_feelings_at_once(bench):
    editor = bench("[cast.ann]\n[crowd]\ncount = 5\narea = [8, 8]\n")
    performance = editor.preview.live._performance
    performance.step(1.0)
    put(editor, "cast ann mask emotion", "joy")
    put(editor, "cast ann personality extraversion", 1)
    put(editor, "crowd emotions fear", [0.8, 0.9])
    performance.step(0.2)
    state = performance.state()
    assert state["characters"]["ann"]["shown"]["emotion"] == "joy"
    assert state["characters"]["ann"]["mood"]["name"] == json.loads(editor.overview)["cast"][0]["mood"]
    assert state["crowd"]["feeling"]["fear"] == 5


def test_removing_a_character_takes_their_commented_out_keys_and_no_other_comment(bench):
    kept = "# [cast.later]\n# facing = 10\n\n# About Ann, where x = 1.\n[cast.ann]\n"
    editor = bench(f"[cast.sam]\nfacing = 1\n# position = [1, 0]  # metres\n{kept}attitudes.Sam.liking = 1\n")
    edit(editor, "remove", character="sam")
    assert text(editor) == kept


def test_an_upload_joins_the_folder_and_replaces_nothing(bench, tmp_path):
    editor = bench("[cast.ann]\n")
    for data, name in [(b"one picture", "up"), (b"one picture", "up"), (b"another", "up-2")]:
        upload(editor, "../../up.PNG", data)
        assert f'[scenario]\nmedia = "media/{name}.png"' in text(editor)
        assert editor.media().read_bytes() == data
    upload(editor, "Nul.png", b"a third")
    edit(editor, "attach", key="media", value="media/up.png")
    with pytest.raises(GreenroomError, match="has not named"):
        edit(editor, "attach", key="media", value="../up.png")
    with pytest.raises(GreenroomError, match="cannot be used here"):
        upload(editor, "page.svg", b"<svg/>")
    with pytest.raises(GreenroomError, match="did not arrive whole"):
        editor.upload({"key": "media", "name": "a.png", "size": 8, "at": 4}, b"half")
    with pytest.raises(GreenroomError, match=r"ann\.avatar"):
        upload(editor, "bad.vrm", b"not a model", "avatar", character="ann")
    files = sorted(path.name for path in tmp_path.rglob("*.*"))
    assert files == ["Nul-2.png", "scene.toml", "up-2.png", "up.png"]


def test_a_video_is_taken_only_if_browsers_can_play_it(bench, tmp_path):
    editor = bench("[cast.ann]")
    for data, reason in (
        (video_file(codec="mpeg4"), "in MPEG4, which many browsers cannot play"),
        (video_file()[:400], "damaged or cut short"),
        (b"#EXTM3U\nother.mp4", "damaged or cut short"),
    ):
        with pytest.raises(GreenroomError, match=reason):
            upload(editor, "bad.mp4", data)
    upload(editor, "good.mp4", video_file())
    upload(editor, "good.webm", video_file("webm", "libvpx-vp9"))
    assert sorted(path.name for path in (tmp_path / "media").iterdir()) == ["good.mp4", "good.webm"]


def test_faulty_files_are_left_out_of_the_preview_until_they_are_mended(bench, tmp_path):
    (tmp_path / "wave.bvh").write_text("HIERARCHY\nnonsense")
    scene = '[scenario]\nmedia = "gone.png"\n[cast.ann]\navatar = "gone.vrm"\n[clips.wave]\nfile = "wave.bvh"\n'
    editor = bench(scene)

    def faults():
        for _ in range(2):
            editor.look_at_files()
        editor.preview.live._performance.step(0.2)
        messages = [each["message"] for each in json.loads(editor.overview)["concerns"]]
        return sorted(name for name in ("gone.png", "gone.vrm", "wave.bvh") if any(name in each for each in messages))

    put(editor, "cast ann decay", "prompt")
    assert faults() == ["gone.png", "gone.vrm", "wave.bvh"]
    assert "gone.vrm" in text(editor)
    (tmp_path / "wave.bvh").write_text(bvh())
    edit(editor, "attach", key="avatar", character="ann", value=None)
    assert faults() == ["gone.png"]
    assert "wave" in editor.preview.model.motion.clip_library.names
    (tmp_path / "wave.bvh").write_text("damaged")
    assert faults() == ["gone.png", "wave.bvh"]


def test_calming_restores_masks_moods_goals_and_the_crowd(bench):
    editor = bench(SHORTHANDS.replace("emotions = { sad = 0.5 }", "").replace("actor =", "# "))
    performance = editor.preview.live._performance

    def marks():
        performance.step(1.0)
        state = performance.state()
        lisa = state["characters"]["Lisa"]
        return "mask" in lisa, lisa["goals"]["pass_exam"]["status"], state["crowd"]["feeling"].get("fear", 0) > 0

    for event in (
        {"type": "mask", "character": "lisa", "emotion": "joy"},
        {"type": "happen", "name": "results"},
        {"type": "stimulus", "position": [0, 0], "radius": 9, "emotion": "fear"},
    ):
        editor.handle({"do": "try", "event": event})
    assert marks() == (True, "happened", True)
    editor.handle({"do": "calm"})
    assert marks() == (False, "open", False)
    assert performance.time == 2
