import codecs
import difflib
import random
import shutil
import tomllib

import numpy as np
import pytest

from greenroom.base.errors import GreenroomError
from greenroom.base.paths import SCENES
from greenroom.content.psychology.relationships import Relationship
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.simulation.model import response_matrix
from greenroom.stage.loading import read_scene_and_script
from greenroom.web.studio.document import Document, ScriptNeedsError
from greenroom.web.studio.editing.edits import parse_edit
from greenroom.web.studio.weight_sources import cells

HEADERS = """\
# The opening remark.

title = 'Old'   # aligned
default_relationship = "Stranger"

# About Lisa.
[cast.Lisa]
base = { Sad = 0.20, fear = 0.1 }  # her mood
position = [ 1.0,0 ]

# About Dave.
[cast.dave]

[cast."mr x".look]
hair = "bob"

# The relationships.
[relationships.DAVE.lisa]
kind = "Friend"
responses = [
    # The first.
    { sees = "happy", feels = "Proud", weight = 0.5 },
    {sees="sad",feels="sad",weight=0.25},
]

[[relationships.lisa.dave.responses]]
sees = "anger"
feels = "fear"
weight = 0.4  # wary

[[relationships.lisa.dave.responses]]
sees = "joy"
feels = "joy"
weight = 0.1
"""
DOTTED = """\
topic = '''
[cast.nobody]
x = 1'''
cast.lisa.facing = 10
cast.dave.base.sad = 0.1
cast."mr x" = {}
relationships.dave.lisa.kind = "friend" # kept
relationships.lisa.dave.responses = [{ sees = "joy", feels = "joy", weight = 0.1 }]"""
INLINE = """\
cast = { lisa.facing = 3, dave = { base = {sad = 0.1} }, "mr x" = {} }
relationships = { dave = { lisa = { kind = "friend" } }, lisa.dave.kind = "rival" }
"""
SCATTERED = """\
[cast]
  lisa = {}
  dave.look.hair = "bob"
[relationships.dave]
  lisa = { kind = "friend" }
[cast."mr x"]
[relationships.Lisa]
  dave.kind = "rival"
[relationships.DAVE]
  "mr x" = {}
"""


@pytest.fixture
def opened(tmp_path):
    def open_scene(text=HEADERS):
        (tmp_path / "scene.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return Document(tmp_path / "scene.toml")

    return open_scene


def edit(document, kind, gesture=None, **fields):
    document.edit(parse_edit({"type": kind, **fields}), gesture)


def weigh(document, value, sees="sadness", feels="sadness", pair=("dave", "lisa"), gesture=None):
    edit(document, "weight", gesture, character=pair[0], to=pair[1], sees=sees, feels=feels, value=value)


def changes(before, document):
    lines = difflib.ndiff(before.splitlines(), document.draft.data.decode().splitlines())
    return [line for line in lines if line[0] in "+-"]


def matrix(scene, character, to):
    return response_matrix(scene.relationship(character, to) or Relationship(), scene, Vocabulary())


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (b"\xfe\xff", "utf-16-be")])
def test_saving_changes_only_the_values_edited(opened, newline, mark, encoding):
    def encoded(text):
        return mark + text.replace("\n", newline).encode(encoding)

    document = opened(encoded(HEADERS))
    weigh(document, 0.9)
    weigh(document, -0.3, "angry", "scared", ("LISA", "Dave"))
    edit(document, "base", character="lisa", emotion="sadness", value=0.35)
    edit(document, "part", character="lisa", key="position", value=[1, 0.5])
    edit(document, "setting", key="title", value="New")
    document.save()
    expected = HEADERS
    for old, new in [("=0.25", "=0.9"), ("0.4 ", "-0.3 "), ("0.20", "0.35"), (",0 ]", ",0.5 ]"), ("Old", "New")]:
        expected = expected.replace(old, new)
    assert document.path.read_bytes() == encoded(expected)
    assert [path.name for path in document.path.parent.iterdir()] == ["scene.toml"]


def test_new_keys_and_tables_leave_each_comment_above_its_own_table(opened):
    document = opened()
    edit(document, "setting", key="seed", value=3)
    edit(document, "part", character="lisa", key="facing", value=20)
    edit(document, "add", character="Zoë B")
    text = document.draft.data.decode()
    assert "seed = 3\n\n# About Lisa.\n[cast.Lisa]" in text
    assert "facing = 20\n\n# About Dave.\n[cast.dave]" in text
    assert '"bob"\n\n[cast."Zoë B"]\n\n# The relationships.' in text


