"""Making and deleting a teacher's own scenarios."""

import pytest

from greenroom.base.errors import GreenroomError
from greenroom.content.scenes.roles import ROLES
from greenroom.content.scenes.scenarios import built_in_scenarios
from greenroom.rooms.scenario_folder import ScenarioFolder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "scenarios").mkdir()
    return ScenarioFolder(tmp_path / "scenarios")


def ai_lines(scenario):
    roles = [card.role for card in scenario.cards.values()]
    return {line for role in roles for move in role.moves.values() for line in (*move.lines, *role.cues.values())}


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Amina\u2019s phone", "aminas_phone"),
        ('9B: "who did it?"', "9b_who_did_it"),
        ("../out", "out"),
        ("Con", "con_2"),
        ("LPT\xb2", "lpt\xb2_2"),
        ("?!", "scenario"),
        ("School bullying", "school_bullying_2"),
    ],
)
def test_any_title_is_kept_and_gets_a_file_that_every_system_allows(folder, title, name):
    assert folder.make(title, None, keep_lines=False) == name
    assert [path.name for path in folder.path.parent.rglob("*.toml")] == [f"{name}.toml"]
    assert (folder.load(name).title, len(folder.load(name).cards)) == (title, 3)
    with pytest.raises(GreenroomError, match="already"):
        folder.make(title.upper(), None, keep_lines=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", built_in_scenarios())
def test_a_copy_has_the_old_storys_ai_lines_only_if_asked(folder, name):
    original = folder.load(name)
    kept, fresh = (folder.load(folder.make(f"Copy {keep}", folder.find(name), keep)) for keep in (True, False))
    roles = "".join(path.read_text("utf-8") for path in ROLES.glob("*.toml")).replace('\\"', '"')
    general = {line for line in ai_lines(original) if line in roles}
    assert (kept.cards, kept.story) == (original.cards, original.story)
    assert ai_lines(fresh) <= general < ai_lines(original)
    assert (fresh.story, fresh.scene.topic) == (original.story, "")


def test_a_scenario_with_files_of_its_own_is_copied_and_deleted_whole(folder):
    (folder.path / "trip").mkdir()
    (folder.path / "trip" / "scene.toml").write_text('[scenario]\nmedia = "coach.png"\n[cast.Ana]\n')
    (folder.path / "trip" / "coach.png").touch()
    copy = folder.make("The next trip", folder.find("trip"), keep_lines=False)
    folder.delete("trip")
    assert (folder.load(copy).title, [path.name for path in folder.path.iterdir()]) == ("The next trip", [copy])