@pytest.mark.parametrize(
    ("text", "added"),
    [
        (HEADERS, ["+ ", '+ [relationships.DAVE."mr x"]', '+ kind = "bully"']),
        (DOTTED, ['+ relationships.dave."mr x".kind = "bully"']),
        (SCATTERED.split("[relationships.DAVE]")[0], ['+   "mr x" = { kind = "bully" }']),
    ],
)
def test_a_new_relationship_is_written_like_its_neighbours(opened, text, added):
    document = opened(text)
    edit(document, "kind", character="dave", to="mr x", value="bully")
    assert sorted(changes(text, document)) == sorted(added)


@pytest.mark.parametrize(
    ("pair", "sees", "feels"),
    [(("dave", "mr x"), "joy", "joy"), (("dave", "Lisa"), "shame", "pity"), (("Lisa", "dave"), "hate", "fear")],
)
def test_setting_an_inherited_weight_changes_no_other_in_its_row(opened, pair, sees, feels):
    document = opened()
    expected, index = matrix(document.draft.scene, *pair), Vocabulary().index
    expected[index[sees], index[feels]] = 0.9
    weigh(document, 0.9, sees, feels, pair)
    heads = [index[label] for label in {sees, "joy", "love", "sadness", "fear", "anger", "confusion"}]
    assert np.array_equal(matrix(document.draft.scene, *pair)[heads], expected[heads])


def test_an_inline_table_stays_evenly_spaced_as_keys_come_and_go(opened):
    document = opened(SCATTERED)
    weigh(document, 0.9)
    added = '+   lisa = { kind = "friend", responses = [{ sees = "sadness", feels = "sadness", weight = 0.9 }] }'
    assert added in changes(SCATTERED, document)
    weigh(document, None)
    assert not document.is_dirty


def test_dotted_keys_that_share_a_start_inside_an_inline_table_can_be_edited(opened):
    document = opened('cast = {a={}, b={}}\nrelationships = {a.b.kind="friend", a.b.responses=[]}  # kept\n')
    edit(document, "kind", character="a", to="b", value=None)
    assert document.draft.scene.relationships == {"a": {"b": Relationship()}}
    assert document.draft.data.endswith(b"}  # kept\n")


def test_the_weights_shown_are_those_that_the_simulation_uses(opened):
    scene, vocabulary = opened().draft.scene, Vocabulary()
    found = cells(scene.relationship("dave", "Lisa"), scene, vocabulary)
    shown = np.zeros_like(matrix(scene, "dave", "Lisa"))
    for cell in found:
        shown[vocabulary.index[cell.sees], vocabulary.index[cell.feels]] = cell.weight
    assert np.array_equal(shown, matrix(scene, "dave", "Lisa"))
    sources = {(cell.sees, cell.feels): cell.source for cell in found}
    assert [sources[seen, "sadness"] for seen in ("sadness", "shame")] == ["own", "head"]
    assert sources["fear", "fear"] == "kind"


def test_a_drag_is_one_step_and_dragging_back_leaves_no_trace(opened):
    document = opened()
    for value in (0.5, 0.6, 0.7):
        weigh(document, value, "fear", "fear", gesture="first")
    document.undo()
    assert (document.is_dirty, document.can_undo) == (False, False)
    document.redo()
    assert b"weight = 0.7" in document.draft.data
    document.undo()
    for value in (0.9, 0.45):
        weigh(document, value, "fear", "fear", gesture="second")
    assert (document.is_dirty, document.can_undo) == (False, False)


@pytest.mark.parametrize("text", [HEADERS, DOTTED, INLINE, SCATTERED])
def test_removing_a_character_takes_their_relationships_and_close_up(opened, text):
    document = opened(text)
    edit(document, "setting", key="camera", value="closeup:lisa")
    edit(document, "remove", character="LISA")
    assert "lisa" not in str(tomllib.loads(document.draft.data.decode())).lower()
    assert [member.name for member in document.draft.scene.cast] == ["dave", "mr x"]
    assert text.count("\n#") == document.draft.data.decode().count("\n#")


def test_a_character_whom_the_script_names_goes_only_with_the_script(opened, tmp_path):
    (tmp_path / "lines.jsonl").write_text('\n{"type": "emotion", "character": "dave", "emotion": "sad"}\n')
    document = opened('script = "lines.jsonl"\n' + HEADERS)
    with pytest.raises(ScriptNeedsError, match=r"lines\.jsonl, line 2.*'dave'"):
        edit(document, "remove", character="dave")
    edit(document, "remove", character="dave", detach_script=True)
    assert document.draft.script is None
    assert (tmp_path / "lines.jsonl").exists()


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"type": "setting", "key": "script", "value": "other.jsonl"}, "key: should be"),
        ({"type": "setting", "key": "backdrop", "value": "other.png"}, "key: should be"),
        ({"type": "setting", "key": "clips", "value": None}, "key: should be"),
        ({"type": "setting", "key": "set", "value": "../other"}, "unknown set"),
        ({"type": "part", "character": "lisa", "key": "character", "value": "other.toml"}, "is a file path"),
        ({"type": "part", "character": "lisa", "key": "actor", "value": "other.toml"}, "is a file path"),
        ({"type": "part", "character": "lisa", "key": "voice", "value": "other.onnx"}, "key: should be"),
        ({"type": "part", "character": "lisa", "key": "position", "value": {"x": None}}, "should be text"),
        ({"type": "part", "character": "lisa", "key": "facing", "value": float("nan")}, "finite"),
        ({"type": "setting", "key": "title", "value": "\ud800"}, "surrogate"),
        ({"type": "setting", "key": "seed", "value": -1}, "^seed: should be"),
        ({"type": "dress", "character": "lisa", "key": "hair", "value": "bobb"}, "did you mean 'bob'"),
        ({"type": "add", "character": " LISA"}, "in the cast already"),
        ({"type": "kind", "character": "lisa", "to": "Lisa", "value": "friend"}, "itself"),
        ({"type": "shuffle"}, "unknown edit"),
    ],
)
def test_a_bad_edit_or_a_file_path_is_refused_and_changes_nothing(opened, tmp_path, fields, reason):
    (tmp_path / "other.toml").write_text("")
    document = opened()
    with pytest.raises(GreenroomError, match=reason):
        document.edit(parse_edit(fields))
    assert (document.is_dirty, document.can_undo) == (False, False)


def test_a_file_changed_elsewhere_is_overwritten_only_on_request(opened, tmp_path):
    document = opened()
    weigh(document, 0.9)
    document.path.write_text(DOTTED)
    with pytest.raises(GreenroomError, match="changed elsewhere"):
        document.save()
    assert document.conflict
    assert document.path.read_text() == DOTTED
    document.save(overwrite=True)
    assert (document.path.read_text(), document.conflict) == (HEADERS.replace("=0.25", "=0.9"), None)


def test_a_conflict_can_end_in_a_copy_or_in_a_reload_that_can_be_undone(opened, tmp_path):
    document = opened()
    weigh(document, 0.9)
    mine = document.draft.data
    document.path.write_text(DOTTED)
    document.notice_files()
    assert (document.draft.data, bool(document.conflict)) == (mine, True)
    document.reload()
    assert document.draft.data.decode() == DOTTED
    document.undo()
    document.save_copy()
    assert (tmp_path / "scene-2.toml").read_bytes() == mine
    assert (tmp_path / "scene.toml").read_text() == DOTTED


def test_a_deleted_file_counts_as_unsaved_and_saving_writes_it_again(opened):
    document = opened()
    document.path.unlink()
    document.notice_files()
    assert "is gone" in document.conflict
    assert document.is_dirty
    document.save()
    assert (document.path.read_text(), document.conflict, document.is_dirty) == (HEADERS, None, False)


def test_a_copy_of_a_built_in_scene_says_where_it_went_and_what_to_call_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    document = Document(SCENES / "school_gate.toml")
    document.save()
    assert str(document.path) in document.copy_note
    assert "school_gate still means the built-in scene. For your copy, give school_gate.toml" in document.copy_note


def test_outside_changes_are_followed_when_nothing_is_unsaved_and_they_are_sound(opened):
    document = opened()
    document.path.write_text("title = ")
    document.notice_files()
    assert "line 1" in document.conflict
    assert document.draft.scene.title == "Old"
    document.path.write_text(HEADERS.replace("Old", "Theirs"))
    document.notice_files()
    assert (document.draft.scene.title, document.conflict, document.is_dirty) == ("Theirs", None, False)


def test_a_built_in_scene_is_saved_as_a_copy_with_its_script_and_over_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "school_gate.jsonl").write_text("mine")
    original = (SCENES / "school_gate.toml").read_bytes()
    document = Document(SCENES / "school_gate.toml")
    edit(document, "setting", key="title", value="Mine")
    document.save()
    scene, script = read_scene_and_script(tmp_path / "school_gate-2.toml")
    assert (scene.title, script) == ("Mine", read_scene_and_script("school_gate")[1])
    assert (tmp_path / "school_gate.jsonl").read_text() == "mine"
    assert (SCENES / "school_gate.toml").read_bytes() == original
    document.undo()
    document.save()
    assert document.path.read_bytes() == original.replace(b"school_gate.jsonl", b"school_gate-2.jsonl")


def test_a_save_that_fails_keeps_the_edits(opened, tmp_path):
    document = opened()
    weigh(document, 0.9)
    shutil.rmtree(tmp_path)
    with pytest.raises(GreenroomError, match="cannot be written"):
        document.save(overwrite=True)
    assert document.is_dirty


def random_edit(chance, scene):
    """A sound edit, and how to tell from the scene that it was made."""
    names = [member.name for member in scene.cast]
    newcomers = {"ann", 'a."b"', "[x]", "# y", "<b>=", "李", "back\\slash", "it's"} - set(names)
    if len(names) < 2 or (len(names) < 6 and chance.random() < 0.1):
        name = chance.choice(sorted(newcomers))
        return {"type": "add", "character": name}, lambda after: name in [each.name for each in after.cast]
    who, to = chance.sample(names, 2)
    sees, feels = (chance.choice(["joy", "sadness", "shame", "anger", "fear"]) for _ in range(2))
    number = chance.choice([None, round(chance.random(), 2), round(chance.random(), 2)])
    kind, hair = chance.choice([None, "friend", "bully"]), chance.choice([None, "bun"])
    title = chance.choice([None, "it's", 'a "b"\nc # d'])
    index = Vocabulary().index

    def member(after):
        return next(each for each in after.cast if each.name == who)

    weight = (
        {"type": "weight", "to": to, "sees": sees, "feels": feels, "value": number},
        lambda after: number in (None, matrix(after, who, to)[index[sees], index[feels]]),
    )
    options = [
        ({"type": "kind", "to": to, "value": kind}, lambda after: after.relationships[who][to].kind == kind),
        ({"type": "unrelate", "to": to}, lambda after: to not in after.relationships.get(who, {})),
        ({"type": "base", "emotion": sees, "value": number}, lambda it: number in (None, member(it).base.get(sees))),
        ({"type": "dress", "key": "hair", "value": hair}, lambda after: hair in (None, member(after).look.hair)),
        ({"type": "part", "key": "facing", "value": number}, lambda after: member(after).facing == number),
        ({"type": "unplace"}, lambda after: member(after).position is None),
        *[weight] * 5,
    ]
    if chance.random() < 0.05:
        return {"type": "remove", "character": who}, lambda after: who not in [each.name for each in after.cast]
    if chance.random() < 0.1:
        return {"type": "setting", "key": "title", "value": title}, lambda after: after.title == (title or "")
    fields, was_made = chance.choice(options)
    return {"character": who, **fields}, was_made


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("text", [HEADERS, HEADERS.replace("\n", "\r\n"), DOTTED, INLINE, SCATTERED, "", "# Only"])
@pytest.mark.thorough
def test_any_edits_leave_a_scene_and_undoing_them_restores_the_bytes(opened, text, seed):
    document, chance = opened(text), random.Random(f"{seed} {text}")
    for _ in range(40):
        before = document.draft.scene
        fields, was_made = random_edit(chance, before)
        document.edit(parse_edit(fields))
        after = document.draft.scene
        assert was_made(after)
        if fields["type"] not in ("add", "remove"):
            assert [each.name for each in after.cast] == [each.name for each in before.cast]
            for each in before.cast:
                if each.name != fields.get("character"):
                    assert each in after.cast
                    assert after.relationships.get(each.name) == before.relationships.get(each.name)
    document.save()
    assert read_scene_and_script(document.path)[0] == document.draft.scene
    assert "\r" not in text or b"\n" not in document.draft.data.replace(b"\r\n", b"")
    while document.can_undo:
        document.undo()
    document.save()
    assert document.path.read_bytes() == text.encode()
